//! The pattern that a question is about, kept so that it can be run again.

use crate::error::Result;
use crate::orbit::{Lab, MAX_CELLS};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::universe::Universe;

/// The rule and the cells. A History rule's marks are left out, unless some are walls.
pub(super) fn unmarked(universe: &Universe) -> Result<(Rule, Pattern)> {
    const WALL: u8 = 6;
    let (rule, pattern) = (universe.rule(), universe.pattern()?);
    if let Some(base) = rule.without_history()
        && pattern.population() <= MAX_CELLS
        && pattern.population_by_state().iter().all(|(state, _)| *state != WALL)
    {
        let live = pattern.cell_states().filter(|cell| cell.2 % 2 == 1).map(|(x, y, _)| (x, y));
        return Ok((base, Pattern::from_live_cells(live)?));
    }
    Ok((rule.clone(), pattern))
}

pub(super) struct Start {
    pub(super) pattern: Pattern,
    /// 1 if the background flashes and is now lit, and otherwise 0.
    pub(super) generation: u64,
}

impl Start {
    pub(super) fn new(pattern: Pattern) -> Self {
        Start { pattern, generation: 0 }
    }

    /// `pattern` stands for the cells of `universe`.
    pub(super) fn of(universe: &Universe, pattern: &Pattern, lab: &Lab) -> Self {
        let generation = u64::from(universe.generation().0.bit(0)) % lab.beat();
        Start { pattern: lab.near_origin(pattern), generation }
    }

    pub(super) fn universe(&self, lab: &Lab) -> Result<Universe> {
        lab.universe(&self.pattern, self.generation)
    }

    pub(super) fn population(&self) -> u64 {
        self.pattern.population().at_most(u64::MAX)
    }

    /// How many generations pass before `has_settled` holds, as it does from generation `latest` on.
    ///
    /// It halves intervals between powers of two, so the answer does not depend on `latest` even
    /// where the test has held for a while before.
    pub(super) fn time_until(
        &self,
        latest: u64,
        lab: &Lab,
        mut has_settled: impl FnMut(&Pattern, u64) -> Result<bool>,
    ) -> Result<u64> {
        if latest <= self.generation || has_settled(&self.pattern, self.generation)? {
            return Ok(0);
        }
        let (mut unsettled, mut generation) = (self.pattern.clone(), self.generation);
        for step in (0..=latest.ilog2()).rev().map(|power| 1 << power) {
            if generation + step < latest {
                let mut universe = lab.universe(&unsettled, generation)?;
                lab.advance(&mut universe, step)?;
                let later = universe.pattern()?;
                if !has_settled(&later, generation + step)? {
                    (unsettled, generation) = (later, generation + step);
                }
            }
        }
        Ok(generation + 1 - self.generation)
    }
}
