//! The one player: it makes queued changes, runs, paces frames and shows what it has reached.
//!
//! It knows what it plays only as a [`Playable`], and uses nothing else in this crate.
//!
//! A viewer never waits for the player. It draws the last moment that the player has shown, and
//! queues its changes through a [`Handle`]. A pause only declares that the moment on show stands,
//! so it takes no time even in the middle of a long step. The engine stops when it next reports,
//! and whatever it has reached by then is not shown.

mod handle;
mod playable;

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use cellerity::Instant;

use self::handle::{Change, Job, State};
pub use self::handle::{Handle, Status, ViewerGuard};
pub use self::playable::{Playable, Watch};

/// How long a run may keep a change waiting before it is given up.
const GRACE_PERIOD: Duration = Duration::from_millis(50);

/// When a [`Player`] should next be polled. Its `notify` can always call for an earlier poll. The sooner is the less.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Poll {
    /// At once, since there may be more work.
    Ready,
    /// After this time, when the next frame is due.
    After(Duration),
    /// Not until it notifies.
    Idle,
}

/// Owns something [`Playable`], and works on it whenever it is polled.
pub struct Player<P: Playable> {
    content: P,
    handle: Handle<P>,
    active: Option<ActiveRun<P>>,
    /// When the last frame was due.
    last_frame: Instant,
}

struct ActiveRun<P: Playable> {
    run: P::Run,
    origin: Origin,
    /// When what it has reached is next to be shown.
    show_at: Instant,
}

/// How things stood when a run began.
#[derive(Clone, Copy)]
struct Origin {
    time: Instant,
    pauses: u64,
    speed: usize,
    /// Whether the run is a frame of playing, and was not asked for.
    is_a_frame: bool,
}

impl Origin {
    fn is_given_up<P: Playable>(&self, state: &State<P>) -> bool {
        let is_outdated = self.is_a_frame && state.status.speed != self.speed;
        let blocks_a_change = state.jobs.iter().any(|job| matches!(job, Job::Change(_)));
        state.pauses != self.pauses
            || (is_outdated || blocks_a_change) && self.time.elapsed() > GRACE_PERIOD
    }
}

enum Next<P: Playable> {
    Change(Change<P>),
    Begin(P::Goal, Origin),
    Resume(ActiveRun<P>),
    Wait(Poll),
}

impl<P: Playable> Player<P> {
    /// A paused player. `notify` is called, from any thread that uses a [`Handle`] or polls, when
    /// the status may be new or there may be work for [`poll`](Self::poll).
    pub fn new(content: P, notify: impl Fn() + Send + Sync + 'static) -> Self {
        let handle = Handle::new(content.moment(), Arc::new(notify));
        Player { content, handle, active: None, last_frame: Instant::now() }
    }

    /// The controls, which can be sent to other threads.
    pub fn handle(&self) -> Handle<P> {
        self.handle.clone()
    }

    /// What it plays.
    pub fn content(&self) -> &P {
        &self.content
    }

    /// Makes one change, or runs for at most one [time slice](Playable::TIME_SLICE).
    ///
    /// A step that outlasts the slice is finished first, because HashLife would have to begin it
    /// again. Only a pause or a change cuts a step short.
    pub fn poll(&mut self) -> Poll {
        self.poll_with(|| ControlFlow::Continue(()))
    }

    /// Polls, and calls `during_run` some tens of times a second or more, even within a step. If
    /// that breaks, the poll returns, so that an owner with only one thread can read its messages.
    /// The next poll goes on with the step, from what HashLife has remembered of it.
    pub fn poll_with(&mut self, mut during_run: impl FnMut() -> ControlFlow<()>) -> Poll {
        let outcome = match self.next() {
            Next::Wait(poll) => return poll,
            Next::Change(change) => {
                self.change(change);
                Ok(())
            }
            Next::Begin(goal, origin) => catch_panic(|| {
                let run = self.content.plan(goal, origin.speed)?;
                let show_at = Instant::now() + P::TIME_SLICE;
                self.advance(ActiveRun { run, origin, show_at }, &mut during_run)
            }),
            Next::Resume(active) => catch_panic(|| self.advance(active, &mut during_run)),
        };
        if let Err(error) = outcome {
            self.handle.update(|State { status, .. }| {
                (status.is_playing, status.failure) = (false, Some(format!("{error:#}")));
                status.failures += 1;
            });
        }
        Poll::Ready
    }

