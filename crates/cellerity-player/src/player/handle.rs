//! Controlling a player and looking at it, from any thread and without waiting for it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};

use super::Playable;

const MOST_JOBS: usize = 256;

/// What a player shows.
pub struct Status<P: Playable> {
    /// The present.
    pub moment: Arc<P::Moment>,
    /// A number below [`Playable::SPEEDS`].
    pub speed: usize,
    /// Whether it takes a step for each frame.
    pub is_playing: bool,
    /// Whether it is on its way to some goal, which a pause would give up.
    pub is_travelling: bool,
    /// Whether it has work, which may be a run that has yet to hear of a pause.
    pub is_busy: bool,
    /// Why the last run stopped short, until the next run or change.
    pub failure: Option<String>,
    /// The number of failures so far, since the next may have the same words.
    pub failures: u64,
    /// The number of changes so far. A run is not one.
    pub changes: u64,
}

impl<P: Playable> Clone for Status<P> {
    fn clone(&self) -> Self {
        Status { moment: Arc::clone(&self.moment), failure: self.failure.clone(), ..*self }
    }
}

/// Moments are compared by identity.
impl<P: Playable> PartialEq for Status<P> {
    fn eq(&self, other: &Self) -> bool {
        let flags = |status: &Self| [status.is_playing, status.is_travelling, status.is_busy];
        Arc::ptr_eq(&self.moment, &other.moment)
            && flags(self) == flags(other)
            && (self.speed, &self.failure, self.failures)
                == (other.speed, &other.failure, other.failures)
    }
}

/// Makes a change, and returns what to call once that is on show.
pub(super) type Change<P> = Box<dyn FnOnce(&mut P) -> Box<dyn FnOnce()> + Send>;

pub(super) enum Job<P: Playable> {
    Run(P::Goal),
    Change(Change<P>),
    /// A change that overtakes runs, and after which they go on.
    Adjustment(Change<P>),
}

impl<P: Playable> Job<P> {
    pub(super) fn is_a_run(&self) -> bool {
        matches!(self, Job::Run(_))
    }
}

pub(super) struct State<P: Playable> {
    pub(super) status: Status<P>,
    pub(super) jobs: VecDeque<Job<P>>,
    /// The changes and adjustments that are queued or under way.
    pub(super) changes_due: usize,
    /// A run that began before this last went up must show nothing more.
    pub(super) pauses: u64,
    pub(super) viewers: usize,
}

/// The controls of a [`Player`](super::Player). No method waits for the player's work.
pub struct Handle<P: Playable> {
    state: Arc<Mutex<State<P>>>,
    notify: Arc<dyn Fn() + Send + Sync>,
}

impl<P: Playable> Clone for Handle<P> {
    fn clone(&self) -> Self {
        Handle { state: Arc::clone(&self.state), notify: Arc::clone(&self.notify) }
    }
}

impl<P: Playable> Handle<P> {
    pub(super) fn new(moment: P::Moment, notify: Arc<dyn Fn() + Send + Sync>) -> Self {
        let status = Status {
            moment: Arc::new(moment),
            speed: P::USUAL_SPEED,
            is_playing: false,
            is_travelling: false,
            is_busy: false,
            failure: None,
            failures: 0,
            changes: 0,
        };
        let state = State { status, jobs: VecDeque::new(), changes_due: 0, pauses: 0, viewers: 0 };
        Handle { state: Arc::new(Mutex::new(state)), notify }
    }

    /// What is on show now.
    pub fn status(&self) -> Status<P> {
        self.lock().status.clone()
    }

    /// Counts a viewer for as long as the result is kept. Playing waits while there is none.
    pub fn add_viewer(&self) -> ViewerGuard<P> {
        self.update(|state| state.viewers += 1);
        ViewerGuard(self.clone())
    }

    /// Starts to take a step for each frame.
    pub fn play(&self) {
        self.update(|state| (state.status.is_playing, state.status.failure) = (true, None));
    }

    /// Stops playing and gives up all runs, the queued ones too. The moment on show stays.
    pub fn pause(&self) {
        self.update(|state| {
            state.pauses += 1;
            (state.status.is_playing, state.status.is_travelling) = (false, false);
            state.jobs.retain(|job| !job.is_a_run());
        });
    }

    /// Fails unless `speed` is below [`Playable::SPEEDS`].
    pub fn set_speed(&self, speed: usize) -> Result<()> {
        ensure!(speed < P::SPEEDS, "there are only {} speeds", P::SPEEDS);
        self.update(|state| state.status.speed = speed);
        Ok(())
    }

    /// Stops playing, and queues one step at the present speed.
    pub fn step(&self) -> Result<()> {
        self.run(P::STEP)
    }

    /// Stops playing, and queues a run to `goal`.
    pub fn run(&self, goal: P::Goal) -> Result<()> {
        if self.status().is_playing {
            self.pause();
        }
        self.queue(Job::Run(goal))
    }

    /// Queues `change`, which ends any long run before it. The player gives `done` the outcome
    /// once that is on show. This fails only if too many jobs are queued.
    pub fn change<T: 'static>(
        &self,
        change: impl FnOnce(&mut P) -> T + Send + 'static,
        done: impl FnOnce(T) + Send + 'static,
    ) -> Result<()> {
        self.queue(Job::Change(chain(change, done)))
    }

    /// Queues a [`change`](Self::change) that overtakes all runs, which go on afterwards.
    pub fn adjust<T: 'static>(
        &self,
        change: impl FnOnce(&mut P) -> T + Send + 'static,
        done: impl FnOnce(T) + Send + 'static,
    ) -> Result<()> {
        self.queue(Job::Adjustment(chain(change, done)))
    }

    /// Gives `look` the present, once the changes asked for so far are made.
    pub fn after_changes(&self, look: impl FnOnce(Arc<P::Moment>) + Send + 'static) -> Result<()> {
        let handle = self.clone();
        let look = move |()| look(handle.status().moment);
        if self.lock().changes_due > 0 {
            return self.adjust(|_| (), look);
        }
        look(());
        Ok(())
    }

    fn queue(&self, job: Job<P>) -> Result<()> {
        self.update(|State { jobs, status, changes_due, .. }| {
            ensure!(jobs.len() < MOST_JOBS, "too much is waiting to be done already");
            status.is_busy = true;
            status.is_travelling |= job.is_a_run();
            *changes_due += usize::from(!job.is_a_run());
            let place = match job {
                Job::Adjustment(_) => {
                    jobs.iter().rposition(|job| !job.is_a_run()).map_or(0, |last| last + 1)
                }
                Job::Run(_) | Job::Change(_) => jobs.len(),
            };
            jobs.insert(place, job);
            Ok(())
        })
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, State<P>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The owner is notified outside the lock, so that it may look at the status at once.
    pub(super) fn update<T>(&self, update: impl FnOnce(&mut State<P>) -> T) -> T {
        let outcome = update(&mut self.lock());
        self.notify();
        outcome
    }

    pub(super) fn notify(&self) {
        (self.notify)();
    }
}

fn chain<P, T: 'static>(
    change: impl FnOnce(&mut P) -> T + Send + 'static,
    done: impl FnOnce(T) + Send + 'static,
) -> Change<P> {
    Box::new(|content| {
        let outcome = change(content);
        Box::new(|| done(outcome))
    })
}

/// Counts as one viewer of a player until it is dropped.
pub struct ViewerGuard<P: Playable>(Handle<P>);

impl<P: Playable> Drop for ViewerGuard<P> {
    fn drop(&mut self) {
        self.0.update(|state| state.viewers -= 1);
    }
}
