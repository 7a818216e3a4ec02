//! Rules whose next state is looked up by some sums over the cells nearby.
//!
//! A sum of one cell is that cell's state, and a sum in which one state alone has a value is a count. So this holds
//! a table of every arrangement, of counts, or of a weighted total.

use std::convert::Infallible;

use super::Neighbour;
use super::tree::{DecisionTree, NodeSet};
use crate::base::ensure;

/// The total of each cell's weight times its state's value, counted from the least that it can be.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct WeightedSum {
    pub(crate) cells: Vec<Neighbour>,
    pub(crate) values: Vec<u8>,
}

impl WeightedSum {
    /// The state of the cell so far right and down.
    pub(crate) fn of_cell([right, down]: [i32; 2], states: usize) -> Self {
        let values = (0..=u8::MAX).take(states).collect();
        WeightedSum { cells: vec![Neighbour { right, down, weight: 1 }], values }
    }

    pub(crate) fn highest_value(&self) -> u8 {
        self.values.iter().copied().fold(0, u8::max)
    }

    /// The most that it can be.
    pub(crate) fn span(&self) -> u64 {
        let weights = self.cells.iter().map(|cell| u64::from(cell.weight.unsigned_abs()));
        weights.sum::<u64>() * u64::from(self.highest_value())
    }

    /// What a cell of this weight adds in each state.
    pub(crate) fn term(&self, weight: i32, state: u8) -> usize {
        let value = self.values[usize::from(state)];
        let value = if weight < 0 { self.highest_value() - value } else { value };
        usize::from(value) * weight.unsigned_abs() as usize
    }
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Lookup {
    /// What each level of the tree asks for. The first is the cell's own state.
    pub(crate) sums: Vec<WeightedSum>,
    pub(crate) tree: DecisionTree,
    pub(crate) is_hexagonal: bool,
}

/// Says whether the sums from this level up can have these totals. Each can be 0.
pub(crate) type CanOccur<'a> = &'a dyn Fn(usize, &[usize]) -> bool;

impl Lookup {
    /// Asks for the next state at each of the totals that can occur.
    pub(crate) fn tabulate<E>(
        sums: Vec<WeightedSum>,
        can_occur: CanOccur,
        mut next_state: impl FnMut(&[usize]) -> Result<u8, E>,
    ) -> Result<Self, E> {
        let mut nodes = NodeSet::new(sums.len());
        add_cases(&mut nodes, &sums, can_occur, &mut next_state)?;
        Ok(Lookup { sums, tree: nodes.finish(), is_hexagonal: false })
    }

    /// [`tabulate`](Self::tabulate), where any totals can occur and nothing can fail.
    pub(crate) fn new(sums: Vec<WeightedSum>, next_state: impl Fn(&[usize]) -> u8) -> Self {
        let Ok(rule) = Self::tabulate::<Infallible>(sums, &|_, _| true, |all| Ok(next_state(all)));
        rule
    }

    pub(crate) fn states(&self) -> usize {
        self.sums[0].values.len()
    }

    pub(crate) fn reach(&self) -> [usize; 2] {
        let cells = self.sums.iter().flat_map(|sum| &sum.cells);
        cells.fold([1, 1], |[across, up], cell| {
            [
                across.max(cell.right.unsigned_abs() as usize),
                up.max(cell.down.unsigned_abs() as usize),
            ]
        })
    }

    /// `at` gives the state of the cell so far right and down.
    pub(crate) fn next_state(&self, at: impl Fn(i32, i32) -> u8) -> u8 {
        self.tree.next_state(|level| {
            let sum = &self.sums[level];
            sum.cells.iter().map(|cell| sum.term(cell.weight, at(cell.right, cell.down))).sum()
        })
    }

    /// Whether state 0 stays 0 among its like.
    pub(crate) fn is_still(&self) -> bool {
        self.next_state(|_, _| 0) == 0
    }

    /// Fails if it would have to be [`padded`](Self::padded), and has no state to spare.
    pub(crate) fn check_states(&self) -> crate::base::Result<()> {
        ensure!(
            self.states() < 256 || self.is_still(),
            "a rule in which state 0 does not stay 0 has at most 255 states"
        );
        Ok(())
    }

    /// A rule of other states that consults this one. It shows it each of its own states as the entry in `shown`,
    /// which has every state of this one, and the cells `rows_up` higher. `next_state` gets this rule's answer, and
    /// the totals of the cell's own state and of `others`.
    pub(crate) fn within(
        &self,
        shown: &[u8],
        rows_up: i32,
        others: Vec<WeightedSum>,
        next_state: impl Fn(u8, &[usize]) -> u8,
    ) -> Self {
        let mut sums = [vec![WeightedSum::of_cell([0; 2], shown.len())], others].concat();
        let (added, mut nodes) = (sums.len(), NodeSet::new(sums.len() + self.sums.len()));
        let mut below: Vec<_> = (0..=u8::MAX)
            .take(self.states())
            .map(|answer| {
                let next_state = &mut |totals: &[usize]| Ok(next_state(answer, totals));
                let Ok(node) = add_cases::<Infallible>(&mut nodes, &sums, &|_, _| true, next_state);
                node
            })
            .collect();
        for (level, old) in (added..).zip(&self.tree.levels) {
            let entries = |node: &Vec<u32>| node.iter().map(|&at| below[at as usize]).collect();
            below = old.iter().map(|node| nodes.add(level, entries(node))).collect();
        }
        sums.extend(self.sums.iter().map(|sum| WeightedSum {
            cells:
                sum.cells.iter().map(|&at| Neighbour { down: at.down - rows_up, ..at }).collect(),
            values: shown.iter().map(|&state| sum.values[usize::from(state)]).collect(),
        }));
        Lookup { sums, tree: nodes.finish(), is_hexagonal: self.is_hexagonal }
    }

    /// The same rule with one more state, which takes the place of 0. State 0 is then still, and counts as the other.
    pub(crate) fn padded(&self) -> Self {
        let extra = self.states() as u8;
        let shown: Vec<_> = (0..extra).chain([0]).collect();
        self.within(&shown, 0, Vec::new(), |next, own| match (own[0], next) {
            (0, _) => 0,
            (_, 0) => extra,
            _ => next,
        })
    }
}

/// Returns the node that asks for the last of `sums`.
fn add_cases<E>(
    nodes: &mut NodeSet,
    sums: &[WeightedSum],
    can_occur: CanOccur,
    next_state: &mut impl FnMut(&[usize]) -> Result<u8, E>,
) -> Result<u32, E> {
    let spans: Vec<_> = sums.iter().map(|sum| sum.span() as usize).collect();
    add_node(nodes, &spans, &mut vec![0; sums.len()], can_occur, next_state)
}

fn add_node<E>(
    nodes: &mut NodeSet,
    spans: &[usize],
    totals: &mut [usize],
    can_occur: CanOccur,
    next_state: &mut impl FnMut(&[usize]) -> Result<u8, E>,
) -> Result<u32, E> {
    let level = spans.len() - 1;
    let mut entries = Vec::with_capacity(spans[level] + 1);
    for total in 0..=spans[level] {
        totals[level] = total;
        entries.push(match level {
            // To repeat an entry saves gates.
            _ if total > 0 && !can_occur(level, totals) => entries[total - 1],
            0 => next_state(totals)?.into(),
            _ => add_node(nodes, &spans[..level], totals, can_occur, next_state)?,
        });
    }
    Ok(nodes.add(level, entries))
}
