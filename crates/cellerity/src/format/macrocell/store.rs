//! Keeping the nodes of a file, which are known by their lines, as a tree in memory.

use std::array;

use super::corner_of_root;
use crate::base::{Result, bits};
use crate::cells::{EMPTY, Id, LEAF_LEVEL, Leaf, NodeSink, Pattern, Quadrants, TreeBuilder};

pub(super) trait Store {
    /// Marks the node of a line as used, and returns its level and its id. Lines count from 1.
    fn child(&mut self, line: usize) -> Option<(usize, Id)>;

    fn add_leaf(&mut self, cells: u64);

    /// The parts of level 1 are states, and those of any other are ids.
    fn add_branch(&mut self, level: usize, parts: Quadrants);

    /// Fails if it can take no more.
    fn check(&mut self) -> Result<()>;

    /// How many nodes no other has, the root included.
    fn unused(&self) -> usize;
}

/// A line of the file.
#[derive(Clone, Copy)]
struct Node {
    level: u16,
    is_used: bool,
    /// In the tree; or below the tree's leaves, an index into [`TreeStore::fragments`].
    id: Id,
}

/// The states of a square of up to 4 x 4 cells, by row.
type Fragment = [[u8; 4]; 4];

pub(super) struct TreeStore {
    tree: TreeBuilder,
    nodes: Vec<Node>,
    /// The first is empty.
    fragments: Vec<Fragment>,
}

impl Store for TreeStore {
    #[inline]
    fn child(&mut self, line: usize) -> Option<(usize, Id)> {
        let child = self.nodes.get_mut(line - 1)?;
        child.is_used = true;
        Some((child.level.into(), child.id))
    }

    /// A file seldom lists a square twice, so looking for an equal one would be wasted.
    #[inline]
    fn add_leaf(&mut self, cells: u64) {
        let id = self.tree.unshared_leaf(&[cells]);
        self.nodes.push(Node { level: LEAF_LEVEL as u16, is_used: false, id });
    }

    #[inline(always)]
    fn add_branch(&mut self, level: usize, parts: Quadrants) {
        let id = match level {
            1 => {
                let [nw, ne, sw, se] = parts.map(|state| state as u8);
                self.add_fragment([[nw, ne, 0, 0], [sw, se, 0, 0], [0; 4], [0; 4]])
            }
            2 => {
                let row = |y| array::from_fn(|x| self.cell(parts, 2, x, y));
                self.add_fragment(array::from_fn(row))
            }
            LEAF_LEVEL => self.join_fragments(parts),
            _ => self.tree.unshared_branch(level, parts),
        };
        self.nodes.push(Node { level: level as u16, is_used: false, id });
    }

    #[inline]
    fn check(&mut self) -> Result<()> {
        self.tree.check((size_of_val(&self.nodes[..]) + size_of_val(&self.fragments[..])) as u128)
    }

    fn unused(&self) -> usize {
        self.nodes.iter().filter(|node| !node.is_used).count()
    }
}

impl TreeStore {
    pub(super) fn within(cap: Option<u64>) -> Self {
        let (tree, fragments) = (TreeBuilder::within(cap), vec![Fragment::default()]);
        TreeStore { tree, nodes: Vec::new(), fragments }
    }

    fn add_fragment(&mut self, fragment: Fragment) -> Id {
        self.fragments.push(fragment);
        (self.fragments.len() - 1) as Id
    }

    /// A cell of two by two fragments, each `side` cells wide.
    fn cell(&self, quadrants: [Id; 4], side: usize, x: usize, y: usize) -> u8 {
        self.fragments[quadrants[x / side + y / side * 2] as usize][y % side][x % side]
    }

    fn join_fragments(&mut self, quadrants: [Id; 4]) -> Id {
        let states: [u8; 64] = array::from_fn(|cell| self.cell(quadrants, 4, cell % 8, cell / 8));
        let leaf: Leaf = array::from_fn(|plane| bits::pack(&states, plane));
        self.tree.unshared_leaf(&leaf)
    }

    /// The last node is the root. Only a timeline has others that it does not reach.
    pub(super) fn finish(mut self, has_unused: bool) -> Pattern {
        let Some(&Node { level, mut id, .. }) = self.nodes.last() else {
            return Pattern::default();
        };
        let level = usize::from(level);
        if level < LEAF_LEVEL {
            id = self.join_fragments([id, EMPTY, EMPTY, EMPTY]);
        }
        let tree = match has_unused {
            true => self.tree.finish_at(level.max(LEAF_LEVEL), id),
            false => self.tree.finish(),
        };
        Pattern::from_tree(corner_of_root(level), tree)
    }
}
