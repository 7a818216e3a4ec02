//! Stepping squares under a rule whose range is over 1, with the stages that `compile` makes of it.

use std::cell::Cell;
use std::sync::Arc;

use crate::base::Result;
use crate::compile::circuit::Tap;
use crate::compile::codegen::{Address, Program, Scratch, Source, Wiring};
use crate::compile::kernel::{self, Stages};
use crate::engine::squares::{SIDE, Square, interleave, parities, separate};
use crate::rule::Rule;
use crate::simd::{Cpu, Job, Vector};

/// The columns between two planes, and before the first and after the last, which only spoiled cells read.
const MARGIN: usize = SIDE / 2;
const PITCH: usize = MARGIN + SIDE;

pub(super) struct LargerRangeStepper {
    cpu: Cpu,
    programs: Vec<Program>,
    stages: Arc<Stages>,
    planes: usize,
}

/// Where a plane's first column is, in vectors.
fn start_of(plane: usize) -> usize {
    plane * PITCH + MARGIN
}

impl LargerRangeStepper {
    pub(super) fn new(rule: &Rule, cpu: Cpu) -> Result<Self> {
        assert!(2 * rule.stencil()?.reach[0] <= MARGIN, "a stage may read across a neighbourhood");
        let stages = kernel::stages(rule, cpu)?;
        let at = |plane, right: i32| Address {
            stream: 0,
            word: start_of(plane).wrapping_add_signed(right as isize) * cpu.words(),
        };
        let input = |Tap { plane, right, down }| Source::Shifted(at(plane, right), -down);
        let programs = stages.all.iter().map(|stage| {
            let output = |plane| at(stage.planes.start + plane, 0);
            let parities = [0, cpu.words()].map(|word| Address { stream: 1, word });
            let strides = &[cpu.words(), 2 * cpu.words()];
            let wiring = Wiring { strides, input: &input, parities, output: &output };
            Program::new(&stage.circuit, &wiring, cpu)
        });
        let programs = programs.collect();
        Ok(LargerRangeStepper { cpu, programs, stages, planes: kernel::planes(rule) })
    }

    /// Each generation spoils as many rings as the range.
    pub(super) fn step(&self, squares: &mut [Square], phase: usize, generations: usize) {
        self.cpu.run(StepLargerRange {
            stepper: self,
            squares,
            phases: phase..phase + generations,
        });
    }
}

struct StepLargerRange<'a> {
    stepper: &'a LargerRangeStepper,
    squares: &'a mut [Square],
    phases: std::ops::Range<usize>,
}

impl Job for StepLargerRange<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let LargerRangeStepper { programs, stages, planes, .. } = self.stepper;
        let mut parities = parities::<V>();
        let (mut memory, mut scratch) =
            (vec![V::zeroed(); start_of(stages.planes)], Scratch::default());
        let mut cells = vec![V::zeroed(); planes * SIDE];
        let places = || (0..SIDE).flat_map(|x| (0..*planes).map(move |plane| start_of(plane) + x));
        for group in self.squares.chunks_mut(2 * V::WORDS * planes) {
            interleave(group, *planes, &mut cells);
            places().zip(&cells).for_each(|(place, &column)| memory[place] = column);
            for phase in self.phases.clone() {
                let streams = [&mut memory[..], parities.as_flattened_mut()]
                    .map(|cells| V::word_cells(Cell::from_mut(cells).as_slice_of_cells()));
                for &stage in &stages.orders[phase % stages.orders.len()] {
                    programs[stage].run(&streams, SIDE, &mut scratch);
                }
                let results = stages.results(phase);
                memory.copy_within(start_of(results)..start_of(results + planes), start_of(0));
            }
            places().zip(&mut cells).for_each(|(place, column)| *column = memory[place]);
            separate(&cells, *planes, group);
        }
    }
}
