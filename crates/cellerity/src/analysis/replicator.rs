//! Replicators: clumps that copy themselves for ever. Copies that meet cancel, so the population rises ever
//! higher and keeps falling back.
//!
//! A replicator can also be a part of an oscillator, a ship or a gun, or be stopped by what it meets. So
//! finding one is not enough, and HashLife looks ahead to see whether the whole pattern rises and falls.

use hashbrown::HashSet;

use super::alone::{Behaviour, behaviour};
use super::look_ahead::{LookAhead, SAMPLES, has_fallen};
use super::orbit::{RunContext, Trial};
use crate::base::{Result, cold_sort};
use crate::cells::list::{self, Clumps};

/// Catagolue's name for them all.
pub(crate) const APGCODE: &str = "zz_REPLICATOR";

/// The age at which a replicator is first looked for.
pub(crate) const LEAST_AGE: u64 = 1024;

/// Whether `universe`, which is of an even `generation`, still rises and falls after generation `last`, or after
/// it has well over `most_cells`. Either would have cut it off.
pub(super) fn multiplies(
    universe: &Trial,
    [generation, last]: [u64; 2],
    most_cells: u64,
    context: &RunContext,
) -> Result<bool> {
    let Some(universe) = context.hashlife_copy(universe)? else { return Ok(false) };
    let mut ahead = LookAhead { universe, generation, populations: Vec::new() };
    let (mut peak, least_age) = (0, 8 * generation);
    while ahead.generation < least_age || ahead.generation < last && peak <= 2 * most_cells {
        let population = ahead.step(context)?;
        peak = peak.max(population);
        // Chaos never falls back, and HashLife is slow on it.
        if population > most_cells && !has_fallen(ahead.latest(3)) {
            return Ok(false);
        }
    }
    let peak_of = |some: &[u64]| some.iter().max().map_or(0, |&peak| peak);
    let (count, late_peak) = (ahead.populations.len(), peak_of(ahead.latest(2)));
    let earlier = &ahead.populations[..count.saturating_sub(3 * SAMPLES).max(SAMPLES)];
    if 2 * late_peak <= 3 * peak_of(earlier) || !has_fallen(ahead.latest(2)) {
        return Ok(false);
    }
    // What has settled by now cannot rise so far again, and what has become a gun or a puffer does not fall.
    let mut trough = ahead.populations[count - 1];
    for _ in 0..2 * SAMPLES {
        let population = ahead.step(context)?;
        trough = trough.min(population);
        if population > trough + late_peak / 8 && has_fallen(&ahead.populations[count - SAMPLES..])
        {
            return Ok(true);
        }
    }
    Ok(false)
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
    cold_sort::by_key(&mut small, |clump| {
        std::cmp::Reverse(clump[0].place().map(i64::abs).into_iter().max())
    });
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
