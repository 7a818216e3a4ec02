//! Stepping squares of 32 x 32 cells for a few generations: all that tiles and HashLife know of a
//! rule.
//!
//! A square is its columns, each a `u32` with the top cell in bit 0. Many squares are stepped side
//! by side, with one column of each in a vector, so the neighbours to the west and east are other
//! vectors, and those to the north and south are a shift away. Nothing is known of the cells round a
//! square, so each generation spoils one more ring at its rim. A square's top left cell is aligned to the rule's
//! period.

use std::cell::Cell;

use crate::base::Result;
use crate::compile::circuit::{Circuit, Tap};
use crate::compile::codegen::{Address, Program, Scratch, Source, Wiring};
use crate::compile::kernel::{self, CompiledRule, Kernel, KernelJob, Programs};
use crate::jobs::Options;
use crate::rule::Rule;
use crate::simd::{Cpu, Job, Vector};

pub(super) const SIDE: usize = 32;

/// One bit plane.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Square(pub(super) [u32; SIDE]);

impl Square {
    /// Joins the columns of a north-west, a north-east, a south-west and a south-east quadrant.
    #[inline(always)]
    pub(super) fn of_quadrants([nw, ne, sw, se]: [&[u16; SIDE / 2]; 4]) -> Self {
        let mut square = Square::default();
        for x in 0..SIDE / 2 {
            square.0[x] = u32::from(nw[x]) | u32::from(sw[x]) << 16;
            square.0[x + SIDE / 2] = u32::from(ne[x]) | u32::from(se[x]) << 16;
        }
        square
    }

    /// Whether these are the cells of `earlier`, moved right and down, in all that is still right
    /// after `generations`.
    pub(super) fn is_moved(
        &self,
        earlier: &Square,
        [right, down]: [i32; 2],
        generations: usize,
    ) -> bool {
        let differing = (generations..SIDE - generations).fold(0, |differing, x| {
            let source = earlier.0[x.wrapping_add_signed(-right as isize)];
            differing | source.rotate_left(down as u32) ^ self.0[x]
        });
        differing & unspoiled(generations) == 0
    }
}

/// The rows of a square that are still right after some generations.
pub(super) const fn unspoiled(generations: usize) -> u32 {
    !0 >> (2 * generations) << generations
}

/// The generations that [`Stepper::pass`] steps, and the most squares.
pub(super) const PASS: usize = 4;
pub(super) const BATCH: usize = 64;

/// For each square of a pass, the rows that have changed: in the first four columns that are still
/// right, in any of those, and in the last four. The bits of spoiled rows mean nothing.
///
/// While the squares are side by side, this takes one instruction a column for all of them.
pub(super) struct Changes(pub(super) [[u32; BATCH]; 3]);

impl Changes {
    pub(super) const NONE: Self = Changes([[0; BATCH]; 3]);

    #[inline(always)]
    fn note<V: Vector>(&mut self, group: usize, planes: usize, before: &[V], after: &[V]) {
        let mut bands = [V::zeroed(); SIDE / PASS - 2];
        for (band, rows) in (1..).zip(&mut bands) {
            let columns = band * PASS * planes..(band + 1) * PASS * planes;
            for (&before, &after) in before[columns.clone()].iter().zip(&after[columns]) {
                *rows = *rows | before ^ after;
            }
        }
        let [west, second, third, fourth, fifth, east] = bands;
        let rows = [west, west | second | third | fourth | fifth | east, east];
        for (list, rows) in self.0.iter_mut().zip(&rows) {
            list[group * 2 * V::WORDS..][..2 * V::WORDS]
                .copy_from_slice(bytemuck::cast_slice(rows.words()));
        }
    }
}

#[derive(Clone)]
pub(super) struct Stepper {
    rule: CompiledRule,
    pub(super) cpu: Cpu,
    pub(super) planes: usize,
}

impl Stepper {
    pub(super) fn new(rule: &Rule, options: &Options) -> Result<Self> {
        let (cpu, planes) = (Cpu::new(options.instruction_set)?, kernel::planes(rule));
        Ok(Stepper { rule: CompiledRule::new(rule, cpu, "squares", wire)?, cpu, planes })
    }

    /// `squares` has all the planes of one square, then of the next, and `phase` is the parity of their
    /// generation. There are fewer than 16 `generations`.
    pub(super) fn step(&self, squares: &mut [Square], phase: usize, generations: usize) {
        self.step_within(squares, None, phase, generations);
    }

    /// Steps squares by a closed edge. `boards` marks, for each square, the cells that exist. The others
    /// are left in no particular state.
    pub(super) fn step_within(
        &self,
        squares: &mut [Square],
        boards: Option<&[Square]>,
        phase: usize,
        generations: usize,
    ) {
        if generations > 0 {
            let cpu = self.cpu;
            self.rule.run(StepSquares { cpu, squares, boards, generations, phase, changes: None });
        }
    }

