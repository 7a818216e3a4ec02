//! Numbered jobs, distributed over threads and ranks in runs that take about as long as each other.

mod ranges;
mod remote;

use std::ops::{ControlFlow, Range};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError, SyncSender};
use std::time::Duration;

pub(crate) use ranges::Ranges;
pub(crate) use remote::assist;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Options;
use super::transport::{Connection, Topic};
use crate::base::{Error, Result};
use crate::platform::{Instant, threads};

/// Long enough to make up for starting and ending a run, and short enough to lose.
const RUN_TIME: Duration = Duration::from_millis(400);

/// The longest that the collector goes without a call.
const TICK: Duration = Duration::from_millis(50);

/// Gives a thread its next jobs, up to so many.
type JobQueue<'a> = &'a (dyn Fn(u64) -> Option<Range<u64>> + Sync);

/// One thread's exchanges with the others.
pub(crate) struct Worker<'a, T> {
    source: JobQueue<'a>,
    is_stopped: &'a AtomicBool,
    results: SyncSender<Result<(Range<u64>, T)>>,
}

impl<T> Worker<'_, T> {
    /// Whether the current jobs should be dropped.
    pub(crate) fn is_stopped(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    /// The same, as a watch gives it.
    pub(crate) fn flow(&self) -> ControlFlow<()> {
        if self.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Does runs of up to `longest` jobs, until none is left.
    pub(crate) fn work(
        &self,
        longest: u64,
        mut run: impl FnMut(Range<u64>) -> Result<T>,
    ) -> Result<()> {
        let mut length = 4;
        while let Some(jobs) = self.take(length.min(longest)) {
            let (start, count) = (Instant::now(), jobs.end - jobs.start);
            let result = run(jobs.clone())?;
            let fitting = RUN_TIME.div_duration_f64(start.elapsed()) * count as f64;
            length = (fitting as u64).clamp(1, count.max(length).saturating_mul(8));
            self.results.send(Ok((jobs, result))).map_err(|_| Error::Cancelled)?;
        }
        Ok(())
    }

    fn take(&self, length: u64) -> Option<Range<u64>> {
        if self.is_stopped() { None } else { (self.source)(length) }
    }
}

/// How many threads a job has, and the options of each. They divide the cap, and are fewer if a share
/// would be too small for an ordinary pattern.
pub(crate) fn threads_within(options: &Options) -> (usize, Options) {
    const LEAST_SHARE: u64 = 8 << 20;
    let Some(cap) = options.memory else { return (options.thread_limit(), options.clone()) };
    let threads = (cap / LEAST_SHARE).clamp(1, options.thread_limit() as u64);
    (threads as usize, options.clone().with_memory(cap / threads))
}

/// Calls `thread` on each of up to `threads` threads. `collect` runs on this one: it is given each
/// run's result, or `None` when there has been none for a while, and can cancel. The other ranks, if
/// there are any, are sent the task and [`assist`].
pub(crate) fn distribute<T: Send + DeserializeOwned>(
    jobs: Ranges,
    threads: usize,
    others: Option<(&Connection, Topic, impl Serialize + Sync)>,
    thread: impl Fn(&Worker<T>) -> Result<()> + Sync,
    collect: impl FnMut(Option<(Range<u64>, T)>) -> ControlFlow<()>,
) -> Result<()> {
    let threads = jobs.count().min(threads as u64) as usize;
    let others = others.filter(|_| threads > 0);
    let all_threads = threads * others.as_ref().map_or(1, |(connection, ..)| connection.ranks);
    let left = Mutex::new(jobs);
    // Runs get shorter towards the end, so that the threads finish together.
    let source = |length: u64| {
        let mut left = threads::lock(&left);
        let share = left.count().div_ceil(2 * all_threads as u64 - 1);
        left.take(length.min(share.max(length / 16)))
    };
    let Some((connection, topic, task)) = others else {
        return run_workers(&source, threads, |_, worker| thread(worker), collect);
    };
    let _turn = connection.turn()?;
    let serve_or_work = |index, worker: &Worker<T>| match index {
        0 => {
            connection.order(1..connection.ranks, topic, &task);
            remote::serve(connection, worker)
        }
        _ => thread(worker),
    };
    run_workers(&source, threads + 1, serve_or_work, collect)
}

/// `thread` is given its number.
fn run_workers<T: Send>(
    source: JobQueue,
    threads: usize,
    thread: impl Fn(usize, &Worker<T>) -> Result<()> + Sync,
    mut collect: impl FnMut(Option<(Range<u64>, T)>) -> ControlFlow<()>,
) -> Result<()> {
    let (is_stopped, thread) = (&AtomicBool::new(false), &thread);
    threads::scope(|scope| {
        let (results, inbox) = mpsc::sync_channel(64);
        for started in 0..threads {
            let worker = Worker { source, is_stopped, results: results.clone() };
            let work = move || {
                _ = thread(started, &worker).map_err(|error| worker.results.send(Err(error)))
            };
            match threads::spawn(scope, work) {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_divide_the_cap() {
        for (cap, count, share) in [(4, 1, 4), (20, 2, 10), (400, 4, 100)] {
            let (found, each) =
                threads_within(&Options::default().with_threads(4).with_memory(cap << 20));
            assert_eq!((found, each.memory), (count, Some(share << 20)));
        }
    }
}
