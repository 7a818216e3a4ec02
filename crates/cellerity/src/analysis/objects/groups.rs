//! Cells in *groups*, each of which may be an object or a few of them.
//!
//! A clump that does not repeat alone is *active*. It may still be part of something that does: a pentadecathlon
//! is in two halves at times, and a queen bee needs her blocks. So active clumps are first tried with what is
//! near them. If that does not repeat either, they are tried with less.
//!
//! *Steady* clumps do repeat alone, but may not when together: a snacker is a pentadecathlon between four eaters.
//! So those that come near each other in any phase are tried in pairs, and are active if the pair does not repeat.

use crate::analysis::alone;
use crate::analysis::cache::ShapeCache;
use crate::analysis::orbit::RunContext;
use crate::base::{Result, Track, any_meeting};
use crate::cells::list::{self, Cell, Clumps, Sets};

/// What an active clump is joined with.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Joining {
    /// All clumps within 16 cells, times the rule's range.
    Wide,
    /// The active clumps within half of that.
    Near,
    /// Here steady clumps are not joined either.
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

    /// A group does not depend on the cells that are further from its box than this. That allows for a clump near it,
    /// and for another near that one, which can make it active.
    pub(super) fn margin(context: &RunContext) -> i64 {
        2 * (Joining::Wide.distance(context) + (WIDEST_TRIED + 1) * context.range())
    }
}

pub(super) struct Grouper<'a> {
    context: &'a RunContext<'a>,
    parity: u64,
    /// The track of each steady shape, counted from its first cell.
    tracks: ShapeCache<Option<Track>, { 1 << 14 }>,
    /// Whether two steady clumps repeat together.
    pairs: ShapeCache<bool, { 1 << 14 }>,
}

impl<'a> Grouper<'a> {
    pub(super) fn new(parity: u64, context: &'a RunContext) -> Self {
        Grouper { context, parity, tracks: ShapeCache::default(), pairs: ShapeCache::default() }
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
                match self.track(clump)? {
                    Some(track) => steady.push((clump, track)),
                    None => active.extend_from_slice(clump),
                }
            }
        }
        let pairs = self.near_pairs(&mut steady, &mut active)?;
        active.sort_unstable();

        // The active cells are numbered first, and then the steady clumps.
        let (first_steady, distance) = (active.len(), joining.distance(context));
        let mut sets = Sets::new(first_steady + steady.len());
        list::link(&active, [distance; 2], |one, other| sets.join(one, other));
        pairs
            .into_iter()
            .for_each(|[one, other]| sets.join(first_steady + one, first_steady + other));
        if joining == Joining::Wide && !active.is_empty() {
            for (number, (clump, _)) in
                (first_steady..).zip(&steady).filter(|it| !it.1.0.is_empty())
            {
                let [first, last] = list::corners(*clump);
                let near = [first.map(|at| at - distance), last.map(|at| at + distance)];
                list::within(&active, near).for_each(|cell| sets.join(cell, number));
            }
        }
        let (count, labels) = sets.into_labels();
        let of_steady = steady.iter().zip(&labels[first_steady..]);
        let labelled = active.iter().copied().zip(labels.iter().copied()).chain(
            of_steady.flat_map(|((clump, _), &label)| clump.iter().map(move |&cell| (cell, label))),
        );
        let mut groups = Clumps::default();
        groups.add_labelled(count, labelled);
        groups.tidy();
        Ok(groups)
    }

    /// The indices of the steady clumps that come near each other, and still repeat. The cells of those that do not
    /// are moved to `active`.
    fn near_pairs(
        &mut self,
        steady: &mut [(&[Cell], Track)],
        active: &mut Vec<Cell>,
    ) -> Result<Vec<[usize; 2]>> {
        let boxes: Vec<_> = steady.iter().map(|(_, track)| Track::fixed(track.corners)).collect();
        let (context, mut pairs, mut disturbed) = (self.context, Vec::new(), Vec::new());
        any_meeting(&boxes, context.gap(), |one, other| {
            let both = [steady[one], steady[other]];
            if both.iter().any(|(_, track)| track.period > 1 || track.moves()) {
                let mut cells = [both[0].0, both[1].0].concat();
                cells.sort_unstable();
                let repeats = match self.pairs.get(&cells, context) {
                    Some(known) => known,
                    None => {
                        let motion =
                            alone::motion(&cells, self.parity, LONGEST_TRIED.pow(2), context)?;
                        self.pairs.insert(&cells, motion.is_some(), context)
                    }
                };
                if repeats { pairs.push([one, other]) } else { disturbed.extend([one, other]) }
            }
            Ok(false)
        })?;
        disturbed
            .into_iter()
            .for_each(|at| active.extend_from_slice(std::mem::take(&mut steady[at].0)));
        pairs.retain(|pair| pair.iter().all(|&at| !steady[at].0.is_empty()));
        Ok(pairs)
    }

    /// `None` if it is active.
    fn track(&mut self, clump: &[Cell]) -> Result<Option<Track>> {
        let (context, first) = (self.context, clump[0].place());
        if let Some(known) = self.tracks.get(clump, context) {
            return Ok(known.map(|track| track.moved(first)));
        }
        // Two boxes that are near each other must be within the widest joining, which the margin allows for.
        let most = Joining::Wide.distance(context) / 2 - context.range();
        let [least, greatest] = list::corners(clump);
        let track = alone::orbit(clump, self.parity, LONGEST_TRIED, context)?.map(|orbit| {
            let within = |at: [i64; 2]| {
                [0, 1].map(|axis| at[axis].clamp(least[axis] - most, greatest[axis] + most))
            };
            Track { corners: orbit.track().corners.map(within), ..orbit.track() }
        });
        self.tracks.insert(clump, track.map(|track| track.moved(first.map(|at| -at))), context);
        Ok(track)
    }
}
