//! A row as it is stored, 64 cells to a word. A neighbour is the same words, shifted.

use std::cell::Cell;

use once_cell::race::OnceBox;

use super::RowStepper;
use crate::base::{Result, bits};
use crate::cells::Grid;
use crate::compile::circuit::Tap;
use crate::compile::codegen::{Address, Program, Scratch, Source, Wiring};
use crate::compile::kernel;
use crate::platform::memory::{self, AlignedWords};
use crate::simd::{Cpu, Job, Vector};

/// The empty words before a plane's cells, which cover the longest range.
const MARGIN: usize = 8;

/// A row, in the course of its steps.
#[derive(Clone, Copy)]
pub(crate) struct Generation<'a> {
    words: &'a [u64],
    pitch: usize,
    cpu: Cpu,
}

impl<'a> Generation<'a> {
    /// It goes on beyond the row.
    pub(super) fn plane(self, plane: usize) -> &'a [u64] {
        &self.words[plane * self.pitch + MARGIN..]
    }

    /// Copies the lowest `planes` bits of the states from column `first` on.
    pub(crate) fn read(self, planes: usize, first: usize, states: &mut [u8]) {
        self.cpu.run(Unpack { cells: self, planes, first, states });
    }
}

struct Unpack<'a> {
    cells: Generation<'a>,
    planes: usize,
    first: usize,
    states: &'a mut [u8],
}

impl Job for Unpack<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Unpack { cells, planes, first, states } = self;
        let (whole, rest) = states.as_chunks_mut::<64>();
        let mut last = [[0; 64]];
        for plane in 0..planes {
            let words = &cells.plane(plane)[first / 64..];
            let (shift, beyond) = (first % 64, &words[whole.len()..]);
            for (states, words) in [(&mut *whole, words), (&mut last[..], beyond)] {
                for (bytes, (&low, &high)) in states.iter_mut().zip(words.iter().zip(&words[1..])) {
                    spread::<V>(low >> shift | high << 1 << (63 - shift), plane, bytes);
                }
            }
        }
        rest.copy_from_slice(&last[0][..rest.len()]);
    }
}

/// [`bits::unpack`] in vectors. Plane 0 overwrites the bytes.
#[inline(always)]
fn spread<V: Vector>(word: u64, plane: usize, bytes: &mut [u8; 64]) {
    for (index, bytes) in bytes.chunks_exact_mut(8 * V::WORDS).enumerate() {
        let mut cells = V::bytes_from_bits(word >> (8 * V::WORDS * index));
        if plane > 0 {
            cells = cells.shift_up(V::splat(plane as u64)) | bytemuck::pod_read_unaligned(bytes);
        }
        bytes.copy_from_slice(bytemuck::bytes_of(&cells));
    }
}

/// A program has the distance between planes built in, so there is one for each power of two.
struct Programs([OnceBox<Program>; usize::BITS as usize]);

impl RowStepper {
    /// Steps a row between dead ends. `visit` sees each generation but the first.
    pub(crate) fn step(
        &self,
        row: &Grid,
        generations: usize,
        mut visit: impl FnMut(Generation) -> Result<()>,
    ) -> Result<Grid> {
        let (width, planes, vector) = (row.width(), self.planes, self.cpu.words());
        let (words, rounds) = (width.div_ceil(64), width.div_ceil(64 * vector));
        let room = if planes == 1 {
            words.next_multiple_of(MARGIN)
        } else {
            words.max(MARGIN).next_power_of_two()
        };
        let pitch = room + 3 * MARGIN;
        let programs = kernel::cached(&self.rule, self.cpu, "packed rows", || {
            Ok(Programs([const { OnceBox::new() }; _]))
        })?;
        let class = if planes == 1 { 0 } else { room.ilog2() as usize };
        let program = programs.0[class].get_or_init(|| Box::new(self.packed_program(pitch)));

        memory::check(4 * Grid::bytes_needed(width, 1, planes), self.options.memory)?;
        let mut memory = AlignedWords::zeroed(2 * planes * pitch)?;
        let (mut old, mut new) = memory.split_at_mut(planes * pitch);
        for (plane, cells) in row.planes().enumerate() {
            old[plane * pitch + MARGIN..][..words].copy_from_slice(cells);
        }
        let mut scratch = Scratch::default();
        for _ in 0..generations {
            let streams =
                [&mut *old, &mut *new].map(|words| Cell::from_mut(words).as_slice_of_cells());
            program.run(&streams, rounds, &mut scratch);
            for plane in new.chunks_exact_mut(pitch) {
                plane[MARGIN + width / 64] &= bits::low_mask(width % 64);
                plane[MARGIN + width / 64 + 1..][..MARGIN].fill(0);
            }
            (old, new) = (new, old);
            visit(Generation { words: old, pitch, cpu: self.cpu })?;
        }
        let (last, mut next) =
            (Generation { words: old, pitch, cpu: self.cpu }, Grid::with_planes(width, 1, planes)?);
        (0..planes)
            .for_each(|plane| next.plane_mut(plane).copy_from_slice(&last.plane(plane)[..words]));
        Ok(next)
    }

    fn packed_program(&self, pitch: usize) -> Program {
        let input = |Tap { plane, right, .. }| {
            let bit = (64 * MARGIN).wrapping_add_signed(right as isize);
            Source::Unaligned(
                Address { stream: 0, word: plane * pitch + bit / 64 },
                bit as u32 % 64,
            )
        };
        let output = |plane| Address { stream: 1, word: plane * pitch + MARGIN };
        let (strides, parities) = (&[self.cpu.words(); 2], Default::default());
        Program::new(
            &self.circuit,
            &Wiring { strides, input: &input, parities, output: &output },
            self.cpu,
        )
    }
}
