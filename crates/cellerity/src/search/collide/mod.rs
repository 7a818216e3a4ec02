//! Every different way in which two or three objects can meet, with the census of each.
//!
//! `enumerate` lists the collisions from the objects' `shapes`. They are then numbered jobs, and are counted as
//! soups are.

mod enumerate;
mod shapes;

use std::cell::RefCell;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use self::shapes::Shapes;
use super::counter::{Counter, Ending, Objects, Starts};
use super::worker;
use crate::analysis::catalog::{Code, commonest_first};
use crate::analysis::census::{Census, check_rule};
use crate::analysis::limits::Limits;
use crate::analysis::orbit::{Orbit, RunContext};
use crate::analysis::settle::Fate;
use crate::analysis::start::{Start, rule_without_marks};
use crate::analysis::{LONGEST_PERIOD, alone, object_cells};
use crate::base::{CutOff, Error, Result, ensure, excerpt, never_cancel};
use crate::cells::list::{self, Cell};
use crate::cells::{Mirrors, Pattern, Placement};
use crate::format::PatternFile;
use crate::jobs::Options;
use crate::jobs::batch::{self, Ranges, Worker};
use crate::rule::{Period, Rule};
use crate::universe::Universe;

/// Listing the collisions of two objects takes time by the product of the cells in all their phases.
const MOST_PAIRS_OF_CELLS: u64 = 10_000_000;
const MOST_WITHIN: u64 = 1000;

/// In the place of an outcome's index.
const NOT_RUN: u32 = u32::MAX;

/// The collisions of two or three still lifes, oscillators or spaceships.
///
/// The objects come from afar, in any phase and in any orientation that the rule cannot tell apart. Collisions
/// that differ only in place, orientation or starting time are one. Each is counted as
/// [`Universe::census`](crate::Universe::census) would count it, and their order does not depend on the options.
///
/// ```
/// use cellerity::{Collisions, Limits, Options, PatternFile};
///
/// let glider = PatternFile::open("glider")?;
/// let mut collisions = Collisions::new(&glider, &glider, &Limits::default())?;
/// collisions.run(&Options::default())?;
/// assert_eq!(collisions.total(), 71);
///
/// let pond = [("xs8_6996".to_owned(), 1)];
/// let recipe = collisions.iter().find(|collision| collision.objects() == pond).unwrap();
/// assert_eq!(recipe.cells()?.population(), 10);
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone)]
pub struct Collisions {
    rule: Rule,
    limits: Limits,
    objects: Vec<PatternFile>,
    within: u64,
    /// It is made when they are first run.
    list: Option<Arc<List>>,
    done: Ranges,
    /// The index of each collision's outcome.
    results: Vec<u32>,
    outcomes: Vec<Arc<Outcome>>,
}

struct List {
    shapes: Shapes,
    /// Those of each collision in turn.
    objects: Vec<Placement>,
    limits: Limits,
}

#[derive(PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Outcome {
    objects: Vec<(String, u64)>,
    cut_off: Option<CutOff>,
}

/// One of some [`Collisions`].
#[derive(Clone, Copy)]
pub struct Collision<'a> {
    list: &'a List,
    number: u64,
    outcome: &'a Outcome,
}

impl<'a> Collision<'a> {
    /// Its place among them all, from 0.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The objects shortly before they meet, with the corner of their box at (0, 0). It fails only for lack of
    /// memory.
    pub fn cells(&self) -> Result<Pattern> {
        let mut cells = Vec::new();
        self.list.cells(self.number, &mut cells);
        let corner = list::corners(&cells)[0];
        list::to_pattern(&list::moved(&cells, corner.map(|at| -at)).collect::<Vec<_>>())
    }

    /// What it leaves, as a [`Census`](crate::Census) has it. There is nothing if it was cut off.
    pub fn objects(&self) -> &'a [(String, u64)] {
        &self.outcome.objects
    }

    /// The limit that it has reached, if any.
    pub fn cut_off(&self) -> Option<CutOff> {
        self.outcome.cut_off
    }

    /// Whether it leaves at least so many of each of these objects, and if it is to be `clean`, nothing else.
    pub fn makes(&self, wanted: &[(String, u64)], clean: bool) -> bool {
        let count = |objects: &[(String, u64)], code: &str| -> u64 {
            objects.iter().filter(|object| object.0 == code).map(|object| object.1).sum()
        };
        let includes = |all, part: &[(String, u64)]| {
            part.iter().all(|(code, _)| count(all, code) >= count(part, code))
        };
        includes(self.objects(), wanted)
            && (!clean || self.cut_off().is_none() && includes(wanted, self.objects()))
    }
}

