//! A long row, cut into as many segments as a vector has lanes. Each vector holds the same cell of every segment, so
//! a neighbour is another vector, and rule 30 is one instruction. The segments overlap by what a leg spoils, so no
//! cell moves between lanes. A program takes several generations at once, in registers.

use std::cell::Cell;

use hashbrown::HashMap;

use super::RowStepper;
use crate::base::{Result, bits};
use crate::cells::Grid;
use crate::compile::circuit::{Builder, Tap, Wire};
use crate::compile::codegen::{Address, Program, Scratch, Source, Wiring};
use crate::compile::kernel;
use crate::platform::memory::{self, AlignedWords};
use crate::platform::threads;
use crate::simd::{Job, Vector};

/// The longest segment, in words of the row. Two copies of them fit in the second-level cache.
const MOST_WORDS: usize = 32;

/// Transposing takes about as long as this many generations of a plain rule.
const LEAST_GENERATIONS: usize = 8;

/// The code for more gates than this falls out of the processor's instruction cache.
const MOST_GATES: usize = 4000;

/// What one round of the program does.
#[derive(Clone, Copy)]
struct Round {
    cells: usize,
    generations: usize,
}

impl RowStepper {
    fn lanes(&self) -> usize {
        64 * self.cpu.words()
    }

    fn round(&self) -> Round {
        // Each generation keeps a neighbourhood in registers.
        let registers = if self.cpu.has_ternary() { 24 } else { 10 };
        let room = (MOST_GATES / self.circuit.gates.len()).max(1);
        let generations =
            1 << (registers / (2 * self.range * self.planes)).min(room / 32).clamp(1, 8).ilog2();
        Round { cells: 1 << (room / generations).min(64).ilog2(), generations }
    }

    /// `None` if the row is too short for segments that overlap to pay.
    pub(super) fn transposed_leg(&self, width: usize) -> Option<usize> {
        let (segment, at_once) =
            ((width / self.lanes()).min(64 * MOST_WORDS), self.round().generations);
        let generations = segment / 4 / self.range / at_once * at_once;
        (generations >= LEAST_GENERATIONS).then_some(generations)
    }

    pub(super) fn can_transpose(&self, width: usize, generations: usize) -> bool {
        self.transposed_leg(width)
            .is_some_and(|most| (LEAST_GENERATIONS..=most).contains(&generations))
            && generations.is_multiple_of(self.round().generations)
    }

    /// As many of these generations as one leg can take at its best.
    pub(super) fn rounded(&self, generations: usize) -> usize {
        let whole = generations - generations % self.round().generations;
        if whole == 0 { generations } else { whole }
    }

    /// As [`interior`](Self::interior).
    pub(super) fn step_transposed(&self, row: &Grid, generations: usize) -> Result<Grid> {
        let program = kernel::cached(&self.rule, self.cpu, "transposed rows", || {
            Ok(self.transposed_program())
        })?;
        let width = row.width() - 2 * generations * self.range;
        memory::check(3 * Grid::bytes_needed(width, 1, self.planes), self.options.memory)?;
        let words = width.div_ceil(64);
        let pieces = words.div_ceil(self.lanes() * MOST_WORDS);
        let segment = words.div_ceil(self.lanes() * pieces);
        // A piece takes about as long as it does to start a thread.
        let share = pieces.div_ceil(self.options.thread_limit()).max(2) * segment * self.lanes();

        let mut next = Grid::with_planes(width, 1, self.planes)?;
        let mut planes: Vec<_> = next.planes_mut().map(|plane| plane.chunks_mut(share)).collect();
        let mut part = |first| {
            let output = planes.iter_mut().flat_map(Iterator::next).collect();
            Part { stepper: self, program: &program, row, generations, segment, first, output }
        };
        let parts: Vec<_> = (0..words).step_by(share).map(&mut part).collect();
        threads::share_out(parts, |part| self.cpu.run(part));
        next.planes_mut()
            .for_each(|plane| plane[words - 1] &= bits::low_mask(width - 64 * (words - 1)));
        Ok(next)
    }

    fn transposed_program(&self) -> Program {
        let (Round { cells, generations }, vector) = (self.round(), self.cpu.words());
        let (mut builder, mut known) = (Builder::new(self.cpu.has_ternary()), HashMap::new());
        let first = (generations * self.range) as i32;
        let cell = |column| self.add_cell(&mut builder, &mut known, generations, column);
        let outputs: Vec<_> = (first..first + cells as i32).flat_map(cell).collect();
        let input = |Tap { plane, right, .. }| {
            Source::Shifted(
                Address { stream: 0, word: (right as usize * self.planes + plane) * vector },
                0,
            )
        };
        let output = |index| Address { stream: 1, word: index * vector };
        let (strides, parities) = (&[cells * self.planes * vector; 2], Default::default());
        let wiring = Wiring { strides, input: &input, parities, output: &output };
        Program::new(&builder.finish(&outputs), &wiring, self.cpu)
    }

