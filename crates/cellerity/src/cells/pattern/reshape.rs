//! New trees from old ones: another alignment, a crop, other states, and two trees combined.

use std::array;

use num_bigint::{BigInt, BigUint};

use super::Pattern;
use super::builder::{Known, NodeSink, build, build_into};
use super::leaf::{self, LEAF_LEVEL, Leaf};
use super::tree::{EMPTY, Id, Quadrants, Tree};
use crate::base::{Point, Rect, Result};
use crate::cells::rows;

impl Pattern {
    /// Gives `sink` the nodes of a tree of this corner and level, and returns its root. To stay within about
    /// `room` bytes it may give a small square more than once.
    pub(crate) fn send_nodes(
        &self,
        corner: &Point,
        level: usize,
        sink: &mut impl NodeSink,
        room: Option<u64>,
    ) -> Result<Id> {
        /// What a key takes, with the table's spare room and its old copy while it grows.
        const BYTES_A_KEY: usize = 86;
        /// To forget larger squares could take exponential time.
        const HIGHEST_FORGOTTEN: usize = LEAF_LEVEL + 5;
        let mut most = room.map_or(usize::MAX, |room| room as usize / BYTES_A_KEY);
        let (root, split, leaf) = self.tree().window_keys(self.offset_of(corner), level);
        build_into(sink, level, root, split, leaf, |sink, known: &mut Known<_>| {
            if known.len() > most {
                for level in LEAF_LEVEL + 2..=HIGHEST_FORGOTTEN {
                    if known.len() > most / 2 {
                        known.retain(|key, _| key.0 as usize > level);
                    }
                }
                most = most.max(2 * known.len());
            }
            sink.check((known.len() * BYTES_A_KEY) as u128)
        })
    }

    /// All of `area` in one state.
    pub(crate) fn filled(area: &Rect, state: u8) -> Self {
        let level = (area.width.0.bits().max(area.height.0.bits()) as usize).max(LEAF_LEVEL);
        let square = build(level, true, |_, _| [true; 4], |_| rows::planes_of(u64::MAX, state));
        Self::from_tree(area.corner(), square).cropped(area)
    }

    /// A copy in which each cell has its state's entry in `states`. The first is 0.
    pub(crate) fn with_states(&self, states: &[u8]) -> Self {
        let tree = self.tree();
        let leaf = |id| {
            let (old, mut new) = (tree.leaf(id), Leaf::default());
            for (state, &next) in (0..=u8::MAX).zip(states) {
                let cells = rows::planes_of(rows::in_state(&old, state), next);
                new.iter_mut().zip(cells).for_each(|(plane, cells)| *plane |= cells);
            }
            new
        };
        let split = |level, id| tree.children(level, id);
        Self::from_tree(self.corner.clone(), build(tree.level(), tree.root(), split, leaf))
    }
}

impl Tree {
    /// The square of 2^`level` cells a side whose corner is at `corner` in this tree, or outside it.
    pub(super) fn window(&self, corner: [BigInt; 2], level: usize) -> Tree {
        let (root, split, leaf) = self.window_keys(corner, level);
        build(level, root, split, leaf)
    }

    /// What [`build`] needs for a window.
    fn window_keys(
        &self,
        corner: [BigInt; 2],
        level: usize,
    ) -> (Quadrants, impl Fn(usize, Quadrants) -> Quadrants<Quadrants>, impl Fn(Quadrants) -> Leaf)
    {
        // On every level, a square of the window lies across two by two nodes, at one offset.
        let top = level.max(self.level());
        let blocks = corner.each_ref().map(|position| position >> top);
        let offset = [0, 1].map(|axis| (&corner[axis] - (&blocks[axis] << top)).into_parts().1);
        // Nodes that an aligned square does not reach are left out, so that more keys are equal.
        let aligned_to =
            offset.each_ref().map(|offset| offset.trailing_zeros().unwrap_or(u64::MAX));
        let reached = move |level: usize, nodes: Quadrants| -> Quadrants {
            let [x, y] = aligned_to.map(|aligned| usize::from(aligned < level as u64));
            array::from_fn(|index| if index & !(x | y << 1) == 0 { nodes[index] } else { EMPTY })
        };
        let [x, y] = offset.each_ref().map(leaf::within);
        let split = move |level: usize, nodes: Quadrants| -> Quadrants<Quadrants> {
            let children = nodes.map(|id| self.children(level, id));
            let [left, up] = offset.each_ref().map(|at| usize::from(at.bit(level as u64 - 1)));
            array::from_fn(|part| {
                let across = array::from_fn(|index| {
                    let (x, y) = (left + part % 2 + index % 2, up + part / 2 + index / 2);
                    children[x / 2 + y / 2 * 2][x % 2 + y % 2 * 2]
                });
                reached(level - 1, across)
            })
        };
        let leaf = move |nodes: Quadrants| {
            let mut leaf = Leaf::default();
            for (word, plane) in leaf.iter_mut().zip(&self.planes) {
                *word = leaf::window(nodes.map(|id| plane[id as usize]), x, y);
            }
            leaf
        };

        let whole = array::from_fn(|index| {
            let is_root = -&blocks[0] == (index % 2).into() && -&blocks[1] == (index / 2).into();
            if is_root { self.root() } else { EMPTY }
        });
        let root = (level + 1..=top).rfold(whole, |nodes, level| split(level, nodes)[0]);
        (root, split, leaf)
    }

    /// Only the cells from column and row `first` to column and row `last`, all within the root.
    pub(super) fn cropped(&self, first: &[BigUint; 2], last: &[BigUint; 2]) -> Tree {
        // A node, and for each axis whether the first and the last line pass through it.
        type Key = (u32, [[bool; 2]; 2]);
        let split = |level: usize, (id, cuts): Key| -> Quadrants<Key> {
            let bit = level as u64 - 1;
            array::from_fn(|part| {
                let (child, mut cuts) = (self.children(level, id)[part], cuts);
                for (axis, [has_first, has_last]) in cuts.iter_mut().enumerate() {
                    let is_far = part >> axis & 1 == 1;
                    let [first_is_far, last_is_far] = [first, last].map(|at| at[axis].bit(bit));
                    let is_before = *has_first && first_is_far && !is_far;
                    if child == EMPTY || is_before || *has_last && !last_is_far && is_far {
                        return Key::default();
                    }
                    *has_first &= first_is_far == is_far;
                    *has_last &= last_is_far == is_far;
                }
                (child, cuts)
            })
        };
        let leaf = |(id, cuts): Key| {
            let [across, down] = [0, 1].map(|axis| {
                let lines = [leaf::columns, leaf::rows][axis];
                let [first, last] = [first, last].map(|at| leaf::within(&at[axis]));
                let [has_first, has_last] = cuts[axis];
                lines(if has_last { last + 1 } else { 8 })
                    & !lines(if has_first { first } else { 0 })
            });
            self.leaf(id).map(|word| word & across & down)
        };
        build(self.level(), (self.root(), [[true; 2]; 2]), split, leaf)
    }

    /// Combines two trees of one level, leaf by leaf. Two empty leaves must give an empty one.
    pub(super) fn combined(&self, other: &Tree, combine: impl Fn(Leaf, Leaf) -> Leaf) -> Tree {
        let split = |level, (one, another)| {
            let (ours, theirs) = (self.children(level, one), other.children(level, another));
            array::from_fn(|part| (ours[part], theirs[part]))
        };
        let leaf = |(one, another)| combine(self.leaf(one), other.leaf(another));
        build(self.level().max(other.level()), (self.root(), other.root()), split, leaf)
    }
}
