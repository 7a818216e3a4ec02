//! A rule as a decision diagram, which asks one question on each level.

use hashbrown::HashMap;

/// Each level's nodes, from the bottom up. A node has an entry for each answer: at the bottom a state, and
/// elsewhere a node of the level below. The bottom asks for the cell's own state, and the root is the last of all.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct DecisionTree {
    pub(crate) levels: Vec<Vec<Vec<u32>>>,
}

impl DecisionTree {
    pub(crate) fn root(&self) -> u32 {
        self.levels.last().map_or(0, |nodes| nodes.len() as u32 - 1)
    }

    /// `answer` is given each level, from the top down.
    pub(crate) fn next_state(&self, mut answer: impl FnMut(usize) -> usize) -> u8 {
        let levels = self.levels.iter().enumerate();
        levels.rfold(self.root(), |node, (level, nodes)| nodes[node as usize][answer(level)]) as u8
    }

    pub(crate) fn nodes(&self) -> usize {
        self.levels.iter().map(Vec::len).sum()
    }

    pub(crate) fn entries(&self) -> usize {
        self.levels.iter().map(|nodes| nodes.len() * nodes[0].len()).sum()
    }
}

/// Makes a tree from the bottom up, and no node twice.
pub(crate) struct NodeSet {
    levels: Vec<HashMap<Vec<u32>, u32>>,
}

impl NodeSet {
    pub(crate) fn new(levels: usize) -> Self {
        NodeSet { levels: vec![HashMap::new(); levels] }
    }

    pub(crate) fn add(&mut self, level: usize, entries: Vec<u32>) -> u32 {
        let next = self.levels[level].len() as u32;
        *self.levels[level].entry(entries).or_insert(next)
    }

    pub(crate) fn len(&self) -> usize {
        self.levels.iter().map(HashMap::len).sum()
    }

    pub(crate) fn finish(self) -> DecisionTree {
        let in_order = |known: HashMap<Vec<u32>, u32>| {
            let mut nodes = vec![Vec::new(); known.len()];
            known.into_iter().for_each(|(entries, node)| nodes[node as usize] = entries);
            nodes
        };
        DecisionTree { levels: self.levels.into_iter().map(in_order).collect() }
    }
}
