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

    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        // SAFETY: as above.
        unsafe {
            let even = _mm256_unpacklo_epi32(self.0, other.0);
            let odd = _mm256_unpackhi_epi32(self.0, other.0);
            [
                Self(_mm256_permute2x128_si256::<0x20>(even, odd)),
                Self(_mm256_permute2x128_si256::<0x31>(even, odd)),
            ]
        }
    }

    /// AVX2 takes a run-time order for half-words only.
    #[inline(always)]
    fn word_order(sources: &Words) -> Self {
        Self::from_words(&sources.map(|word| (2 * word) | ((2 * word + 1) << 32)))
    }
}
