//! A board under a rule in which state 0 is not still. Engines skip what is in state 0, so they get the rule's
//! [`padded`](crate::rule::Lookup::padded) form, in which another state stands for it.

use super::Selector;
use crate::base::{Count, EngineKind, Point, Rect, Result};
use crate::cells::{CellSource, Grid, Pattern, Storage};
use crate::compile::kernel;
use crate::engine::{Engine, Run};
use crate::jobs::Options;
use crate::rule::{Family, Rule};
use crate::simd::Cpu;

pub(super) struct Padded {
    inner: Selector,
    /// The state that stands for 0.
    extra: u8,
}

/// The rule that the engines get. It is kept, with what is compiled for it.
pub(super) fn padded_rule(rule: &Rule) -> Result<Rule> {
    let padded =
        || rule.stand_in(Family::Lookup(rule.lookup().expect("no other needs it").padded()));
    let padded = kernel::cached(rule, Cpu::new(None)?, "padded", || Ok(padded()))?;
    Ok((*padded).clone().on_exactly(rule.topology()))
}

impl Padded {
    pub(super) fn new(
        pattern: &Pattern,
        rule: &Rule,
        options: &Options,
    ) -> Result<(EngineKind, Self)> {
        let (board, extra) =
            (rule.topology().area().expect("it has been checked"), rule.states() as u8);
        let pattern = pattern.union(&Pattern::filled(&board, extra));
        let inner = Selector::from_pattern(&pattern, &padded_rule(rule)?, options)?;
        Ok((inner.kind(), Padded { inner, extra }))
    }
}

impl CellSource for Padded {
    fn storage(&self) -> Storage {
        self.inner.cells().storage()
    }

    fn state_counts(&self) -> Vec<Count> {
        let mut counts = self.inner.cells().state_counts();
        counts.truncate(usize::from(self.extra) - 1);
        counts
    }

    fn bounding_box(&self) -> Option<Rect> {
        self.pattern(None).map_or(self.inner.rule.topology().area(), |all| all.bounding_box())
    }

    fn pattern(&self, room: Option<u64>) -> Result<Pattern> {
        Ok(self.inner.cells().pattern(room)?.with_states(&Vec::from_iter(0..self.extra)))
    }

    fn pattern_round(&self, area: &Rect) -> Result<Pattern> {
        Ok(self.inner.cells().pattern_round(area)?.with_states(&Vec::from_iter(0..self.extra)))
    }

    fn read(&self, corner: &Point, window: &mut Grid) -> Result<()> {
        let mut cells =
            Grid::with_planes(window.width(), window.height(), self.inner.rule.planes())?;
        self.inner.cells().read(corner, &mut cells)?;
        let mut cells = cells.with_states(&Vec::from_iter(0..self.extra));
        cells.truncate_planes(crate::base::bits::bit_length(self.extra - 1));
        window.add((0, 0), &cells);
        Ok(())
    }
}

impl Engine for Padded {
    fn advance(&mut self, run: &mut Run) -> Result<()> {
        self.inner.advance(run)
    }

    fn bytes(&self) -> u128 {
        self.inner.bytes()
    }

    fn free_cache(&self) {
        self.inner.free_cache();
    }
}
