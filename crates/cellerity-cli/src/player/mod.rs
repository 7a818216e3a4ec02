//! What the two viewers share: a universe that runs on a thread of its own.
//!
//! A viewer never waits for that thread. It draws the last [`Snapshot`] that the thread has shown,
//! and queues its changes. Pausing only says that the snapshot on show stands, so it takes no time
//! even in the middle of a long step; whatever the thread has reached beyond it is not shown.

mod document;
mod edit;
mod graph;
mod history;
mod selection;
mod speed;
#[cfg(test)]
mod tests;
mod timeline;
mod welcome;
mod worker;

use std::collections::VecDeque;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, ensure};
use cellerity::{Count, Options, Rect, Snapshot};

pub(crate) use self::document::Document;
pub(crate) use self::graph::Graph;
use self::selection::Floating;
pub(crate) use self::selection::Selection;
pub(crate) use self::speed::Speed;
use self::timeline::Scene;
use crate::args::engine::EngineArgs;
use crate::args::start::StartArgs;

#[derive(clap::Args)]
pub(crate) struct PlayerArgs {
    #[command(flatten)]
    pub(crate) start: StartArgs,

    /// Wait for Play
    #[arg(long)]
    paused: bool,

    #[command(flatten)]
    pub(crate) engine: EngineArgs,
}

impl PlayerArgs {
    /// `on_change` is called, from any thread, when [`Player::status`] has something new.
    pub(crate) fn start(&self, on_change: impl Fn() + Send + Sync + 'static) -> Result<Player> {
        let options = self.engine.options();
        let universe = match self.start.is_empty() {
            true => welcome::universe(&options)?,
            false => self.start.universe(&options).map_err(|error| self.engine.with_hint(error))?,
        };
        let source = match self.start.pattern().map(|path| path.file_name().unwrap_or_default()) {
            Some(name) if name == "-" => "Standard input".into(),
            Some(name) => name.to_string_lossy(),
            None => "Random soup".into(),
        };
        let player = Player::new(Document::new(universe, &source, options)?, on_change)?;
        if !self.paused {
            player.play();
        }
        Ok(player)
    }
}

/// The cells on show, with what takes time to work out.
pub(crate) struct Moment {
    pub(crate) snapshot: Snapshot,
    pub(crate) population: Count,
    pub(crate) bounding_box: Option<Rect>,
    pub(crate) scene: Arc<Scene>,
    floating: Option<Arc<Floating>>,
    pub(crate) can_undo: bool,
    pub(crate) can_redo: bool,
    pub(crate) can_go_back: bool,
}

#[derive(Clone)]
pub(crate) struct Status {
    pub(crate) moment: Arc<Moment>,
    pub(crate) speed: Speed,
    pub(crate) is_playing: bool,
    /// Whether it is on its way to some generation, which a pause would give up.
    pub(crate) is_travelling: bool,
    /// Whether the thread has work, which may be a run that has yet to hear of a pause.
    pub(crate) is_busy: bool,
    /// Why the last run stopped short, until the next run or change.
    pub(crate) failure: Option<String>,
    /// Counts them, since the next may have the same words.
    pub(crate) failures: u64,
}

/// Where a run ends.
pub(crate) enum Goal {
    /// As many generations as a frame takes at the present speed.
    Forward,
    Back,
    Generation(Count),
}

/// Called once a change is on show.
type Done = Box<dyn FnOnce()>;

enum Job {
    Change(Box<dyn FnOnce(&mut Document) -> Done + Send>),
    Run(Goal),
}

struct State {
    status: Status,
    graph: Graph,
    jobs: VecDeque<Job>,
    /// The changes that are queued or under way.
    changes: usize,
    /// A run that began before this last went up must show nothing more.
    pauses: u64,
    /// It plays only while there are any.
    viewers: usize,
    is_closed: bool,
}

struct Shared {
    state: Mutex<State>,
    has_work: Condvar,
    on_change: Box<dyn Fn() + Send + Sync>,
}

impl Shared {
    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Tells the thread and the viewers.
    fn update<T>(&self, update: impl FnOnce(&mut State) -> T) -> T {
        let outcome = update(&mut self.lock());
        self.has_work.notify_one();
        (self.on_change)();
        outcome
    }
}

