//! A seeded shuffle of a range's rules, of which a sample is the first so many. It must never change.

use sha2::{Digest, Sha256};

use crate::base::random;

/// A Feistel network, which gives each draw a different number without remembering any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Shuffle {
    /// The bits in the lower and in the upper half of a number.
    widths: [u32; 2],
    keys: [u64; 12],
}

impl Shuffle {
    /// `count` is a power of two, below 2^127.
    pub(super) fn new(count: u128, seed: &str) -> Self {
        let key = Sha256::digest(seed)[..8].iter().fold(0, |key, &byte| key << 8 | u64::from(byte));
        let (bits, keys) = (count.ilog2(), std::array::from_fn(|at| random::hash(key, at as u64)));
        Shuffle { widths: [bits / 2, bits.div_ceil(2)], keys }
    }

    pub(super) fn number(&self, draw: u64) -> u128 {
        let masks = self.widths.map(|width| (1u64 << width) - 1);
        let mut halves = [draw & masks[0], draw >> self.widths[0]];
        for (round, &key) in self.keys.iter().enumerate() {
            let half = round % 2;
            halves[half] ^= random::hash(key, halves[1 - half]) & masks[half];
        }
        u128::from(halves[1]) << self.widths[0] | u128::from(halves[0])
    }
}
