//! Replicators: clumps that copy themselves for ever. Copies that meet cancel, so the population rises ever
//! higher and keeps falling back.
//!
//! A replicator can also be a part of an oscillator, a ship or a gun, or be stopped by what it meets. So
//! finding one is not enough, and HashLife looks ahead to see whether the whole pattern rises and falls.

use hashbrown::HashSet;

use super::alone::{Behaviour, behaviour};
use super::orbit::{RunContext, Trial};
use crate::base::Result;
use crate::cells::list::{self, Clumps};

/// Catagolue's name for them all.
pub(crate) const APGCODE: &str = "zz_REPLICATOR";

/// The age at which a replicator is first looked for.
pub(super) const LEAST_AGE: u64 = 1024;

/// The populations that are counted each time that the age doubles.
const SAMPLES: usize = 8;

/// Whether `universe`, which is of an even `generation`, still rises and falls in generation `last`.
/// A population that passes `most_cells` without falling back is taken for chaos.
pub(super) fn multiplies(
    universe: &Trial,
    [mut generation, last]: [u64; 2],
    most_cells: u64,
    context: &RunContext,
) -> Result<bool> {
    let Some(mut ahead) = context.hashlife_copy(universe)? else { return Ok(false) };
    let (last, mut populations) = (last.max(8 * generation), Vec::new());
    while generation < last {
        // Every step of one doubling is the same power of two, which suits HashLife.
        let steps = (1 << generation.ilog2()) / SAMPLES as u64;
        context.advance(&mut ahead, steps)?;
        generation += steps;
        let population = ahead.population().at_most(1 << 60);
        populations.push(population);
        if population > most_cells && !has_fallen(latest(&populations, 3 * SAMPLES)) {
            return Ok(false);
        }
    }
    let (early, late) = (&populations[..SAMPLES], latest(&populations, 2 * SAMPLES));
    let [early_peak, late_peak] =
        [early, late].map(|some| some.iter().max().map_or(0, |&peak| peak));
    let peak_before = populations.iter().rev().skip(3 * SAMPLES).take(2 * SAMPLES).max();
    let has_risen = |&earlier: &u64| 2 * late_peak > 3 * earlier;
    Ok(has_fallen(late) && has_risen(&early_peak) && peak_before.is_none_or(has_risen))
}

fn latest(populations: &[u64], count: usize) -> &[u64] {
    &populations[populations.len().saturating_sub(count)..]
}

/// Whether any is under seven eighths of an earlier one.
fn has_fallen(populations: &[u64]) -> bool {
    let mut peak = 0;
    populations.iter().any(|&population| {
        peak = population.max(peak);
        8 * population < 7 * peak
    })
}

/// Whether some clump would be a replicator on its own. The generation must be even.
pub(super) fn has_one(universe: &Trial, context: &RunContext) -> Result<bool> {
    /// A long row of replicators is one clump, and takes as long to double. Some row is short.
    const MOST_CELLS: usize = 128;
    /// Chaos has far more clumps than a replicator has phases.
    const MOST_SHAPES: usize = 64;
    let Some(cells) = context.list(universe)? else { return Ok(false) };
    let _claim = context.claim(3 * list::bytes_for(cells.len()))?;
    let mut clumps = Clumps::default();
    // Some phases of a replicator are in pieces.
    clumps.part(&cells, context.gap().map(|gap| 2 * gap));
    // Replicators get away from the ash, so the farthest clumps come first.
    let mut small: Vec<_> = clumps.iter().filter(|clump| clump.len() <= MOST_CELLS).collect();
    small.sort_by_key(|clump| std::cmp::Reverse(clump[0].place().map(i64::abs).into_iter().max()));
    let mut seen = HashSet::new();
    for clump in small {
        let shape: Vec<_> = list::moved(clump, context.shift_to_origin(clump[0].place())).collect();
        if seen.len() < MOST_SHAPES
            && seen.insert(shape)
            && behaviour(clump, context)? == Behaviour::Replicates
        {
            return Ok(true);
        }
    }
    Ok(false)
}
