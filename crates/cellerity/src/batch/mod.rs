//! Numbered jobs, dealt out over threads in runs that take about as long as each other.

mod ranges;

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

pub(crate) use ranges::Ranges;

use crate::error::{Error, Result};

/// Long enough to make up for starting and ending a run, and short enough to lose.
const RUN_TIME: Duration = Duration::from_millis(400);

/// The longest that the collector goes without a call.
const TICK: Duration = Duration::from_millis(50);

/// One thread's dealings with the others.
pub(crate) struct Hand<'a, T> {
    left: &'a Mutex<Ranges>,
    is_stopped: &'a AtomicBool,
    results: SyncSender<Result<(Range<u64>, T)>>,
    threads: u64,
}

impl<T> Hand<'_, T> {
    /// Whether the work in hand should be dropped.
    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    /// Does runs of jobs until none is left.
    pub(crate) fn work(&self, mut run: impl FnMut(Range<u64>) -> Result<T>) -> Result<()> {
        let mut length = 4;
        while let Some(jobs) = self.take(length) {
            let (start, count) = (Instant::now(), jobs.end - jobs.start);
            let result = run(jobs.clone())?;
            let fitting = RUN_TIME.div_duration_f64(start.elapsed()) * count as f64;
            length = (fitting as u64).clamp(1, count.max(length).saturating_mul(8));
            self.results.send(Ok((jobs, result))).map_err(|_| Error::Cancelled)?;
        }
        Ok(())
    }

    /// Does the jobs one by one, where some can take thousands of times as long as others.
    pub(crate) fn work_singly(&self, mut run: impl FnMut(u64) -> Result<T>) -> Result<()> {
        while let Some(jobs) = self.take(1) {
            let result = run(jobs.start)?;
            self.results.send(Ok((jobs, result))).map_err(|_| Error::Cancelled)?;
        }
        Ok(())
    }

    /// Runs get shorter towards the end, so that the threads finish together.
    fn take(&self, length: u64) -> Option<Range<u64>> {
        let mut left = self.left.lock().unwrap_or_else(PoisonError::into_inner);
        let share = left.count().div_ceil(2 * self.threads - 1);
        left.take(length.min(share.max(length / 16))).filter(|_| !self.is_stopped())
    }
}

/// Calls `thread` on each of up to `threads` threads. `collect` runs on this one: it is given each
/// run's result, or `None` when there has been none for a while, and can cancel.
pub(crate) fn deal<T: Send>(
    jobs: Ranges,
    threads: usize,
    thread: impl Fn(&Hand<T>) -> Result<()> + Sync,
    mut collect: impl FnMut(Option<(Range<u64>, T)>) -> ControlFlow<()>,
) -> Result<()> {
    let threads = jobs.count().min(threads as u64);
    let (left, is_stopped, thread) = (&Mutex::new(jobs), &AtomicBool::new(false), &thread);
    thread::scope(|scope| {
        let (results, inbox) = mpsc::sync_channel(64);
        for started in 0..threads {
            let hand = Hand { left, is_stopped, results: results.clone(), threads };
            let work = move || _ = thread(&hand).map_err(|error| hand.results.send(Err(error)));
            match thread::Builder::new().spawn_scoped(scope, work) {
                Err(error) if started == 0 => return Err(error.into()),
                Err(_) => break,
                Ok(_) => {}
            }
        }
        drop(results);
        let _stop = StopOnDrop(is_stopped);
        loop {
            let result = match inbox.recv_timeout(TICK) {
                Ok(result) => Some(result?),
                Err(RecvTimeoutError::Timeout) => None,
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            };
            if collect(result).is_break() {
                return Err(Error::Cancelled);
            }
        }
    })
}

/// The scope waits for its threads, however it is left.
struct StopOnDrop<'a>(&'a AtomicBool);

impl Drop for StopOnDrop<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}