impl Collisions {
    /// The collisions of two objects, none of which has been run yet.
    ///
    /// Their rule is Life, unless any of them has another. It must have two states and a range of 1, on the infinite
    /// plane.
    pub fn new(one: &PatternFile, other: &PatternFile, limits: &Limits) -> Result<Self> {
        Self::of(vec![one.clone(), other.clone()], 0, limits)
    }

    fn of(objects: Vec<PatternFile>, within: u64, limits: &Limits) -> Result<Self> {
        let rules = objects
            .iter()
            .map(|it| rule_without_marks(&it.rule, || it.pattern.state_counts().to_vec()));
        let mut stated = rules.filter(|rule| *rule != Rule::life());
        let rule = stated.next().unwrap_or_else(Rule::life);
        if let Some(other) = stated.find(|other| *other != rule) {
            let [one, other] = [rule, other].map(|rule| excerpt(&rule.to_string()));
            return Err(Error::Invalid(format!(
                "the objects have different rules, {one} and {other}"
            )));
        }
        check_rule(&rule, "collision")?;
        let stencil = rule.stencil()?;
        ensure!(
            stencil.is_nearby() && stencil.period == Period::Cell,
            "a collision needs a rule of range 1 that is the same in every cell, unlike {}",
            excerpt(&rule.to_string())
        );
        let limits = limits.with_population(limits.population(0));
        let (list, done, results, outcomes) = Default::default();
        Ok(Collisions { rule, limits, objects, within, list, done, results, outcomes })
    }

    /// The collisions of those two and a third, none of which has been run yet. Any two of them meet first, and
    /// the last one touches what they have become at most `within` generations later, which is up to 1000.
    pub fn with_third(&self, third: &PatternFile, within: u64) -> Result<Self> {
        ensure!(within <= MOST_WITHIN, "a third object can come at most 1000 generations late");
        Self::of([&self.objects[..2], std::slice::from_ref(third)].concat(), within, &self.limits)
    }

    /// Lists the collisions, and takes the census of each that has not been run yet. An object has to come back
    /// within 1024 generations. After any error, those that were finished are kept.
    pub fn run(&mut self, options: &Options) -> Result<()> {
        self.run_with(options, |_| never_cancel(()))
    }

    /// Like [`run`](Self::run), but `watch` is often shown how far they have got, and can cancel.
    pub fn run_with(
        &mut self,
        options: &Options,
        mut watch: impl FnMut(&Self) -> ControlFlow<()>,
    ) -> Result<()> {
        worker::check_engine(options)?;
        let list = match self.list.clone() {
            Some(list) => list,
            None => Arc::new(self.enumerate(options, || watch(self))?),
        };
        self.results.resize(list.objects.len() / self.objects.len(), NOT_RUN);
        self.list = Some(list.clone());

        let ((threads, share), rule) = (batch::threads_within(options), self.rule.clone());
        let thread = |worker: &Worker<_>| list.work(worker, &rule, &share);
        let mut indices: HashMap<_, _> = self.outcomes.iter().cloned().zip(0..).collect();
        let (jobs, no_ranks) = (self.done.missing_from(0..self.total()), None::<(_, _, ())>);
        batch::distribute(jobs, threads, no_ranks, thread, |done| {
            if let Some((numbers, (outcomes, results))) = done {
                let index = |outcome| {
                    *indices.entry(Arc::new(outcome)).or_insert_with_key(|outcome| {
                        self.outcomes.push(outcome.clone());
                        self.outcomes.len() as u32 - 1
                    })
                };
                let ours: Vec<u32> = outcomes.into_iter().map(index).collect();
                for (number, result) in numbers.clone().zip(results) {
                    self.results[number as usize] = ours[result as usize];
                }
                self.done.insert(numbers);
            }
            watch(self)
        })
    }

    fn enumerate(&self, options: &Options, watch: impl FnMut() -> ControlFlow<()>) -> Result<List> {
        let watch = RefCell::new(watch);
        let watch = |_| watch.borrow_mut()();
        let context = &RunContext::new(&self.rule, options, Some(&watch))?;
        let orbit = |(file, nth): (&PatternFile, &str)| {
            let (cells, parity) = object_cells(file, &format!("the {nth} object"), context)?;
            let orbit = alone::orbit(&cells, parity, LONGEST_PERIOD, context)?;
            let orbit = orbit.ok_or_else(|| Error::Invalid(format!(
                "the {nth} object is no still life, oscillator or spaceship of a period up to {LONGEST_PERIOD}"
            )))?;
            Ok(orbit.later(parity as i64))
        };
        let orbits: Vec<Orbit> = self
            .objects
            .iter()
            .zip(["first", "second", "third"])
            .map(orbit)
            .collect::<Result<_>>()?;
        ensure!(
            orbits.iter().any(|orbit| orbit.shift != [0; 2]),
            "no object moves, so they cannot meet"
        );
        let mut sizes: Vec<u64> = orbits
            .iter()
            .map(|orbit| orbit.phases.iter().map(|phase| phase.len() as u64).sum())
            .collect();
        sizes.sort_unstable();
        ensure!(
            sizes.iter().rev().take(2).product::<u64>() <= MOST_PAIRS_OF_CELLS,
            "the objects are too large: the cells in all phases of one, times those of another, are over 10^7"
        );
        let shapes = Shapes::new(&orbits, context)?;
        let objects = enumerate::collisions(&shapes, self.within, context)?.value;
        Ok(List { shapes, objects, limits: self.limits })
    }

