//! The population in the last few hundred frames.

use std::collections::VecDeque;

use cellerity::Count;

use super::Moment;

const SAMPLES: usize = 240;

/// More lines than this could not be told apart.
const MOST_COLOURS: usize = 8;

#[derive(Clone)]
pub(crate) struct Sample {
    scene: u64,
    pub(crate) generation: Count,
    /// The population, or under a cyclic rule the cells of each colour.
    pub(crate) counts: Vec<f64>,
}

impl Sample {
    pub(super) fn of(Moment { snapshot, population, scene, .. }: &Moment) -> Self {
        let has_colours = snapshot.rule().is_cyclic() && snapshot.rule().states() <= MOST_COLOURS;
        let counts = has_colours.then(|| snapshot.state_counts()).flatten();
        let roughly =
            |count: &Count| count.to_string().parse().map_or(0.0, |n: f64| n.min(f64::MAX));
        let counts = counts.as_deref().unwrap_or(std::slice::from_ref(population));
        Sample {
            scene: scene.number,
            generation: snapshot.generation().clone(),
            counts: counts.iter().map(roughly).collect(),
        }
    }
}

#[derive(Clone, Default)]
pub(crate) struct Graph {
    /// The generations rise.
    pub(crate) samples: VecDeque<Sample>,
}

impl Graph {
    /// Forgets the samples that do not lead up to it.
    pub(super) fn add(&mut self, new: Sample) {
        self.samples.retain(|old| {
            old.scene == new.scene
                && old.counts.len() == new.counts.len()
                && old.generation < new.generation
        });
        self.samples.drain(..(self.samples.len() + 1).saturating_sub(SAMPLES));
        self.samples.push_back(new);
    }
}
