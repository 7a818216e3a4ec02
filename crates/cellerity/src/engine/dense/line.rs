//! Stepping one line, with a kernel that is compiled in or with a program.

use std::array;
use std::cell::Cell;

use super::layout::Layout;
use crate::base::Result;
use crate::compile::circuit::{Circuit, Tap};
use crate::compile::codegen::{Address, Program, Scratch, Source, Wiring};
use crate::compile::kernel::{CompiledRule, Kernel, Programs};
use crate::rule::Rule;
use crate::simd::{Cpu, Vector};

/// Column after column, each a vector for every plane.
pub(super) type Line<V> = [Cell<V>];

/// A program reads each column in three rounds, so it cannot write over a line that it reads.
const GAP_FOR_PROGRAMS: usize = 1;

/// The largest [`LineStepper::GAP`] that `rule` will have. Conway's rule and Rock-Paper-Scissors keep their kernels.
pub(super) fn gap(rule: &CompiledRule) -> usize {
    match rule {
        CompiledRule::Conway | CompiledRule::RockPaperScissors => 0,
        CompiledRule::LifeLike(_) | CompiledRule::Programs(_) => GAP_FOR_PROGRAMS,
    }
}

/// Every method must be `#[inline(always)]`.
pub(super) trait LineStepper<V> {
    /// How far above the three lines that it reads the new line must go. With 0 it replaces the first.
    const GAP: usize;

    fn planes(&self) -> usize;

    /// The state beyond a closed edge.
    fn outside(&self) -> u8;

    /// Writes the next generation of the middle line between the ghosts of `to`. Only the parities of `phase` and
    /// of that line's `number` matter.
    fn step(&mut self, lines: [&Line<V>; 3], to: &Line<V>, phase: usize, number: usize);
}

pub(super) struct WithKernel<'a, V: Vector, const PLANES: usize, K: Kernel<PLANES>> {
    pub(super) kernel: K,
    /// Held apart, since the compiler keeps nothing in registers that shares a struct with a table.
    pub(super) scratch: &'a mut K::Scratch<V>,
}

type Columns<V, const PLANES: usize> = [[Cell<V>; PLANES]];

impl<V: Vector, const PLANES: usize, K: Kernel<PLANES>> LineStepper<V>
    for WithKernel<'_, V, PLANES, K>
{
    const GAP: usize = 0;

    #[inline(always)]
    fn planes(&self) -> usize {
        PLANES
    }

    #[inline(always)]
    fn outside(&self) -> u8 {
        K::OUTSIDE
    }

    #[inline(always)]
    fn step(&mut self, [north, middle, south]: [&Line<V>; 3], _: &Line<V>, _: usize, _: usize) {
        let lines @ [north, middle, south] =
            [north.as_chunks().0, middle.as_chunks().0, south.as_chunks::<PLANES>().0];
        let mut window = [Self::column(lines, 0), Self::column(lines, 1)];
        let (results, north, middle, south) =
            (&north[1..north.len() - 1], &north[2..], &middle[2..], &south[2..]);

        // Four at a time: then the window comes round to the registers that it started in.
        let fours = results.as_chunks::<4>().0.iter().zip(north.as_chunks::<4>().0);
        let fours = fours.zip(middle.as_chunks::<4>().0).zip(south.as_chunks::<4>().0);
        for (((results, north), middle), south) in fours {
            self.step_pair(&mut window, [north, middle, south], results, 0);
            self.step_pair(&mut window, [north, middle, south], results, 2);
        }
        if results.len() & 2 != 0 {
            self.step_pair(&mut window, [north, middle, south], results, results.len() & !3);
        }
        if results.len() & 1 != 0 {
            let (last, [west, left]) = (results.len() - 1, window);
            let east = Self::column([north, middle, south], last);
            set(&results[last], self.kernel.next([west, left, east, east], self.scratch)[0]);
        }
    }
}

impl<V: Vector, const PLANES: usize, K: Kernel<PLANES>> WithKernel<'_, V, PLANES, K> {
    /// Moves a window of two columns on by two, and writes the results between its old and new ends.
    #[inline(always)]
    fn step_pair(
        &mut self,
        window: &mut [K::Column<V>; 2],
        ahead: [&Columns<V, PLANES>; 3],
        results: &Columns<V, PLANES>,
        index: usize,
    ) {
        let (right, east) = (Self::column(ahead, index), Self::column(ahead, index + 1));
        let next = self.kernel.next([window[0], window[1], right, east], self.scratch);
        set(&results[index], next[0]);
        set(&results[index + 1], next[1]);
        *window = [right, east];
    }

    #[inline(always)]
    fn column([north, middle, south]: [&Columns<V, PLANES>; 3], index: usize) -> K::Column<V> {
        K::column([get(&north[index]), get(&middle[index]), get(&south[index])])
    }
}

