//! Stepping squares from a cache of small blocks, for HashLife on a rule whose circuit is large.
//!
//! The machines of a rule table are made of few parts, so nearly every block of 8 x 8 cells has been
//! seen before, and with it its centre two generations later. Only the new ones go through the
//! circuit, each in one word a plane: a byte for each column, with the top cell in bit 0.

use std::cell::Cell;
use std::sync::Mutex;

use super::squares::Square;
use crate::base::Result;
use crate::compile::circuit::Tap;
use crate::compile::codegen::{Address, Program, Scratch, Source, Wiring};
use crate::compile::kernel;
use crate::jobs::Options;
use crate::platform::memory::AlignedWords;
use crate::platform::threads;
use crate::rule::{Period, Rule};
use crate::simd::{Cpu, Job, Vector, prefetch};

/// Below this [`kernel::relative_cost`], stepping whole squares is as fast: with up to four planes, and with more.
/// A wider block takes more lines of the processor's cache.
const LEAST_COST: [f64; 2] = [16.0, 96.0];

/// The size of each thread's cache.
const CACHE_BYTES: u64 = 8 << 20;

/// The cells of a *quarter*, which is 4 x 4 and kept as a block's top left.
const QUARTER: u64 = 0x0f0f_0f0f;

/// The most blocks of a square in one round.
const BLOCKS: usize = 49usize.next_multiple_of(8);

pub(super) struct BlockStepper {
    program: Program,
    planes: usize,
    cpu: Cpu,
    cache_bytes: usize,
    /// The caches that no thread is using.
    caches: Mutex<Vec<Cache>>,
}

struct Cache {
    /// Each a block and its result. A block has one place, and zeros are right for the empty one.
    entries: AlignedWords,
    /// New blocks, a row for each plane, and room for their next generation.
    new: Vec<u64>,
    scratch: Scratch,
}

impl BlockStepper {
    /// `None` if the rule would gain nothing.
    pub(super) fn new(rule: &Rule, options: &Options) -> Result<Option<Self>> {
        let (cpu, planes) = (Cpu::new(options.instruction_set)?, kernel::planes(rule));
        // A block in the cache has no place and no generation.
        let stencil = rule.stencil()?;
        let is_uniform = stencil.phases == 1 && stencil.period == Period::Cell;
        if planes == 1
            || !is_uniform
            || kernel::relative_cost(rule, cpu)? < LEAST_COST[usize::from(planes > 4)]
        {
            return Ok(None);
        }
        let at = |stream, plane| Address { stream, word: plane * BLOCKS };
        let input = |Tap { plane, right, down }| Source::Shifted(at(0, plane), -8 * right - down);
        let wiring = Wiring {
            strides: &[cpu.words(); 2],
            input: &input,
            parities: Default::default(),
            output: &|plane| at(1, plane),
        };
        let program = Program::new(&kernel::stages(rule, cpu)?.all[0].circuit, &wiring, cpu);
        // The caches are not counted against the cap, so they take little of it.
        let share = options.memory.map_or(u64::MAX, |cap| cap / 32 / options.thread_limit() as u64);
        let cache_bytes = 1 << share.clamp(1 << 12, CACHE_BYTES).ilog2();
        let caches = Mutex::default();
        Ok(Some(BlockStepper { program, planes, cpu, cache_bytes, caches }))
    }

    /// Takes the middle 16 x 16 of each square eight generations on, and leaves the rest as it is.
    pub(super) fn step(&self, squares: &mut [Square]) {
        let caches = || threads::lock(&self.caches);
        let spare = caches().pop();
        let mut owned = spare.unwrap_or_else(|| Cache {
            entries: AlignedWords::infallibly(self.cache_bytes / size_of::<u64>()),
            new: vec![0; 2 * self.planes * BLOCKS],
            scratch: Scratch::default(),
        });
        let (stepper, cache) = (self, &mut owned);
        match self.planes {
            ..=4 => self.cpu.run(StepBlocks::<4> { stepper, squares, cache }),
            _ => self.cpu.run(StepBlocks::<8> { stepper, squares, cache }),
        }
        caches().push(owned);
    }
}

/// The planes are padded to `N`.
struct StepBlocks<'a, const N: usize> {
    stepper: &'a BlockStepper,
    squares: &'a mut [Square],
    cache: &'a mut Cache,
}

