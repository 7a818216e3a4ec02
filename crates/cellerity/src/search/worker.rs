//! One thread's share of a search. Soups go through a soup batch, and those that it cannot settle are
//! run again alone, as a census would run them.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::{ControlFlow, Range};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;

use super::classifier::{self, Classifier};
use super::prover::{Part, Prover};
use super::symmetry::Symmetry;
use super::tally::{Finds, Tally};
use crate::analysis::ash::Ash;
use crate::analysis::limits::Limits;
use crate::analysis::orbit::RunContext;
use crate::analysis::settle::{Fate, SettleDetector, WIDE_STRIDE};
use crate::analysis::start::Start;
use crate::base::{CutOff, Result};
use crate::cells::Mirrors;
use crate::cells::list::Cell;
use crate::engine::{Outcome, Settled, SoupBatch};
use crate::jobs::Options;
use crate::jobs::batch::Worker;
use crate::rule::Rule;

/// Candidates wait until the end of a run, when fewer of them still need a lifespan. This bounds the wait,
/// since where all soups settle at about the same age, every one is a candidate.
const MOST_CANDIDATES: usize = 256;

/// What all threads share.
pub(super) struct Task<'a> {
    pub(super) seed: &'a str,
    pub(super) symmetry: Symmetry,
    pub(super) limits: Limits,
    /// See [`Tally::lifespan_to_match`].
    pub(super) lifespan_to_match: AtomicU64,
}

/// How many threads a search has, and the options of each. They divide the cap, and are fewer if a share
/// would be too small for an ordinary soup.
pub(super) fn threads(options: &Options) -> (usize, Options) {
    const LEAST_SHARE: u64 = 8 << 20;
    let Some(cap) = options.memory else { return (options.thread_limit(), options.clone()) };
    let threads = (cap / LEAST_SHARE).clamp(1, options.thread_limit() as u64);
    (threads as usize, options.clone().with_memory(cap / threads))
}

impl Task<'_> {
    /// All that one thread does.
    pub(super) fn work(
        &self,
        worker: &Worker<Tally>,
        rule: &Rule,
        options: &Options,
    ) -> Result<()> {
        let (alone, limits) = (options.on_this_rank().with_threads(1), self.limits);
        let watch = |_| {
            if worker.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let context = RunContext::new(rule, &alone, Some(&watch))?;
        let mirrors = if context.is_isotropic() { self.symmetry.mirrors() } else { Mirrors::NONE };
        let mut batch =
            SoupBatch::new(rule, mirrors, &alone, limits.generations, limits.population(0))?;
        let mut runner = SoupRunner::new(self, &context);
        worker.work(u64::MAX, |numbers| runner.run(numbers, batch.as_mut()))
    }

    fn text(&self, number: u64) -> String {
        format!("{}{number}", self.seed)
    }

    fn start(&self, number: u64) -> Start {
        Start::new(self.symmetry.soup(&self.text(number)), self.limits)
    }
}

/// A soup that may be among the longest-lived. Its lifespan takes another run to find.
struct Candidate {
    number: u64,
    /// A generation by which the soup has settled.
    generation: u64,
    state: SettledState,
}

/// What a soup has settled into: proved by a run of its own or by the [`Prover`], or as the cells of a [`Settled`].
enum SettledState {
    Ash(Ash),
    Parts(Vec<Part>),
    Cells { ash: Vec<Cell>, ships: Vec<Vec<Cell>> },
}

struct SoupRunner<'a> {
    task: &'a Task<'a>,
    context: &'a RunContext<'a>,
    classifier: Classifier,
    prover: Prover,
    objects: HashMap<Rc<str>, Finds<u64>>,
    cut_off: BTreeMap<CutOff, Finds<u64>>,
    candidates: Vec<Candidate>,
    /// The lifespans found so far. The objects join them when the run ends.
    tally: Tally,
}

impl<'a> SoupRunner<'a> {
    fn new(task: &'a Task, context: &'a RunContext) -> Self {
        let (classifier, prover, objects, cut_off, candidates, tally) = Default::default();
        SoupRunner { task, context, classifier, prover, objects, cut_off, candidates, tally }
    }

    fn run(&mut self, mut numbers: Range<u64>, batch: Option<&mut SoupBatch>) -> Result<Tally> {
        let (task, mut text) = (self.task, self.task.seed.to_owned());
        if let Some(batch) = batch {
            let is_folded = batch.mirrors() == task.symmetry.mirrors();
            let mut next = |cells: &mut Vec<Cell>| {
                let number = numbers.next()?;
                text.truncate(task.seed.len());
                let _ = write!(text, "{number}");
                task.symmetry.fill(&text, cells);
                if !is_folded {
                    task.symmetry.mirrors().unfold(cells);
                }
                Some(number)
            };
            while batch.admit(&mut next) {
                self.context.poll()?;
                batch.advance(|number, outcome| match outcome {
                    Outcome::Settled(settled) => self.count(number, &settled).map(|()| true),
                    Outcome::Steady { generation, cells } => {
                        self.try_proof(number, generation, cells)
                    }
                    Outcome::Unsettled => self.run_alone(number).map(|()| true),
                })?;
            }
        }
        numbers.try_for_each(|number| self.run_alone(number))?;
        self.take_tally()
    }

