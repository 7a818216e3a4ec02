//! Plain words, which the compiler vectorises as far as the target's baseline allows.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{cast, cast_slice};

use super::{Vector, Zip};

#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Portable<const WORDS: usize>(pub(crate) [u64; WORDS]);

// SAFETY: an array of words has no padding, and any bits are a valid value.
unsafe impl<const WORDS: usize> bytemuck::Zeroable for Portable<WORDS> {}
// SAFETY: as for `Zeroable`.
unsafe impl<const WORDS: usize> bytemuck::Pod for Portable<WORDS> {}

macro_rules! word_by_word {
    ($operator:ident, $method:ident) => {
        impl<const WORDS: usize> $operator for Portable<WORDS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|i| self.0[i].$method(other.0[i])))
            }
        }
    };
}

word_by_word!(BitAnd, bitand);
word_by_word!(BitOr, bitor);
word_by_word!(BitXor, bitxor);

impl<const WORDS: usize> Not for Portable<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(Not::not))
    }
}

impl<const WORDS: usize> Vector for Portable<WORDS> {
    type Shorts = super::PortableShorts;

    #[inline(always)]
    fn shift_up(self, counts: Self) -> Self {
        Self(from_fn(|i| self.0[i] << counts.0[i]))
    }

    #[inline(always)]
    fn shift_down(self, counts: Self) -> Self {
        Self(from_fn(|i| self.0[i] >> counts.0[i]))
    }

    #[inline(always)]
    fn permute(self, order: Self) -> Self {
        Self(order.0.map(|source| self.0[source as usize % WORDS]))
    }

    #[inline(always)]
    fn transposed(rows: [Self; 16]) -> [Self; 16] {
        Self::transposed_by_zips(rows)
    }
}

impl<const WORDS: usize> Zip for Portable<WORDS> {
    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        let [one, other]: [&[u32]; 2] = [&self.0, &other.0].map(|words| cast_slice(words));
        let word = |index: usize| cast([one[index], other[index]]);
        [Self(from_fn(word)), Self(from_fn(|index| word(WORDS + index)))]
    }
}
