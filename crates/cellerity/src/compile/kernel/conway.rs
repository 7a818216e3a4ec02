//! Conway's rule as a fixed circuit: 17 two-input gates a vector, or 8.5 three-input ones.
//!
//! Counting the cell itself, it lives if its 3 x 3 block holds 3 cells, or holds 4 and it is alive.

use super::Kernel;
use super::adders::Sum3;
use crate::simd::Vector;

#[derive(Clone, Copy)]
pub(crate) struct Conway;

impl Kernel<1> for Conway {
    const OUTSIDE: u8 = 0;

    type Column<V: Vector> = Sum3<V>;
    type Scratch<V: Vector> = ();

    #[inline(always)]
    fn scratch<V: Vector>() {}

    #[inline(always)]
    fn column<V: Vector>(cells: [[V; 1]; 3]) -> Sum3<V> {
        Sum3::of(cells)
    }

    #[inline(always)]
    fn next<V: Vector>(&self, [west, left, right, east]: [Sum3<V>; 4], _: &mut ()) -> [[V; 1]; 2] {
        // The compiler computes the gates that depend on `left` and `right` alone just once.
        [[lives(left, right, west, left.middle)], [lives(left, right, east, right.middle)]]
    }
}

#[inline(always)]
fn lives<V: Vector>(left: Sum3<V>, right: Sum3<V>, outer: Sum3<V>, alive: V) -> V {
    if V::HAS_TERNARY {
        by_ternary_gates(left, right, outer, alive)
    } else {
        by_binary_gates(left, right, outer, alive)
    }
}

/// The block holds 3 or 4 cells when half its total, rounded up, is 2.
#[inline(always)]
fn by_binary_gates<V: Vector>(left: Sum3<V>, right: Sum3<V>, outer: Sum3<V>, alive: V) -> V {
    // Half the total of the inner columns, rounded down, is left.twos + right.twos + carry.
    let (inner_odd, carry) = (left.ones ^ right.ones, left.ones & right.ones);
    let inner_half_odd = left.twos ^ (right.twos ^ carry);
    let inner_half_1_or_2 = (left.twos ^ right.twos) | (right.twos ^ carry);

    // The rest of the half is outer.twos + leftover.
    let leftover = inner_odd | outer.ones;
    let half_odd = inner_half_odd ^ outer.twos ^ leftover;
    let three_or_four = !half_odd & (inner_half_1_or_2 ^ (outer.twos & leftover));
    three_or_four & ((inner_odd ^ outer.ones) | alive)
}

/// Found by simulated annealing, so the middle gates mean nothing on their own. The test below
/// tries every input.
#[inline(always)]
fn by_ternary_gates<V: Vector>(left: Sum3<V>, right: Sum3<V>, outer: Sum3<V>, alive: V) -> V {
    let shared = V::ternary::<0xe9>(left.twos, right.twos, right.ones);
    let odd = V::ternary::<0x96>(outer.ones, right.ones, left.ones);
    let a = V::ternary::<0xe9>(left.twos, outer.twos, right.twos);
    let b = V::ternary::<0x7e>(outer.ones, right.ones, odd);
    let c = V::ternary::<0x56>(right.ones, outer.twos, shared);
    let ruled_out = V::ternary::<0x9b>(c, b, a);
    V::ternary::<0x0e>(ruled_out, alive, odd)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::simd::Portable;

    /// Runs on any processor, so the AVX-512 circuit is checked where AVX-512 is missing too.
    #[test]
    fn both_circuits_are_right_for_every_block() {
        for block in 0..512u64 {
            let cell = |index: usize| [Portable([block >> index & 1])];
            let [left, right, outer] =
                [0, 3, 6].map(|top| Sum3::of([0, 1, 2].map(|y| cell(top + y))));
            for alive in [left.middle, right.middle] {
                let total = block.count_ones();
                let expected = u64::from(total == 3 || (total == 4 && alive.0 == [1]));
                assert_eq!(by_binary_gates(left, right, outer, alive).0[0] & 1, expected);
                assert_eq!(by_ternary_gates(left, right, outer, alive).0[0] & 1, expected);
            }
        }
    }
}
