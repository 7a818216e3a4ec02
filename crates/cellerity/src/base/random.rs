//! Random words by number. Soups and seeded lattices come from them, so they must never change.

/// Word `counter`, from 0, of SplitMix64 with the seed `key`.
pub(crate) fn hash(key: u64, counter: u64) -> u64 {
    const GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;
    let mut mixed = key.wrapping_add(counter.wrapping_add(1).wrapping_mul(GAMMA));
    mixed = (mixed ^ mixed >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ mixed >> 31
}
