//! Block rules. From an even generation, the blocks of 2 x 2 have their top left at an even column and row;
//! from an odd one, at an odd column and row.

use std::array;

use super::Background;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Margolus {
    /// What each block becomes, with a bit for each cell in reading order. The first entry is 0 or 15.
    pub(crate) table: [u8; 16],
    /// As in MCell, a block that has a cell in a state above 1 does not change.
    pub(crate) states: usize,
}

const FULL: u8 = 15;

impl Margolus {
    /// A block that has any live cell fills up.
    pub(super) const SPREAD: Margolus = {
        let mut table = [FULL; 16];
        table[0] = 0;
        Margolus { table, states: 2 }
    };

    pub(crate) fn background(&self) -> Background {
        Background::of(self.table[0] == FULL, self.table[15] == FULL)
    }

    /// What a block of stored cells becomes, in a step from a generation of this parity.
    pub(crate) fn stored_next(&self, block: u8, phase: usize) -> u8 {
        let [before, after] = self.background().inverts(phase).map(|flips| FULL * u8::from(flips));
        self.table[usize::from(block ^ before)] ^ after
    }

    /// The rule whose step from either parity undoes this one's step from that parity, if there is one.
    pub(crate) fn inverse(&self) -> Option<Margolus> {
        let source = |next: u8| (0..=FULL).find(|&block| self.table[usize::from(block)] == next);
        let sources: Vec<_> = (0..=FULL).map(source).collect::<Option<_>>()?;
        // A step that is undone starts from the other phase of a flashing background.
        let flip = if self.background() == Background::Flashing { FULL } else { 0 };
        let table = array::from_fn(|block| sources[block ^ usize::from(flip)] ^ flip);
        Some(Margolus { table, ..*self })
    }
}
