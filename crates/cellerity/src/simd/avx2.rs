//! 256-bit vectors on x86-64.

use std::arch::x86_64::*;

use super::{Job, Vector, Words};

#[target_feature(enable = "avx2,popcnt")]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<Avx2>()
}

register_type!(Avx2(__m256i), _mm256_and_si256, _mm256_or_si256, _mm256_xor_si256);

impl Vector for Avx2 {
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