    /// Chooses the next piece of work, and brings the status up to date with what is left.
    fn next(&mut self) -> Next<P> {
        let mut state = self.handle.lock();
        self.active.take_if(|active| active.origin.is_given_up(&state));
        let is_playing = state.status.is_playing && state.viewers > 0 && !self.content.is_over();
        let is_travelling = state.jobs.iter().any(Job::is_a_run)
            || self.active.as_ref().is_some_and(|active| !active.origin.is_a_frame);
        let is_busy = is_playing || self.active.is_some() || !state.jobs.is_empty();
        let is_new = (state.status.is_travelling, state.status.is_busy) != (is_travelling, is_busy);
        (state.status.is_travelling, state.status.is_busy) = (is_travelling, is_busy);

        let (now, speed) = (Instant::now(), state.status.speed);
        let origin = Origin { time: now, pauses: state.pauses, speed, is_a_frame: false };
        let period = self.content.frame_period(speed);
        let due = self.last_frame + period;
        let next = match self.active.take_if(|_| !is_overtaken(&state)) {
            Some(active) => Next::Resume(active),
            None => match state.jobs.pop_front() {
                Some(Job::Change(change) | Job::Adjustment(change)) => Next::Change(change),
                Some(Job::Run(goal)) => Next::Begin(goal, origin),
                None if !is_playing => Next::Wait(Poll::Idle),
                None if now < due => Next::Wait(Poll::After(due - now)),
                None => {
                    // A little lateness is made up for, so that the rate is true.
                    self.last_frame = if now < due + period { due } else { now };
                    Next::Begin(P::STEP, Origin { is_a_frame: true, ..origin })
                }
            },
        };
        drop(state);
        if is_new {
            self.handle.notify();
        }
        next
    }

    fn change(&mut self, change: Change<P>) {
        let done = catch_panic(|| Ok(change(&mut self.content)));
        let moment = Arc::new(self.content.moment());
        let is_playing = self.handle.update(|state| {
            (state.status.moment, state.status.failure) = (Arc::clone(&moment), None);
            state.status.changes += 1;
            state.changes_due -= 1;
            state.status.is_playing
        });
        self.content.after_change(&moment, is_playing);
        if let Ok(done) = done {
            done();
        }
    }

    /// Runs for one time slice, and keeps the run for the next poll unless it has ended or failed.
    fn advance(
        &mut self,
        mut active: ActiveRun<P>,
        during_run: &mut dyn FnMut() -> ControlFlow<()>,
    ) -> Result<()> {
        let (handle, mut is_shown) = (&self.handle, false);
        let has_ended = self.content.advance(&mut active.run, &mut |has_stepped| {
            let flow = during_run();
            let is_due = (has_stepped || flow.is_break()) && Instant::now() > active.show_at;
            let state = handle.lock();
            is_shown |= is_due || is_overtaken(&state) || active.origin.is_given_up(&state);
            if is_shown { ControlFlow::Break(()) } else { flow }
        });
        let mut shown = Ok(());
        if is_shown || !matches!(has_ended, Ok(false)) {
            let showing = Instant::now();
            shown = self.show(&mut active);
            // Showing must not take more than a fifth of a long run's time.
            active.show_at = Instant::now() + P::TIME_SLICE.max(4 * showing.elapsed());
        }
        let has_ended = has_ended?;
        shown?;
        self.active = (!has_ended).then_some(active);
        Ok(())
    }

    /// Makes what the run has reached the present, unless there has been a pause.
    fn show(&mut self, active: &mut ActiveRun<P>) -> Result<()> {
        let pauses = active.origin.pauses;
        if self.handle.lock().pauses != pauses {
            return Ok(());
        }
        let Some(moment) = self.content.reached(&mut active.run)?.map(Arc::new) else {
            return Ok(());
        };
        // The old moment can take long to free, so it is dropped outside the lock.
        let old = self.handle.update(|state| {
            (state.pauses == pauses).then(|| {
                state.status.failure = None;
                std::mem::replace(&mut state.status.moment, Arc::clone(&moment))
            })
        });
        if old.is_some() {
            self.content.accept(&moment);
            if active.origin.is_a_frame && self.content.is_at_a_stop() {
                self.handle.update(|state| state.status.is_playing = false);
            }
        }
        Ok(())
    }
}

fn is_overtaken<P: Playable>(state: &State<P>) -> bool {
    matches!(state.jobs.front(), Some(Job::Adjustment(_)))
}

/// The snapshots are still whole after a bug, and the user will want to save them.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(anyhow!("Cellerity has met a bug; save your work")))
}
