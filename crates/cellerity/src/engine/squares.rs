//! Stepping squares of 32 x 32 cells for a few generations: all that tiles and HashLife know of a
//! rule.
//!
//! A square is its columns, each a `u32` with the top cell in bit 0. Many squares are stepped side
//! by side, with one column of each in a vector, so the neighbours to the west and east are other
//! vectors, and those to the north and south are a shift away. Nothing is known of the cells round a
//! square, so each generation spoils one more ring at its rim.

use crate::error::Result;
use crate::kernel::{CompiledRule, Kernel, KernelJob};
use crate::options::Options;
use crate::rule::Rule;
use crate::simd::{Cpu, Job, Vector};

pub(super) const SIDE: usize = 32;

/// One bit plane.
#[derive(Clone, Copy, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Square(pub(super) [u32; SIDE]);

impl Square {
    /// From the columns of its north-west, north-east, south-west and south-east quadrants.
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

#[derive(Clone, Copy)]
pub(super) struct Stepper {
    rule: CompiledRule,
    pub(super) cpu: Cpu,
    pub(super) planes: usize,
}

impl Stepper {
    pub(super) fn new(rule: &Rule, options: &Options) -> Result<Self> {
        let cpu = Cpu::new(options.instruction_set)?;
        Ok(Stepper { rule: CompiledRule::new(rule.family()?), cpu, planes: rule.planes() })
    }

    /// `squares` has all the planes of one square, then of the next. There are fewer than 16
    /// `generations`.
    pub(super) fn step(&self, squares: &mut [Square], generations: usize) {
        self.step_within(squares, None, generations);
    }

    /// The same by a closed edge: `boards` marks, for each square, the cells that exist. The others
    /// are left in no particular state.
    pub(super) fn step_within(
        &self,
        squares: &mut [Square],
        boards: Option<&[Square]>,
        generations: usize,
    ) {
        if generations > 0 {
            self.rule.run(Step { cpu: self.cpu, squares, boards, generations });
        }
    }
}

struct Step<'a> {
    cpu: Cpu,
    squares: &'a mut [Square],
    boards: Option<&'a [Square]>,
    generations: usize,
}

impl KernelJob for Step<'_> {
    type Output = ();

    fn run<const PLANES: usize, K: Kernel<PLANES>>(self, kernel: K) {
        self.cpu.run(WithKernel(self, kernel));
    }
}

struct WithKernel<'a, const PLANES: usize, K>(Step<'a>, K);

impl<const PLANES: usize, K: Kernel<PLANES>> Job for WithKernel<'_, PLANES, K> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let WithKernel(Step { squares, boards, generations, .. }, kernel) = self;
        let (mut cells, mut board) = ([[V::zeroed(); PLANES]; SIDE], [[V::zeroed()]; SIDE]);
        let (at_once, mut scratch) = (2 * V::WORDS, K::scratch());
        for (index, group) in squares.as_chunks_mut().0.chunks_mut(at_once).enumerate() {
            interleave(group, &mut cells);
            if let Some(boards) = boards {
                interleave(boards[index * at_once..][..group.len()].as_chunks().0, &mut board);
            }
            for spoiled in 0..generations {
                if boards.is_some() {
                    wall_in(&mut cells, &board, K::OUTSIDE);
                }
                generation(&kernel, &mut cells[spoiled..SIDE - spoiled], &mut scratch);
            }
            separate(&cells, group);
        }
    }
}

/// Steps all but the first and the last column, in place.
#[inline(always)]
fn generation<V: Vector, const PLANES: usize, K: Kernel<PLANES>>(
    kernel: &K,
    columns: &mut [[V; PLANES]],
    scratch: &mut K::Scratch<V>,
) {
    let (pairs, _) = columns.as_chunks_mut::<2>();
    let mut west = summed::<V, PLANES, K>(pairs[0][0]);
    let mut left = summed::<V, PLANES, K>(pairs[0][1]);
    for index in 1..pairs.len() {
        let right = summed::<V, PLANES, K>(pairs[index][0]);
        let east = summed::<V, PLANES, K>(pairs[index][1]);
        [pairs[index - 1][1], pairs[index][0]] = kernel.next([west, left, right, east], scratch);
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
fn wall_in<V: Vector, const PLANES: usize>(
    cells: &mut [[V; PLANES]; SIDE],
    board: &[[V; 1]; SIDE],
    outside: u8,
) {
    for (column, [board]) in cells.iter_mut().zip(board) {
        for (plane, cells) in column.iter_mut().enumerate() {
            *cells = board.select(*cells, V::splat(u64::from(outside >> plane & 1).wrapping_neg()));
        }
    }
}

/// Up to two squares for each word of a vector. The last one fills any lanes that are left.
#[inline(always)]
fn interleave<V: Vector, const PLANES: usize>(
    squares: &[[Square; PLANES]],
    cells: &mut [[V; PLANES]; SIDE],
) {
    for plane in 0..PLANES {
        for (part, columns) in cells.chunks_exact_mut(2 * V::WORDS).enumerate() {
            let mut block = [V::zeroed(); 16];
            for (index, row) in block[..2 * V::WORDS].iter_mut().enumerate() {
                let square = &squares[index.min(squares.len() - 1)][plane].0;
                let piece = &square[part * 2 * V::WORDS..][..2 * V::WORDS];
                *row = bytemuck::pod_read_unaligned(bytemuck::cast_slice(piece));
            }
            for (column, cells) in columns.iter_mut().zip(V::transposed(block)) {
                column[plane] = cells;
            }
        }
    }
}

#[inline(always)]
fn separate<V: Vector, const PLANES: usize>(
    cells: &[[V; PLANES]; SIDE],
    squares: &mut [[Square; PLANES]],
) {
    for plane in 0..PLANES {
        for (part, columns) in cells.chunks_exact(2 * V::WORDS).enumerate() {
            let mut block = [V::zeroed(); 16];
            for (row, column) in block.iter_mut().zip(columns) {
                *row = column[plane];
            }
            for (index, row) in V::transposed(block)[..2 * V::WORDS].iter().enumerate() {
                if let Some(square) = squares.get_mut(index) {
                    square[plane].0[part * 2 * V::WORDS..][..2 * V::WORDS]
                        .copy_from_slice(bytemuck::cast_slice(row.words()));
                }
            }
        }
    }
}