    /// Steps up to [`BATCH`] squares by [`PASS`] generations, and finds what has changed.
    pub(super) fn pass(&self, squares: &mut [Square], phase: usize, changes: &mut Changes) {
        let (cpu, changes) = (self.cpu, Some(changes));
        self.rule.run(StepSquares {
            cpu,
            squares,
            boards: None,
            generations: PASS,
            phase,
            changes,
        });
    }
}

struct StepSquares<'a> {
    cpu: Cpu,
    squares: &'a mut [Square],
    boards: Option<&'a [Square]>,
    generations: usize,
    phase: usize,
    changes: Option<&'a mut Changes>,
}

impl KernelJob for StepSquares<'_> {
    type Output = ();

    fn run<const PLANES: usize, K: Kernel<PLANES>>(self, kernel: K) {
        self.cpu.run(WithKernel(self, kernel));
    }

    fn run_programs(self, programs: &Programs) {
        self.cpu.run(WithPrograms(self, programs));
    }
}

struct WithKernel<'a, const PLANES: usize, K>(StepSquares<'a>, K);

impl<const PLANES: usize, K: Kernel<PLANES>> Job for WithKernel<'_, PLANES, K> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let WithKernel(StepSquares { squares, boards, generations, mut changes, .. }, kernel) =
            self;
        let (mut before, mut cells) =
            ([[V::zeroed(); PLANES]; SIDE], [[V::zeroed(); PLANES]; SIDE]);
        let (at_once, mut scratch) = (2 * V::WORDS, K::scratch());
        for (index, group) in squares.chunks_mut(at_once * PLANES).enumerate() {
            interleave(group, PLANES, before.as_flattened_mut());
            if let Some(boards) = boards {
                let mut board = [V::zeroed(); SIDE];
                interleave(&boards[index * at_once..][..group.len() / PLANES], 1, &mut board);
                cells = before;
                for spoiled in 0..generations {
                    wall_in(cells.as_flattened_mut(), PLANES, &board, K::OUTSIDE);
                    let cells = Cell::from_mut(&mut cells[..]).as_slice_of_cells();
                    generation(&kernel, [cells; 2], spoiled, &mut scratch);
                }
            } else {
                // The first generation goes from one to the other, which saves copying `before`.
                let [mut from, to] = [&mut before, &mut cells]
                    .map(|cells| Cell::from_mut(&mut cells[..]).as_slice_of_cells());
                for spoiled in 0..generations {
                    generation(&kernel, [from, to], spoiled, &mut scratch);
                    from = to;
                }
            }
            if let Some(changes) = &mut changes {
                changes.note(index, PLANES, before.as_flattened(), cells.as_flattened());
            }
            separate(cells.as_flattened(), PLANES, group);
        }
    }
}

struct WithPrograms<'a>(StepSquares<'a>, &'a Programs);

/// For each column of a square, the cells whose column is odd, and those whose row is.
#[inline(always)]
pub(super) fn parities<V: Vector>() -> [[V; 2]; SIDE] {
    let mut parities = [[V::zeroed(), V::splat(0xaaaa_aaaa_aaaa_aaaa)]; SIDE];
    for column in parities.iter_mut().skip(1).step_by(2) {
        column[0] = V::splat(!0);
    }
    parities
}

/// The streams are the columns, those of the next generation, and their parities.
fn wire(circuit: &Circuit, planes: usize, cpu: Cpu) -> Program {
    let at = |stream, column: i32, plane| Address {
        stream,
        word: ((column + 1) as usize * planes + plane) * cpu.words(),
    };
    let input = |Tap { plane, right, down }| Source::Shifted(at(0, right, plane), -down);
    let strides = &[planes, planes, 2].map(|vectors| vectors * cpu.words());
    let parities = [2, 3].map(|vector| Address { stream: 2, word: vector * cpu.words() });
    let output = &|plane| at(1, 0, plane);
    Program::new(circuit, &Wiring { strides, input: &input, parities, output }, cpu)
}

