//! Any Life-like rule: count the 3 x 3 block, then look the answer up in a tree of selections.

use super::Kernel;
use super::tally::{Tally, add3};
use crate::rule::LifeLike;
use crate::simd::Vector;

#[derive(Clone, Copy)]
pub(crate) struct LifeLikeKernel {
    /// One for each value of half the block's total, rounded down.
    leaves: [Leaf; 5],
}

/// A function of "alive" and "the total is odd", as the exclusive or of the terms that are on.
/// Each field is all zeros or all ones.
#[derive(Clone, Copy)]
struct Leaf {
    always: u64,
    if_alive: u64,
    if_odd: u64,
    if_both: u64,
}

impl LifeLikeKernel {
    pub(super) fn new(rule: LifeLike) -> Self {
        let lives = |alive: bool, total: usize| {
            let neighbours = total.checked_sub(alive.into());
            u64::from(neighbours.is_some_and(|count| rule.lives(alive, count))).wrapping_neg()
        };
        let leaf = |even: usize| Leaf {
            always: lives(false, even),
            if_alive: lives(false, even) ^ lives(true, even),
            if_odd: if even == 8 {
                lives(true, 8) ^ lives(true, 9)
            } else {
                lives(false, even) ^ lives(false, even + 1)
            },
            if_both: lives(false, even)
                ^ lives(true, even)
                ^ lives(false, even + 1)
                ^ lives(true, even + 1),
        };
        LifeLikeKernel { leaves: [0, 2, 4, 6, 8].map(leaf) }
    }

    #[inline(always)]
    fn lives<V: Vector>(&self, left: Tally<V>, right: Tally<V>, outer: Tally<V>, alive: V) -> V {
        let (odd, carry) = add3(left.ones, right.ones, outer.ones);
        let (twos, fours) = add3(left.twos, right.twos, outer.twos);
        let both = odd & alive;
        let [l0, l1, l2, l3, l4] = &self.leaves;
        let g0 = term(odd & V::splat(l0.if_odd), both, l0.if_both);
        let g4 = term(term(V::splat(l4.always), alive, l4.if_alive), odd, l4.if_odd);
        let (g1, g2, g3) =
            (l1.at(alive, odd, both), l2.at(alive, odd, both), l3.at(alive, odd, both));
        let even_half = (carry ^ fours).select(g2, carry.select(g4, g0));
        (carry ^ twos).select(fours.select(g3, g1), even_half)
    }
}

#[inline(always)]
fn term<V: Vector>(sum: V, lanes: V, on: u64) -> V {
    if V::HAS_TERNARY {
        V::ternary::<0x78>(sum, lanes, V::splat(on))
    } else {
        sum ^ (lanes & V::splat(on))
    }
}

impl Leaf {
    #[inline(always)]
    fn at<V: Vector>(&self, alive: V, odd: V, both: V) -> V {
        term(
            term(term(V::splat(self.always), alive, self.if_alive), odd, self.if_odd),
            both,
            self.if_both,
        )
    }
}

impl Kernel<1> for LifeLikeKernel {
    const OUTSIDE: u8 = 0;

    type Column<V: Vector> = Tally<V>;

    #[inline(always)]
    fn column<V: Vector>(cells: [[V; 1]; 3]) -> Tally<V> {
        Tally::of(cells)
    }

    #[inline(always)]
    fn next<V: Vector>(&self, [west, left, right, east]: [Tally<V>; 4]) -> [[V; 1]; 2] {
        [
            [self.lives(left, right, west, left.middle)],
            [self.lives(left, right, east, right.middle)],
        ]
    }
}
