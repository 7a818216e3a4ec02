//! The rules between a smallest and a largest, by number.

use std::cell::RefCell;
use std::fmt;
use std::ops::ControlFlow;

use crate::analysis::census::check_rule;
use crate::analysis::limits::Limits;
use crate::analysis::orbit::RunContext;
use crate::analysis::start::{Start, unmarked_rule};
use crate::base::{CutOff, Error, Result, Topology, ensure, excerpt, never_cancel};
use crate::cells::list;
use crate::rule::{Isotropic, Rule};
use crate::universe::Universe;

/// The rules that have every transition of one rule, and none that another lacks. None of them has `B0`.
///
/// The default is all 2^17 Life-like rules without `B0`. Rules are in the order of binary numbers that have `B1`
/// for their lowest digit and `S8` for their highest.
///
/// ```
/// use cellerity::rulespace::RuleRange;
///
/// let (min, max) = ("B3/S23".parse()?, "B36/S238".parse()?);
/// assert_eq!(RuleRange::life_like(&min, &max)?.count(), 4);
/// assert_eq!(RuleRange::isotropic(&min, &max)?.count(), 128);
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct RuleRange {
    min: Isotropic,
    /// The transitions that each binary digit of a rule's number adds, from the lowest.
    digits: Vec<u128>,
    is_life_like: bool,
}

impl Default for RuleRange {
    fn default() -> Self {
        let digits = Isotropic::counts().skip(1).collect();
        RuleRange { min: Isotropic(0), digits, is_life_like: true }
    }
}

impl RuleRange {
    /// The Life-like rules from `min` to `max` if both are Life-like, and otherwise the isotropic ones.
    pub fn between(min: &Rule, max: &Rule) -> Result<Self> {
        match bounds(min, max)?.iter().all(|rule| rule.as_life_like().is_some()) {
            true => Self::life_like(min, max),
            false => Self::isotropic(min, max),
        }
    }

    /// The isotropic rules from `min` to `max`.
    pub fn isotropic(min: &Rule, max: &Rule) -> Result<Self> {
        let [min, max] = bounds(min, max)?;
        let digits = (0..128).map(|bit| 1 << bit).filter(|bit| max.0 & !min.0 & bit != 0);
        Ok(RuleRange { min, digits: digits.collect(), is_life_like: false })
    }

    /// The Life-like rules from `min` to `max`, which need only be isotropic. It is an error if there are none.
    pub fn life_like(min: &Rule, max: &Rule) -> Result<Self> {
        let [min, max] = bounds(min, max)?;
        let least = Isotropic::counts().filter(|all| all & min.0 != 0).sum::<u128>();
        ensure!(least & !max.0 == 0, "there is no Life-like rule from {min} to {max}");
        let digits = Isotropic::counts().filter(|&all| all & max.0 & !least == all);
        Ok(RuleRange { min: Isotropic(least), digits: digits.collect(), is_life_like: true })
    }

    /// The isotropic rules in which the cells do the same for so many generations. With `None` they must
    /// repeat, and it is the rules in which they do the same for ever.
    pub fn of_pattern(universe: &Universe, generations: Option<u64>) -> Result<Self> {
        Self::of_pattern_with(universe, generations, never_cancel)
    }

