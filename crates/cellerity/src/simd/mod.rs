//! Layer 2: all that differs from one processor to the next. It may use `base`.
//!
//! One vector trait, a version of it for each instruction set, and the choice among them.
//!
//! All of the `unsafe` code for vectors is here, and it rests on one argument. The types that
//! use special instructions are private to this module, so other code meets them only as the type
//! parameter of [`Job::run`], and [`Cpu::run`] supplies a type only after the processor has been
//! seen to support it.
//!
//! Whatever a job calls with vectors must be `#[inline(always)]`, and must not be a closure.
//! Otherwise it is compiled without the instruction set, and each operation becomes a call.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::Pod;

use crate::base::{Error, Result, named_variants};

/// Makes a newtype round a register `Pod`, with the bitwise operators.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64", target_feature = "simd128"))]
macro_rules! register_type {
    ($visibility:vis $name:ident($register:ty), $and:ident, $or:ident, $xor:ident) => {
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        $visibility struct $name($register);

        // SAFETY: a register has no padding, and any bits are a valid value.
        unsafe impl bytemuck::Zeroable for $name {}
        // SAFETY: as for `Zeroable`.
        unsafe impl bytemuck::Pod for $name {}

        register_type!(@operator $name, BitAnd, bitand, $and);
        register_type!(@operator $name, BitOr, bitor, $or);
        register_type!(@operator $name, BitXor, bitxor, $xor);

        impl std::ops::Not for $name {
            type Output = Self;

            #[inline(always)]
            fn not(self) -> Self {
                self ^ Self::splat(!0)
            }
        }
    };
    (@operator $name:ident, $operator:ident, $method:ident, $intrinsic:ident) => {
        impl std::ops::$operator for $name {
            type Output = Self;

            #[inline(always)]
            #[cfg_attr(target_family = "wasm", allow(unused_unsafe))]
            fn $method(self, other: Self) -> Self {
                // SAFETY: this type is handed out only where its instructions exist.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;
mod shorts;
#[cfg(target_feature = "simd128")]
mod simd128;

pub(crate) use portable::Portable;
pub(crate) use shorts::{PortableShorts, Shorts};
/// Two words in a vector register that every processor of the target has, if there is one.
pub(crate) use wide::u64x2 as Baseline;

/// The 64-bit words of the widest vector. A narrower vector uses the first few.
pub(crate) type Words = [u64; 8];

/// A row of 64-bit words, each bit of which is a *lane*. Lane `i` is bit `i % 64` of word `i / 64`.
pub(crate) trait Vector:
    Pod + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Whole numbers in the same instruction set.
    type Shorts: Shorts;

    const WORDS: usize = size_of::<Self>() / size_of::<u64>();

    /// Whether [`Vector::ternary`] is one instruction. Circuits are chosen by this.
    const HAS_TERNARY: bool = false;

    /// Shifts each word up by the same word of `counts`, which is below 64.
    fn shift_up(self, counts: Self) -> Self;

    /// Shifts each word down by the same word of `counts`, which is below 64.
    fn shift_down(self, counts: Self) -> Self;

    /// Rearranges the words by an order made by [`Vector::word_order`].
    fn permute(self, order: Self) -> Self;

    /// Mirrors a square matrix of half-words in its diagonal. Its rows are the first of `rows`.
    fn transposed(rows: [Self; 16]) -> [Self; 16];

    /// The argument with which [`Vector::permute`] fills word `i` from word `sources[i]`.
    #[inline(always)]
    fn word_order(sources: &Words) -> Self {
        Self::from_words(sources)
    }

    #[inline(always)]
    fn from_words(words: &Words) -> Self {
        bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[..Self::WORDS]))
    }

    #[inline(always)]
    fn words(&self) -> &[u64] {
        bytemuck::cast_slice(std::slice::from_ref(self))
    }

    #[inline(always)]
    fn word_cells(cells: &[Cell<Self>]) -> &[Cell<u64>] {
        // SAFETY: a vector is just its words, at least as aligned, and a `Cell` is just its value.
        unsafe { std::slice::from_raw_parts(cells.as_ptr().cast(), cells.len() * Self::WORDS) }
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self::from_words(&[word; 8])
    }

    /// Each byte is 0 or 1, as the lowest of `bits` are in turn.
    #[inline(always)]
    fn bytes_from_bits(bits: u64) -> Self {
        let own_byte = Self::from_words(&[0, 8, 16, 24, 32, 40, 48, 56]);
        let mut bytes = Self::splat(bits).shift_down(own_byte) & Self::splat(0xff);
        for (distance, kept) in
            [(28, 0x0000_000f_0000_000f), (14, 0x0003_0003_0003_0003), (7, 0x0101_0101_0101_0101)]
        {
            bytes = (bytes | bytes.shift_up(Self::splat(distance))) & Self::splat(kept);
        }
        bytes
    }

    /// `if_set` in the lanes where `self` is set, and `if_clear` in the others.
    #[inline(always)]
    fn select(self, if_set: Self, if_clear: Self) -> Self {
        if_clear ^ (self & (if_set ^ if_clear))
    }

    /// Any function of three bits: the result is bit `4a + 2b + c` of `TABLE`.
    #[inline(always)]
    fn ternary<const TABLE: i32>(a: Self, b: Self, c: Self) -> Self {
        let mut result = Self::zeroed();
        for row in 0..8 {
            if TABLE >> row & 1 == 1 {
                let a = if row & 4 != 0 { a } else { !a };
                let b = if row & 2 != 0 { b } else { !b };
                let c = if row & 1 != 0 { c } else { !c };
                result = result | (a & b & c);
            }
        }
        result
    }
}

/// [`Vector::transposed`] for an instruction set that can zip two whole vectors cheaply.
trait Zip: Vector {
    /// The half-words of `self` and `other` in turn, in the order that they have in memory.
    fn zip(self, other: Self) -> [Self; 2];

    #[inline(always)]
    fn transposed_by_zips(mut rows: [Self; 16]) -> [Self; 16] {
        for _ in 0..(2 * Self::WORDS).ilog2() {
            let before = rows;
            for index in 0..Self::WORDS {
                [rows[2 * index], rows[2 * index + 1]] =
                    before[index].zip(before[index + Self::WORDS]);
            }
        }
        rows
    }
}

/// [`Vector::word_order`] for an instruction set that takes a run-time order for bytes only.
#[cfg(any(target_arch = "aarch64", target_feature = "simd128"))]
#[inline(always)]
fn byte_order(sources: &Words) -> Words {
    const FIRST_WORD: u64 = u64::from_le_bytes([0, 1, 2, 3, 4, 5, 6, 7]);
    const NEXT_WORD: u64 = u64::from_le_bytes([8; 8]);
    sources.map(|word| FIRST_WORD + word * NEXT_WORD)
}

/// Starts to bring `value` into the cache.
#[inline(always)]
pub(crate) fn prefetch<T>(value: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it is a hint that cannot fault.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T0 }>(value.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: the same holds on Arm.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) value, options(nostack, preserves_flags));
    }
    let _ = value;
}

