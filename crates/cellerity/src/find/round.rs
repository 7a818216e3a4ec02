//! One round of tasks, on the threads of this rank and of others.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::method::{Job, Method, MethodKind, Progress, Report};
use super::tasks::Task;
use super::verify::{Verified, Verifier};
use super::{Finder, Query};
use crate::analysis::orbit::{RunContext, Turn};
use crate::base::{EngineKind, Result};
use crate::jobs::batch::{self, Ranges, Worker};
use crate::jobs::transport::{self, Connection, Topic};
use crate::jobs::{Options, Settings};
use crate::platform::memory::Budget;
use crate::platform::threads;

/// What the threads of one rank share. They have half of its memory, and the tasks and the finds have the rest.
pub(super) struct Round<'a> {
    query: &'a Query,
    turns: &'a [Turn],
    method: &'a dyn Method,
    options: &'a Options,
    progress: Progress,
    tasks: &'a [Task],
    threads: usize,
    /// The bytes of each thread.
    room: u128,
    finds: Mutex<Vec<Verified>>,
}

/// What another rank has to know.
#[derive(Serialize, Deserialize)]
struct Order<Asked, Tasks>(Asked, MethodKind, Settings, Progress, Tasks);

impl<'a> Round<'a> {
    pub(super) fn new(
        (query, turns, method): (&'a Query, &'a [Turn], &'a dyn Method),
        (options, budget): (&'a Options, &Budget),
        progress: Progress,
        tasks: &'a [Task],
    ) -> Result<Self> {
        let [shared, each] = method.bytes(progress.bound);
        budget.check(2 * (shared + each))?;
        let room = budget.limit_at(u128::MAX) / 2 - shared;
        let threads = (room / each).min(options.thread_limit().min(tasks.len()) as u128).max(1);
        let (room, threads, finds) = (room / threads, threads as usize, Mutex::default());
        Ok(Round { query, turns, method, options, progress, tasks, threads, room, finds })
    }

    /// All that this rank has found, whether its tasks have ended or not.
    pub(super) fn into_finds(self) -> Vec<Verified> {
        std::mem::take(&mut threads::lock(&self.finds))
    }

    /// `collect` is given the reports in the order of their tasks, so nothing depends on the threads. It is also
    /// called without one, when there has been none for a while.
    pub(super) fn run(
        &self,
        kind: MethodKind,
        mut collect: impl FnMut(Option<Report>) -> ControlFlow<()>,
    ) -> Result<()> {
        let Round { progress, tasks, .. } = *self;
        let order = || Order(self.query, kind, Settings::of(self.options), progress, tasks);
        let others = self.options.connection.as_deref().map(|to| (to, Topic::Find, order()));
        let numbers = Ranges::default().missing_from(0..tasks.len() as u64);
        let (mut early, mut next) = (BTreeMap::new(), 0);
        let thread = |worker: &Worker<Vec<Report>>| self.work(worker);
        batch::distribute(numbers, self.threads, others, thread, |done| {
            early.extend(done.map(|(numbers, reports)| (numbers.start, reports)));
            while let Some(reports) = early.remove(&next) {
                next += reports.len() as u64;
                reports.into_iter().try_for_each(|report| collect(Some(report)))?;
            }
            collect(None)
        })
    }

    /// All that one thread does.
    fn work(&self, worker: &Worker<Vec<Report>>) -> Result<()> {
        let Round { query, turns, method, options, progress, tasks, room, .. } = *self;
        let watch = |_| worker.flow();
        let options = options.on_this_rank().with_engine(EngineKind::Auto).with_threads(1);
        let context = RunContext::new(&query.rule, &options.silenced(), Some(&watch))?;
        let (verifier, mut runner) = (&Verifier { query, turns, context }, method.runner());
        let mut run = |task| {
            verifier.context.poll()?;
            let mut job = Job {
                progress,
                report: Report::default(),
                verifier,
                unreported: &self.finds,
                room,
            };
            runner(task, &mut job).map(|()| job.report)
        };
        worker.work(method.longest_run(), |numbers| {
            numbers.map(|number| run(&tasks[number as usize])).collect()
        })
    }
}

impl Finder {
    pub(crate) fn assist(connection: &Connection, message: &[u8]) {
        let Order::<Query, Vec<Task>>(query, kind, settings, progress, tasks) =
            transport::decode(message);
        batch::assist(connection, |remote| {
            let (turns, options) = (query.check()?, settings.options(connection));
            let method = kind.method(&query, &turns)?;
            let budget = Budget::new(options.memory);
            let round =
                Round::new((&query, &turns, &*method), (&options, &budget), progress, &tasks)?;
            remote.distribute(round.threads, |worker| round.work(worker), |_| {})
        });
    }
}
