//! Populations far into the future, from HashLife.

use super::orbit::{RunContext, Trial};
use crate::base::Result;

/// The populations that are counted each time that the age doubles.
pub(super) const SAMPLES: usize = 8;

/// HashLife's memory is a measure of its work, until it has to collect garbage. Chaos takes the most that this
/// gives in about a second.
pub(super) fn most_bytes(context: &RunContext) -> u128 {
    const MOST: u64 = 128 << 20;
    context.room().map_or(MOST, |room| MOST.min(room / 4)).into()
}

pub(super) struct LookAhead {
    pub(super) universe: Trial,
    /// At least [`SAMPLES`].
    pub(super) generation: u64,
    pub(super) populations: Vec<u64>,
}

impl LookAhead {
    /// Returns the population. Every step of one doubling is the same power of two, which suits HashLife.
    pub(super) fn step(&mut self, context: &RunContext) -> Result<u64> {
        let steps = (1 << self.generation.ilog2()) / SAMPLES as u64;
        context.advance(&mut self.universe, steps)?;
        let population = self.universe.population().at_most(1 << 60);
        self.generation += steps;
        self.populations.push(population);
        Ok(population)
    }

    /// The populations of the last so many doublings, as far as there are any.
    pub(super) fn latest(&self, doublings: usize) -> &[u64] {
        &self.populations[self.populations.len().saturating_sub(doublings * SAMPLES)..]
    }
}

/// Whether any is under seven eighths of an earlier one.
pub(super) fn has_fallen(populations: &[u64]) -> bool {
    let mut peak = 0;
    populations.iter().any(|&population| {
        peak = population.max(peak);
        8 * population < 7 * peak
    })
}
