//! The circuit of a rule that is looked up by sums: adders for the sums, and gates for its tree.

use super::diagram;
use super::nearby::add_by_columns;
use super::view::View;
use crate::compile::circuit::{Builder, Circuit, Number, Wire};
use crate::compile::codegen;
use crate::platform::threads::with_stack;
use crate::rule::{DecisionTree, Lookup, WeightedSum};

/// The most inputs for which a search for few gates is made.
const FEW_INPUTS: usize = 9;

pub(super) fn next_state(builder: &mut Builder, rule: &Lookup, view: View) -> Vec<Wire> {
    let totals: Vec<_> = rule.sums.iter().map(|sum| total(builder, sum, view)).collect();
    from_totals(builder, rule, &totals)
}

/// What the cell at `offset` adds to a sum for each unit of a weight of this sign.
pub(super) fn value(
    builder: &mut Builder,
    sum: &WeightedSum,
    sign: i32,
    view: View,
    offset: [i32; 2],
) -> Number {
    let (cell, highest) = (view.cell(builder, offset), sum.highest_value().into());
    let bit = |bit| {
        builder.is_among(&cell, view.states, |state| sum.term(sign, state as u8) >> bit & 1 == 1)
    };
    Number::new((0..Number::width_for(highest)).map(bit).collect(), highest)
}

pub(super) fn total(builder: &mut Builder, sum: &WeightedSum, view: View) -> Vec<Wire> {
    let terms = sum.cells.iter().map(|cell| {
        let value = value(builder, sum, cell.weight.signum(), view, [cell.right, cell.down]);
        (cell.right, value, cell.weight.abs())
    });
    let terms = terms.collect();
    add_by_columns(builder, terms).finish(builder).bits
}

/// Which way to make a tree's gates is best depends on the rule, so each is tried.
pub(super) fn from_totals(builder: &mut Builder, rule: &Lookup, totals: &[Vec<Wire>]) -> Vec<Wire> {
    let (tree, wires) = (&rule.tree, totals.concat());
    let mut blank = Builder::new(builder.has_ternary);
    let all = blank.inputs(0, wires.len(), [0; 2]);
    let mut rest = &all[..];
    let inputs: Vec<_> = totals
        .iter()
        .map(|bits| rest.split_off(..bits.len()).unwrap_or_default().to_vec())
        .collect();

    let mut ways = vec![by_selections(blank.clone(), tree, &inputs)];
    if inputs.iter().all(|bits| bits.len() <= 8) {
        ways.push(diagram::of_tree(&blank, tree, &inputs));
    }
    if all.len() <= FEW_INPUTS {
        ways.insert(0, by_search(blank, tree, &inputs));
    }
    let cost = |circuit: &Circuit| codegen::instructions(circuit, builder.has_ternary);
    let best = ways.into_iter().min_by_key(cost).expect("there is a way");
    builder.insert(&best, |_, tap| wires[tap.plane])
}

fn by_search(mut builder: Builder, tree: &DecisionTree, inputs: &[Vec<Wire>]) -> Circuit {
    let next_state = |mut row: usize| {
        let total = |(bits, nodes): (&Vec<Wire>, &Vec<Vec<u32>>)| {
            let total = row % (1 << bits.len());
            row >>= bits.len();
            (total < nodes[0].len()).then_some(total)
        };
        let totals = inputs.iter().zip(&tree.levels).map(total).collect::<Option<Vec<_>>>()?;
        Some(tree.next_state(|level| totals[level]))
    };
    let bit =
        |bit| builder.function(&inputs.concat(), |row| Some(next_state(row)? >> bit & 1 == 1));
    let next: Vec<_> = (0..inputs[0].len()).map(bit).collect();
    builder.finish(&next)
}

/// Each node selects among its entries, by one bit of its total after another.
fn by_selections(mut builder: Builder, tree: &DecisionTree, inputs: &[Vec<Wire>]) -> Circuit {
    let known = tree.levels.iter().map(|nodes| vec![None; nodes.len()]).collect();
    let next = Selections { builder: &mut builder, tree, inputs, known }
        .node(inputs.len() - 1, tree.root());
    builder.finish(&next)
}

struct Selections<'a> {
    builder: &'a mut Builder,
    tree: &'a DecisionTree,
    inputs: &'a [Vec<Wire>],
    /// By level and node.
    known: Vec<Vec<Option<Vec<Wire>>>>,
}

impl Selections<'_> {
    fn node(&mut self, level: usize, node: u32) -> Vec<Wire> {
        if let Some(next) = &self.known[level][node as usize] {
            return next.clone();
        }
        let next = self.among(level, &self.inputs[level], &self.tree.levels[level][node as usize]);
        self.known[level][node as usize].insert(next).clone()
    }

    fn among(&mut self, level: usize, bits: &[Wire], entries: &[u32]) -> Vec<Wire> {
        let Some((&top, lower)) = bits.split_last() else {
            return match level {
                0 => Builder::constant(entries[0] as usize, self.inputs[0].len()),
                _ => with_stack(|| self.node(level - 1, entries[0])),
            };
        };
        let (low, high) = entries.split_at(entries.len().min(1 << lower.len()));
        let if_clear = self.among(level, lower, low);
        if low.starts_with(high) {
            return if_clear;
        }
        let if_set = self.among(level, lower, high);
        self.builder.select_all(top, &if_set, &if_clear)
    }
}
