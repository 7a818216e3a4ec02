//! 512-bit vectors on x86-64. Only the foundation is used, which every AVX-512 processor has.

use std::arch::x86_64::*;

use super::{Job, Vector, Zip};

#[target_feature(enable = "avx512f,popcnt")]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<Avx512>()
}

register_type!(Avx512(__m512i), _mm512_and_si512, _mm512_or_si512, _mm512_xor_si512);

impl Vector for Avx512 {
    type Shorts = super::avx2::Avx2Shorts;

    const HAS_TERNARY: bool = true;

    #[inline(always)]
    fn shift_up(self, counts: Self) -> Self {
        // SAFETY: only `run` hands this type out, so AVX-512F is present.
        Self(unsafe { _mm512_sllv_epi64(self.0, counts.0) })
    }

    #[inline(always)]
    fn shift_down(self, counts: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm512_srlv_epi64(self.0, counts.0) })
    }

    #[inline(always)]
    fn permute(self, order: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm512_permutexvar_epi64(order.0, self.0) })
    }

    #[inline(always)]
    fn transposed(rows: [Self; 16]) -> [Self; 16] {
        Self::transposed_by_zips(rows)
    }

    /// Each four bits look up their four bytes.
    #[inline(always)]
    fn bytes_from_bits(bits: u64) -> Self {
        let each = |value: fn(u32) -> u32| {
            bytemuck::cast(std::array::from_fn::<_, 16, _>(|at| value(at as u32)))
        };
        let (halves, distances) = (each(|at| at / 8), each(|at| at % 8 * 4));
        let table = each(|bits| (bits * 0x0020_4081) & 0x0101_0101);
        // SAFETY: as above.
        Self(unsafe {
            let bits = _mm512_permutexvar_epi32(halves, _mm512_set1_epi64(bits as i64));
            _mm512_permutexvar_epi32(_mm512_srlv_epi32(bits, distances), table)
        })
    }

    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        Self::ternary::<0xca>(self, if_set, if_clear)
    }

    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe { _mm512_ternarylogic_epi64::<TABLE>(a.0, b.0, c.0) })
    }
}

impl Zip for Avx512 {
    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        // SAFETY: as above.
        unsafe {
            let first = _mm512_setr_epi32(0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
            let second = _mm512_add_epi32(first, _mm512_set1_epi32(8));
            [
                Self(_mm512_permutex2var_epi32(self.0, first, other.0)),
                Self(_mm512_permutex2var_epi32(self.0, second, other.0)),
            ]
        }
    }
}
