//! A rule table as decision trees, so that transitions share their tests.

use hashbrown::HashMap;

use crate::bits;
use crate::rule::local::Block;
use crate::rule::{Table, Transition, Tree};

/// At the bottom of a tree, for a block that none of its transitions matches.
pub(super) const NO_MATCH: u32 = u32::MAX;

/// The most tests of a transition in making one tree: some tenths of a second.
const MOST_WORK: usize = 40_000_000;

/// Nodes for each transition. A tree can be exponentially larger than its table.
const MOST_NODES: usize = 16;

/// Nearly always one tree. Where that would be too large, the table is cut up, and the first tree
/// that matches counts.
pub(super) fn trees(table: &Table, states: usize, neighbours: Block) -> Vec<Tree> {
    let places: Vec<_> = [4].into_iter().chain(bits::ones(neighbours.into())).collect();
    let (mut trees, mut parts) = (Vec::new(), vec![&table.transitions[..]]);
    while let Some(transitions) = parts.pop() {
        let mut maker = Maker {
            table,
            transitions,
            states,
            tree: Tree { places: places.clone(), levels: vec![Vec::new(); places.len()] },
            by_candidates: HashMap::new(),
            by_entries: HashMap::new(),
            work: 0,
        };
        match maker.node(places.len() - 1, (0..transitions.len() as u32).collect()) {
            Some(_) => trees.push(maker.tree),
            None => {
                let (earlier, later) = transitions.split_at(transitions.len() / 2);
                parts.extend([later, earlier]);
            }
        }
    }
    trees
}

struct Maker<'a> {
    table: &'a Table,
    transitions: &'a [Transition],
    states: usize,
    tree: Tree,
    by_candidates: HashMap<(usize, Vec<u32>), u32>,
    by_entries: HashMap<(usize, Vec<u32>), u32>,
    work: usize,
}

impl Maker<'_> {
    /// The node of `level` for when only `candidates` can still match. `None` if it is too much.
    fn node(&mut self, level: usize, candidates: Vec<u32>) -> Option<u32> {
        let key = (level, candidates);
        if let Some(&node) = self.by_candidates.get(&key) {
            return Some(node);
        }
        self.work += self.states * (key.1.len() + 1);
        let is_too_large = self.by_entries.len() > 1000 + MOST_NODES * self.transitions.len();
        if is_too_large || self.work > MOST_WORK {
            return None;
        }
        let (table, transitions, place) = (self.table, self.transitions, self.tree.places[level]);
        let mut entries = Vec::with_capacity(self.states);
        for state in 0..self.states {
            let mut matching = key.1.iter().copied().filter(|&index| {
                table.sets[transitions[index as usize].block[place] as usize].contains(state)
            });
            entries.push(match level {
                0 => matching
                    .next()
                    .map_or(NO_MATCH, |index| transitions[index as usize].next.into()),
                _ => self.node(level - 1, matching.collect())?,
            });
        }
        let nodes = &mut self.tree.levels[level];
        let node = *self.by_entries.entry((level, entries.clone())).or_insert_with(|| {
            nodes.push(entries);
            nodes.len() as u32 - 1
        });
        self.by_candidates.insert(key, node);
        Some(node)
    }
}
