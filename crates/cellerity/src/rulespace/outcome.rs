//! What becomes of one pattern under one rule.

use serde::{Deserialize, Serialize};

use crate::analysis::ash::Ash;
use crate::base::named_variants;

/// What a pattern does under a rule. The first four are proved. It prints as `dies` and so on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// No cell is left.
    Dies,
    /// It becomes a still life.
    Settles,
    /// It stays in place, and repeats with a period over 1.
    Oscillator,
    /// It becomes a spaceship, or parts that repeat and never meet, of which one at least is a spaceship.
    Ship,
    /// Under `B1c` it is proved to spread for ever. Otherwise this is judged from its population.
    Explodes,
    /// None of the others was found by the last generation.
    Unknown,
}

named_variants! {
    Outcome, "an outcome", Dies = "dies", Settles = "settles", Oscillator = "oscillator", Ship = "ship",
    Explodes = "explodes", Unknown = "unknown"
}

impl Outcome {
    pub(super) const COUNT: usize = Self::ALL.len();

    /// Each of them, in order.
    pub fn all() -> impl Iterator<Item = Outcome> {
        Self::ALL.iter().copied()
    }
}

/// The result of one run, which is a row of the CSV.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The rule, in its canonical spelling.
    pub rule: String,
    /// Which of the [plan's patterns](super::Plan::patterns) was run, counted from 0.
    pub pattern: usize,
    /// What became of it.
    pub outcome: Outcome,
    /// The first generation that holds only what is left for good. If it explodes or is unknown, the
    /// generation at which it was given up.
    pub generation: u64,
    /// The period of all that is left, or else of its spaceship of longest period. `None` if it does not fit.
    pub period: Option<u64>,
    /// How far a spaceship moves right and down in that period.
    pub displacement: Option<[i64; 2]>,
    /// Whether the spaceship is all that is left.
    pub is_alone: Option<bool>,
    /// The live cells in the plan's last generation. `None` if they passed the limit before it.
    pub population: Option<u64>,
}

/// A [`Record`] without its rule and pattern.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Verdict {
    pub(super) outcome: Outcome,
    pub(super) generation: u64,
    pub(super) period: Option<u64>,
    pub(super) displacement: Option<[i64; 2]>,
    pub(super) is_alone: Option<bool>,
    pub(super) population: Option<u64>,
}

impl Verdict {
    /// One in which nothing repeats.
    pub(super) fn new(outcome: Outcome, generation: u64, population: Option<u64>) -> Self {
        Verdict {
            outcome,
            generation,
            period: None,
            displacement: None,
            is_alone: None,
            population,
        }
    }

    /// From `generation` on, the whole pattern repeats with this period and shift.
    pub(super) fn of_cycle(generation: u64, period: u64, shift: [i64; 2], population: u64) -> Self {
        let moves = shift != [0; 2];
        let outcome = match period {
            _ if moves => Outcome::Ship,
            1 => Outcome::Settles,
            _ => Outcome::Oscillator,
        };
        Verdict {
            period: Some(period),
            displacement: moves.then_some(shift),
            is_alone: moves.then_some(true),
            ..Self::new(outcome, generation, Some(population))
        }
    }

    /// From `generation` on, there is only this ash. Its population is counted in generation `last`.
    pub(super) fn of_ash(ash: &Ash, generation: u64, last: u64) -> Self {
        let population = ash.population_at(last);
        let ships = ash.parts.iter().filter(|part| part.shift != [0; 2]);
        let rarest = ships.map(|ship| (ship.period(), ship.shift)).max_by_key(
            |&(period, shift @ [right, down])| (period, right.abs() + down.abs(), shift),
        );
        match (ash.motion(), rarest) {
            (Some((period, shift)), _) => Self::of_cycle(generation, period, shift, population),
            (None, Some((period, shift))) => Verdict {
                is_alone: Some(false),
                ..Self::of_cycle(generation, period, shift, population)
            },
            _ if population == 0 => Self::new(Outcome::Dies, generation, Some(0)),
            _ => Self::new(Outcome::Oscillator, generation, Some(population)),
        }
    }

    /// Whether a run of `last` generations could end so.
    pub(super) fn is_possible(&self, last: u64) -> bool {
        let Verdict { outcome, generation, period, displacement, is_alone, population } = *self;
        let (is_a_ship, has_cells) = (outcome == Outcome::Ship, population > Some(0));
        let fits = match outcome {
            Outcome::Dies => period.is_none() && population == Some(0),
            Outcome::Settles => period == Some(1) && has_cells,
            Outcome::Oscillator => period.is_none_or(|period| period > 1) && has_cells,
            Outcome::Ship => period > Some(0) && displacement != Some([0; 2]) && has_cells,
            Outcome::Explodes => period.is_none() && has_cells == (generation == last),
            Outcome::Unknown => period.is_none() && generation == last && has_cells,
        };
        fits && generation <= last
            && displacement.is_some() == is_a_ship
            && is_alone.is_some() == is_a_ship
    }

    pub(super) fn record(self, rule: String, pattern: usize) -> Record {
        let Verdict { outcome, generation, period, displacement, is_alone, population } = self;
        Record { rule, pattern, outcome, generation, period, displacement, is_alone, population }
    }
}
