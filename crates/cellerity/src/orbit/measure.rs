//! What an orbit's cells go through.

use super::Orbit;
use crate::cells::{self, Cell};
use crate::rule::BlockSet;

impl Orbit {
    /// How many cells change in a generation, on average.
    pub(crate) fn heat(&self) -> f64 {
        let changed = |(time, now): (i64, &Vec<Cell>)| {
            let both = [now.clone(), self.at(time + 1).collect()];
            let kept = now.iter().filter(|cell| both[1].binary_search(cell).is_ok()).count();
            let mut envelope = cells::Envelope::default();
            both.iter().for_each(|phase| envelope.add(phase));
            envelope.into_places().len() - kept
        };
        (0..).zip(&self.phases).map(changed).sum::<usize>() as f64 / self.period() as f64
    }

    /// The 3 x 3 blocks with a live cell that occur in its even generations, and in its odd ones.
    pub(crate) fn blocks(&self) -> [BlockSet; 2] {
        let mut occurs = [[false; 512]; 2];
        for (time, phase) in self.phases.iter().enumerate() {
            let mut seen_from: Vec<_> = (0..9)
                .flat_map(|bit| {
                    cells::moved(phase, [1 - bit % 3, 1 - bit / 3]).zip([bit].into_iter().cycle())
                })
                .collect();
            seen_from.sort();
            for seen in seen_from.chunk_by(|one, other| one.0 == other.0) {
                occurs[time % 2][seen.iter().map(|cell| 1 << cell.1).sum::<usize>()] = true;
            }
        }
        occurs
    }
}
