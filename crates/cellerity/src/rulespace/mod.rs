//! Some patterns under every rule of a range, or under a sample of them.
//!
//! ```
//! use cellerity::rulespace::{Outcome, Plan, RuleRange, RuleSpace};
//! use cellerity::{Options, PatternFile};
//!
//! let range = RuleRange::life_like(&"B3/S2".parse()?, &"B36/S23".parse()?)?;
//! let mut space = RuleSpace::new(&Plan::new([PatternFile::open("glider")?.pattern], range))?;
//! space.run(&Options::default())?;
//! let ships = space.rows().filter(|row| row.outcome == Outcome::Ship);
//! assert!(ships.map(|row| row.rule).eq(["B3/S23", "B36/S23"]));
//! # Ok::<(), cellerity::Error>(())
//! ```

// Layer 11: it may use `analysis` and the layers below that.
//
// A run takes microseconds, which is less than making a universe does. So the `runner` steps a small `board` with a
// `kernel` that takes the rule as data, and proves what it can there. Only a pattern that spreads thinly is handed to
// the engines, in `sparse`. That choice depends on the cells alone, so no option changes a result.

mod board;
mod clumps;
mod explosion;
mod file;
mod kernel;
mod outcome;
mod plan;
mod range;
mod runner;
mod sample;
mod sparse;
mod worker;

use std::ops::ControlFlow;

pub use outcome::{Outcome, Record};
pub use plan::Plan;
pub use range::RuleRange;

use self::outcome::Verdict;
use self::plan::Numbering;
use self::worker::{RemoteTask, Results, Task};
use crate::base::{Error, Result, ensure, never_cancel, size};
use crate::jobs::Options;
use crate::jobs::batch::{self, Ranges, Worker};
use crate::jobs::transport::Topic;
use crate::platform::memory::Budget;

/// A record as it is kept, and its place in the order of the rows.
const BYTES_A_RECORD: u128 =
    (size_of::<(u64, Verdict)>() + size_of::<(u128, usize, &u8)>()) as u128;

/// The results of a [`Plan`], as far as it has been run. A *run* is one pattern under one rule.
///
/// They depend neither on the options nor on how often the work was stopped. The options' engine is not used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RuleSpace {
    plan: Plan,
    numbering: Numbering,
    done: Ranges,
    results: Results,
}

impl RuleSpace {
    /// One with no runs yet. It is an [`Error::TooLarge`] if the plan has over 2^40.
    pub fn new(plan: &Plan) -> Result<Self> {
        let (plan, (done, results)) = (plan.checked()?, Default::default());
        Ok(RuleSpace { numbering: Numbering::of(&plan), plan, done, results })
    }

    /// For one that has no runs yet: takes those of its checkpoint. The plans must be the same, except that
    /// this one's sample may be larger.
    pub fn resume(&mut self, saved: RuleSpace) -> Result<()> {
        ensure!(self.runs() == 0, "only a rule space that has no runs yet can resume another");
        self.plan.check_includes(&saved.plan)?;
        (self.done, self.results) = (saved.done, saved.results);
        Ok(())
    }

    /// Does the runs that are missing. After any error, it holds those that were finished.
    ///
    /// The records may take half of the memory. It is an [`Error::TooLarge`] if they need more, and that is
    /// found at once if all outcomes are kept.
    pub fn run(&mut self, options: &Options) -> Result<()> {
        self.run_with(options, |_| never_cancel(()))
    }

    /// Like [`run`](Self::run), but `watch` is shown the results at least twenty times a second, on this
    /// thread. It can [`write`](Self::write) a checkpoint, and can cancel.
    pub fn run_with(
        &mut self,
        options: &Options,
        mut watch: impl FnMut(&RuleSpace) -> ControlFlow<()>,
    ) -> Result<()> {
        let (plan, all, budget) =
            (self.plan.clone(), self.numbering.runs, Budget::new(options.memory));
        if plan.only.len() == Outcome::COUNT {
            self.reserve(all, &budget)?;
        }
        let half = options.memory.map_or(0, |cap| cap / 2);
        let task = Task::new(&plan, options, (u128::from(all) * BYTES_A_RECORD).min(half.into()))?;
        let connection = options.connection.as_deref();
        let others = connection.map(|to| (to, Topic::RuleSpace, RemoteTask::new(&plan, options)));
        let (missing, mut room) = (self.done.missing_from(0..all), Ok(()));
        let thread = |worker: &Worker<Results>| task.work(worker);
        let outcome = batch::distribute(missing, task.threads, others, thread, |done| {
            if let Some((numbers, Results { counts, verdicts })) = done {
                room = self.reserve((self.results.verdicts.len() + verdicts.len()) as u64, &budget);
                if room.is_err() {
                    return ControlFlow::Break(());
                }
                let Results { counts: totals, verdicts: kept } = &mut self.results;
                let at = kept.partition_point(|&(number, _)| number < numbers.start);
                kept.splice(at..at, verdicts);
                totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
                self.done.insert(numbers);
            }
            watch(self)
        });
        room.and(outcome)
    }

    /// Makes room for so many records in all.
    fn reserve(&mut self, records: u64, budget: &Budget) -> Result<()> {
        let (kept, needed) = (&mut self.results.verdicts, u128::from(records) * BYTES_A_RECORD);
        let limit = budget.limit_at(2 * needed) / 2;
        if needed > limit {
            let [needed, limit] = [needed, limit].map(size);
            return Err(Error::TooLarge(format!(
                "{records} rows need {needed}, and may have only half of the memory, which is {limit}"
            )));
        }
        if records as usize > kept.capacity() {
            let wanted = (kept.len() + kept.len() / 4).max(records as usize);
            kept.reserve_exact(wanted - kept.len());
        }
        Ok(())
    }

    /// The plan, with the corner of each pattern at (0, 0).
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// How many runs are done.
    pub fn runs(&self) -> u64 {
        self.done.count()
    }

    /// How many runs are still to do.
    pub fn missing(&self) -> u64 {
        self.numbering.runs - self.runs()
    }

    /// How many runs have had each outcome, whether their records are kept or not.
    pub fn counts(&self) -> impl Iterator<Item = (Outcome, u64)> + use<> {
        Outcome::all().zip(self.results.counts)
    }

    /// The records that are kept, in the [order of the rules](RuleRange) and then of the patterns.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Record> {
        let runs = self.results.verdicts.iter();
        let mut rows: Vec<_> = runs
            .map(|(number, verdict)| {
                let (rule, pattern) = self.numbering.run(*number);
                (rule, pattern, verdict)
            })
            .collect();
        rows.sort_unstable_by_key(|&(rule, pattern, _)| (rule, pattern));
        rows.into_iter().map(|(rule, pattern, verdict)| verdict.record(rule.to_string(), pattern))
    }
}
