//! Rules that add up the weights of a neighbourhood of any range.

use std::ops::RangeInclusive;

use super::{Background, Neighbourhood};
use crate::base::cold_sort;

/// Ranges of totals, in order and with gaps between them.
pub(crate) type Totals = Vec<RangeInclusive<i64>>;

#[derive(PartialEq, Eq)]
pub(crate) struct Totalistic {
    pub(crate) neighbourhood: Neighbourhood,
    /// The number of states. Those from 2 up are dying, as in Generations.
    pub(crate) states: usize,
    /// Whether a live cell adds 1 to its own total.
    pub(crate) counts_itself: bool,
    pub(crate) birth: Totals,
    pub(crate) survival: Totals,
    /// The neighbourhood's total when all of it is alive.
    pub(crate) full: i64,
}

impl Totalistic {
    /// These ranges in order, with those that touch joined.
    pub(crate) fn totals(ranges: impl Iterator<Item = RangeInclusive<i64>>) -> Totals {
        let mut ranges: Vec<_> = ranges.map(RangeInclusive::into_inner).collect();
        cold_sort::by(&mut ranges, Ord::cmp);
        let mut totals = Totals::new();
        for (least, most) in ranges {
            match totals.last_mut() {
                Some(last) if least <= last.end() + 1 => {
                    *last = *last.start()..=most.max(*last.end())
                }
                _ => totals.push(least..=most),
            }
        }
        totals
    }

    /// `total` is the neighbourhood's, of the true cells.
    pub(crate) fn lives(&self, alive: bool, total: i64) -> bool {
        let total = total + i64::from(alive && self.counts_itself);
        let totals = if alive { &self.survival } else { &self.birth };
        totals.iter().any(|totals| totals.contains(&total))
    }

    /// What a neighbour's weight is multiplied by.
    pub(crate) fn state_weight(&self, state: usize) -> u8 {
        match &self.neighbourhood.state_weights[..] {
            [] => u8::from(state == 1),
            weights => weights[state],
        }
    }

    /// The two-state rule in which a cell lives if any cell that counts for it does.
    pub(super) fn spread(&self) -> Self {
        let neighbourhood = self.neighbourhood.unweighted();
        let full = neighbourhood.cells().count() as i64;
        let [birth, survival] = [(); 2].map(|()| vec![1..=full.max(1)]);
        Totalistic { neighbourhood, states: 2, counts_itself: false, birth, survival, full }
    }

    pub(crate) fn background(&self) -> Background {
        Background::of(self.lives(false, 0), self.lives(true, self.full))
    }
}
