//! Cells in *groups*, each of which may be an object or a few of them.
//!
//! A clump that does not repeat alone is *active*. It may still be part of something that does: a pentadecathlon
//! is in two halves at times, and a queen bee needs her blocks. So active clumps are first tried with what is
//! near them. If that does not repeat either, they are tried with less.

use crate::analysis::alone;
use crate::analysis::cache::ShapeCache;
use crate::analysis::orbit::RunContext;
use crate::base::Result;
use crate::cells::list::{self, Cell, Clumps, Sets};

/// What an active clump is joined with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Joining {
    /// All clumps within 16 cells, times the rule's range.
    Wide,
    /// The active clumps within half of that.
    Near,
    Nothing,
}

/// A wider clump, in units of the rule's range, is taken to be active without running it. So is one of a longer
/// period. Either is run later, in its group.
const WIDEST_TRIED: i64 = 32;
const LONGEST_TRIED: u64 = 16;

impl Joining {
    pub(super) fn narrower(self) -> Option<Self> {
        match self {
            Joining::Wide => Some(Joining::Near),
            Joining::Near => Some(Joining::Nothing),
            Joining::Nothing => None,
        }
    }

    fn distance(self, context: &RunContext) -> i64 {
        context.range() * if self == Joining::Wide { 16 } else { 8 }
    }

    /// A group does not depend on the cells that are further from its box than this.
    pub(super) fn margin(context: &RunContext) -> i64 {
        Joining::Wide.distance(context) + (WIDEST_TRIED + 2) * context.range()
    }
}

pub(super) struct Grouper<'a> {
    context: &'a RunContext<'a>,
    parity: u64,
    repeats: ShapeCache<bool, { 1 << 14 }>,
}

impl<'a> Grouper<'a> {
    pub(super) fn new(parity: u64, context: &'a RunContext) -> Self {
        Grouper { context, parity, repeats: ShapeCache::default() }
    }

    /// The groups of some sorted cells. A small clump whose box is `cut` off by the end of the list is left out.
    pub(super) fn groups(
        &mut self,
        cells: &[Cell],
        joining: Joining,
        cut: impl Fn([[i64; 2]; 2]) -> bool,
    ) -> Result<Clumps> {
        let (mut clumps, context) = (Clumps::default(), self.context);
        clumps.part(cells, context.gap());
        if joining == Joining::Nothing {
            return Ok(clumps);
        }
        let (mut active, mut steady) = (Vec::new(), Vec::new());
        for clump in clumps.iter() {
            let corners @ [first, last] = list::corners(clump);
            if (0..2).any(|axis| last[axis] - first[axis] >= WIDEST_TRIED * context.range()) {
                active.extend_from_slice(clump);
            } else if !cut(corners) {
                match self.repeats(clump)? {
                    true => steady.push((clump, corners)),
                    false => active.extend_from_slice(clump),
                }
            }
        }
        active.sort_unstable();

        // The active cells are numbered first, and then the steady clumps.
        let (mut sets, distance) =
            (Sets::new(active.len() + steady.len()), joining.distance(context));
        list::link(&active, [distance; 2], |one, other| sets.join(one, other));
        if joining == Joining::Wide && !active.is_empty() {
            for (number, &(_, [first, last])) in (active.len()..).zip(&steady) {
                let near = [first.map(|at| at - distance), last.map(|at| at + distance)];
                list::within(&active, near).for_each(|cell| sets.join(cell, number));
            }
        }
        let (count, labels) = sets.into_labels();
        let of_steady = steady.iter().zip(&labels[active.len()..]);
        let labelled = active.iter().copied().zip(labels.iter().copied()).chain(
            of_steady.flat_map(|((clump, _), &label)| clump.iter().map(move |&cell| (cell, label))),
        );
        let mut groups = Clumps::default();
        groups.add_labelled(count, labelled);
        groups.sort_each();
        Ok(groups)
    }

    fn repeats(&mut self, clump: &[Cell]) -> Result<bool> {
        if let Some(known) = self.repeats.get(clump, self.context) {
            return Ok(known);
        }
        let repeats = alone::motion(clump, self.parity, LONGEST_TRIED, self.context)?.is_some();
        Ok(self.repeats.insert(clump, repeats, self.context))
    }
}
