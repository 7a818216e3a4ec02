//! Patterns that come back: their phases, and their apgcodes.

mod anchor;
mod canonical;
mod lab;
mod measure;

pub(crate) use anchor::Anchor;
pub(crate) use lab::Lab;

use crate::cells::{self, Cell};
use crate::error::Result;
use crate::geometry::Track;
use crate::universe::Universe;

/// The most cells, summed over the phases, that are listed.
pub(crate) const MAX_CELLS: u64 = 10_000_000;

/// All phases of a still life, an oscillator or a spaceship. Where the rule's background flashes,
/// the first is of an even generation.
pub(crate) struct Orbit {
    pub(crate) phases: Vec<Vec<Cell>>,
    /// How far it has moved after them all.
    pub(crate) shift: [i64; 2],
}

impl Orbit {
    /// Runs a universe through a period that is known. `None` if it has too many cells to list.
    pub(crate) fn record(
        universe: &mut Universe,
        period: u64,
        shift: [i64; 2],
        lab: &Lab,
    ) -> Result<Option<Self>> {
        if lab.beat() == 2 && universe.generation().0.bit(0) {
            lab.advance(universe, 1)?;
        }
        let (mut phases, mut listed) = (Vec::new(), 0);
        for _ in 0..period {
            listed += universe.population().at_most(MAX_CELLS + 1);
            if listed > MAX_CELLS {
                return Ok(None);
            }
            let Some(cells) = universe.list()? else { return Ok(None) };
            phases.push(cells);
            lab.advance(universe, 1)?;
        }
        Ok(Some(Orbit { phases, shift }))
    }

    pub(crate) fn period(&self) -> u64 {
        self.phases.len() as u64
    }

    /// The cells so many generations after the first phase, or before it.
    pub(crate) fn at(&self, time: i64) -> impl ExactSizeIterator<Item = Cell> {
        let period = self.phases.len() as i64;
        let by = self.shift.map(|shift| shift * time.div_euclid(period));
        self.phases[time.rem_euclid(period) as usize].iter().map(move |cell| cell.moved(by))
    }

    pub(crate) fn track(&self) -> Track {
        let corners = cells::corners(self.phases.iter().flatten());
        Track { corners, shift: self.shift, period: self.phases.len() as i64 }
    }

    /// The same with its least period, for phases that may repeat themselves.
    pub(crate) fn shortened(mut self, lab: &Lab) -> Self {
        let whole = self.phases.len() as i64;
        for period in (1..whole).filter(|&part| whole % part == 0 && part % lab.beat() as i64 == 0)
        {
            let shift = self.shift.map(|shift| shift * period / whole);
            if lab.allows(shift) && cells::moved(&self.phases[0], shift).eq(self.at(period)) {
                self.phases.truncate(period as usize);
                self.shift = shift;
                break;
            }
        }
        self
    }
}
