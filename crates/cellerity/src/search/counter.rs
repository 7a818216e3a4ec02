//! The census of many small numbered patterns, on one thread. They go through a soup batch, and those that it
//! cannot settle are run again alone, as a census would run them.

use std::ops::Range;

use super::classifier::Classifier;
use super::prover::{Part, Prover};
use crate::analysis::catalog::Codes;
use crate::analysis::limits::Limits;
use crate::analysis::orbit::RunContext;
use crate::analysis::settle::{Fate, SettleDetector, WIDE_STRIDE};
use crate::analysis::start::Start;
use crate::base::Result;
use crate::cells::Mirrors;
use crate::cells::list::Cell;
use crate::engine::{Outcome, Settled, SoupBatch};
use crate::jobs::Options;
use crate::jobs::batch::Worker;
use crate::rule::Rule;

/// Patterns by number, each of an even generation.
pub(super) trait Starts {
    /// Puts the cells of one in `cells`, or only its fundamental part if the batch has these mirrors.
    fn fill(&mut self, number: u64, mirrors: Mirrors, cells: &mut Vec<Cell>);

    fn start(&self, number: u64) -> Result<Start>;
}

/// How a pattern was found to end.
pub(super) enum Ending<'a> {
    InBatch(&'a Settled<'a>),
    Proved { generation: u64, parts: Vec<Part> },
    Alone(Fate),
}

/// Apgcodes, each list with how many times it occurs.
pub(super) type Objects<'a> = &'a [(Codes, u32)];

pub(super) struct Counter<'a> {
    pub(super) context: &'a RunContext<'a>,
    batch: Option<SoupBatch>,
    classifier: Classifier,
    prover: Prover,
}

impl Counter<'_> {
    /// Calls `work` with a counter that stops when `worker` does. All the patterns have these `mirrors`.
    pub(super) fn with<T>(
        worker: &Worker<T>,
        rule: &Rule,
        mirrors: Mirrors,
        limits: Limits,
        options: &Options,
        work: impl FnOnce(Counter) -> Result<()>,
    ) -> Result<()> {
        let alone = options.on_this_rank().with_threads(1);
        let watch = |_| worker.flow();
        let context = &RunContext::new(rule, &alone, Some(&watch))?;
        let mirrors = if context.is_isotropic() { mirrors } else { Mirrors::NONE };
        let batch =
            SoupBatch::new(rule, mirrors, &alone, limits.generations, limits.population(0))?;
        work(Counter {
            context,
            batch,
            classifier: Classifier::default(),
            prover: Prover::default(),
        })
    }

    /// Tells `report` of each of these patterns, in any order.
    pub(super) fn count(
        &mut self,
        mut numbers: Range<u64>,
        starts: &mut impl Starts,
        mut report: impl FnMut(u64, Objects, Ending) -> Result<()>,
    ) -> Result<()> {
        let Counter { context, batch, classifier, prover } = self;
        if let Some(batch) = batch {
            let mirrors = batch.mirrors();
            while batch.admit(|cells| {
                numbers.next().inspect(|&number| starts.fill(number, mirrors, cells))
            }) {
                context.poll()?;
                batch.advance(|number, outcome| {
                    match outcome {
                        Outcome::Settled(settled) => {
                            report(
                                number,
                                classifier.objects(&settled, context)?,
                                Ending::InBatch(&settled),
                            )?;
                        }
                        Outcome::Steady { generation, cells } => {
                            let Some(parts) = prover.parts(cells, context)? else {
                                return Ok(false);
                            };
                            let codes = |part: &Part| {
                                Ok((classifier.catalog.codes(part.object(), context)?, 1))
                            };
                            let objects: Vec<_> = parts.iter().map(codes).collect::<Result<_>>()?;
                            report(number, &objects, Ending::Proved { generation, parts })?;
                        }
                        Outcome::Unsettled => {
                            let (codes, fate) =
                                run_alone(&starts.start(number)?, classifier, context)?;
                            report(number, &[(codes, 1)], Ending::Alone(fate))?;
                        }
                    }
                    Ok(true)
                })?;
            }
        }
        numbers.try_for_each(|number| {
            let (codes, fate) = run_alone(&starts.start(number)?, classifier, context)?;
            report(number, &[(codes, 1)], Ending::Alone(fate))
        })
    }
}

fn run_alone(
    start: &Start,
    classifier: &mut Classifier,
    context: &RunContext,
) -> Result<(Codes, Fate)> {
    let fate = SettleDetector::new(start, WIDE_STRIDE, context)?.fate()?;
    Ok((classifier.catalog.objects(start, &fate, context)?.into(), fate))
}
