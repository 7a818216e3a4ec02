//! One thread's share of the runs, on this rank or on another.

use serde::{Deserialize, Serialize};

use super::RuleSpace;
use super::board::{self, Shape};
use super::file::StoredPlan;
use super::outcome::{Outcome, Verdict};
use super::plan::{Numbering, Plan, cells_of};
use super::runner::Runner;
use super::{explosion, sparse};
use crate::base::{EngineKind, Result};
use crate::jobs::batch::{self, Worker};
use crate::jobs::transport::{self, Connection};
use crate::jobs::{Options, Settings};
use crate::platform::memory::{self, Budget};
use crate::simd::Cpu;

/// The most runs whose results are sent together.
const LONGEST_BATCH: u64 = 1 << 12;

/// The results of some runs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Results {
    pub(super) counts: [u64; Outcome::COUNT],
    /// Those that are kept, with their runs' numbers, in order.
    pub(super) verdicts: Vec<(u64, Verdict)>,
}

/// What the threads of one rank share.
pub(super) struct Task<'a> {
    pub(super) threads: usize,
    plan: &'a Plan,
    numbering: Numbering,
    /// `None` for a pattern that is too sparse for a board.
    shapes: Vec<Option<Shape>>,
    cpu: Cpu,
    /// Those of each thread.
    options: Options,
    cap: Option<u64>,
}

impl<'a> Task<'a> {
    /// The threads divide what the cap leaves beside `held` bytes.
    pub(super) fn new(plan: &'a Plan, options: &Options, mut held: u128) -> Result<Self> {
        let (cap, mut shapes) = (options.memory, Vec::new());
        let budget = Budget::new(cap);
        for cells in plan.patterns.iter().map(cells_of) {
            let size @ [width, height] = board::size_of_box(&cells);
            let fits = !board::is_sparse(size, cells.len() as u64);
            held += if fits { 8 * (width.div_ceil(64) * height) as u128 } else { 0 };
            budget.check(held)?;
            shapes.push(fits.then(|| Shape::of(&cells)));
        }
        let mut beside = options.clone();
        beside.memory = memory::room(cap, held);
        let (threads, share) = batch::threads_within(&beside);
        let options = share.on_this_rank().with_engine(EngineKind::Auto).with_threads(1);
        let (numbering, cpu) = (Numbering::of(plan), Cpu::new(options.instruction_set)?);
        Ok(Task { threads, plan, numbering, shapes, cpu, options: options.silenced(), cap })
    }

    /// All that one thread does.
    pub(super) fn work(&self, worker: &Worker<Results>) -> Result<()> {
        let Task { plan, options, .. } = self;
        let is_stopped = || worker.is_stopped();
        let watch = |_| worker.flow();
        let new_runner = || Runner::new(plan, self.cpu, options.memory, &is_stopped);
        let mut runner = new_runner()?;
        let outcome = worker.work(LONGEST_BATCH, |numbers| {
            let mut results = Results::default();
            for number in numbers {
                let (rule, index) = self.numbering.run(number);
                if explosion::is_certain(rule) && !plan.only.contains(&Outcome::Explodes) {
                    results.counts[Outcome::Explodes as usize] += 1;
                    continue;
                }
                let on_board = self.shapes[index].as_ref().map(|shape| runner.run(shape, rule));
                let verdict = match on_board.transpose()?.flatten() {
                    Some(verdict) => verdict,
                    None => {
                        // This gives the boards' memory back.
                        runner = new_runner()?;
                        sparse::run(&plan.patterns[index], rule, plan, options, &watch)?
                    }
                };
                results.counts[verdict.outcome as usize] += 1;
                if plan.only.contains(&verdict.outcome) {
                    results.verdicts.push((number, verdict));
                }
            }
            Ok(results)
        });
        outcome.map_err(|error| memory::against_whole(error, options.memory, self.cap))
    }
}

/// What another rank has to know.
#[derive(Serialize, Deserialize)]
pub(super) struct RemoteTask(StoredPlan, Settings);

impl RemoteTask {
    pub(super) fn new(plan: &Plan, options: &Options) -> Self {
        RemoteTask(StoredPlan::of(plan), Settings::of(options))
    }
}

impl RuleSpace {
    pub(crate) fn assist(connection: &Connection, message: &[u8]) {
        let RemoteTask(plan, settings) = transport::decode(message);
        batch::assist(connection, |workers| {
            let plan = plan.into_plan()?;
            let task = Task::new(&plan, &settings.options(connection), 0)?;
            workers.distribute(task.threads, |worker| task.work(worker), |_| {})
        });
    }
}
