//! The neighbourhoods and symmetries of a table.

use crate::base::cold_sort;
use crate::rule::family::hensel::RING;

/// A name, and the places in a block of a transition's neighbours. They go round the cell.
pub(super) const NEIGHBOURHOODS: [(&str, &[usize]); 4] = [
    ("Moore", &RING),
    ("vonNeumann", &[1, 5, 7, 3]),
    ("hexagonal", &[1, 5, 8, 7, 3, 0]),
    ("oneDimensional", &[3, 5]),
];

#[derive(Clone, Copy)]
pub(super) enum TableSymmetry {
    /// This many turns, each mirrored too if the flag is set.
    Turns(usize, bool),
    AnyOrder,
}

impl TableSymmetry {
    /// The symmetries that go with this many neighbours, by name.
    pub(super) fn all(neighbours: usize) -> Vec<(&'static str, TableSymmetry)> {
        use TableSymmetry::{AnyOrder, Turns};
        let square = [
            ("reflect_horizontal", Turns(1, true)),
            ("rotate4", Turns(4, false)),
            ("rotate4reflect", Turns(4, true)),
            ("rotate8", Turns(8, false)),
            ("rotate8reflect", Turns(8, true)),
        ];
        let own: &[_] = match neighbours {
            2 => &[("reflect", Turns(2, false))],
            4 => &square[..3],
            6 => &[
                ("rotate2", Turns(2, false)),
                ("rotate3", Turns(3, false)),
                ("rotate6", Turns(6, false)),
                ("rotate6reflect", Turns(6, true)),
            ],
            _ => &square,
        };
        [&[("none", Turns(1, false))], own, &[("permute", AnyOrder)]].concat()
    }

    /// Each different arrangement of `neighbours`.
    pub(super) fn arrangements(self, neighbours: &[u32]) -> Vec<Vec<u32>> {
        let count = neighbours.len();
        let TableSymmetry::Turns(turns, is_mirrored) = self else {
            return permutations(neighbours);
        };
        let mut all: Vec<Vec<u32>> = Vec::new();
        for start in (0..count).step_by(count / turns) {
            for direction in [1, count - 1].into_iter().take(1 + usize::from(is_mirrored)) {
                let turned = (0..count).map(|at| neighbours[(start + at * direction) % count]);
                all.push(turned.collect());
            }
        }
        cold_sort::by(&mut all, Ord::cmp);
        all.dedup();
        all
    }
}

fn permutations(items: &[u32]) -> Vec<Vec<u32>> {
    let mut order = items.to_vec();
    order.sort_unstable();
    let following = |order: &Vec<u32>| {
        let pivot = order.windows(2).rposition(|pair| pair[0] < pair[1])?;
        let mut next = order.clone();
        next.swap(pivot, order.iter().rposition(|&item| item > order[pivot])?);
        next[pivot + 1..].reverse();
        Some(next)
    };
    std::iter::successors(Some(order), following).collect()
}
