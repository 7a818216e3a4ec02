//! A rule file's decision tree as a circuit.
//!
//! From the root down, a node is one wire: whether a cell's path leads there. From the bottom up, it
//! is a wire for each bit of the answer. Each costs about a gate an edge and wire, so the circuit
//! comes from both ends and they meet on whichever level makes it smallest. The answer is how the
//! state changes, so that the many paths on which nothing happens cost nothing.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::nearby::Cells;
use super::tabulate::{self, NO_MATCH};
use crate::circuit::{Builder, Circuit, Wire};
use crate::rule::{RuleFile, StateSet, Transitions, Tree};

/// With more entries than this, it is not worth the time to try every level.
const SMALL_TREE: usize = 100_000;

pub(super) fn circuit(builder: &Builder, file: &RuleFile, cells: &Cells) -> Circuit {
    let made;
    let trees = match &file.transitions {
        Transitions::Tree(tree) => std::slice::from_ref(tree),
        Transitions::Table(table) => {
            made = tabulate::trees(table, file.states, file.neighbours);
            &made
        }
    };
    let nodes: usize = trees.iter().flat_map(|tree| &tree.levels).map(Vec::len).sum();
    let levels = if nodes * file.states < SMALL_TREE { 0..trees[0].levels.len() } else { 1..2 };
    let meeting_on = |level: usize| {
        let (mut builder, own) = (builder.clone(), &cells[4]);
        let mut change = vec![Wire::FALSE; own.len()];
        for (index, tree) in trees.iter().enumerate().rev() {
            // One more bit says whether it matched, where there is a later tree to fall back on.
            let width = own.len() + usize::from(index + 1 < trees.len());
            let (tests, answers) = Default::default();
            let mut maker = Maker { builder: &mut builder, tree, cells, width, tests, answers };
            let answer = maker.meet_on(level);
            change = builder.select_all(
                answer.get(own.len()).copied().unwrap_or(Wire::TRUE),
                &answer,
                &change,
            );
        }
        let next: Vec<_> =
            own.iter().zip(change).map(|(&own, change)| builder.xor(own, change)).collect();
        builder.finish(&next)
    };
    levels.map(meeting_on).min_by_key(|circuit| circuit.gates.len()).expect("a tree has levels")
}

struct Maker<'a> {
    builder: &'a mut Builder,
    tree: &'a Tree,
    cells: &'a Cells,
    /// The bits of an answer.
    width: usize,
    tests: HashMap<(usize, StateSet), Wire>,
    answers: HashMap<(usize, u32), Vec<Wire>>,
}

impl Maker<'_> {
    fn meet_on(&mut self, meeting: usize) -> Vec<Wire> {
        let top = self.tree.levels.len() - 1;
        let mut reached = BTreeMap::from([(self.tree.levels[top].len() as u32 - 1, Wire::TRUE)]);
        for level in (meeting + 1..=top).rev() {
            // Each node's gates come together, so that only one is unfinished at a time.
            let mut edges = BTreeMap::<_, Vec<_>>::new();
            for (&node, &wire) in &reached {
                for (child, states) in grouped(&self.tree.levels[level][node as usize]) {
                    edges.entry(child).or_default().push((wire, states));
                }
            }
            reached = edges
                .into_iter()
                .map(|(child, edges)| (child, self.either(level, edges)))
                .collect();
        }
        let mut answer = vec![Wire::FALSE; self.width];
        for (node, wire) in reached {
            for (bit, here) in answer.iter_mut().zip(self.answer(meeting, node)) {
                let here = self.builder.and(wire, here);
                *bit = self.builder.or(*bit, here);
            }
        }
        answer
    }

    fn answer(&mut self, level: usize, node: u32) -> Vec<Wire> {
        if let Some(answer) = self.answers.get(&(level, node)) {
            return answer.clone();
        }
        let (tree, planes, width) = (self.tree, self.cells[4].len(), self.width);
        let entry = |(state, &entry): (usize, &u32)| match (level, entry) {
            (0, NO_MATCH) => Builder::constant(0, width),
            (0, next) => Builder::constant(next as usize ^ state | 1 << planes, width),
            (_, child) => self.answer(level - 1, child),
        };
        let entries: Vec<_> =
            tree.levels[level][node as usize].iter().enumerate().map(entry).collect();
        let bit = |bit: usize| {
            let wires: Vec<_> = entries.iter().map(|entry| entry[bit]).collect();
            self.either(level, grouped(&wires))
        };
        let answer: Vec<_> = (0..width).map(bit).collect();
        self.answers.insert((level, node), answer.clone());
        answer
    }

    /// Whether any of the wires is set while this level's cell is in one of that wire's states.
    fn either(&mut self, level: usize, edges: impl IntoIterator<Item = (Wire, StateSet)>) -> Wire {
        let edges = edges.into_iter().filter(|edge| edge.0 != Wire::FALSE);
        edges.fold(Wire::FALSE, |any, (wire, set)| {
            let test = *self.tests.entry((level, set)).or_insert_with(|| {
                let states = 0..self.tree.levels[0][0].len();
                let table: Vec<_> = states.map(|state| set.contains(state)).collect();
                self.builder.look_up(&self.cells[self.tree.places[level]], &table)
            });
            let here = self.builder.and(wire, test);
            self.builder.or(any, here)
        })
    }
}

/// Each different entry, with the states that have it.
fn grouped<T: Ord + Copy>(entries: &[T]) -> BTreeMap<T, StateSet> {
    let mut groups = BTreeMap::<T, StateSet>::new();
    entries
        .iter()
        .enumerate()
        .for_each(|(state, &entry)| groups.entry(entry).or_default().insert(state));
    groups
}
