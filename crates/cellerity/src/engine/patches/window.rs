//! Stepping one patch.
//!
//! A plane of a window is one long row of bits, so a neighbour is the same distance away from every
//! cell, and a stage is one loop. Each row of cells starts on a word. The gap after it has the cells
//! to its east, and then those to the west of the next row.

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use super::cut::{Cut, Piece};
use crate::base::{Result, bits};
use crate::compile::circuit::Tap;
use crate::compile::codegen::{Address, Program, Scratch, Source, Wiring};
use crate::compile::kernel::{self, Stages};
use crate::platform::memory::AlignedWords;
use crate::rule::Rule;
use crate::simd::{Cpu, Job, Vector};

/// The first and last column, and the first and last row, or somewhat more.
pub(super) type Change = [[usize; 2]; 2];

/// A rule, compiled for the windows of one [`Cut`].
pub(super) struct Stepper {
    cpu: Cpu,
    cut: Cut,
    /// Each with the words, counted from the patch's first cell, that later ones need of it.
    programs: Vec<(Program, Range<isize>)>,
    stages: Arc<Stages>,
    /// The words from one row to the next, from one plane to the next, and to the patch's first cell.
    pitch: usize,
    plane_words: usize,
    origin: usize,
    /// Those of the stages, and then any for the parities of the columns and the rows.
    all_planes: usize,
    /// The planes of a state.
    pub(super) planes: usize,
    /// The work of a step, in gates times words.
    pub(super) work: usize,
    outside: usize,
}

/// One thread's memory.
pub(super) struct Window {
    words: AlignedWords,
    scratch: Scratch,
    /// The cells of a patch of `masked_size`.
    mask: Vec<u64>,
    masked_size: [usize; 2],
    differing: Vec<u64>,
}

impl Stepper {
    pub(super) fn new(rule: &Rule, cut: Cut, cpu: Cpu) -> Result<Self> {
        let (planes, pitch) = (kernel::planes(rule), cut.row_words());
        // A running total waits for the row above, so a row has to be several vectors.
        let is_long = pitch >= 16;
        let stages =
            if is_long { kernel::running_stages(rule, cpu) } else { kernel::stages(rule, cpu) }?;
        let (ranges, reached) = ranges(&stages, cut, pitch);
        let origin = reached.start.unsigned_abs().next_multiple_of(8);
        // An odd number of cache lines, so that the planes do not all fall in one set of the cache.
        let plane_words = (origin + reached.end as usize).next_multiple_of(8) | 8;

        let work = |&stage: &usize| stages.all[stage].circuit.gates.len() * ranges[stage].len();
        let work = stages.orders[0].iter().map(work).sum();

        let address = |plane: usize, offset: isize| Address {
            stream: 0,
            word: (plane * plane_words + origin)
                .checked_add_signed(offset)
                .expect("the origin leaves room"),
        };
        let programs = stages.all.iter().zip(ranges).map(|(stage, range)| {
            let input = |tap: Tap| {
                let word = address(tap.plane, range.start + word_of(tap, pitch));
                Source::Unaligned(word, tap.right.rem_euclid(64) as u32)
            };
            let output = |plane| address(stage.planes.start + plane, range.start);
            let parities = [0, 1].map(|axis| address(stages.planes + axis, range.start));
            let wiring =
                Wiring { strides: &[cpu.words()], input: &input, parities, output: &output };
            (Program::new(&stage.circuit, &wiring, cpu), range)
        });
        Ok(Stepper {
            programs: programs.collect(),
            all_planes: stages.planes + if stages.has_parities() { 2 } else { 0 },
            stages,
            outside: kernel::outside(rule),
            cpu,
            cut,
            work,
            pitch,
            plane_words,
            origin,
            planes,
        })
    }

    pub(super) fn phases(&self) -> usize {
        self.stages.orders.len()
    }

    pub(super) fn window_bytes(&self) -> u128 {
        (self.all_planes * self.plane_words * size_of::<u64>()) as u128
    }

    pub(super) fn window(&self) -> Result<Window> {
        let mut words = AlignedWords::zeroed(self.all_planes * self.plane_words)?;
        if let Some((columns, rows)) =
            words[self.stages.planes * self.plane_words..].split_at_mut_checked(self.plane_words)
        {
            columns.fill(0xaaaa_aaaa_aaaa_aaaa);
            rows[self.origin..]
                .chunks_mut(self.pitch)
                .skip(1)
                .step_by(2)
                .for_each(|row| row.fill(!0));
        }
        let [mask, differing] = [(); 2].map(|()| vec![0; self.cut.plane_words()]);
        Ok(Window { words, scratch: Scratch::default(), mask, masked_size: [0; 2], differing })
    }

