//! When to give up on a pattern.

use crate::base::{CutOff, Error};

const POPULATION: u64 = 100_000;

/// How far a pattern is followed before it is given up.
///
/// ```
/// let limits = cellerity::Limits::default().with_generations(1_000_000);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(from = "Unchecked"))]
pub struct Limits {
    pub(crate) generations: u64,
    population: Option<u64>,
}

/// Stored limits go through the setters, which keep them in range.
#[cfg(feature = "serde")]
#[derive(serde::Deserialize)]
struct Unchecked {
    generations: u64,
    population: Option<u64>,
}

#[cfg(feature = "serde")]
impl From<Unchecked> for Limits {
    fn from(Unchecked { generations, population }: Unchecked) -> Self {
        population
            .into_iter()
            .fold(Self::default().with_generations(generations), Self::with_population)
    }
}

impl Default for Limits {
    fn default() -> Self {
        Limits { generations: 100_000, population: None }
    }
}

impl Limits {
    /// The most generations to try. The default is 100,000.
    pub fn with_generations(self, generations: u64) -> Self {
        // More could never be run, and sums of these must not overflow.
        Limits { generations: generations.min(1 << 53), ..self }
    }

    /// The most live cells. The default is 100,000, or four times those at the start if that is
    /// more. A board with no infinite side has no such limit.
    pub fn with_population(self, population: u64) -> Self {
        Limits { population: Some(population.min(1 << 53)), ..self }
    }

    pub(crate) fn population(&self, at_the_start: u64) -> u64 {
        self.population.unwrap_or(POPULATION.max(at_the_start.saturating_mul(4)))
    }

    pub(crate) fn error(&self, limit: CutOff, first_population: u64) -> Error {
        let (cells, generations) = (self.population(first_population), self.generations);
        let cause = match limit {
            CutOff::TooLarge => &format!("grows past {cells} cells, which is the limit"),
            CutOff::TooLong => {
                &format!("has not settled after {generations} generations, which is the limit")
            }
            CutOff::TooWide => "spreads over more than 2^25 cells, which is too far to take apart",
        };
        Error::CutOff { limit, cause: format!("the pattern {cause}") }
    }
}
