//! How a board is cut into blocks, strips and slabs, and which bit holds each cell.

use std::ops::Range;

use super::shader::RuleCode;
use super::tuning::Tuning;
use crate::base::{Bounds, Error, Result, bits, size};

pub(super) type Block = [u32; 4];

const BLOCK_CELLS: usize = 128;

/// A strip is shortened to give a large device this many threads, if its halos allow.
const THREADS_WANTED: usize = 1 << 16;

/// A shader with more gates than this gains nothing from a deeper pass, and is slow to compile.
const GATES_IN_A_PASS: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) bounds: Bounds,
    pub(super) planes: usize,
    /// The generations in a whole pass.
    pub(super) depth: usize,
    /// The cells at each end of a block that belong to its neighbour; a multiple of 4.
    pub(super) margin: usize,
    /// The blocks in one plane of a row.
    pub(super) blocks: usize,
    pub(super) slabs: usize,
    pub(super) strip_rows: usize,
    pub(super) tuning: Tuning,
}

impl Layout {
    pub(super) fn new(code: &RuleCode, tuning: Tuning, largest_buffer: u64) -> Result<Self> {
        let RuleCode { bounds, planes, states, reach, gates, .. } = *code;
        let deepest = (tuning.depth / (planes * reach)).min(GATES_IN_A_PASS / gates).max(1);
        let mut least_bytes = 0;
        for depth in (1..=deepest).rev() {
            let (halo, margin) = (depth * reach, (depth * reach).next_multiple_of(4));
            let blocks = bounds.width.div_ceil(BLOCK_CELLS - 2 * margin);
            let row_bytes = (blocks * planes * size_of::<Block>()) as u64;
            // A slab's cells are counted in 32 bits.
            let fitting =
                (largest_buffer / row_bytes).min((u32::MAX as usize / bounds.width) as u64);
            // With many states, a survey is more work than a pass.
            let quick = (1 << tuning.work)
                / (4 * blocks * (depth * gates).max(states * (planes + 2))) as u64;
            // A halo must come from one slab, even after the rows have been shared out evenly.
            let least = (2 * halo - 1).min(bounds.height) as u64;
            if fitting >= least && (quick >= least || depth == 1) {
                let rows = fitting.min(quick.max(least)).min(bounds.height as u64) as usize;
                let slabs = bounds.height.div_ceil(rows);
                let strip_rows = (rows * blocks / THREADS_WANTED).max(4 * halo).min(tuning.rows);
                return Ok(Layout {
                    bounds,
                    planes,
                    depth,
                    margin,
                    blocks,
                    slabs,
                    strip_rows,
                    tuning,
                });
            }
            least_bytes = least * row_bytes;
        }
        Err(Error::Device(format!(
            "the board is too wide for the GPU: the rows of one step need a buffer of {}",
            size(least_bytes.into())
        )))
    }

    pub(super) fn rows_of(&self, slab: usize) -> Range<usize> {
        let start =
            |slab: usize| (self.bounds.height as u64 * slab as u64 / self.slabs as u64) as usize;
        start(slab)..start(slab + 1)
    }

    /// The bytes of a row, whose planes follow each other.
    pub(super) fn row_bytes(&self) -> u64 {
        (self.blocks * self.planes * size_of::<Block>()) as u64
    }

    /// A pass reads one copy of the board and writes another.
    pub(super) fn bytes(&self) -> u128 {
        2 * u128::from(self.row_bytes()) * self.bounds.height as u128
    }

    fn own_cells(&self) -> usize {
        BLOCK_CELLS - 2 * self.margin
    }

    /// One plane of a row as blocks, with empty margins.
    pub(super) fn pack(&self, row: &[u64], blocks: &mut [Block]) {
        let (own, width) = (self.own_cells(), self.bounds.width);
        for (x, block) in (0..).step_by(own).zip(blocks) {
            let high = if x + 64 < width { bits::extract(row, x + 64) } else { 0 };
            let cells = u128::from(high) << 64 | u128::from(bits::extract(row, x));
            let cells = (cells & ((1 << own) - 1)) << self.margin;
            let [low, high] = [cells as u64, (cells >> 64) as u64].map(sorted);
            *block = [0, 16, 32, 48].map(|at| (low >> at & 0xffff | high >> at << 16) as u32);
        }
    }

    /// Copies the blocks' own cells into a row of zeros.
    pub(super) fn unpack(&self, blocks: &[Block], row: &mut [u64]) {
        let (own, width) = (self.own_cells(), self.bounds.width);
        for (x, block) in (0..).step_by(own).zip(blocks) {
            let half = |at: u32| {
                block.iter().rfold(0, |all, word| all << 16 | u64::from(word >> at & 0xffff))
            };
            let cells = u128::from(shuffled(half(16))) << 64 | u128::from(shuffled(half(0)));
            let cells = cells >> self.margin & ((1 << own.min(width - x)) - 1);
            bits::deposit(row, x, cells as u64);
            if cells >> 64 != 0 {
                bits::deposit(row, x + 64, (cells >> 64) as u64);
            }
        }
    }
}

/// Each swaps two bits of a cell's position. Together they turn position `4b + w` into `16w + b`.
const SWAPS: [(u64, u32); 4] = [
    (0x0a0a_0a0a_0a0a_0a0a, 3),
    (0x00cc_00cc_00cc_00cc, 6),
    (0x0000_f0f0_0000_f0f0, 12),
    (0x0000_0000_ff00_ff00, 24),
];

fn swapped(word: u64, &(mask, distance): &(u64, u32)) -> u64 {
    let differing = (word ^ word >> distance) & mask;
    word ^ differing ^ differing << distance
}

fn sorted(cells: u64) -> u64 {
    SWAPS.iter().fold(cells, swapped)
}

fn shuffled(words: u64) -> u64 {
    SWAPS.iter().rfold(words, swapped)
}
