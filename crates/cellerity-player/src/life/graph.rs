//! The population in the last few hundred frames.

use std::sync::Arc;

use cellerity::{Count, Snapshot};

const MOST_SAMPLES: usize = 240;

/// More lines than this could not be told apart.
const MOST_COLOURS: usize = 8;

/// A step that is so many times the latest would leave no room for the samples after it.
const LONGEST_STEP: u64 = 64;

pub(super) struct Sample {
    scene: u64,
    pub(super) generation: Count,
    /// The population, or under a cyclic rule the cells of each colour.
    pub(super) counts: Vec<Count>,
}

impl Sample {
    pub(super) fn new(scene: u64, snapshot: &Snapshot, population: &Count) -> Self {
        let has_colours = snapshot.rule().is_cyclic() && snapshot.rule().states() <= MOST_COLOURS;
        let counts = has_colours.then(|| snapshot.state_counts()).flatten();
        let counts = counts.unwrap_or_else(|| vec![population.clone()]);
        Sample { scene, generation: snapshot.generation().clone(), counts }
    }
}

#[derive(Clone, Default)]
pub(super) struct Graph {
    /// The generations rise. Each moment has a graph, so the samples are shared.
    pub(super) samples: Vec<Arc<Sample>>,
}

impl Graph {
    /// The samples that lead up to `new`, and then that.
    pub(super) fn ending_in(&self, new: Sample) -> Self {
        let leads_up = |old: &&Arc<Sample>| {
            old.scene == new.scene
                && old.counts.len() == new.counts.len()
                && old.generation < new.generation
        };
        let mut samples: Vec<_> = self.samples.iter().filter(leads_up).cloned().collect();
        samples.push(Arc::new(new));
        let step = |pair: &[Arc<Sample>]| &pair[1].generation - &pair[0].generation;
        let longest = samples.windows(2).next_back().map(step).unwrap_or_default() * LONGEST_STEP;
        let first =
            samples.windows(2).rposition(|pair| step(pair) > longest).map_or(0, |at| at + 1);
        samples.drain(..first.max(samples.len().saturating_sub(MOST_SAMPLES)));
        Graph { samples }
    }
}
