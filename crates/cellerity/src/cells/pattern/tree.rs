//! A quadtree in which equal squares are one node.
//!
//! Each level is an array of its own, and a node refers to the level below by index. So a walk over
//! all nodes is a loop over the levels, and needs no recursion however deep the tree is.

use std::array;

use super::leaf::{LEAF_LEVEL, Leaf};

/// A node's index within its level.
pub(crate) type Id = u32;

/// The square in state 0, on every level.
pub(crate) const EMPTY: Id = 0;

/// North-west, north-east, south-west, south-east: bit 0 of an index is x, and bit 1 is y.
pub(crate) type Quadrants<T = Id> = [T; 4];

/// Every node is part of the root, so the root is alone on its level. Only [`EMPTY`] is empty. Two
/// other nodes are equal only where a macrocell file has repeated itself, or memory was short.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Tree {
    /// `planes[p][id]` is plane `p` of a leaf. There are as many as the highest state needs, and at
    /// least one.
    pub(super) planes: Vec<Vec<u64>>,
    /// The children of each node, for each level from the one above the leaves up.
    pub(super) branches: Vec<Vec<Quadrants>>,
}

impl Default for Tree {
    fn default() -> Self {
        Tree { planes: vec![vec![0]], branches: Vec::new() }
    }
}

impl Tree {
    pub(crate) fn level(&self) -> usize {
        LEAF_LEVEL + self.branches.len()
    }

    pub(crate) fn root(&self) -> Id {
        Id::from(self.node_count(LEAF_LEVEL) > 1)
    }

    /// The nodes on a level, counting [`EMPTY`].
    pub(crate) fn node_count(&self, level: usize) -> usize {
        if level == LEAF_LEVEL { self.planes[0].len() } else { self.branches(level).len() }
    }

    /// About what it takes to make such a tree.
    pub(crate) fn bytes(&self) -> u128 {
        let branches: usize = self.branches.iter().map(Vec::len).sum();
        (self.planes[0].len() * (8 * self.planes.len() + 24) + branches * 40) as u128
    }

    /// What it takes once it is made.
    pub(crate) fn stored_bytes(&self) -> u128 {
        let branches: usize = self.branches.iter().map(|level| level.len() + 4).sum();
        (self.planes[0].len() * 8 * self.planes.len() + branches * size_of::<Quadrants>()) as u128
    }

    pub(crate) fn plane_count(&self) -> usize {
        self.planes.len()
    }

    pub(crate) fn branches(&self, level: usize) -> &[Quadrants] {
        &self.branches[level - LEAF_LEVEL - 1]
    }

    /// Above its own level, the root stands for a larger square with the root in its corner.
    #[inline]
    pub(crate) fn children(&self, level: usize, id: Id) -> Quadrants {
        let nodes = self.branches.get(level - LEAF_LEVEL - 1);
        nodes.map_or([id, EMPTY, EMPTY, EMPTY], |nodes| nodes[id as usize])
    }

    #[inline]
    pub(crate) fn leaf(&self, id: Id) -> Leaf {
        array::from_fn(|plane| self.word(id, plane))
    }

    /// One plane of a leaf.
    #[inline]
    pub(crate) fn word(&self, id: Id, plane: usize) -> u64 {
        self.planes.get(plane).map_or(0, |words| words[id as usize])
    }

    /// A copy in which the parts of each leaf and branch are moved, by functions that lose nothing.
    pub(super) fn rearranged(
        &self,
        square: impl Fn(u64) -> u64,
        quadrants: impl Fn(Quadrants) -> Quadrants,
    ) -> Tree {
        let (planes, branches) = (self.planes.iter(), self.branches.iter());
        Tree {
            planes: planes.map(|words| words.iter().copied().map(&square).collect()).collect(),
            branches: branches.map(|ids| ids.iter().copied().map(&quadrants).collect()).collect(),
        }
    }

    /// If the root has only one quadrant that is not empty, makes that the root and says which.
    pub(super) fn shed_root(&mut self) -> Option<usize> {
        let children = self.branches.last()?[1];
        let mut occupied = (0..4).filter(|&quadrant| children[quadrant] != EMPTY);
        let only = occupied.next().filter(|_| occupied.next().is_none())?;
        self.branches.pop();
        Some(only)
    }
}
