//! When to give up on a pattern.

use serde::{Deserialize, Serialize};

const POPULATION: u64 = 100_000;

/// How far a pattern is followed before it is given up.
///
/// ```
/// let limits = cellerity::Limits::default().with_generations(1_000_000);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Limits {
    pub(super) generations: u64,
    population: Option<u64>,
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

    pub(super) fn population(&self, at_the_start: u64) -> u64 {
        self.population.unwrap_or(POPULATION.max(at_the_start.saturating_mul(4)))
    }
}

/// Which of the [`Limits`] a pattern reached.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum CutOff {
    /// It had too many live cells.
    TooLarge,
    /// It had not settled by the last generation.
    TooLong,
}

impl CutOff {
    pub(super) fn explain(self, limits: &Limits, first_population: u64) -> String {
        match self {
            Self::TooLarge => format!("grows past {} cells", limits.population(first_population)),
            Self::TooLong => format!("has not settled after {} generations", limits.generations),
        }
    }
}
