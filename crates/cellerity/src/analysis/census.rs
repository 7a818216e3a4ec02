//! Counting the objects that a pattern leaves.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::catalog::{self, Catalog, Code};
use super::cycle_census;
use super::growth::Growth;
use super::limits::Limits;
use super::objects;
use super::orbit::{RunContext, is_vast};
use super::replicator;
use super::settle::{Fate, SettleDetector, WIDE_STRIDE};
use super::start::{Start, check_empty_space, unmarked_rule};
use crate::base::{Error, Result, Topology, excerpt, never_cancel};
use crate::rule::Rule;
use crate::universe::Universe;

/// The objects that a pattern settles into. See [`Universe::census`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Census {
    /// Each apgcode with its count, the commonest first.
    pub objects: Vec<(String, u64)>,
    /// The generations that it takes to settle. `None` if it grows for ever.
    pub lifespan: Option<u64>,
    /// The live cells once it has settled.
    pub final_population: Option<u64>,
}

impl Universe {
    /// Runs a copy of the cells until they settle, and counts the objects as Catagolue does: a
    /// bi-block is two blocks, a pulsar is one object, and gliders that escape are counted. A gun
    /// or a puffer is one object, with a code that starts `yl`. A pattern with a replicator that multiplies
    /// for ever is the one object `zz_REPLICATOR`.
    ///
    /// On a torus or a bounded plane, the objects are those that the board has once it is in its cycle. Anything
    /// that would not repeat alone on the infinite plane, such as a wick round a torus, is `PATHOLOGICAL`.
    ///
    /// The rule must have empty space. It is an [`Error::CutOff`] if the cells reach one of the `limits`.
    ///
    /// ```
    /// use cellerity::{Limits, Options, Universe};
    ///
    /// let r_pentomino = "x = 3, y = 3\nb2o$2o$bo!";
    /// let universe = Universe::read(r_pentomino.as_bytes(), None, &Options::default())?;
    /// let census = universe.census(&Limits::default())?;
    /// assert_eq!(census.objects[..2], [("xs4_33".into(), 8), ("xq4_153".into(), 6)]);
    /// assert_eq!(census.lifespan, Some(1103));
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn census(&self, limits: &Limits) -> Result<Census> {
        self.census_with(limits, never_cancel)
    }

    /// Like [`census`](Self::census), but `watch` is often told how many generations have been tried, and can
    /// cancel.
    pub fn census_with(
        &self,
        limits: &Limits,
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Census> {
        let rule = unmarked_rule(self);
        check_empty_space(&rule)?;
        objects::check_board(&rule)?;
        let watch = RefCell::new(watch);
        let watch = |generation| watch.borrow_mut()(generation);
        let context = &RunContext::new(&rule, self.options(), Some(&watch))?;
        let start = Start::of(self, *limits, context)?;
        let is_on_board = rule.topology() != Topology::UNBOUNDED;
        if is_on_board || is_vast(&start.pattern) {
            match cycle_census::take(&start, is_on_board, self.options(), context)? {
                Ok(census) => return Ok(census),
                Err(limit) if is_on_board => return Err(limits.error(limit, start.population())),
                Err(_) => {}
            }
        }
        let fate = SettleDetector::new(&start, WIDE_STRIDE, context)?.with_leaps().fate()?;
        let (lifespan, final_population) = match &fate {
            Fate::CutOff(limit) => return Err(limits.error(*limit, start.population())),
            Fate::Grows(_) | Fate::Replicates => (None, None),
            Fate::Settles(ash) => {
                let lifespan = ash.lifespan(&start, context)?;
                (Some(lifespan), Some(ash.population_at(start.generation + lifespan)))
            }
        };
        let objects = catalog::tally(Catalog::default().objects(&start, &fate, context)?);
        Ok(Census { objects, lifespan, final_population })
    }
}

/// Fails unless the rule has two states and the infinite plane. `job` names what needs that.
pub(crate) fn check_rule(rule: &Rule, job: &str) -> Result<()> {
    let name = excerpt(&rule.to_string());
    let cause = match rule.states() {
        2 if rule.topology() == Topology::UNBOUNDED => return rule.family().map(drop),
        2 => format!(
            "a {job} needs the infinite plane, and {name} has a board; a rule that ends in :T0,0 has none"
        ),
        _ if rule.is_one_dimensional() => {
            format!("a {job} needs a rule of two dimensions, unlike {name}")
        }
        states => format!("a {job} needs a rule with two states, and {name} has {states}"),
    };
    Err(Error::Invalid(cause))
}

impl Catalog {
    /// An apgcode for each object. There are none if the pattern was cut off.
    pub(crate) fn objects(
        &mut self,
        start: &Start,
        fate: &Fate,
        context: &RunContext,
    ) -> Result<Vec<Code>> {
        match fate {
            Fate::CutOff(_) => Ok(Vec::new()),
            Fate::Replicates => Ok(vec![replicator::APGCODE.into()]),
            Fate::Settles(ash) => self.objects_in(&ash.parts, context),
            Fate::Grows(growth) => match self.objects_beside(growth, start, context)? {
                Some(codes) => Ok(codes),
                None => Ok(vec![growth.series(start, context)?.apgcode().into()]),
            },
        }
    }

    /// Each thing that grows, and what was there when the growth began. `None` if it grows only as a whole.
    fn objects_beside(
        &mut self,
        growth: &Growth,
        start: &Start,
        context: &RunContext,
    ) -> Result<Option<Vec<Code>>> {
        let Some(parts) = growth.parts(start, context)? else { return Ok(None) };
        let (mut found, mut any_grows) = (self.objects_in(&parts.periodic, context)?, false);
        for cells in parts.aperiodic.iter() {
            let pattern = context.pattern_of(cells)?;
            let part = Start::new(pattern.value.clone(), start.limits);
            match SettleDetector::new(&part, WIDE_STRIDE, context)?.fate()? {
                Fate::CutOff(_) | Fate::Replicates => return Ok(None),
                Fate::Settles(ash) => found.extend(self.objects_in(&ash.parts, context)?),
                Fate::Grows(growth) => {
                    found.push(growth.series(&part, context)?.apgcode().into());
                    any_grows = true;
                }
            }
        }
        Ok(any_grows.then_some(found))
    }
}