    /// Makes a cell's gates after those that it needs, so that the circuit goes along the diagonals of the diagram.
    fn add_cell(
        &self,
        builder: &mut Builder,
        known: &mut HashMap<(usize, i32), Vec<Wire>>,
        generation: usize,
        column: i32,
    ) -> Vec<Wire> {
        if generation == 0 {
            return builder.inputs(0, self.planes, [column, 0]);
        } else if let Some(cell) = known.get(&(generation, column)) {
            return cell.clone();
        }
        let range = self.range as i32;
        let above: Vec<_> = (column - range..=column + range)
            .map(|at| self.add_cell(builder, known, generation - 1, at))
            .collect();
        let cell =
            builder.insert(&self.circuit, |_, tap| above[(tap.right + range) as usize][tap.plane]);
        known.insert((generation, column), cell.clone());
        cell
    }
}

/// One thread's share of a leg.
struct Part<'a> {
    stepper: &'a RowStepper,
    program: &'a Program,
    row: &'a Grid,
    generations: usize,
    /// The words of the row that a lane gives.
    segment: usize,
    /// The word at which `output` starts.
    first: usize,
    output: Vec<&'a mut [u64]>,
}

impl Job for Part<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(mut self) {
        let Part { stepper, program, row, generations, segment, .. } = self;
        let (&RowStepper { planes, range, .. }, round) = (stepper, stepper.round());
        let cells = 64 * segment + 2 * generations * range;
        let mut memory = AlignedWords::infallibly(2 * (cells + 128) * planes * V::WORDS);
        let (mut old, mut new) =
            bytemuck::cast_slice_mut::<_, V>(&mut memory).split_at_mut((cells + 128) * planes);
        let (mut block, mut scratch) = ([V::zeroed(); 64], Scratch::default());
        for start in (0..self.output[0].len()).step_by(64 * V::WORDS * segment) {
            for word in 0..cells.div_ceil(64) {
                for (plane, words) in row.planes().enumerate() {
                    let source = words.get(self.first + start + word..).unwrap_or_default();
                    let lanes = bytemuck::cast_slice_mut::<V, u64>(&mut block);
                    lanes
                        .iter_mut()
                        .zip(source.chunks(segment))
                        .for_each(|(lane, words)| *lane = words[0]);
                    transpose(&mut block);
                    for (cell, &vector) in
                        old[64 * word * planes..].chunks_exact_mut(planes).zip(&block)
                    {
                        cell[plane] = vector;
                    }
                }
            }
            for taken in (round.generations..=generations).step_by(round.generations) {
                let streams = [&mut *old, &mut *new]
                    .map(|cells| V::word_cells(Cell::from_mut(cells).as_slice_of_cells()));
                program.run(
                    &streams,
                    (cells - 2 * taken * range).div_ceil(round.cells),
                    &mut scratch,
                );
                (old, new) = (new, old);
            }
            for word in 0..segment {
                for (plane, words) in self.output.iter_mut().enumerate() {
                    for (cell, vector) in
                        old[64 * word * planes..].chunks_exact(planes).zip(&mut block)
                    {
                        *vector = cell[plane];
                    }
                    transpose(&mut block);
                    let target = words.get_mut(start + word..).unwrap_or_default();
                    let lanes = bytemuck::cast_slice::<V, u64>(&block);
                    lanes
                        .iter()
                        .zip(target.chunks_mut(segment))
                        .for_each(|(&lane, words)| words[0] = lane);
                }
            }
        }
    }
}

/// [`bits::transpose`] in each word of the vectors.
#[inline(always)]
fn transpose<V: Vector>(matrix: &mut [V; 64]) {
    for side in [32, 16, 8, 4, 2, 1] {
        let (low_halves, distance) =
            (V::splat(u64::MAX / ((1 << side) + 1)), V::splat(side as u64));
        for rows in matrix.chunks_exact_mut(2 * side) {
            let (upper, lower) = rows.split_at_mut(side);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let differing = (upper.shift_down(distance) ^ *lower) & low_halves;
                *upper = *upper ^ differing.shift_up(distance);
                *lower = *lower ^ differing;
            }
        }
    }
}
