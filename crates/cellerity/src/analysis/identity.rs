//! What is known of a pattern.

use std::ops::RangeInclusive;

use crate::base::{CutOff, named_variants};
use crate::rule::Rule;

/// What a pattern does in the long run. It prints, parses and is stored as `still_life`, `oscillator` and so
/// on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PatternKind {
    /// It never changes.
    StillLife,
    /// It comes back as it was, and where it was.
    Oscillator,
    /// It comes back as it was, somewhere else.
    Spaceship,
    /// It grows by the same amount each period: a gun, or a puffer or rake if it moves.
    Gun,
    /// It does not come back, but settles, however soon.
    Methuselah,
    /// It leaves nothing.
    Dies,
    /// It reached one of the [`Limits`](crate::Limits) first.
    Unknown,
    /// Its population grows as the square of the time, as a breeder's or a spacefiller's does.
    Quadratic,
    /// It has a part that copies itself for ever.
    Replicator,
    /// Its population rises ever higher, and falls back to about the same level each time.
    Sawtooth,
}

named_variants!(
    PatternKind,
    "a kind of pattern",
    StillLife = "still_life",
    Oscillator = "oscillator",
    Spaceship = "spaceship",
    Gun = "gun",
    Methuselah = "methuselah",
    Dies = "dies",
    Unknown = "unknown",
    Quadratic = "quadratic",
    Replicator = "replicator",
    Sawtooth = "sawtooth"
);

/// What [`Universe::identify`](crate::Universe::identify) finds. A field is `None` where it does
/// not apply. Generations are counted from the one that the universe was in.
///
/// What is measured cell by cell, such as `apgcode` and `heat`, is also `None` if the phases have over 10^7 cells in all.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Identity {
    /// What it is.
    pub kind: PatternKind,
    /// The period of what comes back, of a gun, or of the cycle that a bounded board ends in.
    pub period: Option<u64>,
    /// How far it moves right and down in one period.
    pub displacement: Option<[i64; 2]>,
    /// Catagolue's name for it. It needs the infinite plane. One that would be over
    /// 2^20 characters long is `ov_` and the population or the period, such as `ov_s12000`.
    pub apgcode: Option<String>,
    /// The fewest and the most live cells in a period.
    pub population_range: Option<RangeInclusive<u64>>,
    /// How many cells change in a generation, on average.
    pub heat: Option<f64>,
    /// The smallest and the largest isotropic rule in which it does the same.
    pub rule_range: Option<[Rule; 2]>,
    /// The cells that a gun adds in a generation, on average.
    pub growth: Option<f64>,
    /// The generations until it has settled or died.
    pub lifespan: Option<u64>,
    /// The live cells at the end of its lifespan.
    pub final_population: Option<u64>,
    /// The most live cells that it had during its lifespan.
    pub peak_population: Option<u64>,
    /// The first generation that had the peak population.
    pub peak_generation: Option<u64>,
    /// Why it is unknown.
    pub cut_off: Option<CutOff>,
    /// How many generations were tried.
    pub generations_tried: u64,
    /// The generations before a finite row is in its cycle.
    #[cfg_attr(feature = "serde", serde(default))]
    pub transient: Option<u64>,
    /// Its speed in lowest terms and its direction, such as `2c/5 orthogonal` or `(2,1)c/6 oblique`.
    #[cfg_attr(feature = "serde", serde(default))]
    pub velocity: Option<String>,
    /// Its *mod*: the generations until it comes back in any orientation.
    #[cfg_attr(feature = "serde", serde(default))]
    pub modulus: Option<u64>,
    /// How many cells of an oscillator or a still life change.
    #[cfg_attr(feature = "serde", serde(default))]
    pub rotor: Option<u64>,
    /// How many are alive and never change.
    #[cfg_attr(feature = "serde", serde(default))]
    pub stator: Option<u64>,
    /// What a methuselah ends as, if all of that stays in place or moves as one.
    #[cfg_attr(feature = "serde", serde(default))]
    pub becomes: Option<Box<Identity>>,
    /// The objects that a methuselah on the infinite plane leaves, as a [`Census`](crate::Census) has them.
    #[cfg_attr(feature = "serde", serde(default))]
    pub leaves: Vec<(String, u64)>,
    /// The objects that a gun or a puffer adds in one period, if they are known.
    #[cfg_attr(feature = "serde", serde(default))]
    pub emits: Vec<(String, u64)>,
}

impl Identity {
    pub(super) fn new(kind: PatternKind) -> Self {
        Identity {
            kind,
            period: None,
            displacement: None,
            apgcode: None,
            population_range: None,
            heat: None,
            rule_range: None,
            growth: None,
            lifespan: None,
            final_population: None,
            peak_population: None,
            peak_generation: None,
            cut_off: None,
            generations_tried: 0,
            transient: None,
            velocity: None,
            modulus: None,
            rotor: None,
            stator: None,
            becomes: None,
            leaves: Vec::new(),
            emits: Vec::new(),
        }
    }

    /// Whether its kind is proved. Growth is only judged from a long run, so a pattern that changes its ways even
    /// later would pass. `None` if its kind is unknown.
    pub fn is_proved(&self) -> Option<bool> {
        use PatternKind::{Gun, Quadratic, Replicator, Sawtooth, Unknown};
        (self.kind != Unknown)
            .then_some(!matches!(self.kind, Gun | Quadratic | Replicator | Sawtooth))
    }

    /// The rotor's share of the rotor and the stator together.
    pub fn volatility(&self) -> Option<f64> {
        let (rotor, stator) = self.rotor.zip(self.stator).filter(|&both| both != (0, 0))?;
        Some(rotor as f64 / (rotor + stator) as f64)
    }

    /// Its speed, such as `(2,1)c/6`, whichever way it is heading. `None` if it does not move.
    pub fn speed(&self) -> Option<String> {
        let [right, down] = self.displacement.filter(|&by| by != [0; 2])?.map(i64::unsigned_abs);
        Some(format!("({},{})c/{}", right.max(down), right.min(down), self.period?))
    }
}