#[inline(always)]
fn get<V: Vector, const PLANES: usize>(column: &[Cell<V>; PLANES]) -> [V; PLANES] {
    array::from_fn(|plane| column[plane].get())
}

#[inline(always)]
fn set<V: Vector, const PLANES: usize>(column: &[Cell<V>; PLANES], cells: [V; PLANES]) {
    for plane in 0..PLANES {
        column[plane].set(cells[plane]);
    }
}

pub(super) struct WithPrograms<'a, V> {
    programs: &'a Programs,
    /// The columns of a line, without its ghosts.
    columns: usize,
    /// For an even line and an odd one, each column's lanes that are in odd columns and in odd rows of the board.
    parities: [Vec<Cell<V>>; 2],
    scratch: Scratch,
}

impl<'a, V: Vector> WithPrograms<'a, V> {
    #[inline(always)]
    pub(super) fn new(programs: &'a Programs, layout: &Layout) -> Self {
        let (columns, mut parities) = (layout.x.span, [Vec::new(), Vec::new()]);
        if programs.has_parities {
            let [x, y] = layout.odd_starts().map(|lanes| {
                bytemuck::pod_read_unaligned::<V>(bytemuck::cast_slice(&lanes[..V::WORDS]))
            });
            for (line, y) in parities.iter_mut().zip([y, !y]) {
                line.extend([x, y, !x, y].into_iter().cycle().take(2 * columns).map(Cell::new));
            }
        }
        WithPrograms { programs, columns, parities, scratch: Scratch::default() }
    }
}

pub(super) fn compile(rule: &Rule, cpu: Cpu) -> Result<CompiledRule> {
    CompiledRule::new(rule, cpu, "lines", wire)
}

pub(super) fn compile_with_rows(rule: &Rule, cpu: Cpu) -> Result<Option<CompiledRule>> {
    CompiledRule::with_rows(rule, cpu, wire)
}

/// The streams are the three lines, the new one, and the parities.
fn wire(circuit: &Circuit, planes: usize, cpu: Cpu) -> Program {
    let words = cpu.words();
    let input = |Tap { plane, right, down }| {
        let word = ((right + 1) as usize * planes + plane) * words;
        Source::Shifted(Address { stream: (down + 1) as usize, word }, 0)
    };
    let output = |plane| Address { stream: 3, word: (planes + plane) * words };
    let (stride, columns) = (circuit.outputs.len() * words, circuit.outputs.len() / planes);
    let strides = [stride, stride, stride, stride, 2 * columns * words];
    let strides = &strides[..4 + usize::from(circuit.has_parities())];
    let parities = [0, words].map(|word| Address { stream: 4, word });
    Program::new(circuit, &Wiring { strides, input: &input, parities, output: &output }, cpu)
}

impl<V: Vector> LineStepper<V> for WithPrograms<'_, V> {
    const GAP: usize = GAP_FOR_PROGRAMS;

    #[inline(always)]
    fn planes(&self) -> usize {
        self.programs.planes
    }

    #[inline(always)]
    fn outside(&self) -> u8 {
        self.programs.outside
    }

    #[inline(always)]
    fn step(
        &mut self,
        [north, middle, south]: [&Line<V>; 3],
        to: &Line<V>,
        phase: usize,
        number: usize,
    ) {
        let mut streams = [north, middle, south, to, &self.parities[number % 2]].map(V::word_cells);
        let rows = self.programs.for_rows(phase).filter(|(_, row)| self.columns >= *row);
        let Some(&(ref rows, row)) = rows else {
            return self.programs.of(phase).run(&streams, self.columns, &mut self.scratch);
        };
        rows.run(&streams, self.columns >> row.ilog2(), &mut self.scratch);
        // Many columns that are left over are stepped as the end of a row that overlaps the last.
        let (program, columns, rounds) = match self.columns & (row - 1) {
            0 => return,
            few if few < row / 2 => (self.programs.of(phase), few, few),
            _ => (rows, row, 1),
        };
        let start = (self.columns - columns) * V::WORDS;
        streams[..4].iter_mut().for_each(|line| *line = &line[start * self.programs.planes..]);
        streams[4] = streams[4].get(2 * start..).unwrap_or_default();
        program.run(&streams, rounds, &mut self.scratch);
    }
}
