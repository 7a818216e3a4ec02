//! Squares of 8 x 8 cells. In each bit plane, cell (x, y) is bit `8y + x` of a word.

use num_bigint::BigUint;

use crate::base::bits;
use crate::cells::rows::MAX_PLANES;

/// A word for each bit plane.
pub(crate) type Leaf = [u64; MAX_PLANES];

/// The bottom level of a tree. A node of level `k` is 2^k cells wide.
pub(crate) const LEAF_LEVEL: usize = 3;

const FIRST_COLUMN: u64 = u64::from_le_bytes([1; 8]);

/// The column or row of its leaf in which a position of the tree lies.
pub(super) fn within(position: &BigUint) -> usize {
    position.iter_u32_digits().next().unwrap_or(0) as usize % 8
}

/// The cells in the first `count` columns.
pub(super) fn columns(count: usize) -> u64 {
    bits::low_mask(count) * FIRST_COLUMN
}

/// The cells in the first `count` rows.
pub(super) fn rows(count: usize) -> u64 {
    bits::low_mask(8 * count)
}

/// The square at (`x`, `y`) within two by two squares.
pub(super) fn window([nw, ne, sw, se]: [u64; 4], x: usize, y: usize) -> u64 {
    let from_west = columns(8 - x);
    let join =
        |west: u64, east: u64| u128::from(west >> x & from_west | east << (8 - x) & !from_west);
    ((join(sw, se) << 64 | join(nw, ne)) >> (8 * y)) as u64
}

pub(super) fn mirror_top_bottom(square: u64) -> u64 {
    square.swap_bytes()
}

pub(super) fn mirror_left_right(square: u64) -> u64 {
    square.reverse_bits().swap_bytes()
}

/// Exchanges x and y, by swapping ever larger blocks.
#[inline]
pub(crate) fn transpose(square: u64) -> u64 {
    let swaps = [(7, 0x00aa_00aa_00aa_00aa), (14, 0x0000_cccc_0000_cccc), (28, 0xf0f0_f0f0)];
    swaps.into_iter().fold(square, |square, (distance, blocks)| {
        let differing = (square ^ square >> distance) & blocks;
        square ^ differing ^ differing << distance
    })
}

/// Turns eight rows of 64 cells into eight squares side by side, and back.
#[inline]
pub(super) fn exchange_rows_and_squares(mut words: [u64; 8]) -> [u64; 8] {
    for side in [4, 2, 1] {
        let low_halves = u64::MAX / ((1 << (8 * side)) + 1);
        for upper in (0..8).filter(|row| row & side == 0) {
            let differing = (words[upper] >> (8 * side) ^ words[upper + side]) & low_halves;
            words[upper] ^= differing << (8 * side);
            words[upper + side] ^= differing;
        }
    }
    words
}
