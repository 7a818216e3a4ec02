//! Sets of states, as a rule table's variables and a rule's questions about its neighbours have them.

use std::array;
use std::ops::BitOr;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct StateSet([u64; 4]);

impl StateSet {
    pub(crate) const ODD: Self = StateSet([0xaaaa_aaaa_aaaa_aaaa; 4]);

    pub(crate) const fn of(mut states: &[u8]) -> Self {
        let mut set = StateSet([0; 4]);
        while let [state, rest @ ..] = states {
            set.insert(*state as usize);
            states = rest;
        }
        set
    }

    pub(crate) fn contains(&self, state: usize) -> bool {
        self.0[state / 64] >> (state % 64) & 1 == 1
    }

    pub(crate) const fn insert(&mut self, state: usize) {
        self.0[state / 64] |= 1 << (state % 64);
    }
}

impl BitOr for StateSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        StateSet(array::from_fn(|word| self.0[word] | other.0[word]))
    }
}
