//! Counts and extents of a tree, in time that follows its nodes and not its cells.

use std::ops::AddAssign;

use num_bigint::BigUint;

use super::leaf::{self, LEAF_LEVEL, Leaf};
use super::tree::{EMPTY, Id, Quadrants, Tree};
use crate::base::{Coordinate, Count, Rect};
use crate::cells::rows;

impl Tree {
    /// The number of cells in state 1, in state 2, and so on up to the highest that occurs.
    pub(super) fn state_counts(&self) -> Vec<Count> {
        match self.level() {
            ..32 => self.count_with::<u64>(|times, cells| times * u64::from(cells)),
            32..64 => self.count_with::<u128>(|times, cells| times * u128::from(cells)),
            _ => self.count_with::<BigUint>(|times, cells| times * cells),
        }
    }

    /// How often each node of `level` occurs in the root; 0 for the empty one.
    pub(crate) fn occurrences<N>(&self, level: usize) -> Vec<N>
    where
        N: Clone + From<u8> + for<'a> AddAssign<&'a N>,
    {
        occurrences(&self.branches[level - LEAF_LEVEL..], self.node_count(level))
    }

    /// The cells that are not in state 0 in each node of `level`, or `u64::MAX` if they are more.
    pub(crate) fn populations(&self, level: usize) -> Vec<u64> {
        let of_leaf = |id| u64::from(rows::occupied(&self.leaf(id as Id)).count_ones());
        let leaves: Vec<_> = (0..self.node_count(LEAF_LEVEL)).map(of_leaf).collect();
        self.branches.iter().take(level - LEAF_LEVEL).fold(leaves, |below, nodes| {
            let sum = |ids: &Quadrants| {
                ids.iter().fold(0, |sum: u64, &id| sum.saturating_add(below[id as usize]))
            };
            nodes.iter().map(sum).collect()
        })
    }

    fn count_with<N>(&self, multiply: impl Fn(&N, u32) -> N) -> Vec<Count>
    where
        N: Clone + From<u8> + Into<BigUint> + for<'a> AddAssign<&'a N>,
    {
        let times = self.occurrences::<N>(LEAF_LEVEL);
        let mut counts = Vec::new();
        for (id, times) in times.iter().enumerate().take(self.node_count(LEAF_LEVEL)) {
            let leaf = self.leaf(id as Id);
            let planes = &leaf[..self.planes.len()];
            let mut uncounted = rows::occupied(planes);
            while uncounted != 0 {
                let state = rows::state_at(planes, uncounted.trailing_zeros() as usize);
                let cells = rows::in_state(planes, state);
                counts.resize(counts.len().max(state.into()), N::from(0));
                counts[usize::from(state) - 1] += &multiply(times, cells.count_ones());
                uncounted ^= cells;
            }
        }
        counts.into_iter().map(|count| Count(count.into())).collect()
    }

    /// The box round the cells not in state 0, counted from the root's corner.
    pub(super) fn extent(&self) -> Option<Rect> {
        extent(self.level(), self.root(), |level, id| self.children(level, id), |id| self.leaf(id))
    }

    /// An upper estimate of the runs of equal cells, not in state 0, along the rows.
    pub(super) fn runs(&self) -> f64 {
        // With the runs, whether every row of the node is of one state throughout.
        let of_leaf = |id| {
            let (leaf, inner) = (self.leaf(id as Id), !leaf::columns(1));
            let changes = leaf.iter().fold(0, |changes, word| changes | word ^ word << 1) & inner;
            (f64::from((rows::occupied(&leaf) & (changes | !inner)).count_ones()), changes == 0)
        };
        let mut nodes: Vec<_> = (0..self.node_count(LEAF_LEVEL)).map(of_leaf).collect();
        for level in LEAF_LEVEL + 1..=self.level() {
            let of_half = |west: Id, east: Id| match nodes[west as usize] {
                (runs, true) if west == east => (runs, true),
                (runs, _) => (runs + nodes[east as usize].0, false),
            };
            let halves = (self.branches(level).iter())
                .map(|&[nw, ne, sw, se]| (of_half(nw, ne), of_half(sw, se)));
            nodes = halves.map(|(top, bottom)| (top.0 + bottom.0, top.1 && bottom.1)).collect();
        }
        nodes[self.root() as usize].0
    }
}

/// How often each of the `count` nodes under these levels occurs in the root, which is node 1 of the last.
pub(super) fn occurrences<N>(branches: &[Vec<Quadrants>], count: usize) -> Vec<N>
where
    N: Clone + From<u8> + for<'a> AddAssign<&'a N>,
{
    let mut times = vec![N::from(0), N::from(1)];
    for (height, nodes) in branches.iter().enumerate().rev() {
        let mut below = vec![N::from(0); branches[..height].last().map_or(count, Vec::len)];
        for (children, times) in nodes.iter().zip(&times) {
            for &child in children.iter().filter(|&&child| child != EMPTY) {
                below[child as usize] += times;
            }
        }
        times = below;
    }
    times
}

/// [`Tree::extent`], for nodes that are kept in any way.
pub(crate) fn extent(
    level: usize,
    root: Id,
    children: impl Fn(usize, Id) -> Quadrants,
    leaf: impl Fn(Id) -> Leaf,
) -> Option<Rect> {
    // The first or last occupied column (axis 0) or row (axis 1). On each level it keeps only the
    // nodes that reach that far.
    let outermost = |axis: usize, is_last: bool| {
        let (mut position, mut nodes) = (BigUint::ZERO, vec![root]);
        for level in (LEAF_LEVEL + 1..=level).rev() {
            let half = |is_far: bool| -> Vec<Id> {
                let first = usize::from(is_far) << axis;
                let children = nodes.iter().map(|&id| children(level, id));
                let ids = children.flat_map(|ids| [ids[first], ids[first | 2 >> axis]]);
                ids.filter(|&id| id != EMPTY).collect()
            };
            let outer = half(is_last);
            position.set_bit(level as u64 - 1, is_last != outer.is_empty());
            nodes = if outer.is_empty() { half(!is_last) } else { outer };
            nodes.sort_unstable();
            nodes.dedup();
        }
        let cells = nodes.iter().fold(0, |cells, &id| cells | rows::occupied(&leaf(id)));
        let lines = if axis == 0 { leaf::transpose(cells) } else { cells };
        let last = lines.checked_ilog2()?;
        Some(position + if is_last { last } else { lines.trailing_zeros() } / 8)
    };
    let span = |axis| {
        let (first, last) = (outermost(axis, false)?, outermost(axis, true)?);
        (first <= last).then(|| (Count(last + 1u8 - &first), Coordinate(first.into())))
    };
    let ((width, x), (height, y)) = (span(0)?, span(1)?);
    Some(Rect { x, y, width, height })
}
