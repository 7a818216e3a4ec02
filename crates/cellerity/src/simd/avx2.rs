//! 256-bit vectors on x86-64.

use std::arch::x86_64::*;

use super::{Job, Shorts, Vector, Words};

#[target_feature(enable = "avx2,popcnt")]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<Avx2>()
}

register_type!(Avx2(__m256i), _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);

impl Vector for Avx2 {
    type Shorts = Avx2Shorts;

    #[inline(always)]
    fn shift_up(self, counts: Self) -> Self {
        // SAFETY: only `run` hands this type out, so AVX2 is present.
        Self(unsafe { _mm256_sllv_epi64(self.0, counts.0) })
    }

    #[inline(always)]
    fn shift_down(self, counts: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm256_srlv_epi64(self.0, counts.0) })
    }

    #[inline(always)]
    fn permute(self, order: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm256_permutevar8x32_epi32(self.0, order.0) })
    }

    /// Crossing between a register's halves is slow, so the four 4 x 4 blocks are transposed where
    /// they are, and then two of them change places.
    #[inline(always)]
    fn transposed(mut rows: [Self; 16]) -> [Self; 16] {
        // SAFETY: as above.
        unsafe {
            for _ in 0..2 {
                let before = rows;
                for (from, to) in [(0, 0), (1, 2), (4, 4), (5, 6)] {
                    let (one, other) = (before[from].0, before[from + 2].0);
                    rows[to] = Self(_mm256_unpacklo_epi32(one, other));
                    rows[to + 1] = Self(_mm256_unpackhi_epi32(one, other));
                }
            }
            for index in 0..4 {
                let (upper, lower) = (rows[index].0, rows[index + 4].0);
                rows[index] = Self(_mm256_permute2x128_si256::<0x20>(upper, lower));
                rows[index + 4] = Self(_mm256_permute2x128_si256::<0x31>(upper, lower));
            }
        }
        rows
    }

    /// AVX2 takes a run-time order for half-words only.
    #[inline(always)]
    fn word_order(sources: &Words) -> Self {
        Self::from_words(&sources.map(|word| (2 * word) | ((2 * word + 1) << 32)))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Avx2Shorts(__m256i);

macro_rules! one_instruction {
    ([$($method:ident: $intrinsic:ident,)*] [$($shift:ident: $shifter:ident,)*]) => {
        $(#[inline(always)]
        fn $method(self, other: Self) -> Self {
            // SAFETY: this type is reached only through a vector type that needs AVX2.
            Self(unsafe { $intrinsic(self.0, other.0) })
        })*
        $(#[inline(always)]
        fn $shift<const BITS: i32>(self) -> Self {
            // SAFETY: as above.
            Self(unsafe { $shifter::<BITS>(self.0) })
        })*
    };
}

impl Shorts for Avx2Shorts {
    #[inline(always)]
    fn new(numbers: [u16; 16]) -> Self {
        Self(bytemuck::cast(numbers))
    }

    #[inline(always)]
    fn numbers(self) -> [u16; 16] {
        bytemuck::cast(self.0)
    }

    one_instruction! {
        [
            and: _mm256_and_si256,
            or: _mm256_or_si256,
            xor: _mm256_xor_si256,
            add: _mm256_add_epi16,
            sub: _mm256_sub_epi16,
            excess: _mm256_subs_epu16,
            min: _mm256_min_epu16,
            low_product: _mm256_mullo_epi16,
            high_product: high_product,
            equals: _mm256_cmpeq_epi16,
            exceeds: _mm256_cmpgt_epi16,
            add_words: _mm256_add_epi64,
        ] [
            words_up: _mm256_slli_epi64,
            words_down: _mm256_srli_epi64,
        ]
    }

    #[inline(always)]
    fn and_not(self, other: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }

    #[inline(always)]
    fn count(self) -> u32 {
        // SAFETY: as above.
        unsafe { _mm256_movemask_epi8(self.0) }.count_ones() / 2
    }

    #[inline(always)]
    fn is_clear(self) -> bool {
        // SAFETY: as above.
        unsafe { _mm256_movemask_epi8(self.0) == 0 }
    }
}

/// `_mm256_mulhi_epu16` becomes seven instructions where one factor is the same throughout a loop.
#[inline]
#[target_feature(enable = "avx2")]
fn high_product(one: __m256i, other: __m256i) -> __m256i {
    let product;
    // SAFETY: the instruction is AVX2's, and touches only these registers.
    unsafe {
        std::arch::asm!(
            "vpmulhuw {}, {}, {}",
            lateout(ymm_reg) product,
            in(ymm_reg) one,
            in(ymm_reg) other,
            options(pure, nomem, nostack, preserves_flags)
        );
    }
    product
}
