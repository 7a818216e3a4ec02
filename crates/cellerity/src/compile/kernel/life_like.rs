//! Any Life-like rule: count the 3 x 3 block, then look the answer up.
//!
//! For a given total, the next state is one of four things: dead, alive, the cell or its opposite.
//! Those four vectors are put in memory and the rule is kept as indices into them. So the part of
//! the work that depends on the rule falls to the load ports, which would otherwise be idle, and
//! every rule takes the same time.

use super::Kernel;
use super::adders::{Sum3, add3};
use crate::rule::LifeLike;
use crate::simd::Vector;

#[derive(Clone, Copy)]
pub(crate) struct LifeLikeKernel {
    /// For each total from 0 to 9: bit 0 is the next state of a dead cell, bit 1 of a live one.
    outcomes: [u8; 10],
    /// The function of `outcomes` as a polynomial in the total's binary digits, with exclusive or for plus.
    coefficients: [u8; 10],
}

impl LifeLikeKernel {
    pub(super) fn new(rule: LifeLike) -> Self {
        let outcomes: [u8; 10] = std::array::from_fn(|total| {
            let survives = total > 0 && rule.lives(true, total - 1);
            // A total of 9 needs a live cell, so what a dead one would do is free to choose.
            let born = if total == 9 { survives } else { rule.lives(false, total) };
            u8::from(born) | u8::from(survives) << 1
        });
        let coefficients = std::array::from_fn(|term| {
            (0..=term)
                .filter(|total| total & !term == 0)
                .fold(0, |sum, total| sum ^ outcomes[total])
        });
        LifeLikeKernel { outcomes, coefficients }
    }

    #[inline(always)]
    fn lives<V: Vector>(&self, [left, right, outer]: [Sum3<V>; 3], choices: &Choices<V>) -> V {
        // The total is ones + 2 * (carry + twos) + 4 * fours.
        let (ones, carry) = add3(left.ones, right.ones, outer.ones);
        let (twos, fours) = add3(left.twos, right.twos, outer.twos);
        if V::HAS_TERNARY {
            let [below_2, below_4, below_6, below_8, below_10] = [
                ones & choices.pick(self.outcomes[1]),
                choices.select(ones, &self.outcomes, 2),
                choices.select(ones, &self.outcomes, 4),
                choices.select(ones, &self.outcomes, 6),
                ones.select(
                    V::splat(u64::from(self.outcomes[9] & 1).wrapping_neg()),
                    choices.pick(self.outcomes[8]),
                ),
            ];
            let even_half = (carry ^ fours).select(below_6, carry.select(below_10, below_2));
            (carry ^ twos).select(fours.select(below_8, below_4), even_half)
        } else {
            // Without ternary logic a selection is three gates, and a polynomial's term is two.
            let overflow = carry & twos;
            let (twos, fours, eights) = (carry ^ twos, fours ^ overflow, fours & overflow);
            let terms = &self.coefficients;
            let low = (ones & choices.pick(terms[1])) ^ (twos & choices.linear(ones, terms, 2));
            let high = choices.linear(ones, terms, 4) ^ (twos & choices.linear(ones, terms, 6));
            low ^ (fours & high) ^ (eights & choices.linear(ones, terms, 8))
        }
    }
}

/// The four functions of a cell, indexed by their truth tables, for each cell of a pair.
type ChoiceTable<V> = [[V; 2]; 4];

/// One cell's half of a [`ChoiceTable`].
struct Choices<'a, V> {
    table: &'a ChoiceTable<V>,
    cell: usize,
}

impl<V: Vector> Choices<'_, V> {
    #[inline(always)]
    fn pick(&self, function: u8) -> V {
        self.table[usize::from(function & 3)][self.cell]
    }

    #[inline(always)]
    fn select(&self, ones: V, outcomes: &[u8; 10], even: usize) -> V {
        ones.select(self.pick(outcomes[even + 1]), self.pick(outcomes[even]))
    }

    #[inline(always)]
    fn linear(&self, ones: V, coefficients: &[u8; 10], even: usize) -> V {
        self.pick(coefficients[even]) ^ (ones & self.pick(coefficients[even + 1]))
    }
}

impl Kernel<1> for LifeLikeKernel {
    const OUTSIDE: u8 = 0;

    type Column<V: Vector> = Sum3<V>;
    type Scratch<V: Vector> = ChoiceTable<V>;

    #[inline(always)]
    fn scratch<V: Vector>() -> ChoiceTable<V> {
        let (dead, alive) = ([V::splat(0); 2], [V::splat(!0); 2]);
        [dead, dead, alive, alive]
    }

    #[inline(always)]
    fn column<V: Vector>(cells: [[V; 1]; 3]) -> Sum3<V> {
        Sum3::of(cells)
    }

    #[inline(always)]
    fn next<V: Vector>(
        &self,
        [west, left, right, east]: [Sum3<V>; 4],
        table: &mut ChoiceTable<V>,
    ) -> [[V; 1]; 2] {
        table[0b01] = [!left.middle, !right.middle];
        table[0b10] = [left.middle, right.middle];
        [
            [self.lives([left, right, west], &Choices { table, cell: 0 })],
            [self.lives([left, right, east], &Choices { table, cell: 1 })],
        ]
    }
}
