//! What is to be run, and the numbering of its runs.

use super::outcome::Outcome;
use super::range::RuleRange;
use super::sample::Shuffle;
use crate::base::{Coordinate, Error, Result, check_same, ensure};
use crate::cells::Pattern;
use crate::cells::list::{self, Cell};
use crate::rule::Isotropic;

/// In all of a plan's patterns.
pub(super) const MOST_CELLS: u64 = 1_000_000;

/// A core would take weeks over so many of the shortest runs.
const MOST_RUNS: u128 = 1 << 40;

/// All that decides the results of a [`RuleSpace`](super::RuleSpace).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// Each is run under each rule, on the infinite plane. They have two states, and at most 10^6 cells in all.
    pub patterns: Vec<Pattern>,
    /// The rules.
    pub range: RuleRange,
    /// Run only so many different rules of the range, or all if it has no more. A larger sample includes a
    /// smaller one with the same seed.
    pub sample: Option<u64>,
    /// Any text, which decides the sample. The default is `rulespace`.
    pub seed: String,
    /// The last generation. The default is 200.
    pub generations: u64,
    /// A pattern with more cells than this is taken to explode. The default is 10^6.
    pub max_population: u64,
    /// The outcomes whose records are kept. The others are only counted. The default is all of them.
    pub only: Vec<Outcome>,
}

impl Plan {
    /// These patterns under every rule of the range.
    pub fn new(patterns: impl IntoIterator<Item = Pattern>, range: RuleRange) -> Self {
        Plan {
            patterns: patterns.into_iter().collect(),
            range,
            sample: None,
            seed: "rulespace".into(),
            generations: 200,
            max_population: MOST_CELLS,
            only: Outcome::all().collect(),
        }
    }

    /// How many rules are run.
    pub fn rules(&self) -> u128 {
        self.sample.map_or(u128::MAX, u128::from).min(self.range.count())
    }

    /// The one form of this plan, with its patterns' corners at (0, 0), or why it cannot be run.
    pub(super) fn checked(&self) -> Result<Self> {
        ensure!(!self.patterns.is_empty(), "there is no pattern to run");
        ensure!(self.sample != Some(0), "a sample must have at least one rule");
        ensure!(!self.only.is_empty(), "no outcome would be kept");
        let largest = self.generations.max(self.max_population);
        ensure!(largest <= 1 << 53, "the limits on generations and population can be at most 2^53");
        let runs = self.rules().saturating_mul(self.patterns.len() as u128);
        if runs > MOST_RUNS {
            let range = &self.range;
            return Err(Error::TooLarge(match self.sample {
                None => format!("{range} are too many to run, since the most is 2^40 runs"),
                Some(_) => format!("{runs} runs are too many, since the most is 2^40"),
            }));
        }
        let (mut patterns, mut total) = (Vec::new(), 0);
        for pattern in &self.patterns {
            let population = pattern.population().at_most(MOST_CELLS + 1);
            total += population;
            ensure!(total <= MOST_CELLS, "a rule space can start from at most {MOST_CELLS} cells");
            let limit = self.max_population;
            ensure!(
                population <= limit,
                "the pattern starts with {population} cells, and the limit is {limit}"
            );
            patterns.push(at_origin(pattern)?);
        }
        let only = Outcome::all().filter(|outcome| self.only.contains(outcome)).collect();
        Ok(Plan { patterns, only, ..self.clone() })
    }

    /// Fails unless each run of `other` is one of ours, with the same number. Both are checked.
    pub(super) fn check_includes(&self, other: &Plan) -> Result<()> {
        let [ours, theirs] = [self, other].map(|plan| {
            let family = if plan.range.is_life_like() { "Life-like" } else { "isotropic" };
            let only: Vec<_> = plan.only.iter().map(Outcome::to_string).collect();
            [
                ("family of rules", family.into()),
                ("smallest rule", plan.range.min().to_string()),
                ("largest rule", plan.range.max().to_string()),
                ("seed", format!("{:?}", plan.seed)),
                ("last generation", plan.generations.to_string()),
                ("limit on population", plan.max_population.to_string()),
                ("list of outcomes", only.join(",")),
                ("choice of rules", plan.sample.map_or("all", |_| "a sample").into()),
                ("number of patterns", plan.patterns.len().to_string()),
            ]
        });
        check_same(ours, theirs)?;
        ensure!(self.patterns == other.patterns, "it starts from other cells");
        let [ours, theirs] = [self.rules(), other.rules()];
        ensure!(theirs <= ours, "its sample has {theirs} rules, which is more than {ours}");
        Ok(())
    }
}

fn at_origin(pattern: &Pattern) -> Result<Pattern> {
    let area =
        pattern.bounding_box().ok_or_else(|| Error::Invalid("the pattern has no cells".into()))?;
    ensure!(
        pattern.population_by_state().iter().all(|&(state, _)| state == 1),
        "the pattern has more than two states"
    );
    ensure!(
        area.width <= list::REACH && area.height <= list::REACH,
        "the pattern spreads over more than 2^25 cells, which is too far to take apart"
    );
    list::to_pattern(&cells_of(&pattern.translated(Coordinate(-area.x.0), Coordinate(-area.y.0))))
}

/// The cells of a pattern of a checked plan.
pub(super) fn cells_of(pattern: &Pattern) -> Vec<Cell> {
    list::of(pattern).expect("its size has been checked")
}

/// The numbers of a checked plan's runs. They go through the patterns for each rule, and through a sample in the
/// order of drawing, so that it can be extended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Numbering {
    pub(super) runs: u64,
    patterns: u64,
    range: RuleRange,
    shuffle: Option<Shuffle>,
}

impl Numbering {
    pub(super) fn of(plan: &Plan) -> Self {
        let (patterns, range) = (plan.patterns.len() as u64, plan.range.clone());
        let shuffle = plan.sample.map(|_| Shuffle::new(range.count(), &plan.seed));
        Numbering { runs: plan.rules() as u64 * patterns, patterns, range, shuffle }
    }

    /// The rule of a run, and the index of its pattern.
    pub(super) fn run(&self, number: u64) -> (Isotropic, usize) {
        let draw = number / self.patterns;
        let rule = self.shuffle.as_ref().map_or(draw.into(), |shuffle| shuffle.number(draw));
        (self.range.rule(rule), (number % self.patterns) as usize)
    }
}
