//! Making trees, from the leaves up or from the top down.

use std::convert::Infallible;
use std::hash::{BuildHasher, Hash};

use hashbrown::{DefaultHashBuilder, HashMap};

use super::index::NodeIndex;
use super::leaf::{LEAF_LEVEL, Leaf};
use super::tree::{EMPTY, Id, Quadrants, Tree};
use crate::base::{Result, ensure};
use crate::cells::rows;
use crate::platform::memory;

/// Takes a tree's nodes from the leaves up, and numbers them. An empty square is [`EMPTY`].
pub(crate) trait NodeSink {
    fn leaf(&mut self, planes: &[u64]) -> Id;

    /// Makes [`NodeSink::leaf`] faster for a leaf that is soon to come.
    fn expect_leaf(&self, _planes: &[u64]) {}

    fn branch(&mut self, level: usize, children: Quadrants) -> Id;

    /// Fails if it cannot go on while the caller holds `beside` bytes. It is cheap to call often.
    fn check(&mut self, beside: u128) -> Result<()>;
}

impl<Sink: NodeSink> NodeSink for &mut Sink {
    fn leaf(&mut self, planes: &[u64]) -> Id {
        Sink::leaf(self, planes)
    }

    fn expect_leaf(&self, planes: &[u64]) {
        Sink::expect_leaf(self, planes);
    }

    fn branch(&mut self, level: usize, children: Quadrants) -> Id {
        Sink::branch(self, level, children)
    }

    fn check(&mut self, beside: u128) -> Result<()> {
        Sink::check(self, beside)
    }
}

/// What a shared node takes of an [`NodeIndex`] at most, which is while that grows.
const INDEX_BYTES_A_NODE: usize = 39;

/// Makes a tree from the leaves up.
#[derive(Default)]
pub(crate) struct TreeBuilder {
    tree: Tree,
    leaves: NodeIndex,
    branches: Vec<NodeIndex>,
    hasher: DefaultHashBuilder,
    nodes: usize,
    nodes_allowed: usize,
    /// The most memory that the tree and the indices have taken.
    peak_bytes: usize,
    cap: Option<u64>,
}

impl NodeSink for TreeBuilder {
    #[inline]
    fn leaf(&mut self, planes: &[u64]) -> Id {
        if rows::occupied(planes) == 0 {
            return EMPTY;
        }
        let (hash, stored) = (self.hash_planes(planes), &self.tree.planes);
        let is_equal = |id: Id| {
            let word = |plane: usize| stored.get(plane).map_or(0, |words| words[id as usize]);
            (0..planes.len().max(stored.len()))
                .all(|plane| word(plane) == planes.get(plane).copied().unwrap_or(0))
        };
        let new = next_id(&stored[0]);
        let id = self.leaves.find_or_add(hash, is_equal, new);
        if id != new {
            return id;
        }
        self.peak_bytes += INDEX_BYTES_A_NODE;
        self.unshared_leaf(planes)
    }

    #[inline]
    fn expect_leaf(&self, planes: &[u64]) {
        self.leaves.prefetch(self.hash_planes(planes));
    }

    #[inline]
    fn branch(&mut self, level: usize, children: Quadrants) -> Id {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let height = self.reach(level);
        let stored = &self.tree.branches[height];
        let [upper, lower] =
            [0, 2].map(|at| u64::from(children[at]) << 32 | u64::from(children[at + 1]));
        let (hash, new) = (self.hasher.hash_one((upper, lower)), next_id(stored));
        let id = self.branches[height].find_or_add(hash, |id| stored[id as usize] == children, new);
        if id != new {
            return id;
        }
        self.peak_bytes += INDEX_BYTES_A_NODE;
        self.unshared_branch(level, children)
    }

    #[inline]
    fn check(&mut self, beside: u128) -> Result<()> {
        memory::check_cap(self.peak_bytes as u128 + beside, self.cap)?;
        self.check_growth()
    }
}

impl TreeBuilder {
    pub(crate) fn within(cap: Option<u64>) -> Self {
        TreeBuilder { cap, ..Self::default() }
    }

    /// A leaf that is taken to be new, and that nothing will be compared with.
    #[inline]
    pub(crate) fn unshared_leaf(&mut self, planes: &[u64]) -> Id {
        let Some(highest) = planes.iter().rposition(|&word| word != 0) else { return EMPTY };
        let (id, stored) = (next_id(&self.tree.planes[0]), &mut self.tree.planes);
        while stored.len() <= highest {
            stored.push(vec![0; id as usize]);
            self.peak_bytes += 8 * id as usize;
        }
        for (plane, words) in stored.iter_mut().enumerate() {
            words.push(planes.get(plane).copied().unwrap_or(0));
        }
        self.peak_bytes += 8 * stored.len();
        self.nodes += 1;
        id
    }