/// A square as quarters, by column and then by row.
type Quarters<const N: usize> = [[[u64; N]; 8]; 8];

/// A job only so that its loops are compiled for the widest vectors.
impl<const N: usize> Job for StepBlocks<'_, N> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let StepBlocks { stepper, squares, cache } = self;
        for square in squares.chunks_exact_mut(stepper.planes) {
            let mut quarters = [[[0; N]; 8]; 8];
            for (plane, cells) in square.iter().enumerate().take(N) {
                for (column, cells) in quarters.iter_mut().zip(cells.0.as_chunks::<4>().0) {
                    for byte in 0..4 {
                        let both = (0..4)
                            .fold(0, |both, x| both | (cells[x] >> (8 * byte) & 0xff) << (8 * x));
                        column[2 * byte][plane] = u64::from(both) & QUARTER;
                        column[2 * byte + 1][plane] = u64::from(both >> 4) & QUARTER;
                    }
                }
            }
            for side in (4..8).rev() {
                round::<V, N>(stepper, &mut quarters, side, cache);
            }
            for (plane, cells) in square.iter_mut().enumerate().take(N) {
                for (x, column) in cells.0[8..24].iter_mut().enumerate() {
                    let part = |y: usize| {
                        (quarters[x / 4][y][plane] >> (8 * (x % 4)) & 0xf) << (8 + 4 * y)
                    };
                    *column = (part(0) | part(1) | part(2) | part(3)) as u32;
                }
            }
        }
    }
}

/// Replaces `side` x `side` quarters with the results of the blocks that start at them.
#[inline(always)]
fn round<V: Vector, const N: usize>(
    BlockStepper { program, planes, .. }: &BlockStepper,
    quarters: &mut Quarters<N>,
    side: usize,
    Cache { entries, new, scratch }: &mut Cache,
) {
    let entries: &mut [[[u64; N]; 2]] = bytemuck::cast_slice_mut(entries);
    let (shift, mut places) = (u64::BITS - entries.len().ilog2(), [[0; 8]; 8]);
    // Each block takes the place of its first quarter, and all their cache misses overlap.
    for x in 0..side {
        for y in 0..side {
            let ([nw, sw], [ne, se]) = (
                [quarters[x][y], quarters[x][y + 1]],
                [quarters[x + 1][y], quarters[x + 1][y + 1]],
            );
            for plane in 0..N {
                quarters[x][y][plane] =
                    nw[plane] | sw[plane] << 4 | ne[plane] << 32 | se[plane] << 36;
            }
            places[x][y] = (hash_of(&quarters[x][y]) >> shift) as u32;
            prefetch(entries.as_ptr().wrapping_add(places[x][y] as usize));
        }
    }
    let (mut missed, mut count) = ([[0u8; 2]; BLOCKS], 0);
    for x in 0..side {
        for y in 0..side {
            let ([known, result], block) = (&entries[places[x][y] as usize], &mut quarters[x][y]);
            if (0..N).fold(0, |differing, plane| differing | known[plane] ^ block[plane]) == 0 {
                *block = *result;
            } else {
                (0..*planes).for_each(|plane| new[plane * BLOCKS + count] = block[plane]);
                (missed[count], count) = ([x as u8, y as u8], count + 1);
            }
        }
    }
    if count == 0 {
        return;
    }
    let (one, other) = Cell::from_mut(&mut new[..]).as_slice_of_cells().split_at(planes * BLOCKS);
    for streams in [[one, other], [other, one]] {
        program.run(&streams, count.div_ceil(V::WORDS), scratch);
    }
    for (index, at) in missed[..count].iter().enumerate() {
        let ([x, y], mut result) = (at.map(usize::from), [0; N]);
        (0..*planes).for_each(|plane| result[plane] = new[plane * BLOCKS + index] >> 18 & QUARTER);
        entries[places[x][y] as usize] = [std::mem::replace(&mut quarters[x][y], result), result];
    }
}

/// Good in its high bits.
#[inline(always)]
fn hash_of<const N: usize>(block: &[u64; N]) -> u64 {
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    let mix = |hash: u64, &plane: &u64| (hash.rotate_left(29) ^ plane).wrapping_mul(MULTIPLIER);
    block.iter().fold(0, mix)
}
