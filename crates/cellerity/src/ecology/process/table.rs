//! The table of reactions: all that can come of two sites in any states.
//!
//! A random *fraction* picks what does. The reactions of the first site alone take up the lowest fractions,
//! then those of the second alone, and then those of the pair. Any fraction that is left does nothing.

use std::ops::Range;

use super::geometry::Pair;
use crate::base::cold_sort;
use crate::ecology::random::ONE;

#[derive(Clone, Copy)]
pub(in crate::ecology) struct Entry {
    /// The fractions that it takes up.
    pub(super) width: u64,
    pub(super) after: [u8; 2],
    pub(super) local: Option<Local>,
}

/// A rate that differs from site to site.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Local {
    /// Which of the table's `shares` it has.
    pub(super) shares: u32,
    /// Which site of the pair is the picked one.
    pub(super) picked: u8,
}

/// Numbered lists, end to end.
struct Lists {
    starts: Vec<u32>,
    entries: Vec<Entry>,
}

impl Lists {
    /// Each entry comes with the number of its list. Those of one list keep their order.
    fn new(count: usize, mut entries: Vec<(usize, Entry)>) -> Self {
        entries.retain(|(_, entry)| entry.width > 0);
        cold_sort::by_key(&mut entries, |&(list, _)| list);
        let starts = (0..=count)
            .map(|list| entries.partition_point(|entry| entry.0 < list) as u32)
            .collect();
        Lists { starts, entries: entries.into_iter().map(|(_, entry)| entry).collect() }
    }

    #[inline]
    fn get(&self, list: usize) -> &[Entry] {
        &self.entries[self.starts[list] as usize..self.starts[list + 1] as usize]
    }
}

pub(in crate::ecology) struct Table {
    pub(in crate::ecology) states: usize,
    /// By state. An entry has the new state twice.
    singles: Lists,
    /// By the two states.
    pairs: Lists,
    /// For each rate that differs by site, the share of its highest value that each site has.
    shares: Vec<Vec<f64>>,
    /// For each state, the states from which a reaction makes it.
    makers: Vec<Vec<[u8; 2]>>,
}

/// The fractions that give a pair new states.
pub(in crate::ecology) struct Reaction {
    pub(in crate::ecology) fractions: Range<u64>,
    pub(in crate::ecology) after: [u8; 2],
    /// Whether only some of them do, as the site decides.
    pub(in crate::ecology) is_local: bool,
}

impl Table {
    /// Each entry comes with the states that it applies to.
    pub(super) fn new(
        states: usize,
        singles: Vec<([u8; 2], Entry)>,
        pairs: Vec<([u8; 2], Entry)>,
        shares: Vec<Vec<f64>>,
    ) -> Self {
        let mut makers = vec![Vec::new(); states];
        for (before, entry) in singles.iter().chain(&pairs).filter(|(_, entry)| entry.width > 0) {
            let made = entry.after.into_iter().filter(|state| !before.contains(state));
            made.for_each(|state| makers[usize::from(state)].push(*before));
        }
        let singles = singles.into_iter().map(|(before, entry)| (before[0].into(), entry));
        let number = |[first, second]: [u8; 2]| usize::from(first) * states + usize::from(second);
        let pairs = pairs.into_iter().map(|(before, entry)| (number(before), entry));
        let (singles, pairs) =
            (Lists::new(states, singles.collect()), Lists::new(states * states, pairs.collect()));
        Table { states, singles, pairs, shares, makers }
    }

    pub(in crate::ecology) fn has_local_rates(&self) -> bool {
        !self.shares.is_empty()
    }

    /// Every two states.
    pub(in crate::ecology) fn state_pairs(&self) -> impl Iterator<Item = [u8; 2]> + use<> {
        let states = (0..=u8::MAX).take(self.states);
        states.clone().flat_map(move |first| states.clone().map(move |second| [first, second]))
    }

    #[inline(always)]
    fn entries(&self, [first, second]: [u8; 2], is_apart: bool) -> impl Iterator<Item = Entry> {
        let of_first = self
            .singles
            .get(first.into())
            .iter()
            .map(move |&entry| Entry { after: [entry.after[0], second], ..entry });
        let of_second = self.singles.get(second.into()).iter().map(move |&entry| Entry {
            after: [first, entry.after[0]],
            local: entry.local.map(|local| Local { picked: 1, ..local }),
            ..entry
        });
        let of_both = self.pairs.get(usize::from(first) * self.states + usize::from(second));
        of_first.chain(of_second).chain(if is_apart { &[] } else { of_both }.iter().copied())
    }

    /// Those of two states, in the order of their fractions.
    pub(in crate::ecology) fn reactions(
        &self,
        before: [u8; 2],
        is_apart: bool,
    ) -> impl Iterator<Item = Reaction> {
        let all = self.entries(before, is_apart).scan(0, |end, Entry { width, after, local }| {
            let start = std::mem::replace(end, ONE.min(*end + width.min(ONE - *end)));
            Some(Reaction { fractions: start..*end, after, is_local: local.is_some() })
        });
        all.filter(move |reaction| reaction.after != before && !reaction.fractions.is_empty())
    }

    /// How many of an entry's fractions apply to this pair.
    #[inline]
    fn width_at(&self, entry: Entry, pair: Pair) -> u64 {
        let Some(Local { shares, picked }) = entry.local else { return entry.width };
        (entry.width as f64 * self.shares[shares as usize][pair.sites[usize::from(picked)]]) as u64
    }

    /// The new states of a pair.
    #[inline]
    pub(in crate::ecology) fn outcome(
        &self,
        mut fraction: u64,
        pair: Pair,
        before: [u8; 2],
    ) -> [u8; 2] {
        let picked = self
            .entries(before, pair.is_apart)
            .find(|entry| fraction.checked_sub(entry.width).map(|left| fraction = left).is_none());
        picked
            .filter(|&entry| fraction < self.width_at(entry, pair))
            .map_or(before, |entry| entry.after)
    }

    /// Whether any fraction changes this pair.
    pub(in crate::ecology) fn can_change(&self, pair: Pair, before: [u8; 2]) -> bool {
        self.entries(before, pair.is_apart)
            .any(|entry| entry.after != before && self.width_at(entry, pair) > 0)
    }

    /// Whether each state is on the lattice, or could be made from those that are.
    pub(in crate::ecology) fn possible_states(&self, counts: &[u64]) -> Vec<bool> {
        let mut is_possible: Vec<_> = counts.iter().map(|&count| count > 0).collect();
        let mut has_grown = true;
        while std::mem::take(&mut has_grown) {
            for (state, makers) in self.makers.iter().enumerate() {
                let are_possible =
                    |states: &[u8; 2]| states.iter().all(|&state| is_possible[usize::from(state)]);
                if !is_possible[state] && makers.iter().any(are_possible) {
                    (is_possible[state], has_grown) = (true, true);
                }
            }
        }
        is_possible
    }
}
