//! The pattern that a question is about, and how far to follow it. It is kept so that it can be run again.

use super::limits::Limits;
use super::orbit::{RunContext, Trial};
use crate::base::{Count, Result, ensure, excerpt};
use crate::cells::Pattern;
use crate::platform::memory::{Claim, Claimed};
use crate::rule::Rule;
use crate::rule::family::Marks;
use crate::universe::Universe;

/// The rule to analyse a universe in.
pub(crate) fn unmarked_rule(universe: &Universe) -> Rule {
    rule_without_marks(universe.rule(), || universe.source().state_counts())
}

/// Marks are left out, unless some of them act on the live cells. `counts` gives the cells in each state from 1 up.
pub(crate) fn rule_without_marks(rule: &Rule, counts: impl FnOnce() -> Vec<Count>) -> Rule {
    let has_only_marks = |marks: &Marks| {
        (1..).zip(counts()).all(|(state, count)| count == 0 || !marks.interferes(state))
    };
    let unmarked = rule.marks().filter(has_only_marks).and(rule.without_marks());
    unmarked.unwrap_or_else(|| rule.clone())
}

/// Fails unless the rule has two dimensions, and empty space for objects to stand in.
pub(super) fn check_empty_space(rule: &Rule) -> Result<()> {
    let name = excerpt(&rule.to_string());
    ensure!(!rule.is_one_dimensional(), "objects need a rule of two dimensions, unlike {name}");
    ensure!(!rule.needs_board(), "objects need a rule with empty space, and {name} has none");
    rule.family().map(drop)
}

pub(crate) struct Start {
    pub(crate) pattern: Pattern,
    /// 1 if the rule has two phases and the generation is odd, and otherwise 0.
    pub(crate) generation: u64,
    pub(crate) limits: Limits,
    _claims: Vec<Claim>,
}

impl Start {
    pub(crate) fn new(pattern: Pattern, limits: Limits) -> Self {
        Start { pattern, generation: 0, limits, _claims: Vec::new() }
    }

    /// The cells of `universe`, for a context that has its [`unmarked_rule`].
    pub(crate) fn of(universe: &Universe, limits: Limits, context: &RunContext) -> Result<Self> {
        let (for_universe, mut pattern) =
            (context.claim_for(universe)?, context.pattern(universe)?);
        if let Some(states) = universe.rule().reduction_to(context.rule) {
            pattern = context.keep(pattern.with_states(&states))?;
        }
        let generation = u64::from(universe.generation().0.bit(0)) % context.period_unit();
        let Claimed { value, claim } = pattern;
        let pattern = context.near_origin(&value);
        Ok(Start { pattern, generation, limits, _claims: vec![for_universe, claim] })
    }

    pub(crate) fn universe(&self, context: &RunContext) -> Result<Trial> {
        context.universe(&self.pattern, self.generation)
    }

    pub(crate) fn population(&self) -> u64 {
        self.pattern.population().at_most(u64::MAX)
    }

    /// How many generations pass before `has_settled` holds, as it does from generation `latest` on.
    ///
    /// It halves intervals between powers of two, so the answer does not depend on `latest` even
    /// where the test has held for a while before.
    pub(crate) fn time_until(
        &self,
        latest: u64,
        context: &RunContext,
        mut has_settled: impl FnMut(&Pattern, u64) -> Result<bool>,
    ) -> Result<u64> {
        if latest <= self.generation || has_settled(&self.pattern, self.generation)? {
            return Ok(0);
        }
        let (mut unsettled, mut generation) =
            (context.claim(0)?.on(self.pattern.clone()), self.generation);
        for step in (0..=latest.ilog2()).rev().map(|power| 1 << power) {
            if generation + step < latest {
                let later = context.after(&unsettled, generation, step)?;
                if !has_settled(&later, generation + step)? {
                    (unsettled, generation) = (later, generation + step);
                }
            }
        }
        Ok(generation + 1 - self.generation)
    }
}
