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
    /// The orbit of cells at generation 0, if they come back within `longest` generations.
    pub(crate) fn find(cells: &[Cell], longest: u64, lab: &Lab) -> Result<Option<Self>> {
        let mut universe = lab.universe(&cells::to_pattern(cells)?, 0)?;
        let (anchor, first) = (Anchor::new(&universe)?, cells::corners(cells)[0]);
        for period in 1..=longest {
            lab.advance(&mut universe, 1)?;
            let population = universe.population();
            if let Some(shift) = anchor.shift_to(&universe, &population, lab)? {
                let orbit = Self::record(&mut universe, period, shift, lab)?;
                return Ok(orbit.map(|orbit| orbit.with_corner_at(first)));
            } else if population == 0 {
                break;
            }
        }
        Ok(None)
    }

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
            let Some(cells) = cells::list(&universe.pattern()?) else { return Ok(None) };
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

    fn with_corner_at(mut self, [x, y]: [i64; 2]) -> Self {
        let [left, top] = cells::corners(&self.phases[0])[0];
        self.phases.iter_mut().flatten().for_each(|cell| *cell = cell.moved([x - left, y - top]));
        self
    }
}