impl Job for WithPrograms<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let WithPrograms(
            StepSquares { squares, boards, generations, phase, mut changes, .. },
            programs,
        ) = self;
        let (planes, at_once, mut scratch) = (programs.planes, 2 * V::WORDS, Scratch::default());
        let mut memory = vec![V::zeroed(); (3 * planes + 1) * SIDE];
        let (board, rest) = memory.split_at_mut(SIDE);
        let (before, both) = rest.split_at_mut(planes * SIDE);
        let (mut cells, mut next) = both.split_at_mut(planes * SIDE);
        let mut parities =
            if programs.has_parities { parities::<V>().to_vec() } else { Vec::new() };
        for (index, group) in squares.chunks_mut(at_once * planes).enumerate() {
            interleave(group, planes, cells);
            if let Some(boards) = boards {
                interleave(&boards[index * at_once..][..group.len() / planes], 1, board);
            }
            if changes.is_some() {
                before.copy_from_slice(cells);
            }
            for spoiled in 0..generations {
                if boards.is_some() {
                    wall_in(cells, planes, board, programs.outside);
                }
                let parities = parities.get_mut(spoiled..).unwrap_or_default().as_flattened_mut();
                let streams =
                    [&mut cells[spoiled * planes..], &mut next[spoiled * planes..], parities]
                        .map(|cells| V::word_cells(Cell::from_mut(cells).as_slice_of_cells()));
                programs.of(phase + spoiled).run(&streams, SIDE - 2 - 2 * spoiled, &mut scratch);
                (cells, next) = (next, cells);
            }
            if let Some(changes) = &mut changes {
                changes.note(index, planes, before, cells);
            }
            separate(cells, planes, group);
        }
    }
}

/// Steps the columns whose neighbours are not spoiled. `from` and `to` may be the same.
#[inline(always)]
fn generation<V: Vector, const PLANES: usize, K: Kernel<PLANES>>(
    kernel: &K,
    [from, to]: [&[Cell<[V; PLANES]>]; 2],
    spoiled: usize,
    scratch: &mut K::Scratch<V>,
) {
    let (from, to) = (&from[spoiled..SIDE - spoiled], &to[spoiled + 1..]);
    let mut west = summed::<V, PLANES, K>(from[0].get());
    let mut left = summed::<V, PLANES, K>(from[1].get());
    for (from, to) in from[2..].as_chunks::<2>().0.iter().zip(to.as_chunks::<2>().0) {
        let right = summed::<V, PLANES, K>(from[0].get());
        let east = summed::<V, PLANES, K>(from[1].get());
        let [first, second] = kernel.next([west, left, right, east], scratch);
        to[0].set(first);
        to[1].set(second);
        (west, left) = (right, east);
    }
}

/// A word holds two squares, and the shifts mix them, but only at their rims.
#[inline(always)]
fn summed<V: Vector, const PLANES: usize, K: Kernel<PLANES>>(cells: [V; PLANES]) -> K::Column<V> {
    let (mut north, mut south) = (cells, cells);
    for plane in 0..PLANES {
        north[plane] = cells[plane].shift_up(V::splat(1));
        south[plane] = cells[plane].shift_down(V::splat(1));
    }
    K::column([north, cells, south])
}

#[inline(always)]
fn wall_in<V: Vector>(cells: &mut [V], planes: usize, board: &[V], outside: u8) {
    for (column, board) in cells.chunks_exact_mut(planes).zip(board) {
        for (plane, cells) in column.iter_mut().enumerate() {
            *cells = board.select(*cells, V::splat(u64::from(outside >> plane & 1).wrapping_neg()));
        }
    }
}

/// Up to two squares for each word of a vector. The last one fills any lanes that are left.
#[inline(always)]
pub(super) fn interleave<V: Vector>(squares: &[Square], planes: usize, cells: &mut [V]) {
    let last = squares.len() / planes - 1;
    for plane in 0..planes {
        for (part, columns) in cells.chunks_exact_mut(2 * V::WORDS * planes).enumerate() {
            let mut block = [V::zeroed(); 16];
            for (index, row) in block[..2 * V::WORDS].iter_mut().enumerate() {
                let square = &squares[index.min(last) * planes + plane].0;
                let piece = &square[part * 2 * V::WORDS..][..2 * V::WORDS];
                *row = bytemuck::pod_read_unaligned(bytemuck::cast_slice(piece));
            }
            for (index, &cells) in V::transposed(block)[..2 * V::WORDS].iter().enumerate() {
                columns[index * planes + plane] = cells;
            }
        }
    }
}

#[inline(always)]
pub(super) fn separate<V: Vector>(cells: &[V], planes: usize, squares: &mut [Square]) {
    for plane in 0..planes {
        for (part, columns) in cells.chunks_exact(2 * V::WORDS * planes).enumerate() {
            let mut block = [V::zeroed(); 16];
            for (index, row) in block[..2 * V::WORDS].iter_mut().enumerate() {
                *row = columns[index * planes + plane];
            }
            for (index, row) in V::transposed(block)[..2 * V::WORDS].iter().enumerate() {
                if let Some(square) = squares.get_mut(index * planes + plane) {
                    square.0[part * 2 * V::WORDS..][..2 * V::WORDS]
                        .copy_from_slice(bytemuck::cast_slice(row.words()));
                }
            }
        }
    }
}
