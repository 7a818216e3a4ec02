//! Adders, for the rules that count live neighbours.

use crate::simd::Vector;

/// The live cells in a column of three, as a two-bit number, and its middle cell.
#[derive(Clone, Copy)]
pub(crate) struct Sum3<V> {
    pub(super) ones: V,
    pub(super) twos: V,
    pub(super) middle: V,
}

impl<V: Vector> Sum3<V> {
    #[inline(always)]
    pub(super) fn of([[north], [middle], [south]]: [[V; 1]; 3]) -> Self {
        let (ones, twos) = add3(north, south, middle);
        Sum3 { ones, twos, middle }
    }
}

/// The sum and the carry of three bits. Calls with the same `a` and `b` share two gates.
#[inline(always)]
pub(super) fn add3<V: Vector>(a: V, b: V, c: V) -> (V, V) {
    if V::HAS_TERNARY {
        // The instruction overwrites an input. Taking the carry from the sum, and not from `a`,
        // saves making a copy of `a`.
        let sum = V::ternary::<0x96>(a, b, c);
        (sum, V::ternary::<0xb2>(b, sum, c))
    } else {
        (a ^ b ^ c, (a & b) | ((a ^ b) & c))
    }
}
