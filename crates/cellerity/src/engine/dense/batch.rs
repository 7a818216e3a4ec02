//! Many small boards of one size, side by side in the lanes of the same vectors.

use std::sync::Mutex;

use super::board::Board;
use crate::engine::crew::work_in_rounds;
use crate::error::Result;
use crate::geometry::Bounds;
use crate::grid::Grid;
use crate::options::Options;
use crate::rule::Rule;
use crate::simd::Cpu;

/// The boards stepped together should fit in the second-level cache.
const GROUP_BYTES: u128 = 256 << 10;

/// Advances grids that are all the size of `bounds`. It does not look for cycles.
pub(crate) fn evolve_batch(
    grids: &mut [Grid],
    rule: &Rule,
    bounds: Bounds,
    generations: u64,
    options: &Options,
) -> Result<()> {
    let lanes = 64 * Cpu::new(options.instruction_set)?.words();
    let cells = bounds.width as u128 * bounds.height as u128;
    let fitting = (8 * GROUP_BYTES / (cells * rule.planes() as u128)).clamp(1, lanes as u128);
    let groups = grids.chunks_mut(1 << fitting.ilog2());

    let evolve_group = |group: &mut [Grid], options: &Options| {
        let mut board = Board::new(rule, bounds, group.len(), options, 0)?;
        board.write((0, 0), group);
        board.advance(generations, 0);
        group.iter_mut().for_each(|grid| grid.reset(bounds.height));
        board.read((0, 0), group);
        Ok(())
    };
    // Threads take whole groups, unless the boards are large enough to be shared themselves.
    if groups.len() == 1 || fitting == 1 {
        return { groups }.try_for_each(|group| evolve_group(group, options));
    }
    let one_thread = options.clone().with_threads(1);
    // A group and what is kept beside it take up to four times its cells.
    let affordable =
        options.memory.map_or(usize::MAX, |cap| (u128::from(cap) / (4 * GROUP_BYTES)) as usize);
    let threads = options.thread_limit().min(groups.len()).min(affordable).max(1);
    let queue = Mutex::new(groups);
    let mut outcomes: Vec<_> = (0..threads).map(|_| Ok(())).collect();
    work_in_rounds(&mut outcomes, 1, threads, |outcome, _| {
        let mut groups = std::iter::from_fn(|| queue.lock().ok()?.next());
        *outcome = groups.try_for_each(|group| evolve_group(group, &one_thread));
    });
    outcomes.into_iter().collect()
}
