//! A rule file as a circuit: from its decision tree, or else from its transitions one by one.
//!
//! From the root down, a node is one wire: whether a cell's path leads there. From the bottom up, it
//! is a wire for each bit of the answer. Each costs about a gate an edge and wire, so the circuit
//! comes from both ends and they meet on whichever level makes it smallest. The answer is how the
//! state changes, so that the many paths on which nothing happens cost nothing.

use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::nearby::Cells;
use super::tabulate;
use crate::base::{EngineKind, Requirement, Result};
use crate::compile::circuit::{Builder, Circuit, Wire};
use crate::rule::{DecisionTree, RuleFile, StateSet, Table, Transitions};

/// With more entries than this, it is not worth the time to try every level.
const SMALL_TREE: usize = 100_000;

const MOST_ENTRIES: usize = 4_000_000;

/// The most transitions in a table that has no tree. Each takes about ten gates.
const MOST_TRANSITIONS: usize = 200_000;

pub(super) fn circuit(builder: Builder, file: &RuleFile, cells: &Cells) -> Result<Circuit> {
    let too_large = |what: String| {
        Requirement::SmallCircuit.unmet(
            EngineKind::Auto,
            format!("the rule is too large to compile, with {what}; the reference engine runs it"),
        )
    };
    let made;
    let tree = match &file.transitions {
        Transitions::Tree(tree) => tree,
        Transitions::Table(table) => {
            made = tabulate::tree(table, file.states, file.neighbours);
            match (&made, table.transitions.len()) {
                (Some(tree), _) => tree,
                (None, ..=MOST_TRANSITIONS) => {
                    return Ok(one_by_one(builder, table, file.states, cells));
                }
                (None, count) => {
                    return Err(too_large(format!("{count} transitions and no small tree")));
                }
            }
        }
    };
    let levels = match tree.levels.iter().map(Vec::len).sum::<usize>() * file.states {
        ..SMALL_TREE => 0..tree.levels.len(),
        SMALL_TREE..MOST_ENTRIES => 1..2,
        entries => return Err(too_large(format!("{entries} entries in its tree"))),
    };
    let meeting_on = |level: usize| {
        let (mut builder, (tests, answers)) = (builder.clone(), Default::default());
        let change =
            Translator { builder: &mut builder, tree, cells, tests, answers }.meet_on(level);
        let next: Vec<_> =
            cells[4].iter().zip(change).map(|(&own, change)| builder.xor(own, change)).collect();
        builder.finish(&next)
    };
    Ok(levels.map(meeting_on).min_by_key(|circuit| circuit.gates.len()).expect("a tree has levels"))
}

/// From the last transition to the first, so that the first that matches has the last word.
fn one_by_one(mut builder: Builder, table: &Table, states: usize, cells: &Cells) -> Circuit {
    let (mut next, mut tests) = (cells[4].clone(), HashMap::new());
    for alike in table.transitions.chunk_by(|one, other| one.next == other.next).rev() {
        let mut any = Wire::FALSE;
        for transition in alike {
            let all = transition.block.iter().enumerate().fold(Wire::TRUE, |all, (place, &set)| {
                let test = *tests.entry((place, set)).or_insert_with(|| {
                    is_among(&mut builder, &cells[place], table.sets[set as usize], states)
                });
                builder.and(all, test)
            });
            any = builder.or(any, all);
        }
        next = builder.select_all(any, &Builder::constant(alike[0].next.into(), next.len()), &next);
    }
    builder.finish(&next)
}

fn is_among(builder: &mut Builder, cell: &[Wire], set: StateSet, states: usize) -> Wire {
    builder.look_up(cell, &(0..states).map(|state| set.contains(state)).collect::<Vec<_>>())
}

struct Translator<'a> {
    builder: &'a mut Builder,
    tree: &'a DecisionTree,
    cells: &'a Cells,
    tests: HashMap<(usize, StateSet), Wire>,
    answers: HashMap<(usize, u32), Vec<Wire>>,
}

impl Translator<'_> {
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
            let join = |(child, edges)| (child, self.either(level, edges));
            reached = edges.into_iter().map(join).collect();
        }
        let mut answer = vec![Wire::FALSE; self.cells[4].len()];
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
        let (tree, width) = (self.tree, self.cells[4].len());
        let entry = |(state, &entry): (usize, &u32)| match (level, entry) {
            (0, next) => Builder::constant(next as usize ^ state, width),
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
                let (cell, states) =
                    (&self.cells[self.tree.places[level]], self.tree.levels[0][0].len());
                is_among(self.builder, cell, set, states)
            });
            let here = self.builder.and(wire, test);
            self.builder.or(any, here)
        })
    }
}

/// Each different entry, with the states that have it.
fn grouped<T: Ord + Copy>(entries: &[T]) -> BTreeMap<T, StateSet> {
    let mut groups = BTreeMap::<T, StateSet>::new();
    for (state, &entry) in entries.iter().enumerate() {
        groups.entry(entry).or_default().insert(state);
    }
    groups
}
