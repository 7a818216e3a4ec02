//! Judging from a run's populations that it explodes. docs/rule-space.md gives the same terms.

use super::outcome::{Outcome, Verdict};
use super::plan::Plan;
use crate::analysis::settle::WIDE_STRIDE;
use crate::rule::Isotropic;
use crate::rule::family::local::Block;

/// Fewer cells than this may be any methuselah's.
const LEAST_POPULATION: u64 = 1000;

/// Whether the rule has `B1c`. The first cell of the top row then always has a birth above it and to its left, so
/// every pattern spreads for ever.
pub(super) fn is_certain(rule: Isotropic) -> bool {
    const TOP_LEFT: Block = 1;
    rule.0 & Isotropic::bit(TOP_LEFT) != 0
}

pub(super) struct ExplosionDetector {
    pub(super) is_certain: bool,
    /// A generation that has to be counted, as the last has.
    pub(super) halfway: u64,
    last: u64,
    most_cells: u64,
    cells_halfway: u64,
}

impl ExplosionDetector {
    pub(super) fn new(rule: Isotropic, plan: &Plan) -> Self {
        Self {
            is_certain: is_certain(rule),
            halfway: plan.generations / 2 / WIDE_STRIDE * WIDE_STRIDE,
            last: plan.generations,
            most_cells: plan.max_population,
            cells_halfway: 0,
        }
    }

    /// Notes a population, and says whether the run ends there as an explosion.
    pub(super) fn count(&mut self, generation: u64, population: u64) -> Option<Verdict> {
        if generation == self.halfway {
            self.cells_halfway = population;
        }
        // In twice the time a growing disc gets four times the cells, and a gun only twice.
        let is_growing = population >= LEAST_POPULATION && population > self.cells_halfway * 5 / 2;
        let is_last = generation == self.last;
        (population > self.most_cells || is_last && (self.is_certain || is_growing))
            .then(|| Verdict::new(Outcome::Explodes, generation, is_last.then_some(population)))
    }
}
