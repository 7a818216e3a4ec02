//! Sixteen 16-bit numbers, for the stochastic lattice. Its work for a step is too short to gain
//! from wider vectors.

use bytemuck::cast;
use wide::{i16x16, u16x16, u64x4};

/// All arithmetic wraps. A *mask* has each number all ones or all zeros. A *word* is four numbers,
/// in the order that they have in memory.
pub(crate) trait Shorts: Copy {
    fn new(numbers: [u16; 16]) -> Self;
    fn numbers(self) -> [u16; 16];

    fn and(self, other: Self) -> Self;
    fn and_not(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;

    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    /// The difference, or 0 if that would be negative.
    fn excess(self, other: Self) -> Self;
    fn min(self, other: Self) -> Self;
    fn low_product(self, other: Self) -> Self;
    fn high_product(self, other: Self) -> Self;

    /// A mask.
    fn equals(self, other: Self) -> Self;
    /// A mask. The numbers are taken as signed.
    fn exceeds(self, other: Self) -> Self;
    /// How many numbers of a mask are all ones.
    fn count(self) -> u32;
    /// Whether no number of a mask is all ones.
    fn is_clear(self) -> bool;

    fn add_words(self, other: Self) -> Self;
    fn words_up<const BITS: i32>(self) -> Self;
    fn words_down<const BITS: i32>(self) -> Self;

    #[inline(always)]
    fn splat(number: u16) -> Self {
        Self::new([number; 16])
    }

    #[inline(always)]
    fn from_words(words: [u64; 4]) -> Self {
        Self::new(cast(words))
    }

    /// The quarters of each word, the lowest first whatever the byte order.
    #[inline(always)]
    fn quarters(self) -> Self {
        match cfg!(target_endian = "little") {
            true => self,
            false => Self::new(std::array::from_fn(|index| self.numbers()[index ^ 3])),
        }
    }
}

/// Numbers in the instructions that every processor of the target has, such as SSE2 or NEON. Plain arrays
/// would not be vectorised.
#[derive(Clone, Copy)]
pub(crate) struct PortableShorts(u16x16);

macro_rules! seen_as {
    ($($method:ident: $kind:ty, |$one:ident, $other:ident| $result:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            let ($one, $other): ($kind, $kind) = (cast(self.0), cast(other.0));
            Self(cast($result))
        }
    )*};
}

impl Shorts for PortableShorts {
    #[inline(always)]
    fn new(numbers: [u16; 16]) -> Self {
        Self(cast(numbers))
    }

    #[inline(always)]
    fn numbers(self) -> [u16; 16] {
        cast(self.0)
    }

    seen_as! {
        and: u16x16, |a, b| a & b;
        and_not: u16x16, |a, b| a & !b;
        or: u16x16, |a, b| a | b;
        xor: u16x16, |a, b| a ^ b;
        add: u16x16, |a, b| a + b;
        sub: u16x16, |a, b| a - b;
        excess: u16x16, |a, b| a.saturating_sub(b);
        min: u16x16, |a, b| a.min(b);
        low_product: u16x16, |a, b| a * b;
        high_product: u16x16, |a, b| a.mul_keep_high(b);
        equals: u16x16, |a, b| a.simd_eq(b);
        exceeds: i16x16, |a, b| a.simd_gt(b);
        add_words: u64x4, |a, b| a + b;
    }

    #[inline(always)]
    fn count(self) -> u32 {
        (-cast::<_, i16x16>(self.0).reduce_add()) as u32
    }

    #[inline(always)]
    fn is_clear(self) -> bool {
        cast::<_, i16x16>(self.0).none()
    }

    #[inline(always)]
    fn words_up<const BITS: i32>(self) -> Self {
        Self(cast(cast::<_, u64x4>(self.0) << BITS as u32))
    }

    #[inline(always)]
    fn words_down<const BITS: i32>(self) -> Self {
        Self(cast(cast::<_, u64x4>(self.0) >> BITS as u32))
    }
}
