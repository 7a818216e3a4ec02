//! The population in the last few hundred frames.

use std::sync::Arc;

use cellerity::{Count, Snapshot};

const MOST_SAMPLES: usize = 240;

/// More lines than this could not be told apart.
const MOST_COLOURS: usize = 8;

pub(super) struct Sample {
    scene: u64,
    pub(super) generation: Count,
    /// The population, or under a cyclic rule the cells of each colour.
    pub(super) counts: Vec<f64>,
}

impl Sample {
    pub(super) fn new(scene: u64, snapshot: &Snapshot, population: &Count) -> Self {
        let has_colours = snapshot.rule().is_cyclic() && snapshot.rule().states() <= MOST_COLOURS;
        let counts = has_colours.then(|| snapshot.state_counts()).flatten();
        let counts = counts.as_deref().unwrap_or(std::slice::from_ref(population));
        let counts = counts.iter().map(Count::to_f64).collect();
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
        samples.drain(..(samples.len() + 1).saturating_sub(MOST_SAMPLES));
        samples.push(Arc::new(new));
        Graph { samples }
    }
}