    /// Like [`of_pattern`](Self::of_pattern), but `watch` is often told the generation, and can cancel.
    pub fn of_pattern_with(
        universe: &Universe,
        generations: Option<u64>,
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Self> {
        let rule = unmarked_rule(universe);
        check_rule(&rule, "range of rules")?;
        transitions(&rule)?;
        let bounds = match generations {
            Some(generations) => agreeing_rules(universe, &rule, generations, watch)?,
            None => universe.identify_with(&Limits::default(), watch)?.rule_range,
        };
        let cause = "the pattern is not a still life, an oscillator or a spaceship, so say for how \
                     many generations the rules must agree";
        let [min, max] = bounds.ok_or_else(|| Error::Invalid(cause.into()))?;
        Self::isotropic(&min, &max)
    }

    /// The smallest rule.
    pub fn min(&self) -> Rule {
        self.min.to_rule()
    }

    /// The largest rule.
    pub fn max(&self) -> Rule {
        self.rule(self.count() - 1).to_rule()
    }

    /// Whether it leaves out the isotropic rules that are not Life-like.
    pub fn is_life_like(&self) -> bool {
        self.is_life_like
    }

    /// How many rules it has. That is a power of two.
    pub fn count(&self) -> u128 {
        1 << self.digits.len()
    }

    pub(super) fn rule(&self, number: u128) -> Isotropic {
        let set = self.digits.iter().enumerate().filter(|(digit, _)| number >> digit & 1 == 1);
        Isotropic(set.fold(self.min.0, |all, (_, added)| all | added))
    }
}

/// It prints as `the 2^2 Life-like rules from B3/S23 to B36/S238`.
impl fmt::Display for RuleRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let family = if self.is_life_like { "Life-like" } else { "isotropic" };
        let (power, min, max) = (self.digits.len(), self.min, self.rule(self.count() - 1));
        write!(formatter, "the 2^{power} {family} rules from {min} to {max}")
    }
}

impl fmt::Debug for RuleRange {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "RuleRange({self})")
    }
}

fn bounds(min: &Rule, max: &Rule) -> Result<[Isotropic; 2]> {
    let [min, max] = [transitions(min)?, transitions(max)?];
    let extra = Isotropic(min.0 & !max.0);
    ensure!(extra.0 == 0, "the smallest rule, {min}, has {extra}, which the largest, {max}, lacks");
    Ok([min, max])
}

fn transitions(rule: &Rule) -> Result<Isotropic> {
    let cause = match Isotropic::of(rule) {
        None => "is not a Life-like or isotropic rule of two states on the square grid",
        Some(_) if rule.topology() != Topology::UNBOUNDED => {
            "has a board, and a range of rules is on the infinite plane"
        }
        Some(found) if found.0 & Isotropic::bit(0) != 0 => {
            "has B0, which a range of rules cannot have"
        }
        Some(found) => return Ok(found),
    };
    Err(Error::Invalid(format!("{} {cause}", excerpt(&rule.to_string()))))
}

/// The smallest and the largest rule that agree with `rule` on the blocks of so many generations.
fn agreeing_rules(
    universe: &Universe,
    rule: &Rule,
    generations: u64,
    watch: impl FnMut(u64) -> ControlFlow<()>,
) -> Result<Option<[Rule; 2]>> {
    let watch = RefCell::new(watch);
    let watch = |generation| watch.borrow_mut()(generation);
    let context = &RunContext::new(rule, universe.options(), Some(&watch))?;
    let start = Start::of(universe, Limits::default(), context)?;
    let cut_off = |limit| start.limits.error(limit, start.population());
    let most_cells = start.limits.population(start.population()).min(super::plan::MOST_CELLS);
    let (mut trial, mut blocks) = (start.universe(context)?, [false; 512]);
    let mut earlier = context.claim(0)?.on(Vec::new());
    for generation in 0..generations {
        if generation == start.limits.generations {
            return Err(cut_off(CutOff::TooLong));
        } else if trial.population() > most_cells {
            return Err(Limits::default().with_population(most_cells).error(CutOff::TooLarge, 0));
        }
        let cells = context.list(&trial)?.ok_or_else(|| cut_off(CutOff::TooWide))?;
        if cells.is_empty() || list::shift_between(&earlier, &cells).is_some() {
            break;
        }
        list::blocks(&cells).for_each(|(_, block)| blocks[usize::from(block)] = true);
        if (generation + 1).is_power_of_two() {
            earlier = cells;
        }
        context.report(generation);
        context.advance(&mut trial, 1)?;
    }
    Ok(rule.isotropic_range(|| [blocks; 2]))
}