    /// What [`Collision::makes`] has to be given for this object. A bi-block is two blocks, as in any census,
    /// and what a puffer leaves does not count.
    pub fn objects_of(&self, object: &PatternFile) -> Result<Vec<(String, u64)>> {
        let object = object.clone().with_rule(self.rule.clone());
        let universe = Universe::from_pattern(&object.pattern, &self.rule, &Options::default())?;
        let Census { mut objects, lifespan, .. } =
            universe.with_history(object.generation, object.metadata).census(&self.limits)?;
        ensure!(lifespan <= Some(0), "it is no lasting object, but settles into something else");
        ensure!(!objects.is_empty(), "it has no cells");
        objects.retain(|(code, _)| lifespan.is_some() || !code.starts_with('x'));
        Ok(objects)
    }

    /// The rule that they are run in.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// How many there are. It is 0 until a run has listed them.
    pub fn total(&self) -> u64 {
        self.results.len() as u64
    }

    /// How many have been run.
    pub fn tried(&self) -> u64 {
        self.done.count()
    }

    /// The one with this number, if it has been run.
    pub fn get(&self, number: u64) -> Option<Collision<'_>> {
        let index = *self.results.get(usize::try_from(number).ok()?)?;
        Some(Collision {
            list: self.list.as_ref()?,
            number,
            outcome: self.outcomes.get(index as usize)?,
        })
    }

    /// Those that have been run, in order.
    pub fn iter(&self) -> impl Iterator<Item = Collision<'_>> {
        (0..self.total()).filter_map(|number| self.get(number))
    }
}

impl fmt::Debug for Collisions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} of {} collisions in {}", self.tried(), self.total(), self.rule)
    }
}

impl fmt::Debug for Collision<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "collision {}, which leaves {:?}", self.number, self.objects())
    }
}

/// The different outcomes of a run of collisions, and the index of each collision's.
type Results = (Vec<Outcome>, Vec<u32>);

impl List {
    /// The cells of a collision, round (0, 0).
    fn cells(&self, number: u64, cells: &mut Vec<Cell>) {
        let each = self.shapes.objects.len();
        cells.clear();
        for &object in &self.objects[number as usize * each..][..each] {
            cells.extend(self.shapes.cells(object));
        }
    }

    /// All that one thread does.
    fn work(&self, worker: &Worker<Results>, rule: &Rule, options: &Options) -> Result<()> {
        Counter::with(worker, rule, Mirrors::NONE, self.limits, options, |mut counter| {
            worker.work(u64::MAX, |numbers| {
                let mut results = vec![NOT_RUN; (numbers.end - numbers.start) as usize];
                let (first, mut indices, mut outcomes) =
                    (numbers.start, HashMap::new(), Vec::new());
                counter.count(numbers, &mut &*self, |number, objects, ending| {
                    let cut_off = match ending {
                        Ending::Alone(Fate::CutOff(limit)) => Some(limit),
                        _ => None,
                    };
                    let add = |(counts, _): &(Vec<(Code, u64)>, _)| {
                        let objects =
                            commonest_first(counts.iter().map(|(code, n)| (code.to_string(), *n)));
                        outcomes.push(Outcome { objects, cut_off });
                        outcomes.len() as u32 - 1
                    };
                    results[(number - first) as usize] =
                        *indices.entry((counted(objects), cut_off)).or_insert_with_key(add);
                    Ok(())
                })?;
                Ok((outcomes, results))
            })
        })
    }
}

impl Starts for &List {
    fn fill(&mut self, number: u64, _: Mirrors, cells: &mut Vec<Cell>) {
        self.cells(number, cells);
    }

    fn start(&self, number: u64) -> Result<Start> {
        let mut cells = Vec::new();
        self.cells(number, &mut cells);
        Ok(Start::new(list::to_pattern(&cells)?, self.limits))
    }
}

/// Each code once, in order, with its count.
fn counted(objects: Objects) -> Vec<(Code, u64)> {
    let mut counts: Vec<(Code, u64)> = Vec::new();
    for (codes, times) in objects {
        for code in codes.iter() {
            match counts.binary_search_by(|known| known.0.cmp(code)) {
                Ok(at) => counts[at].1 += u64::from(*times),
                Err(at) => counts.insert(at, (code.clone(), (*times).into())),
            }
        }
    }
    counts
}
