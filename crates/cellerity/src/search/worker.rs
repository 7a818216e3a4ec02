//! One thread's share of a search: the tally of its soups' objects, and the lifespans that could be the longest.

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::Range;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering};

use hashbrown::HashMap;

use super::classifier;
use super::counter::{Counter, Ending, Objects, Starts};
use super::prover::Part;
use super::symmetry::Symmetry;
use super::tally::{Finds, Tally};
use crate::analysis::ash::Ash;
use crate::analysis::limits::Limits;
use crate::analysis::orbit::RunContext;
use crate::analysis::settle::Fate;
use crate::analysis::start::Start;
use crate::base::{CutOff, EngineKind, Result, ensure};
use crate::cells::Mirrors;
use crate::cells::list::Cell;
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

pub(super) fn check_engine(options: &Options) -> Result<()> {
    ensure!(
        options.engine != EngineKind::Gpu,
        "soups lie on the infinite plane, which gpu does not run"
    );
    Ok(())
}

impl Task<'_> {
    /// All that one thread does.
    pub(super) fn work(
        &self,
        worker: &Worker<Tally>,
        rule: &Rule,
        options: &Options,
    ) -> Result<()> {
        Counter::with(worker, rule, self.symmetry.mirrors(), self.limits, options, |mut counter| {
            let mut runner = SoupRunner::new(self, counter.context);
            worker.work(u64::MAX, |numbers| runner.run(numbers, &mut counter))
        })
    }

    fn text(&self, number: u64) -> String {
        format!("{}{number}", self.seed)
    }

    fn start(&self, number: u64) -> Start {
        Start::new(self.symmetry.soup(&self.text(number)), self.limits)
    }
}

struct Soups<'a> {
    task: &'a Task<'a>,
    /// The seed, and then the number of the last soup.
    text: String,
}

impl Starts for Soups<'_> {
    fn fill(&mut self, number: u64, mirrors: Mirrors, cells: &mut Vec<Cell>) {
        let Task { seed, symmetry, .. } = self.task;
        self.text.truncate(seed.len());
        let _ = write!(self.text, "{number}");
        symmetry.fill(&self.text, cells);
        if mirrors != symmetry.mirrors() {
            symmetry.mirrors().unfold(cells);
        }
    }

    fn start(&self, number: u64) -> Result<Start> {
        Ok(self.task.start(number))
    }
}

/// A soup that may be among the longest-lived. Its lifespan takes another run to find.
struct Candidate {
    number: u64,
    /// A generation by which the soup has settled.
    generation: u64,
    state: SettledState,
}

/// What a soup has settled into: proved by a run of its own or by the prover, or as the cells that a batch has.
enum SettledState {
    Ash(Ash),
    Parts(Vec<Part>),
    Cells { ash: Vec<Cell>, ships: Vec<Vec<Cell>> },
}

struct SoupRunner<'a> {
    task: &'a Task<'a>,
    context: &'a RunContext<'a>,
    objects: HashMap<Rc<str>, Finds<u64>>,
    cut_off: BTreeMap<CutOff, Finds<u64>>,
    candidates: Vec<Candidate>,
    /// The lifespans found so far. The objects join them when the run ends.
    tally: Tally,
}

impl<'a> SoupRunner<'a> {
    fn new(task: &'a Task, context: &'a RunContext) -> Self {
        let (objects, cut_off, candidates, tally) = Default::default();
        SoupRunner { task, context, objects, cut_off, candidates, tally }
    }

    fn run(&mut self, numbers: Range<u64>, counter: &mut Counter) -> Result<Tally> {
        let mut soups = Soups { task: self.task, text: self.task.seed.to_owned() };
        counter.count(numbers, &mut soups, |number, objects, ending| {
            self.add(number, objects, ending)
        })?;
        self.take_tally()
    }

    fn add(&mut self, number: u64, objects: Objects, ending: Ending) -> Result<()> {
        for (codes, count) in objects {
            for code in codes.iter() {
                self.objects.entry(code.clone()).or_default().add(*count, number);
            }
        }
        let (generation, state) = match ending {
            Ending::InBatch(settled) if self.is_candidate(settled.generation) => {
                let ships = settled.ships().flat_map(|ship| settled.mirrors.images(ship)).collect();
                (settled.generation, SettledState::Cells { ash: settled.ash(), ships })
            }
            Ending::Proved { generation, parts } if self.is_candidate(generation) => {
                (generation, SettledState::Parts(parts))
            }
            Ending::Alone(Fate::Settles(ash)) if self.is_candidate(ash.generation) => {
                (ash.generation, SettledState::Ash(ash))
            }
            Ending::Alone(Fate::CutOff(limit)) => {
                self.cut_off.entry(limit).or_default().add(1, number);
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.candidates.push(Candidate { number, generation, state });
        if self.candidates.len() == MOST_CANDIDATES { self.find_lifespans() } else { Ok(()) }
    }

    fn is_candidate(&self, generation: u64) -> bool {
        generation >= self.task.lifespan_to_match.load(Ordering::Relaxed)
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