    fn count(&mut self, number: u64, settled: &Settled) -> Result<()> {
        let objects = self.classifier.objects(settled, self.context)?;
        for (codes, count) in objects {
            codes.iter().for_each(|code| add(&mut self.objects, code, *count, number));
        }
        if self.is_candidate(settled.generation) {
            let ships = settled.ships().flat_map(|ship| settled.mirrors.images(ship)).collect();
            let state = SettledState::Cells { ash: settled.ash(), ships };
            self.add_candidate(Candidate { number, generation: settled.generation, state })?;
        }
        Ok(())
    }

    /// Returns whether the soup has been counted.
    fn try_proof(&mut self, number: u64, generation: u64, cells: &[Cell]) -> Result<bool> {
        let Some(parts) = self.prover.parts(cells, self.context)? else { return Ok(false) };
        for part in &parts {
            let codes = self.classifier.catalog.codes(part.object(), self.context)?;
            codes.iter().for_each(|code| add(&mut self.objects, code, 1, number));
        }
        if self.is_candidate(generation) {
            self.add_candidate(Candidate {
                number,
                generation,
                state: SettledState::Parts(parts),
            })?;
        }
        Ok(true)
    }

    fn run_alone(&mut self, number: u64) -> Result<()> {
        let start = self.task.start(number);
        let fate = SettleDetector::new(&start, WIDE_STRIDE, self.context)?.fate()?;
        for code in self.classifier.catalog.objects(&start, &fate, self.context)? {
            add(&mut self.objects, &code, 1, number);
        }
        match fate {
            Fate::CutOff(limit) => self.cut_off.entry(limit).or_default().add(1, number),
            Fate::Settles(ash) if self.is_candidate(ash.generation) => {
                let (generation, state) = (ash.generation, SettledState::Ash(ash));
                self.add_candidate(Candidate { number, generation, state })?;
            }
            _ => {}
        }
        Ok(())
    }

    fn is_candidate(&self, generation: u64) -> bool {
        generation >= self.task.lifespan_to_match.load(Ordering::Relaxed)
    }

    fn add_candidate(&mut self, candidate: Candidate) -> Result<()> {
        self.candidates.push(candidate);
        if self.candidates.len() == MOST_CANDIDATES { self.find_lifespans() } else { Ok(()) }
    }

    fn take_tally(&mut self) -> Result<Tally> {
        self.find_lifespans()?;
        let (seed, cut_off) = (self.task.seed, std::mem::take(&mut self.cut_off));
        let objects =
            self.objects.drain().map(|(code, finds)| (code.to_string(), finds.named(seed)));
        let cut_off = cut_off.into_iter().map(|(limit, finds)| (limit, finds.named(seed)));
        let longest_lived = std::mem::take(&mut self.tally.longest_lived);
        Ok(Tally { objects: objects.collect(), cut_off: cut_off.collect(), longest_lived })
    }

    fn find_lifespans(&mut self) -> Result<()> {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.sort_unstable_by_key(|candidate| candidate.generation);
        while let Some(Candidate { number, generation, state }) = candidates.pop()
            && generation >= self.tally.lifespan_to_match()
            && self.is_candidate(generation)
        {
            let ash = match state {
                SettledState::Ash(ash) => ash,
                SettledState::Parts(parts) => {
                    let orbits = parts.iter().map(Part::orbit).collect();
                    Ash { generation, parts: self.context.claim(0)?.on(orbits) }
                }
                SettledState::Cells { ash, ships } => {
                    let parts = classifier::orbits(&ash, &ships, self.context)?;
                    Ash { generation, parts: self.context.claim(0)?.on(parts) }
                }
            };
            let lifespan = ash.lifespan(&self.task.start(number), self.context)?;
            self.tally.add_lifespan(self.task.text(number), lifespan);
        }
        Ok(())
    }
}

fn add(objects: &mut HashMap<Rc<str>, Finds<u64>>, code: &Rc<str>, count: u32, soup: u64) {
    objects.entry(code.clone()).or_default().add(count, soup);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_divide_the_cap() {
        for (cap, count, share) in [(4, 1, 4), (20, 2, 10), (400, 4, 100)] {
            let (found, each) = threads(&Options::default().with_threads(4).with_memory(cap << 20));
            assert_eq!((found, each.memory), (count, Some(share << 20)));
        }
    }
}
