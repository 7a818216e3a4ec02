//! Noticing that a universe is back in an earlier state.

use super::RunContext;
use crate::base::{Count, Rect, Result};
use crate::cells::Pattern;
use crate::platform::memory::Claimed;
use crate::universe::Universe;

/// A state to compare later ones with.
pub(crate) struct Baseline {
    pub(crate) pattern: Claimed<Pattern>,
    population: Count,
    area: Option<Rect>,
    is_odd: bool,
}

impl Baseline {
    pub(crate) fn new(universe: &Universe, context: &RunContext) -> Result<Self> {
        let pattern = context.pattern(universe)?;
        let (population, area) =
            (universe.rule().population_of(pattern.state_counts()), pattern.bounding_box());
        Ok(Baseline { pattern, population, area, is_odd: universe.generation().0.bit(0) })
    }

    /// How far the cells have moved, if they are otherwise the same. They can move only along an
    /// infinite axis, or on a [torus](RunContext::torus). `population` is the universe's, which takes as long
    /// as a step to count.
    pub(crate) fn shift_to(
        &self,
        universe: &Universe,
        population: &Count,
        context: &RunContext,
    ) -> Result<Option<[i64; 2]>> {
        let is_in_phase =
            context.period_unit() == 1 || universe.generation().0.bit(0) == self.is_odd;
        if !is_in_phase || *population != self.population {
            return Ok(None);
        }
        let (Some(then), Some(now)) = (&self.area, universe.bounding_box()) else {
            return Ok(Some([0; 2]));
        };
        let shift: [i64; 2] = now.corner().offset_from(&then.corner()).into();
        let sides = context.rule.topology().sides;
        let can_move =
            context.torus().is_some() || (0..2).all(|axis| shift[axis] == 0 || sides[axis] == 0);
        if now.size() != then.size() || !can_move || !context.allows(shift) {
            return Ok(None);
        }
        let moved = self.pattern.translated(shift[0], shift[1]);
        Ok(context.are_equal(&context.pattern(universe)?.value, &moved)?.then_some(shift))
    }
}
