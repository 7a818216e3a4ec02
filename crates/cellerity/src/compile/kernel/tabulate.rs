//! A rule table as a decision tree, so that transitions share their tests.

use hashbrown::HashMap;

use crate::rule::family::NodeSet;
use crate::rule::{DecisionTree, Table};

/// The most transitions that are sorted into branches, which takes some tenths of a second.
const MOST_WORK: usize = 50_000_000;

/// The most entries in the tree for each transition. A tree can be exponentially larger than its table.
const MOST_ENTRIES: usize = 64;

/// Its levels ask for `places` of the block, from the bottom up. `None` where it would be too large.
pub(super) fn tree(table: &Table, states: usize, places: &[usize]) -> Option<DecisionTree> {
    let members =
        table.sets.iter().map(|set| (0..states).filter(|&state| set.contains(state)).collect());
    let mut tabulator = Tabulator {
        table,
        members: members.collect(),
        states,
        by_candidates: HashMap::new(),
        unmatched: vec![None; places.len()],
        nodes: NodeSet::new(places.len()),
        places,
        work: 0,
    };
    let top = places.len() - 1;
    tabulator.node(top, (0..table.transitions.len() as u32).collect())?;
    Some(tabulator.nodes.finish())
}

struct Tabulator<'a> {
    table: &'a Table,
    /// The states in each of the table's sets.
    members: Vec<Vec<usize>>,
    states: usize,
    by_candidates: HashMap<(usize, Vec<u32>), u32>,
    /// For each level, the node for no candidates, which is asked for far more often than any other.
    unmatched: Vec<Option<u32>>,
    nodes: NodeSet,
    places: &'a [usize],
    work: usize,
}

impl Tabulator<'_> {
    /// The node of `level` for when only `candidates` can still match.
    fn node(&mut self, level: usize, candidates: Vec<u32>) -> Option<u32> {
        let key = (level, candidates);
        let known = match key.1[..] {
            [] => self.unmatched[level],
            _ => self.by_candidates.get(&key).copied(),
        };
        if known.is_some() {
            return known;
        }
        let (transitions, place) = (&self.table.transitions, self.places[level]);
        let members = |index: u32| &self.members[transitions[index as usize].block[place] as usize];
        self.work +=
            16 * self.states + key.1.iter().map(|&index| members(index).len()).sum::<usize>();
        let most_entries = MOST_ENTRIES * transitions.len().max(1 << 13);
        if self.work > MOST_WORK || self.nodes.len() * self.states > most_entries {
            return None;
        }
        let mut branches = vec![Vec::new(); self.states];
        for &index in &key.1 {
            members(index).iter().for_each(|&state| branches[state].push(index));
        }
        let entry = |(state, branch): (u32, Vec<u32>)| match level {
            0 => {
                Some(branch.first().map_or(state, |&index| transitions[index as usize].next.into()))
            }
            _ => self.node(level - 1, branch),
        };
        let entries = (0..).zip(branches).map(entry).collect::<Option<Vec<_>>>()?;
        let node = self.nodes.add(level, entries);
        match key.1[..] {
            [] => self.unmatched[level] = Some(node),
            _ => _ = self.by_candidates.insert(key, node),
        }
        Some(node)
    }
}
