//! Sharing out rounds of work among threads, with no barrier between the rounds.

use super::{Instant, threads};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard};
use std::time::Duration;

/// Calls `work(item, round)` for every item in every round. The items form a circle, and each
/// starts a round only when both its neighbours have finished the one before.
///
/// A thread keeps to the items that it had last, which are in its cache, and takes another's only
/// when none of its own is ready. So a slow core holds up the others less than with fixed shares.
///
/// The threads last no longer than the call, so an idle universe holds none and survives a `fork`.
pub(crate) fn work_in_rounds<T: Send>(
    items: &mut [T],
    rounds: u64,
    threads: usize,
    work: impl Fn(&mut T, u64) + Sync,
) {
    let (count, threads) = (items.len(), threads.min(items.len()));
    let slot = |(index, item)| Slot { item: Some(item), round: 0, thread: index * threads / count };
    let scheduler = Scheduler {
        state: Mutex::new(State {
            slots: items.iter_mut().enumerate().map(slot).collect(),
            sleepers: 0,
            abandoned: false,
        }),
        rounds,
        finished: AtomicU64::new(0),
        wake: Condvar::new(),
    };
    threads::scope(|scope| {
        let (scheduler, work) = (&scheduler, &work);
        for thread in 1..threads {
            // If a thread cannot be started, the others take its items.
            let _ = threads::spawn(scope, move || scheduler.serve(thread, work));
        }
        scheduler.serve(0, work);
    });
}

struct Scheduler<'a, T> {
    state: Mutex<State<'a, T>>,
    rounds: u64,
    /// How many calls have returned. It changes under the lock, and can be watched without it.
    finished: AtomicU64,
    wake: Condvar,
}

struct State<'a, T> {
    slots: Vec<Slot<'a, T>>,
    sleepers: usize,
    /// Set by a panic, so that no thread waits for ever.
    abandoned: bool,
}

struct Slot<'a, T> {
    /// `None` while a thread has it.
    item: Option<&'a mut T>,
    round: u64,
    thread: usize,
}

impl<'a, T> Scheduler<'a, T> {
    fn serve(&self, thread: usize, work: &impl Fn(&mut T, u64)) {
        let mut state = threads::lock(&self.state);
        while !state.abandoned && state.slots.iter().any(|slot| slot.round < self.rounds) {
            let Some((index, item, round)) = state.take_ready(thread, self.rounds) else {
                state = self.wait(state);
                continue;
            };
            drop(state);
            let outcome = catch_unwind(AssertUnwindSafe(|| work(item, round)));

            state = threads::lock(&self.state);
            state.slots[index] = Slot { item: Some(item), round: round + 1, thread };
            state.abandoned |= outcome.is_err();
            self.finished.fetch_add(1, Ordering::Relaxed);
            if state.sleepers > 0 {
                self.wake.notify_all();
            }
            if let Err(panic) = outcome {
                drop(state);
                resume_unwind(panic);
            }
        }
    }

    /// Waits until another call has returned. Waking a thread can take as long as a whole call,
    /// so it stays awake for a while first.
    fn wait<'s>(&'s self, state: MutexGuard<'s, State<'a, T>>) -> MutexGuard<'s, State<'a, T>> {
        const STAY_AWAKE: Duration = Duration::from_millis(1);
        let seen = self.finished.load(Ordering::Relaxed);
        let unchanged = || self.finished.load(Ordering::Relaxed) == seen;
        drop(state);
        let start = Instant::now();
        while unchanged() && start.elapsed() < STAY_AWAKE {
            threads::yield_now();
        }
        let mut state = threads::lock(&self.state);
        state.sleepers += 1;
        state =
            self.wake.wait_while(state, |_| unchanged()).expect("nothing panics under the lock");
        state.sleepers -= 1;
        state
    }
}

impl<'a, T> State<'a, T> {
    fn take_ready(&mut self, thread: usize, rounds: u64) -> Option<(usize, &'a mut T, u64)> {
        let (slots, count) = (&self.slots, self.slots.len());
        let is_ready = |&index: &usize| {
            let (before, after) =
                (&slots[(index + count - 1) % count], &slots[(index + 1) % count]);
            let Slot { item, round, .. } = &slots[index];
            item.is_some() && *round < rounds && *round <= before.round.min(after.round)
        };
        let preference = |&index: &usize| (slots[index].thread != thread, slots[index].round);
        let index = (0..count).filter(is_ready).min_by_key(preference)?;
        Some((index, self.slots[index].item.take()?, self.slots[index].round))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_item_gets_ahead_of_its_neighbours() {
        for (count, threads) in [(1, 3), (2, 2), (7, 1), (7, 3), (16, 16)] {
            let done: Vec<_> = (0..count).map(|_| AtomicU64::new(0)).collect();
            let mut items: Vec<usize> = (0..count).collect();
            work_in_rounds(&mut items, 50, threads, |&mut index, round| {
                for neighbour in [index + count - 1, index + 1] {
                    assert!(done[neighbour % count].load(Ordering::SeqCst) >= round);
                }
                assert_eq!(done[index].fetch_add(1, Ordering::SeqCst), round);
            });
            assert!(done.iter().all(|rounds| rounds.load(Ordering::SeqCst) == 50));
        }
    }

    #[test]
    fn a_panic_reaches_the_caller_and_leaves_no_thread_waiting() {
        let work = |&mut item: &mut i32, round| assert!((item, round) != (2, 5));
        assert!(catch_unwind(|| work_in_rounds(&mut [0, 1, 2, 3], 100, 3, work)).is_err());
    }
}