    /// A branch that is taken to be new, and that nothing will be compared with.
    #[inline]
    pub(crate) fn unshared_branch(&mut self, level: usize, children: Quadrants) -> Id {
        if children == [EMPTY; 4] {
            return EMPTY;
        }
        let height = self.reach(level);
        let id = next_id(&self.tree.branches[height]);
        self.tree.branches[height].push(children);
        self.peak_bytes += size_of::<Quadrants>();
        self.nodes += 1;
        id
    }

    /// Makes sure of a level, and returns its index.
    #[inline]
    fn reach(&mut self, level: usize) -> usize {
        while self.tree.level() < level {
            self.branches.push(NodeIndex::default());
            self.tree.branches.push(vec![[EMPTY; 4]]);
        }
        level - LEAF_LEVEL - 1
    }

    /// Planes of zeros at the end do not count.
    #[inline]
    fn hash_planes(&self, planes: &[u64]) -> u64 {
        let used = planes.iter().rev().skip_while(|&&word| word == 0);
        used.fold(0, |hash, &word| self.hasher.hash_one((hash, word)))
    }

    /// Fails if the system has no memory for the tree to double.
    #[inline]
    fn check_growth(&mut self) -> Result<()> {
        const BYTES_A_NODE: u128 = 64;
        if self.nodes > self.nodes_allowed {
            ensure!(self.nodes <= 1_000_000_000, "the pattern has over 10^9 different squares");
            memory::check(self.nodes as u128 * BYTES_A_NODE, None)?;
            self.nodes_allowed = 2 * self.nodes;
        }
        Ok(())
    }

    pub(super) fn bytes(&self) -> u128 {
        self.tree.bytes()
    }

    /// Every node made must be part of the last one.
    pub(crate) fn finish(self) -> Tree {
        self.tree
    }

    /// The tree of one node, without the others.
    pub(crate) fn finish_at(self, level: usize, root: Id) -> Tree {
        build(level, root, |level, id| self.tree.children(level, id), |id| self.tree.leaf(id))
    }
}

fn next_id<T>(nodes: &[T]) -> Id {
    nodes.len().try_into().expect("a level has fewer than 2^32 different squares")
}

/// Makes a tree from the top down. A `Key` describes a square, and its default is the empty one.
/// Each key is worked out once, so the time follows the number of different squares, not the area.
///
/// Nodes are numbered as a walk of the result first meets them, so equal squares give equal trees.
pub(super) fn build<Key: Copy + Default + Eq + Hash>(
    level: usize,
    root: Key,
    split: impl Fn(usize, Key) -> Quadrants<Key>,
    leaf: impl Fn(Key) -> Leaf,
) -> Tree {
    let mut builder = TreeBuilder::default();
    let Ok(_) = build_into(&mut builder, level, root, split, leaf, |_, _| Ok::<_, Infallible>(()));
    builder.finish()
}

/// The node of each key that has been worked out, by its level.
pub(super) type Known<Key> = HashMap<(u32, Key), Id>;

/// Like [`build`], but gives the nodes to any sink and returns the root. `review` is called as keys become
/// known, and may forget some.
pub(super) fn build_into<Key: Copy + Default + Eq + Hash, Sink: NodeSink, E>(
    builder: &mut Sink,
    level: usize,
    root: Key,
    split: impl Fn(usize, Key) -> Quadrants<Key>,
    leaf: impl Fn(Key) -> Leaf,
    mut review: impl FnMut(&mut Sink, &mut Known<Key>) -> std::result::Result<(), E>,
) -> std::result::Result<Id, E> {
    struct Unfinished<Key> {
        key: Key,
        parts: Quadrants<Key>,
        children: Quadrants,
        next: usize,
    }
    let mut known = Known::new();
    let (mut path, mut key) = (Vec::<Unfinished<Key>>::new(), root);
    loop {
        let key_level = level - path.len();
        let mut id = if key == Key::default() {
            EMPTY
        } else if key_level == LEAF_LEVEL {
            builder.leaf(&leaf(key))
        } else if let Some(&id) =
            (key_level > LEAF_LEVEL + 1).then(|| known.get(&(key_level as u32, key))).flatten()
        {
            id
        } else {
            let parts = split(key_level, key);
            path.push(Unfinished { key, parts, children: [EMPTY; 4], next: 0 });
            key = parts[0];
            continue;
        };
        key = loop {
            let parent_level = level + 1 - path.len();
            let Some(parent) = path.last_mut() else { return Ok(id) };
            parent.children[parent.next] = id;
            parent.next += 1;
            if let Some(&part) = parent.parts.get(parent.next) {
                break part;
            }
            id = builder.branch(parent_level, parent.children);
            // The lowest branches are the most numerous, and are soon made again.
            if parent_level > LEAF_LEVEL + 1 {
                known.insert((parent_level as u32, parent.key), id);
                review(builder, &mut known)?;
            }
            path.pop();
        };
    }
}
