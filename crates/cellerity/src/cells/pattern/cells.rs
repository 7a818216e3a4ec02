//! Visiting a pattern's cells one by one.

use num_bigint::BigInt;

use super::Pattern;
use super::leaf::{self, LEAF_LEVEL};
use super::tree::EMPTY;
use crate::base::{Coordinate, Point, bits};
use crate::cells::rows;

impl Pattern {
    /// The x and y of every cell that is not in state 0, as [`cell_states`](Self::cell_states) finds
    /// them.
    pub fn live_cells(&self) -> impl Iterator<Item = (Coordinate, Coordinate)> + Send + use<> {
        self.cell_states().map(|(x, y, _)| (x, y))
    }

    /// The x, y and state of every cell that is not in state 0, each row's from left to right but in no other
    /// promised order. They are found as they are asked for, so the first few of a vast pattern come at once.
    pub fn cell_states(&self) -> impl Iterator<Item = (Coordinate, Coordinate, u8)> + Send + use<> {
        let pattern = self.clone();
        let mut unvisited = vec![(self.tree().level(), self.tree().root(), self.corner.clone())];
        let leaves = std::iter::from_fn(move || {
            loop {
                let (level, id, corner) = unvisited.pop()?;
                if level == LEAF_LEVEL {
                    return Some((corner, pattern.tree().leaf(id)));
                }
                let children = pattern.tree().children(level, id).into_iter().enumerate().rev();
                for (quadrant, child) in children.filter(|&(_, child)| child != EMPTY) {
                    let [x, y] = [(&corner.x, quadrant % 2), (&corner.y, quadrant / 2)]
                        .map(|(at, half)| Coordinate(&at.0 + (BigInt::from(half) << (level - 1))));
                    unvisited.push((level - 1, child, Point { x, y }));
                }
            }
        });
        leaves.flat_map(|(corner, leaf)| {
            bits::ones(rows::occupied(&leaf)).map(move |bit| {
                let Point { x, y } = corner.moved(bit as i64 % 8, bit as i64 / 8);
                (x, y, rows::state_at(&leaf, bit))
            })
        })
    }

    /// The state of one cell.
    pub fn get(&self, x: impl Into<Coordinate>, y: impl Into<Coordinate>) -> u8 {
        let tree = self.tree();
        let [x, y] = [x.into().0 - &self.corner.x.0, y.into().0 - &self.corner.y.0];
        let is_within = |at: &BigInt| at >> tree.level() == BigInt::ZERO;
        if !(is_within(&x) && is_within(&y)) {
            return 0;
        }
        let bits = |bit: usize| (usize::from(x.bit(bit as u64)), usize::from(y.bit(bit as u64)));
        let id = (LEAF_LEVEL + 1..=tree.level()).rfold(tree.root(), |id, level| {
            let (east, south) = bits(level - 1);
            tree.children(level, id)[east + 2 * south]
        });
        let bit = 8 * leaf::within(y.magnitude()) + leaf::within(x.magnitude());
        rows::state_at(&tree.leaf(id), bit)
    }
}