    /// Writes the next generation of a patch to `next`, and returns where that differs.
    pub(super) fn step<'a>(
        &self,
        window: &mut Window,
        (pieces, size): (&[Piece], [usize; 2]),
        cells_of: impl FnMut(&Piece) -> Option<&'a [u64]>,
        phase: usize,
        next: &mut [u64],
    ) -> Option<Change> {
        self.cpu.run(StepWindow { stepper: self, window, pieces, size, cells_of, phase, next })
    }

    #[inline(always)]
    fn copy(&self, piece: &Piece, source: &[u64], plane: &mut [u64]) {
        let (pitch, [width, height]) = (self.pitch, piece.size);
        let [right, down] = piece.in_window;
        let start = (64 * self.origin).wrapping_add_signed(64 * down * pitch as isize + right);
        let source = &source[piece.in_source[1] * pitch..][..height * pitch];
        let (mut from, mut to, end) = (piece.in_source[0], start, start + width);
        if from % 64 == 0 && to % 64 == 0 && width / 64 > height {
            let whole = width / 64;
            for (y, row) in source.chunks_exact(pitch).enumerate() {
                plane[to / 64 + y * pitch..][..whole].copy_from_slice(&row[from / 64..][..whole]);
            }
            (from, to) = (from + 64 * whole, to + 64 * whole);
        }
        // A column of words at a time, since all its rows are shifted alike.
        while to < end {
            let length = (end - to).min(64 - from % 64).min(64 - to % 64);
            let (mask, turn) =
                (bits::low_mask(length) << (to % 64), (64 + to % 64 - from % 64) as u32);
            let span = (height - 1) * pitch + 1;
            let (targets, cells) = (&mut plane[to / 64..][..span], &source[from / 64..][..span]);
            let mut at = 0;
            while at < span {
                targets[at] |= cells[at].rotate_left(turn) & mask;
                at += pitch;
            }
            (from, to) = (from + length, to + length);
        }
    }

    fn fill(&self, piece: &Piece, plane: &mut [u64]) {
        let ([right, down], [width, height]) = (piece.in_window, piece.size);
        for y in (down..).take(height) {
            let start =
                (64 * self.origin).wrapping_add_signed(64 * y * self.pitch as isize + right);
            for x in (0..width).step_by(64) {
                bits::deposit(plane, start + x, bits::low_mask(width - x));
            }
        }
    }
}

/// The word in which a tap starts.
fn word_of(tap: Tap, pitch: usize) -> isize {
    tap.down as isize * pitch as isize + tap.right.div_euclid(64) as isize
}

/// For each stage the words that it must write, in whole vectors; and all the words that are used.
fn ranges(stages: &Stages, cut: Cut, pitch: usize) -> (Vec<Range<isize>>, Range<isize>) {
    let union = |one: &Range<isize>, other: Range<isize>| {
        one.start.min(other.start)..one.end.max(other.end)
    };
    let ([left, up], patch) = (cut.reach, 0..(cut.sides[1] * pitch) as isize);
    let rim = (up * pitch + left.div_ceil(64) + 1) as isize;
    let mut needed = vec![patch.clone(); stages.planes];
    let (mut ranges, mut used) = (vec![0..0; stages.all.len()], -rim..patch.end + rim);
    for &index in stages.orders.iter().flat_map(|order| order.iter().rev()) {
        let stage = &stages.all[index];
        let range = needed[stage.planes.clone()]
            .iter()
            .cloned()
            .fold(patch.clone(), |all, one| union(&all, one));
        // What a running total reads further up than this is never written, and stays 0.
        let floor = stage.lead.map_or(isize::MIN, |lead| -((lead * pitch) as isize));
        let start = stage.lead.map_or(range.start, |_| 2 * floor - 8);
        let range = start & !7..(range.end + 7) & !7;
        if std::mem::replace(&mut ranges[index], range.clone()) != range {
            for tap in stage.circuit.taps() {
                let (word, spills) = (word_of(tap, pitch), isize::from(tap.right % 64 != 0));
                let read = range.start + word..range.end + word + spills;
                used = union(&used, read.clone());
                if !stage.planes.contains(&tap.plane) {
                    needed[tap.plane] = union(&needed[tap.plane], read.start.max(floor)..read.end);
                }
            }
        }
    }
    let used = ranges.iter().cloned().fold(used, |all, one| union(&all, one));
    (ranges, used)
}