pub(crate) struct Player {
    shared: Arc<Shared>,
    options: Options,
}

impl Player {
    fn new(document: Document, on_change: impl Fn() + Send + Sync + 'static) -> Result<Self> {
        let (moment, options) = (Arc::new(document.moment()), document.options().clone());
        let mut graph = Graph::default();
        graph.add(graph::Sample::of(&moment));
        let (speed, failure) = (Speed::default(), None);
        let status = Status {
            moment,
            speed,
            is_playing: false,
            is_travelling: false,
            is_busy: false,
            failure,
            failures: 0,
        };
        let jobs = VecDeque::new();
        let state =
            State { status, graph, jobs, changes: 0, pauses: 0, viewers: 0, is_closed: false };
        let shared = Arc::new(Shared {
            state: Mutex::new(state),
            has_work: Condvar::new(),
            on_change: Box::new(on_change),
        });
        let own = Arc::clone(&shared);
        std::thread::Builder::new()
            .name("player".into())
            .spawn(move || worker::work(&own, document))?;
        Ok(Player { shared, options })
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    pub(crate) fn status(&self) -> Status {
        self.shared.lock().status.clone()
    }

    pub(crate) fn graph(&self) -> Graph {
        self.shared.lock().graph.clone()
    }

    /// Counts as a viewer for as long as the result is kept.
    pub(crate) fn attend(&self) -> Attendance {
        self.shared.update(|state| state.viewers += 1);
        Attendance(Arc::clone(&self.shared))
    }

    pub(crate) fn play(&self) {
        self.shared.update(|state| (state.status.is_playing, state.status.failure) = (true, None));
    }

    /// Gives up all runs, the queued ones too.
    pub(crate) fn pause(&self) {
        self.shared.update(|state| {
            state.pauses += 1;
            (state.status.is_playing, state.status.is_travelling) = (false, false);
            state.jobs.retain(|job| matches!(job, Job::Change(_)));
        });
    }

    pub(crate) fn set_speed(&self, speed: Speed) {
        self.shared.update(|state| state.status.speed = speed);
    }

    /// Stops playing. Steps queue up, and a generation takes the place of all other goals.
    pub(crate) fn run(&self, goal: Goal) -> Result<()> {
        // Generations and coordinates are printed for every frame.
        const MOST_DIGITS: usize = 3000;
        if let Goal::Generation(generation) = &goal {
            ensure!(
                generation.to_string().len() <= MOST_DIGITS,
                "a viewer goes no further than {MOST_DIGITS} digits; `cellerity run` does"
            );
        }
        if self.status().is_playing || matches!(goal, Goal::Generation(_)) {
            self.pause();
        }
        self.queue(Job::Run(goal))
    }

    /// Queues `change`. `done` is given its outcome, on the player's thread, once that is on show.
    pub(crate) fn change<T: 'static>(
        &self,
        change: impl FnOnce(&mut Document) -> T + Send + 'static,
        done: impl FnOnce(T) + Send + 'static,
    ) -> Result<()> {
        self.queue(Job::Change(Box::new(|document| {
            let outcome = change(document);
            Box::new(|| done(outcome))
        })))
    }

    /// Gives `look` the cells, once the changes asked for so far are made.
    pub(crate) fn when_changed(
        &self,
        look: impl FnOnce(Arc<Moment>) + Send + 'static,
    ) -> Result<()> {
        if self.shared.lock().changes > 0 {
            return self.change(|document| Arc::new(document.moment()), look);
        }
        look(self.status().moment);
        Ok(())
    }

    fn queue(&self, job: Job) -> Result<()> {
        const MOST_JOBS: usize = 256;
        self.shared.update(|state| {
            ensure!(state.jobs.len() < MOST_JOBS, "too much is waiting to be done already");
            match job {
                Job::Change(_) => state.changes += 1,
                Job::Run(_) => state.status.is_travelling = true,
            }
            state.status.is_busy = true;
            state.jobs.push_back(job);
            Ok(())
        })
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        self.pause();
        self.shared.update(|state| state.is_closed = true);
    }
}

pub(crate) struct Attendance(Arc<Shared>);

impl Drop for Attendance {
    fn drop(&mut self) {
        self.0.update(|state| state.viewers -= 1);
    }
}
