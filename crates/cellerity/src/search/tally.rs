//! What some soups have made. Tallies add up to the same in any order.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::base::CutOff;

/// How many samples of each object are kept, and how many of the longest-lived soups.
pub(crate) const KEPT: usize = 10;

/// How often something was found, and in which soups. A soup is its number in a worker, and later its text.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Finds<Soup> {
    pub(super) count: u64,
    /// The first soups with one, in order.
    pub(super) samples: Vec<Soup>,
}

impl Finds<u64> {
    #[inline]
    pub(super) fn add(&mut self, count: u32, soup: u64) {
        self.count += u64::from(count);
        if self.samples.get(KEPT - 1).is_none_or(|&last| soup < last)
            && let Err(place) = self.samples.binary_search(&soup)
        {
            self.samples.insert(place, soup);
            self.samples.truncate(KEPT);
        }
    }

    pub(super) fn named(self, seed: &str) -> Finds<String> {
        let samples = self.samples.iter().map(|number| format!("{seed}{number}")).collect();
        Finds { count: self.count, samples }
    }
}

impl Finds<String> {
    fn add(&mut self, other: Self) {
        self.count = self.count.saturating_add(other.count);
        self.samples.extend(other.samples);
        self.samples.sort_by(|one, other| order(one).cmp(&order(other)));
        self.samples.dedup();
        self.samples.truncate(KEPT);
    }
}

/// The key by which soups are sorted. For the soups of one seed, it is the order of their numbers.
fn order(text: &str) -> (usize, &str) {
    (text.len(), text)
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Tally {
    pub(super) objects: BTreeMap<String, Finds<String>>,
    pub(super) cut_off: BTreeMap<CutOff, Finds<String>>,
    /// The texts of the longest-lived soups with their lifespans, the longest first.
    pub(super) longest_lived: Vec<(String, u64)>,
}

impl Tally {
    pub(super) fn add(&mut self, other: Tally) {
        for (code, finds) in other.objects {
            self.objects.entry(code).or_default().add(finds);
        }
        for (limit, finds) in other.cut_off {
            self.cut_off.entry(limit).or_default().add(finds);
        }
        for (soup, lifespan) in other.longest_lived {
            self.add_lifespan(soup, lifespan);
        }
    }

    pub(super) fn add_lifespan(&mut self, soup: String, lifespan: u64) {
        let is_ahead =
            |(other, theirs): &(String, u64)| (lifespan, order(other)) < (*theirs, order(&soup));
        self.longest_lived.insert(self.longest_lived.partition_point(is_ahead), (soup, lifespan));
        self.longest_lived.truncate(KEPT);
    }

    /// No soup with a shorter life can join the longest-lived.
    pub(super) fn lifespan_to_match(&self) -> u64 {
        self.longest_lived.get(KEPT - 1).map_or(0, |last| last.1)
    }
}
