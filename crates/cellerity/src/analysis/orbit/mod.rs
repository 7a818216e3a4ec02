//! Patterns that come back: their phases, and their apgcodes.

mod baseline;
mod canonical;
mod context;
mod measure;
mod turn;

pub(crate) use baseline::Baseline;
pub(crate) use canonical::Canonical;
pub(crate) use context::{List, RunContext, Trial, is_vast};
pub(crate) use measure::Measures;
pub(crate) use turn::{Turn, turns};

use crate::base::{Result, Track};
use crate::cells::list::{self, Cell};
use crate::platform::memory::Claimed;

/// The most cells, summed over the phases, that are listed.
pub(crate) const MAX_CELLS: u64 = 10_000_000;

/// All phases of a still life, an oscillator or a spaceship. Where the rule has two phases,
/// the first is of an even generation.
pub(crate) struct Orbit {
    pub(crate) phases: Vec<Vec<Cell>>,
    /// How far it has moved after them all.
    pub(crate) shift: [i64; 2],
}

impl Orbit {
    /// Runs `trial` through a period that is known, from an even generation. `None` if it has too many cells
    /// to list.
    pub(crate) fn record(
        trial: &mut Trial,
        period: u64,
        shift: [i64; 2],
        context: &RunContext,
    ) -> Result<Option<Claimed<Self>>> {
        context.make_even(trial)?;
        Self::record_from_now(trial, period, shift, context)
    }

    /// Like [`Orbit::record`], from any generation.
    pub(crate) fn record_from_now(
        trial: &mut Trial,
        period: u64,
        shift: [i64; 2],
        context: &RunContext,
    ) -> Result<Option<Claimed<Self>>> {
        let mut orbit = context.claim(0)?.on(Orbit { phases: Vec::new(), shift });
        let listed =
            context.list_each(trial, period, MAX_CELLS, |_, Claimed { value, claim }| {
                drop(claim);
                orbit.claim.grow(list::bytes_for(value.len()))?;
                orbit.phases.push(value);
                Ok(())
            })?;
        Ok((listed == period).then_some(orbit))
    }

    /// The same orbit, from so many generations later on.
    pub(crate) fn later(&self, time: i64) -> Orbit {
        let phases = (time..time + self.period() as i64).map(|time| self.at(time).collect());
        Orbit { phases: phases.collect(), shift: self.shift }
    }

    pub(crate) fn bytes(&self) -> u128 {
        self.phase_bytes() + 2 * size_of::<Self>() as u128
    }

    pub(super) fn phase_bytes(&self) -> u128 {
        self.phases.iter().map(|phase| list::bytes_for(phase.len())).sum()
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
        let corners = list::corners(self.phases.iter().flatten());
        Track { corners, shift: self.shift, period: self.phases.len() as i64 }
    }

    /// This orbit with its least period, since the recorded phases may repeat themselves.
    pub(crate) fn shortened(mut self, context: &RunContext) -> Self {
        let (whole, unit) = (self.phases.len() as i64, context.period_unit() as i64);
        for period in (1..whole).filter(|&part| whole % part == 0 && part % unit == 0) {
            let shift = self.shift.map(|shift| shift * period / whole);
            if context.allows(shift) && list::moved(&self.phases[0], shift).eq(self.at(period)) {
                self.phases.truncate(period as usize);
                self.shift = shift;
                break;
            }
        }
        self
    }
}
