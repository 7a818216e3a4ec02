//! Finding a node by its content.
//!
//! In a large chaotic pattern nearly every look-up misses the cache, so a slot holds enough of the
//! hash that neither a miss nor growing has to visit the nodes. With a general hash set, which does
//! both, reading a soup took twice as long.

use super::tree::{EMPTY, Id};
use crate::platform::memory::AlignedWords;

/// Open addressing. A slot has a hash's upper half above a node's id, and is looked for at the place
/// that the hash's top bits give.
pub(super) struct NodeIndex {
    slots: AlignedWords,
    used: usize,
}

const UPPER_HALF: u64 = !0 << Id::BITS;

impl Default for NodeIndex {
    fn default() -> Self {
        NodeIndex { slots: AlignedWords::infallibly(4), used: 0 }
    }
}

impl NodeIndex {
    /// The node with this hash that passes the test; or else `new`, which is then added.
    #[inline]
    pub(super) fn find_or_add(&mut self, hash: u64, is_equal: impl Fn(Id) -> bool, new: Id) -> Id {
        let mut place = self.first_place(hash);
        loop {
            let slot = self.slots[place];
            if slot as Id == EMPTY {
                break;
            } else if (slot ^ hash) & UPPER_HALF == 0 && is_equal(slot as Id) {
                return slot as Id;
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
        self.slots[place] = hash & UPPER_HALF | u64::from(new);
        self.used += 1;
        if self.used > self.slots.len() / 8 * 5 {
            self.grow();
        }
        new
    }

    /// Starts to fetch a hash's slot, so that several can be on their way at once.
    #[inline]
    pub(super) fn prefetch(&self, hash: u64) {
        std::hint::black_box(self.slots[self.first_place(hash)]);
    }

    #[inline]
    fn first_place(&self, hash: u64) -> usize {
        ((hash & UPPER_HALF) >> (u64::BITS - self.slots.len().trailing_zeros())) as usize
    }

    #[cold]
    fn grow(&mut self) {
        let larger = AlignedWords::infallibly(2 * self.slots.len());
        for &slot in std::mem::replace(&mut self.slots, larger).iter().filter(|&&slot| slot != 0) {
            let mut place = self.first_place(slot);
            while self.slots[place] != 0 {
                place = (place + 1) & (self.slots.len() - 1);
            }
            self.slots[place] = slot;
        }
    }
}
