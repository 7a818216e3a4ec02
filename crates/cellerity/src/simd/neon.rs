//! 128-bit vectors on 64-bit Arm.

use std::arch::aarch64::*;

use super::{Job, Vector, Words, Zip};

#[target_feature(enable = "neon")]
pub(super) fn run<J: Job>(job: J) -> J::Output {
    job.run::<Neon>()
}

register_type!(Neon(uint64x2_t), vandq_u64, vorrq_u64, veorq_u64);

impl Vector for Neon {
    type Shorts = super::PortableShorts;

    #[inline(always)]
    fn shift_up(self, counts: Self) -> Self {
        // SAFETY: only `run` hands this type out, so NEON is present.
        Self(unsafe { vshlq_u64(self.0, vreinterpretq_s64_u64(counts.0)) })
    }

    #[inline(always)]
    fn shift_down(self, counts: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe { vshlq_u64(self.0, vnegq_s64(vreinterpretq_s64_u64(counts.0))) })
    }

    #[inline(always)]
    fn permute(self, order: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe {
            let (bytes, order) = (vreinterpretq_u8_u64(self.0), vreinterpretq_u8_u64(order.0));
            vreinterpretq_u64_u8(vqtbl1q_u8(bytes, order))
        })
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
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        // SAFETY: as above.
        Self(unsafe { vbslq_u64(self.0, if_set.0, if_clear.0) })
    }
}

impl Zip for Neon {
    #[inline(always)]
    fn zip(self, other: Self) -> [Self; 2] {
        // SAFETY: as above.
        unsafe {
            let (one, other) = (vreinterpretq_u32_u64(self.0), vreinterpretq_u32_u64(other.0));
            [
                Self(vreinterpretq_u64_u32(vzip1q_u32(one, other))),
                Self(vreinterpretq_u64_u32(vzip2q_u32(one, other))),
            ]
        }
    }
}
