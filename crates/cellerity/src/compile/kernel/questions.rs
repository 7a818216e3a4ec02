//! A circuit from a rule that is written as questions about a cell's neighbours.
//!
//! The rule is run for each state and each way in which its questions can be answered. Each question that it
//! then asks is a selection between what follows from its two answers.

use crate::compile::circuit::{Builder, Wire};

/// The next state of a cell in some state, from the answers that it gets.
pub(super) type Procedure<'a, Q> = &'a dyn Fn(u8, &mut dyn FnMut(Q) -> bool) -> u8;

/// With no more inputs than this, a search finds fewer gates than the selections take.
const FEW_INPUTS: usize = 6;

enum Tree<Q> {
    State(u8),
    /// What follows from no, and from yes.
    Question(Q, Box<[Tree<Q>; 2]>),
}

pub(super) struct Questions<Q> {
    /// For each state.
    trees: Vec<Tree<Q>>,
    /// Each question that can be asked.
    pub(super) all: Vec<Q>,
}

impl<Q: Copy + PartialEq> Questions<Q> {
    pub(super) fn of(states: usize, rule: Procedure<Q>) -> Self {
        let mut all = Vec::new();
        let trees = (0..states).map(|own| explore(own as u8, rule, &mut Vec::new(), &mut all));
        Questions { trees: trees.collect(), all }
    }

    /// `answer` is asked for each question when it is first needed.
    pub(super) fn next_state(
        &self,
        builder: &mut Builder,
        own: &[Wire],
        mut answer: impl FnMut(&mut Builder, Q) -> Wire,
    ) -> Vec<Wire> {
        if own.len() + self.all.len() <= FEW_INPUTS {
            let answers = self.all.iter().map(|&question| answer(builder, question));
            let inputs: Vec<_> = own.iter().copied().chain(answers).collect();
            let bit = |bit| {
                builder.function(&inputs, |row| Some(self.look_up(row, own.len())? >> bit & 1 == 1))
            };
            return (0..own.len()).map(bit).collect();
        }
        let mut answers = vec![None; self.all.len()];
        let mut answer = |builder: &mut Builder, question: Q| {
            *answers[self.place_of(question)].get_or_insert_with(|| answer(builder, question))
        };
        by_state(builder, &self.trees, own, own.len(), &mut answer)
    }

    /// `row` has the state in its lowest bits, and then the answers.
    fn look_up(&self, row: usize, planes: usize) -> Option<u8> {
        let mut tree = self.trees.get(row % (1 << planes))?;
        loop {
            match tree {
                Tree::State(state) => return Some(*state),
                Tree::Question(question, next) => {
                    tree = &next[row >> planes >> self.place_of(*question) & 1]
                }
            }
        }
    }

    fn place_of(&self, question: Q) -> usize {
        self.all.iter().position(|&one| one == question).expect("every question is listed")
    }
}

/// What a cell does after the answers that are `known`. New questions are added to `all`.
fn explore<Q: Copy + PartialEq>(
    own: u8,
    rule: Procedure<Q>,
    known: &mut Vec<(Q, bool)>,
    all: &mut Vec<Q>,
) -> Tree<Q> {
    let mut first_unknown = None;
    let state = rule(own, &mut |question| {
        let answer = known.iter().find(|known| known.0 == question).map(|known| known.1);
        first_unknown = first_unknown.or(answer.is_none().then_some(question));
        answer.unwrap_or(false)
    });
    let Some(question) = first_unknown else { return Tree::State(state) };
    all.extend((!all.contains(&question)).then_some(question));
    let next = [false, true].map(|answer| {
        known.push((question, answer));
        let tree = explore(own, rule, known, all);
        known.pop();
        tree
    });
    Tree::Question(question, Box::new(next))
}

/// Selects among `trees` by the lowest `bits` of the state. It finishes one half before it starts the other, so
/// that few wires wait in memory.
fn by_state<Q: Copy>(
    builder: &mut Builder,
    trees: &[Tree<Q>],
    bits: &[Wire],
    planes: usize,
    answer: &mut impl FnMut(&mut Builder, Q) -> Wire,
) -> Vec<Wire> {
    let Some((&top, lower)) = bits.split_last() else {
        return selections(builder, &trees[0], planes, answer);
    };
    let mut halves = trees.chunks(1 << lower.len());
    let mut next = || halves.next().map(|half| by_state(builder, half, lower, planes, answer));
    match (next().expect("there is a state"), next()) {
        (low, Some(high)) => builder.select_all(top, &high, &low),
        (low, None) => low,
    }
}

fn selections<Q: Copy>(
    builder: &mut Builder,
    tree: &Tree<Q>,
    planes: usize,
    answer: &mut impl FnMut(&mut Builder, Q) -> Wire,
) -> Vec<Wire> {
    match tree {
        Tree::State(state) => Builder::constant((*state).into(), planes),
        Tree::Question(question, next) => {
            let [no, yes] = next.each_ref().map(|tree| selections(builder, tree, planes, answer));
            let test = answer(builder, *question);
            builder.select_all(test, &yes, &no)
        }
    }
}