struct StepWindow<'a, F> {
    stepper: &'a Stepper,
    window: &'a mut Window,
    pieces: &'a [Piece],
    size: [usize; 2],
    cells_of: F,
    phase: usize,
    next: &'a mut [u64],
}

/// A job only so that its loops are compiled for the widest vectors.
impl<'a, F: FnMut(&Piece) -> Option<&'a [u64]>> Job for StepWindow<'_, F> {
    type Output = Option<Change>;

    #[inline(always)]
    fn run<V: Vector>(self) -> Option<Change> {
        let StepWindow {
            stepper,
            window: Window { words, scratch, mask, masked_size, differing },
            pieces,
            size,
            mut cells_of,
            phase,
            next,
        } = self;
        let &Stepper { cut, pitch, plane_words, origin, planes, .. } = stepper;
        let words: &mut [u64] = words;
        let (own, around) = pieces.split_first()?;
        let (own, length) = (cells_of(own)?, cut.plane_words());
        for (plane, own) in words.chunks_exact_mut(plane_words).zip(own.chunks_exact(length)) {
            plane[..origin].fill(0);
            plane[origin..][..length].copy_from_slice(own);
            plane[origin + length..].fill(0);
        }
        for piece in around {
            let cells = cells_of(piece);
            for (index, plane) in words.chunks_exact_mut(plane_words).take(planes).enumerate() {
                if let Some(cells) = cells {
                    stepper.copy(piece, &cells[index * cut.plane_words()..], plane);
                } else if piece.source.is_none() && stepper.outside >> index & 1 == 1 {
                    stepper.fill(piece, plane);
                }
            }
        }
        for &stage in &stepper.stages.orders[phase % stepper.phases()] {
            let (program, range) = &stepper.programs[stage];
            program.run(
                &[Cell::from_mut(words).as_slice_of_cells()],
                range.len() / V::WORDS,
                scratch,
            );
        }

        if *masked_size != size {
            *masked_size = size;
            for (index, mask) in mask.iter_mut().enumerate() {
                let cells = if index / pitch < size[1] {
                    size[0].saturating_sub(index % pitch * 64)
                } else {
                    0
                };
                *mask = bits::low_mask(cells);
            }
        }
        for (plane, next) in next.chunks_exact_mut(length).enumerate() {
            let new =
                &words[(stepper.stages.results(phase) + plane) * plane_words + origin..][..length];
            for ((next, new), mask) in next.iter_mut().zip(new).zip(&*mask) {
                *next = new & mask;
            }
        }
        if next == own {
            return None;
        } else if cut.is_full {
            return Some(size.map(|side| [0, side - 1]));
        }
        differing.fill(0);
        for (next, old) in next.chunks_exact(length).zip(own.chunks_exact(length)) {
            for ((differing, next), old) in differing.iter_mut().zip(next).zip(old) {
                *differing |= next ^ old;
            }
        }
        extent(differing, pitch, size[0], cut.reach[0])
    }
}

/// The box round the set bits. For the columns, it matters only whether they are within `reach` of a side.
pub(super) fn extent(words: &[u64], pitch: usize, width: usize, reach: usize) -> Option<Change> {
    let is_set = |&word: &u64| word != 0;
    let rows @ [top, bottom] =
        [words.iter().position(is_set)?, words.iter().rposition(is_set)?].map(|word| word / pitch);
    if width <= 2 * reach {
        return Some([[0, width - 1], rows]);
    }
    let is_touched = |columns: Range<usize>| {
        (columns.start / 64..columns.end.div_ceil(64)).any(|word| {
            let [start, end] =
                [columns.start, columns.end].map(|x| bits::low_mask(x.saturating_sub(64 * word)));
            words[top * pitch + word..=bottom * pitch + word]
                .iter()
                .step_by(pitch)
                .any(|cells| cells & end & !start != 0)
        })
    };
    let first = if is_touched(0..reach) { 0 } else { reach };
    let last = width - 1 - if is_touched(width - reach..width) { 0 } else { reach };
    Some([[first, last], rows])
}
