//! A rule file as a circuit: from its decision tree, or else from its transitions one by one.
//!
//! From the root down, a node is one wire: whether a cell's path leads there. From the bottom up, it
//! is a wire for each bit of the answer. Each costs about a gate an edge and wire, so the circuit
//! comes from both ends, which meet on some level. For Golly's rules, it is smallest where that is
//! the lowest or the highest, so only those are tried. The answer is how the state changes, so that
//! the many paths on which nothing happens cost nothing.

use std::array;
use std::collections::BTreeMap;

use hashbrown::HashMap;

use super::tabulate;
use super::view::View;
use crate::base::{EngineKind, Error, Requirement, Result, bits};
use crate::cells::rows::MAX_PLANES;
use crate::compile::circuit::{Builder, Circuit, Wire};
use crate::rule::{DecisionTree, RuleFile, StateSet, TREE_PLACES, Table, Transitions};

/// With more entries than this, a tree is wide in the middle, and its low levels are best.
const SMALL_TREE: usize = 100_000;

const MOST_ENTRIES: usize = 4_000_000;

/// The most transitions in a table that has no tree. Each takes about ten gates.
const MOST_TRANSITIONS: usize = 200_000;

/// The planes of each cell, in reading order.
type Cells = [Vec<Wire>; 9];

pub(super) fn circuit(mut builder: Builder, file: &RuleFile, view: View) -> Result<Circuit> {
    let cells: &Cells = &array::from_fn(|place| view.in_block(&mut builder, place));
    let (mut made, mut places) = (None, TREE_PLACES.to_vec());
    let tree = match &file.transitions {
        Transitions::Tree(tree) => tree,
        Transitions::Table(table) => {
            places = [4].into_iter().chain(bits::ones(file.neighbours.into())).collect();
            match (tabulate::tree(table, file.states, &places), table.transitions.len()) {
                (Some(tree), _) => made.insert(tree),
                (None, ..=MOST_TRANSITIONS) => {
                    return Ok(one_by_one(builder, table, file.states, cells));
                }
                (None, count) => {
                    return Err(too_large(format!("{count} transitions and no small tree")));
                }
            }
        }
    };
    check_size(tree)?;
    let answers: Vec<_> = places.iter().map(|&place| cells[place].clone()).collect();
    Ok(of_tree(&builder, tree, &answers))
}

fn too_large(what: String) -> Error {
    let cause =
        format!("the rule is too large to compile, with {what}; the reference engine runs it");
    Requirement::SmallCircuit.unmet(EngineKind::Auto, cause)
}

pub(super) fn check_size(tree: &DecisionTree) -> Result<()> {
    match tree.entries() {
        ..MOST_ENTRIES => Ok(()),
        entries => Err(too_large(format!("{entries} entries in its tree"))),
    }
}

/// `asked` has the bits of what each level asks for, which is below 256.
pub(super) fn of_tree(builder: &Builder, tree: &DecisionTree, asked: &[Vec<Wire>]) -> Circuit {
    let top = tree.levels.len() - 1;
    let levels = if tree.entries() < SMALL_TREE { vec![0, top] } else { vec![top.min(1)] };
    let meeting_on = |level: usize| {
        let answers = tree.levels.iter().map(|nodes| vec![None; nodes.len()]).collect();
        let (mut builder, tests) = (builder.clone(), HashMap::new());
        let change =
            Translator { builder: &mut builder, tree, asked, tests, answers }.meet_on(level);
        let next: Vec<_> =
            asked[0].iter().zip(change).map(|(&own, change)| builder.xor(own, change)).collect();
        builder.finish(&next)
    };
    let circuits = levels.into_iter().map(meeting_on);
    circuits.min_by_key(|circuit| circuit.gates.len()).expect("a tree has levels")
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
    builder.is_among(cell, states, |state| set.contains(state))
}

/// A wire for each bit of the change of state.
type Answer = [Wire; MAX_PLANES];

struct Translator<'a> {
    builder: &'a mut Builder,
    tree: &'a DecisionTree,
    asked: &'a [Vec<Wire>],
    tests: HashMap<(usize, StateSet), Wire>,
    /// By level and node.
    answers: Vec<Vec<Option<Answer>>>,
}

impl Translator<'_> {
    fn meet_on(&mut self, meeting: usize) -> Vec<Wire> {
        let top = self.tree.levels.len() - 1;
        let mut reached = BTreeMap::from([(self.tree.root(), Wire::TRUE)]);
        for level in (meeting + 1..=top).rev() {
            // Each node's gates come together, so that only one is unfinished at a time.
            let mut edges = BTreeMap::<_, Vec<_>>::new();
            for (&node, &wire) in &reached {
                for (child, states) in
                    grouped(self.tree.levels[level][node as usize].iter().copied().enumerate())
                {
                    edges.entry(child).or_default().push((wire, states));
                }
            }
            let join = |(child, edges)| (child, self.either(level, edges));
            reached = edges.into_iter().map(join).collect();
        }
        let mut answer = vec![Wire::FALSE; self.asked[0].len()];
        for (node, wire) in reached {
            for (bit, here) in answer.iter_mut().zip(self.answer(meeting, node)) {
                let here = self.builder.and(wire, here);
                *bit = self.builder.or(*bit, here);
            }
        }
        answer
    }

    fn answer(&mut self, level: usize, node: u32) -> Answer {
        if let Some(answer) = self.answers[level][node as usize] {
            return answer;
        }
        let tree = self.tree;
        let entry = |(state, &entry): (usize, &u32)| match (level, entry) {
            (0, next) => array::from_fn(|bit| ((next as usize ^ state) >> bit & 1 == 1).into()),
            (_, child) => self.answer(level - 1, child),
        };
        let entries: Vec<_> =
            tree.levels[level][node as usize].iter().enumerate().map(entry).collect();
        let mut answer = [Wire::FALSE; MAX_PLANES];
        for (bit, wire) in answer.iter_mut().enumerate().take(self.asked[0].len()) {
            let wires = entries.iter().map(|entry| entry[bit]).enumerate();
            *wire = self.either(level, grouped(wires.filter(|edge| edge.1 != Wire::FALSE)));
        }
        *self.answers[level][node as usize].insert(answer)
    }

    /// Whether any of the wires is set while this level's cell is in one of that wire's states.
    fn either(&mut self, level: usize, edges: impl IntoIterator<Item = (Wire, StateSet)>) -> Wire {
        let edges = edges.into_iter().filter(|edge| edge.0 != Wire::FALSE);
        edges.fold(Wire::FALSE, |any, (wire, set)| {
            let test = *self.tests.entry((level, set)).or_insert_with(|| {
                is_among(self.builder, &self.asked[level], set, self.tree.levels[level][0].len())
            });
            let here = self.builder.and(wire, test);
            self.builder.or(any, here)
        })
    }
}

/// Each different entry of some states, with the states that have it.
fn grouped<T: Ord>(entries: impl Iterator<Item = (usize, T)>) -> Vec<(T, StateSet)> {
    let mut groups = Vec::<(T, StateSet)>::new();
    for (state, entry) in entries {
        let place = groups.binary_search_by(|group| group.0.cmp(&entry));
        let place = place.unwrap_or_else(|place| {
            groups.insert(place, (entry, StateSet::default()));
            place
        });
        groups[place].1.insert(state);
    }
    groups
}
