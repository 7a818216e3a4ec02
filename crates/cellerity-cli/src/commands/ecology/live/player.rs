//! The thread that runs an [`Experiment`]. It owns everything, and takes jobs between and within frames.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use super::{Experiment, Setting};
use crate::commands::ecology::text::to_digits;

/// For each notch of the speed, the time that a frame or a step takes the lattice on by.
pub(crate) const STRIDES: [f64; 10] = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, 100.0];
const USUAL_SPEED: usize = 3;

const BETWEEN_FRAMES: Duration = Duration::from_micros(1_000_000 / 60);

/// A stride that takes longer is shown on its way.
const BETWEEN_GLIMPSES: Duration = Duration::from_millis(50);

type Job = Box<dyn FnOnce(&mut Session) -> Done + Send>;

/// Called once what a job has done is on show.
type Done = Box<dyn FnOnce()>;

/// The thread ends with the last clone.
#[derive(Clone)]
pub(crate) struct Player {
    jobs: Sender<Job>,
}

impl Player {
    /// `show` is called on the thread, after each job and each frame.
    pub(crate) fn start(
        session: Session,
        show: impl FnMut(&Session) + Send + 'static,
    ) -> Result<Self> {
        let (jobs, queue) = mpsc::channel();
        std::thread::Builder::new()
            .name("lattice".into())
            .spawn(move || session.work(&queue, show))?;
        Ok(Player { jobs })
    }

    /// Jobs are done in order, and do not wait for the end of a stride. `done` is given the outcome
    /// once it is on show, or is dropped if the thread has gone.
    pub(crate) fn send<T: 'static>(
        &self,
        job: impl FnOnce(&mut Session) -> T + Send + 'static,
        done: impl FnOnce(T) + Send + 'static,
    ) {
        let _ = self.jobs.send(Box::new(|session| {
            let outcome = job(session);
            Box::new(|| done(outcome))
        }));
    }

    /// It plays only while one of these is held.
    pub(crate) fn attend(&self) -> Attendance {
        self.send(|session| session.viewers += 1, drop);
        Attendance(self.clone())
    }
}

pub(crate) struct Attendance(Player);

impl Drop for Attendance {
    fn drop(&mut self) {
        self.0.send(|session| session.viewers -= 1, drop);
    }
}

pub(crate) struct Session {
    experiment: Experiment,
    is_playing: bool,
    /// An index into [`STRIDES`].
    speed: usize,
    /// The time at which the stride that is under way ends.
    goal: Option<f64>,
    /// Why it paused by itself, until it is started again.
    failure: Option<String>,
    viewers: usize,
}

impl Session {
    pub(crate) fn new(experiment: Experiment, is_playing: bool) -> Self {
        Session {
            experiment,
            is_playing,
            speed: USUAL_SPEED,
            goal: None,
            failure: None,
            viewers: 0,
        }
    }

    pub(crate) fn experiment(&self) -> &Experiment {
        &self.experiment
    }

    /// Whether it is playing, or on a step that a pause would cut short.
    pub(crate) fn is_running(&self) -> bool {
        self.is_playing || self.goal.is_some()
    }

    pub(crate) fn speed(&self) -> usize {
        self.speed
    }

    pub(crate) fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    pub(crate) fn play(&mut self) {
        (self.is_playing, self.failure) = (true, None);
    }

    pub(crate) fn pause(&mut self) {
        (self.is_playing, self.goal) = (false, None);
    }

    /// Steps that come faster than they are taken add up.
    pub(crate) fn step(&mut self) {
        let from = self.goal.filter(|_| !self.is_playing).unwrap_or(self.time());
        (self.is_playing, self.goal, self.failure) = (false, Some(self.stop_after(from)), None);
    }

    pub(crate) fn set_speed(&mut self, notch: usize) -> Result<()> {
        ensure!(notch < STRIDES.len(), "there are only {} speeds", STRIDES.len());
        self.speed = notch;
        self.goal.take_if(|_| self.is_playing);
        Ok(())
    }

    pub(crate) fn restart(&mut self) -> Result<()> {
        self.experiment.restart().map(|()| self.goal = None)
    }

    pub(crate) fn set(&mut self, setting: Setting, text: &str) -> Result<()> {
        self.experiment.set(setting, text)?;
        self.goal.take_if(|_| !setting.is_a_rate());
        Ok(())
    }

    fn time(&self) -> f64 {
        self.experiment.lattice().time()
    }

    /// The next multiple of the stride, so that times are round again after a pause in mid-stride.
    fn stop_after(&self, time: f64) -> f64 {
        let stride = STRIDES[self.speed];
        to_digits((to_digits(time / stride, 14).floor() + 1.0) * stride, 14)
    }

    fn has_work(&self) -> bool {
        self.viewers > 0 && (self.goal.is_some() || self.is_playing && !self.experiment.is_over())
    }

    fn work(mut self, queue: &Receiver<Job>, mut show: impl FnMut(&Session)) {
        let mut frame_due = Instant::now();
        loop {
            let wait = match self.goal {
                _ if !self.has_work() => Duration::MAX,
                Some(_) => Duration::ZERO,
                None => frame_due.saturating_duration_since(Instant::now()),
            };
            let job = match queue.recv_timeout(wait) {
                Ok(job) => Some(job),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    frame_due = Instant::now() + BETWEEN_FRAMES;
                    self.advance(queue)
                }
            };
            let done = job.map(|job| job(&mut self));
            show(&self);
            if let Some(done) = done {
                done();
            }
        }
    }

    /// Until the stride ends, a glimpse is due or a job comes, which it returns.
    fn advance(&mut self, queue: &Receiver<Job>) -> Option<Job> {
        let (start, mut job) = (Instant::now(), None);
        let goal = self.goal.unwrap_or_else(|| self.stop_after(self.time()));
        let outcome = self.experiment.advance(goal, || {
            job = job.take().or_else(|| queue.try_recv().ok());
            job.is_some() || start.elapsed() > BETWEEN_GLIMPSES
        });
        match outcome {
            Ok(has_arrived) => self.goal = (!has_arrived).then_some(goal),
            Err(error) => {
                self.pause();
                self.failure = Some(format!("{error:#}"));
            }
        }
        job
    }
}
