//! A pattern that has settled, as its parts.

use super::orbit::{Orbit, RunContext};
use super::start::Start;
use crate::base::Result;
use crate::cells::Pattern;
use crate::cells::list::{self, Cell};
use crate::platform::memory::Claimed;

/// What a pattern has settled into.
pub(crate) struct Ash {
    /// The generation in which every part is in its first phase.
    pub(crate) generation: u64,
    pub(crate) parts: Claimed<Vec<Orbit>>,
}

impl Ash {
    /// The generations from `start` until there is nothing but these parts, each on its final track.
    pub(crate) fn lifespan(&self, start: &Start, context: &RunContext) -> Result<u64> {
        start.time_until(self.generation, context, |pattern, generation| {
            self.is_all_of(pattern, generation, context)
        })
    }

    /// Whether the parts, in that generation, are the pattern.
    pub(crate) fn is_all_of(
        &self,
        pattern: &Pattern,
        generation: u64,
        context: &RunContext,
    ) -> Result<bool> {
        let population = self.population_at(generation);
        if pattern.population() != population {
            return Ok(false);
        }
        let _claim = context.claim(2 * list::bytes_for(population as usize))?;
        Ok(list::of(pattern) == Some(self.cells_at(generation)))
    }

    /// The cells of all the parts in that generation, in order.
    pub(crate) fn cells_at(&self, generation: u64) -> Vec<Cell> {
        let mut cells = Vec::with_capacity(self.population_at(generation) as usize);
        cells.extend(self.phases_at(generation).flatten());
        cells.sort_unstable();
        cells
    }

    pub(crate) fn population_at(&self, generation: u64) -> u64 {
        self.phases_at(generation).map(|phase| phase.len() as u64).sum()
    }

    fn phases_at(
        &self,
        generation: u64,
    ) -> impl Iterator<Item = impl ExactSizeIterator<Item = Cell>> {
        self.parts.iter().map(move |part| part.at(generation as i64 - self.generation as i64))
    }

    /// The period and the shift of the whole, if the parts all keep pace and the period fits.
    pub(crate) fn motion(&self) -> Option<(u64, [i64; 2])> {
        let first = self.parts.first()?.track();
        let period = self.parts.iter().try_fold(1, |period, part| {
            least_common_multiple(period, part.period())
                .filter(|_| part.track().keeps_pace_with(&first))
        })?;
        let laps = i64::try_from(period).ok()? / first.period;
        Some((period, [first.shift[0].checked_mul(laps)?, first.shift[1].checked_mul(laps)?]))
    }
}

pub(crate) fn least_common_multiple(one: u64, other: u64) -> Option<u64> {
    (one / num_integer::gcd(one, other)).checked_mul(other)
}
