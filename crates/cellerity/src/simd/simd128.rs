//! 128-bit vectors in WebAssembly. A module that has them runs nowhere else, so they stand for the portable set.

use std::arch::wasm32::*;

use super::{Vector, Words, Zip};

register_type!(pub(super) Simd128(v128), v128_and, v128_or, v128_xor);

impl Simd128 {
    /// A shift takes one distance for both words. Where the compiler knows that they are equal, it keeps only one.
    #[inline(always)]
    fn shift(self, counts: Self, shift: fn(v128, u32) -> v128) -> Self {
        let first = shift(self.0, u64x2_extract_lane::<0>(counts.0) as u32);
        let second = shift(self.0, u64x2_extract_lane::<1>(counts.0) as u32);
        Self(u64x2_shuffle::<0, 3>(first, second))
    }
}

impl Vector for Simd128 {
    type Shorts = super::PortableShorts;

    #[inline(always)]
    fn shift_up(self, counts: Self) -> Self {
        self.shift(counts, u64x2_shl)
    }

    #[inline(always)]
    fn shift_down(self, counts: Self) -> Self {
        self.shift(counts, u64x2_shr)
    }

    #[inline(always)]
    fn permute(self, order: Self) -> Self {
        Self(u8x16_swizzle(self.0, order.0))
    }

    #[inline(always)]
    fn transposed(rows: [Self; 16]) -> [Self; 16] {
        Self::transposed_by_zips(rows)
    }

    #[inline(always)]
    fn word_order(sources: &Words) -> Self {
        Self::from_words(&super::byte_order(sources))
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(u64x2_splat(word))
    }
}

impl Zip for Simd128 {
    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        [
            Self(u32x4_shuffle::<0, 4, 1, 5>(self.0, other.0)),
            Self(u32x4_shuffle::<2, 6, 3, 7>(self.0, other.0)),
        ]
    }
}
