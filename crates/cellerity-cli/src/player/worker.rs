//! The player's thread: it makes the changes, runs, and shows what it has reached.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use cellerity::Count;

use super::graph::Sample;
use super::{Document, Done, Goal, Job, Shared, Speed, State};
use crate::numbers::{big, count};

/// A long run is shown this often, unless showing it takes long too.
const BETWEEN_GLIMPSES: Duration = Duration::from_millis(250);

/// How long a run may keep a change waiting, before it is given up.
const PATIENCE: Duration = Duration::from_millis(50);

const STEPS_BACK_AT_HAND: u32 = 64;

pub(super) fn work(shared: &Shared, document: Document) {
    // The engine takes every core, and drawing must come first. On Linux this is a matter for one thread
    // and those that it starts; elsewhere it would slow the whole program.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(7);
    let mut worker = Worker { shared, document, last_frame: Instant::now() };
    while let Some((job, terms)) = worker.next_job() {
        match job {
            Job::Change(change) => worker.change(change),
            Job::Run(goal) => {
                if let Err(error) = unless_it_panics(|| worker.run(&goal, terms)).flatten() {
                    shared.update(|state| {
                        (state.status.is_playing, state.status.failure) =
                            (false, Some(format!("{error:#}")));
                        state.status.failures += 1;
                    });
                }
            }
        }
    }
}

/// The snapshots are still whole after a bug, and the user will want to save them.
fn unless_it_panics<T>(work: impl FnOnce() -> T) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| anyhow!("Cellerity has met a bug; save your work"))
}

struct Worker<'a> {
    shared: &'a Shared,
    document: Document,
    /// When the last frame was due.
    last_frame: Instant,
}

/// How things stood when a job began.
#[derive(Clone, Copy)]
struct Terms {
    pauses: u64,
    speed: Speed,
    /// Whether it is a frame of playing, and was not asked for.
    is_a_frame: bool,
}

impl Worker<'_> {
    /// `None` when the player is closed.
    fn next_job(&mut self) -> Option<(Job, Terms)> {
        let mut state = self.shared.lock();
        while !state.is_closed {
            let is_playing = state.status.is_playing && state.viewers > 0;
            let is_travelling = state.jobs.iter().any(|job| matches!(job, Job::Run(_)));
            let is_busy = is_playing || !state.jobs.is_empty();
            if (state.status.is_travelling, state.status.is_busy) != (is_travelling, is_busy) {
                (state.status.is_travelling, state.status.is_busy) = (is_travelling, is_busy);
                (self.shared.on_change)();
            }
            let terms =
                Terms { pauses: state.pauses, speed: state.status.speed, is_a_frame: false };
            if let Some(job) = state.jobs.pop_front() {
                return Some((job, terms));
            }
            let (now, period) = (Instant::now(), terms.speed.period());
            let due = self.last_frame + period;
            if is_playing && due <= now {
                // A little lateness is made up for, so that the rate is true.
                self.last_frame = if now < due + period { due } else { now };
                return Some((Job::Run(Goal::Forward), Terms { is_a_frame: true, ..terms }));
            }
            let wait = if is_playing { due - now } else { Duration::MAX };
            state = self
                .shared
                .has_work
                .wait_timeout(state, wait)
                .unwrap_or_else(PoisonError::into_inner)
                .0;
        }
        None
    }

    fn change(&mut self, change: impl FnOnce(&mut Document) -> Done) {
        let done = unless_it_panics(|| change(&mut self.document));
        let moment = self.document.moment();
        let sample = Sample::of(&moment);
        let is_playing = self.shared.update(|state| {
            (state.status.moment, state.status.failure) = (Arc::new(moment), None);
            state.graph.add(sample);
            state.changes -= 1;
            state.status.is_playing
        });
        if is_playing {
            self.document.play_on();
        }
        done.into_iter().for_each(|done| done());
    }

    fn run(&mut self, goal: &Goal, terms: Terms) -> Result<()> {
        let (start, from) = (Instant::now(), self.document.now().generation().clone());
        let step = terms.speed.step_from(&from);
        let target: Count = match goal {
            Goal::Forward => &from + &step,
            Goal::Back => {
                from.checked_sub(&step).unwrap_or_default().max(self.document.earliest().clone())
            }
            Goal::Generation(generation) => generation.clone(),
        };
        let shared = self.shared;
        let is_given_up = |state: &State| {
            let is_outdated = terms.is_a_frame && state.status.speed != terms.speed;
            state.pauses != terms.pauses
                || (state.changes > 0 || is_outdated) && start.elapsed() > PATIENCE
        };
        if let Goal::Back = goal {
            let lead = count(&(big(&step) * STEPS_BACK_AT_HAND));
            let go_on = |_: &Count| {
                if is_given_up(&shared.lock()) {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            };
            self.document.prepare_to_go_back(&target, &lead, go_on)?;
        }
        let mut between_glimpses = BETWEEN_GLIMPSES;
        while *self.document.now().generation() != target {
            let (leg, shown) = (Instant::now(), self.document.now().generation().clone());
            // A step that is broken off is begun again, so a glimpse waits for one to end.
            let mut reached = shown.clone();
            let outcome = self.document.run_towards(&target, |generation| {
                let has_stepped = *generation > shown && *generation != reached;
                reached.clone_from(generation);
                match is_given_up(&shared.lock()) || has_stepped && leg.elapsed() > between_glimpses
                {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
            let showing = Instant::now();
            let is_on_the_way_back = outcome.as_ref().is_ok_and(|at| *at != target && *at <= shown);
            if !is_on_the_way_back {
                let shown = self.show_run(terms);
                outcome.and(shown)?;
            }
            between_glimpses = BETWEEN_GLIMPSES.max(4 * showing.elapsed());
            if is_given_up(&shared.lock()) {
                break;
            }
        }
        Ok(())
    }

    /// Makes what the run has reached the present, unless there has been a pause.
    fn show_run(&mut self, terms: Terms) -> Result<()> {
        if self.shared.lock().pauses != terms.pauses {
            return Ok(());
        }
        let Some(snapshot) = self.document.reached()? else { return Ok(()) };
        let moment = self.document.moment_after_run(snapshot.clone());
        let sample = Sample::of(&moment);
        let old = self.shared.update(|state| {
            (state.pauses == terms.pauses).then(|| {
                state.graph.add(sample);
                state.status.failure = None;
                std::mem::replace(&mut state.status.moment, Arc::new(moment))
            })
        });
        if old.is_some() {
            self.document.accept_run(snapshot);
        }
        Ok(())
    }
}
