//! Many small boards of one size, side by side in the lanes of the same vectors.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::board::Board;
use crate::base::{Bounds, Error, Result, Watch};
use crate::cells::Grid;
use crate::jobs::Options;
use crate::platform::threads;
use crate::rule::Rule;
use crate::simd::Cpu;

/// The boards stepped together should fit in the second-level cache.
const GROUP_BYTES: u128 = 256 << 10;

/// Advances grids that are all the size of `bounds`. It does not look for cycles. `watch` is told on
/// this thread how many generations the grids have taken in all, and can cancel.
pub(crate) fn evolve_batch(
    grids: &mut [Grid],
    rule: &Rule,
    bounds: Bounds,
    phase: usize,
    generations: u64,
    options: &Options,
    watch: Watch<u64>,
) -> Result<()> {
    let lanes = 64 * Cpu::new(options.instruction_set)?.words();
    let cells = bounds.width as u128 * bounds.height as u128;
    let fitting = (8 * GROUP_BYTES / (cells * rule.planes() as u128)).clamp(1, lanes as u128);
    let groups = grids.chunks_mut(1 << fitting.ilog2());

    // Threads take whole groups, unless the boards are large enough to be shared themselves.
    let (threads, options) = if groups.len() == 1 || fitting == 1 {
        (1, options.clone())
    } else {
        // A group and what is kept beside it take up to four times its cells.
        let affordable =
            options.memory.map_or(usize::MAX, |cap| (u128::from(cap) / (4 * GROUP_BYTES)) as usize);
        (options.thread_limit().min(groups.len()).min(affordable), options.clone().with_threads(1))
    };

    let (queue, taken, is_stopped) =
        (Mutex::new(groups), AtomicU64::new(0), AtomicBool::new(false));
    let evolve_group = |group: &mut [Grid], report: &mut dyn FnMut()| {
        let mut board = Board::new(rule, bounds, group.len(), &options, 0)?;
        let is_in_lanes = board.has_a_board_in_each_lane();
        if is_in_lanes {
            board.write_lanes(group)
        } else {
            board.write((0, 0), group)
        }
        let mut done = 0;
        while done < generations {
            if is_stopped.load(Ordering::Relaxed) {
                return Err(Error::Cancelled);
            }
            let steps = board.generations_per_report().min(generations - done);
            board.advance(steps, phase ^ (done % 2) as usize);
            done += steps;
            taken.fetch_add(steps * group.len() as u64, Ordering::Relaxed);
            report();
        }
        if is_in_lanes {
            board.read_lanes(group);
        } else {
            group.iter_mut().for_each(|grid| grid.reset(bounds.height));
            board.read((0, 0), group);
        }
        Ok(())
    };
    let work = |report: &mut dyn FnMut()| {
        std::iter::from_fn(|| queue.lock().ok()?.next())
            .try_for_each(|group| evolve_group(group, report))
    };
    let mut report = || {
        if !is_stopped.load(Ordering::Relaxed) && watch(taken.load(Ordering::Relaxed)).is_break() {
            is_stopped.store(true, Ordering::Relaxed);
        }
    };
    threads::scope(|scope| {
        let (sender, outcomes) = mpsc::channel();
        for sender in std::iter::repeat_n(sender, threads.saturating_sub(1)) {
            // If a thread cannot be started, the others take its groups.
            let _ = threads::spawn(scope, move || sender.send(work(&mut || ())));
        }
        let mut outcome = work(&mut report);
        loop {
            match outcomes.recv_timeout(Duration::from_millis(50)) {
                Ok(other) => outcome = outcome.and(other),
                Err(RecvTimeoutError::Timeout) => report(),
                Err(RecvTimeoutError::Disconnected) => return outcome,
            }
        }
    })
}
