//! Sets of states, for the rules that are written as questions about a cell's neighbours.

use std::ops::BitOr;

/// A bit for each of the states 0 to 31.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct States(u32);

impl States {
    pub(crate) const NONE: States = States(0);
    pub(crate) const ODD: States = States(0xaaaa_aaaa);

    pub(crate) const fn of(mut states: &[u8]) -> Self {
        let mut set = 0;
        while let [state, rest @ ..] = states {
            (set, states) = (set | 1 << *state, rest);
        }
        States(set)
    }

    pub(crate) fn contains(self, state: u8) -> bool {
        self.0 >> state & 1 == 1
    }
}

impl BitOr for States {
    type Output = States;

    fn bitor(self, other: States) -> States {
        States(self.0 | other.0)
    }
}
