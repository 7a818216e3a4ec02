//! Choosing how to cut a board, how many threads to give it and how deep to go in a pass.
//! Every plan gives the same cells; the numbers here were tuned with the benchmark.
//!
//! With deep halos, a large board comes from memory once in up to 32 generations. Each thread has two bands,
//! so that a fast core can take work from a slow one. A call too short to repay threads starts none.

use std::ops::Range;

use super::layout::{Layout, Shape};

/// A band smaller than this takes less time to step than to hand to a thread.
const MIN_BAND_BYTES: usize = 128 << 10;
const BYTES_PER_THREAD: u128 = 16 << 20;
const MIN_BAND_LINES: usize = 16;
/// Every band has halos, and the threads search through the bands for work.
const MAX_BANDS: usize = 512;
/// Spare bands let a fast core do some of a slow one's work.
const BANDS_PER_THREAD: usize = 2;

/// Longer lines push each other out of the first-level cache.
const PREFERRED_LINE_BYTES: usize = 4 << 10;
/// What the lines under way in a pass may take: a modest second-level cache.
const PASS_BYTES: usize = 384 << 10;
const MAX_DEPTH: usize = 32;
/// Lines that are too long for that still do better from the third-level cache than from memory.
const DEPTH_OF_LONG_LINES: usize = 8;
/// Halos are stepped and stored twice. This keeps both costs to a few percent.
const LINES_PER_HALO_LINE: usize = 64;
const STRIDE: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub(super) layout: Layout,
    pub(super) threads: usize,
    /// How many bytes a thread must have to step, over all generations, to be worth starting.
    pub(super) bytes_per_thread: u128,
    pub(super) bands: usize,
    /// The most generations in a pass, and so the lines in a halo. Either it is 1 and there is one
    /// band, or every band has more lines than this.
    pub(super) depth: usize,
    /// The lines that one generation moves on before the next generation takes its turn.
    pub(super) stride: usize,
    /// The most lines that each generation leaves between those that it reads and the one that it writes.
    pub(super) gap: usize,
}

impl Plan {
    /// `threads` is asked only if the board is large enough to be shared.
    pub(super) fn new(shape: Shape, gap: usize, threads: impl FnOnce() -> usize) -> Self {
        let bytes = (shape.width / 8)
            .saturating_mul(shape.height)
            .saturating_mul(shape.boards * shape.planes);
        let most_bands = (bytes / MIN_BAND_BYTES).clamp(1, MAX_BANDS);
        let threads = if most_bands > 1 { most_bands.min(threads()) } else { 1 };
        let layout = cheapest_layout(shape, threads, gap);
        let most_bands = most_bands.min(layout.y.span / MIN_BAND_LINES).max(1);
        let threads = threads.min(most_bands);
        let bands = match threads {
            1 => 1,
            _ => threads * (most_bands / threads).min(BANDS_PER_THREAD),
        };
        let depth = depth(&layout, bands);
        let stride = match depth {
            1 => layout.y.span,
            _ => (PASS_BYTES / layout.line_words().saturating_mul(8)).clamp(2, STRIDE),
        };
        Plan { layout, threads, bytes_per_thread: BYTES_PER_THREAD, bands, depth, stride, gap }
    }

    pub(super) fn threads_for(&self, generations: u64) -> usize {
        let repaid = self.bytes().saturating_mul(generations.into()) / self.bytes_per_thread;
        repaid.clamp(1, self.threads as u128) as usize
    }

    pub(super) fn lines_of(&self, band: usize) -> Range<usize> {
        let start =
            |band: usize| (self.layout.y.span as u64 * band as u64 / self.bands as u64) as usize;
        start(band)..start(band + 1)
    }

    /// What a band needs beside its own lines: two halos, and room to rise by the gaps of a pass.
    pub(super) fn spare_lines(&self) -> usize {
        (2 + self.gap) * self.depth
    }

    /// The lines, the halos, and the halos on their way between threads.
    pub(super) fn bytes(&self) -> u128 {
        let in_transit = if self.bands > 1 { 2 * (self.depth + 1) } else { 0 };
        let lines = self.layout.y.span + self.bands * (self.spare_lines() + in_transit);
        lines as u128 * (self.layout.x.span as u128 + 2) * (self.layout.column_words() * 8) as u128
    }
}

fn depth(layout: &Layout, bands: usize) -> usize {
    let (lines, line_bytes) = (layout.y.span / bands, layout.line_words().saturating_mul(8));
    let mut wanted = lines / LINES_PER_HALO_LINE;
    if bands > 1 {
        // A small band goes a little deeper, or its threads would do nothing but trade halos.
        wanted = wanted.max((16 * MIN_BAND_BYTES / line_bytes / lines).min(4));
    }
    1 << wanted
        .min((PASS_BYTES / 2 / line_bytes).max(DEPTH_OF_LONG_LINES))
        .clamp(1, MAX_DEPTH)
        .ilog2()
}

fn cheapest_layout(shape: Shape, bands: usize, gap: usize) -> Layout {
    let lanes = 64 * shape.vector_words / shape.boards.next_power_of_two();
    let cut =
        |across: usize| Layout::new(shape, across, 1 << (lanes / across).min(shape.height).ilog2());

    let cuts = (1..=lanes.min(shape.width).ilog2()).map(|log| cut(1 << log));
    cuts.fold(
        cut(1),
        |best, next| if cost(&next, bands, gap) < cost(&best, bands, gap) { next } else { best },
    )
}

/// The time of a generation, in units of stepping one column.
fn cost(layout: &Layout, bands: usize, gap: usize) -> f64 {
    const LINES_PER_HALO_PAIR: f64 = 1.5;
    // A rule with a gap may come to be a program, which is a call for each line.
    let columns_per_line_end = if gap == 0 { 5.0 } else { 12.0 };
    let columns = layout.x.span as f64 + columns_per_line_end;
    let lines = layout.y.span as f64 + LINES_PER_HALO_PAIR * bands as f64;
    let line_bytes = layout.x.span as f64 * (layout.column_words() * 8) as f64;
    let doublings_too_long = (line_bytes / PREFERRED_LINE_BYTES as f64).log2().max(0.0);
    columns * lines * (1.0 + 0.1 * doublings_too_long)
}