/// [`pack`](crate::base::bits::pack) for 16, 32, 48 or 64 bytes.
#[inline(always)]
pub(crate) fn pack<const BYTES: usize>(bytes: &[u8; BYTES], plane: usize) -> u64 {
    #[cfg(not(target_arch = "x86_64"))]
    return crate::base::bits::pack(bytes, plane);
    #[cfg(target_arch = "x86_64")]
    bytes.as_chunks::<16>().0.iter().rfold(0, |word, &sixteen| {
        use std::arch::x86_64::{_mm_cvtsi32_si128, _mm_movemask_epi8, _mm_sll_epi64};
        // SAFETY: every x86-64 processor has these instructions.
        let top_bits = unsafe {
            let shift = _mm_cvtsi32_si128(7 - plane as i32);
            _mm_movemask_epi8(_mm_sll_epi64(bytemuck::cast(sixteen), shift))
        };
        word << 16 | top_bits as u64
    })
}

/// Work that is written once and compiled for every instruction set.
pub(crate) trait Job {
    type Output;

    /// Must be `#[inline(always)]`.
    fn run<V: Vector>(self) -> Self::Output;
}

/// A family of vector instructions. The widest that the processor has is used unless
/// [`with_instruction_set`](crate::Options::with_instruction_set) names another. All give the same
/// cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum InstructionSet {
    /// Plain Rust, for any processor. In WebAssembly it is `simd128`, if the build has that.
    Portable,
    /// 128 bits, on 64-bit Arm.
    Neon,
    /// 256 bits, on x86-64.
    Avx2,
    /// 512 bits with three-input logic, on x86-64.
    Avx512,
}

impl InstructionSet {
    /// The instruction sets that this processor has, from the slowest to the fastest.
    pub fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|set| set.is_available())
    }

    fn is_available(self) -> bool {
        match self {
            Self::Portable => true,
            #[cfg(target_arch = "aarch64")]
            Self::Neon => std::arch::is_aarch64_feature_detected!("neon"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"),
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => is_x86_feature_detected!("avx512f") && Self::Avx2.is_available(),
            _ => false,
        }
    }
}

named_variants! {
    InstructionSet, "an instruction set", Portable = "portable", Neon = "neon", Avx2 = "avx2", Avx512 = "avx512"
}

/// An instruction set that this processor has: holding one proves that it is safe to run.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cpu(InstructionSet);

impl Cpu {
    /// The instruction set wanted, or else the fastest there is.
    pub(crate) fn new(wanted: Option<InstructionSet>) -> Result<Self> {
        match wanted {
            None => Ok(Cpu(InstructionSet::available().last().unwrap_or(InstructionSet::Portable))),
            Some(set) if set.is_available() => Ok(Cpu(set)),
            Some(set) => {
                let names: Vec<_> = InstructionSet::available().map(InstructionSet::name).collect();
                let names = names.join(", ");
                Err(Error::Invalid(format!("this processor has no {set}; it has {names}")))
            }
        }
    }

    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        match self.0 {
            #[cfg(target_arch = "aarch64")]
            // SAFETY: `new` found the instructions.
            InstructionSet::Neon => unsafe { neon::run(job) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `new` found the instructions.
            InstructionSet::Avx2 => unsafe { avx2::run(job) },
            #[cfg(target_arch = "x86_64")]
            // SAFETY: `new` found the instructions.
            InstructionSet::Avx512 => unsafe { avx512::run(job) },
            #[cfg(target_feature = "simd128")]
            _ => job.run::<simd128::Simd128>(),
            #[cfg(not(target_feature = "simd128"))]
            _ => job.run::<Portable<2>>(),
        }
    }

    pub(crate) fn instruction_set(self) -> InstructionSet {
        self.0
    }

    pub(crate) fn has_ternary(self) -> bool {
        self.0 == InstructionSet::Avx512
    }

    /// The words in a vector.
    pub(crate) fn words(self) -> usize {
        struct Measure;
        impl Job for Measure {
            type Output = usize;

            #[inline(always)]
            fn run<V: Vector>(self) -> usize {
                V::WORDS
            }
        }
        self.run(Measure)
    }
}
