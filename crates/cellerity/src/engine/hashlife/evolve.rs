//! Gosper's recursion, on many squares at once.
//!
//! The future of a square's centre follows from the square alone. Nine overlapping squares of half
//! the size are taken through the first half of the time, and the four squares that their centres
//! make through the second half. Each of those stages is done for a whole batch before the next
//! starts, so that the cache misses of its look-ups overlap.

use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use num_bigint::BigUint;

use super::leaves;
use super::stepper::{BaseStepper, RIM};
use super::store::{BASE_LEVEL, Kind, TableId};
use super::streams::Axis;
use super::table::{Id, View};
use super::worker::{Stopped, UnlessStopped, Worker};
use crate::cells::Quadrants;
use crate::platform::threads::MOST_LEVELS_AT_ONCE;

/// How far a square of level `k` is taken.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Time {
    Zero,
    /// As long as a change takes to go 2^(`k` - 2) cells: all that the square can tell.
    Full,
    /// What is left of the step after whole multiples of that, if it is not 0. So a step of any
    /// length is one recursion, in which each level knows only two lengths of time.
    Rest,
}

/// A square, as its quadrants in each layer.
pub(super) type Block<const LAYERS: usize> = [Quadrants; LAYERS];

/// Squares whose future is needed, and that lay too deep for the stack.
pub(super) struct Postponed {
    level: usize,
    time: Time,
    layers: usize,
    blocks: Vec<Quadrants>,
}

/// One step of the whole pattern.
pub(super) struct Step {
    pub(super) stepper: Arc<BaseStepper>,
    /// The parity of the generation that it starts from.
    pub(super) phase: usize,
    /// Where there are two layers, the line along which they move.
    pub(super) axis: Axis,
    /// Its length, as the most cells that a change can go. Under a rule of range 1, that is its generations.
    pub(super) distance: BigUint,
    lowest_bit: usize,
}

impl Step {
    pub(super) fn new(
        stepper: Arc<BaseStepper>,
        phase: usize,
        axis: Axis,
        generations: &BigUint,
    ) -> Self {
        let distance = generations << stepper.range_exponent;
        let lowest_bit = distance.trailing_zeros().map_or(usize::MAX, |bit| bit as usize);
        Step { stepper, phase, axis, distance, lowest_bit }
    }

    /// The centre of the root after the whole step. Squares that are postponed are worked out from the top of
    /// the stack, and whatever needed them starts again, and now finds their memos.
    pub(super) fn advance_root<const LAYERS: usize>(
        &self,
        worker: &mut Worker,
        level: usize,
        root: Block<LAYERS>,
    ) -> UnlessStopped<[Id; LAYERS]> {
        let mut waiting: Vec<Postponed> = Vec::new();
        loop {
            let top = waiting.last().map_or(level, |squares| squares.level);
            worker.lowest_level = top.saturating_sub(MOST_LEVELS_AT_ONCE);
            let outcome = match waiting.last() {
                None => {
                    self.advance(worker, level, Time::Rest, &[root]).map(|centres| Some(centres[0]))
                }
                Some(Postponed { time, layers: 1, blocks, .. }) => {
                    self.recall::<1>(worker, top, *time, cast_slice(blocks)).map(|_| None)
                }
                Some(Postponed { time, blocks, .. }) => {
                    self.recall::<2>(worker, top, *time, cast_slice(blocks)).map(|_| None)
                }
            };
            match outcome {
                Ok(Some(centre)) => return Ok(centre),
                Ok(None) => drop(waiting.pop()),
                Err(stopped) => waiting.push(worker.postponed.take().ok_or(stopped)?),
            }
        }
    }

    /// The centres of `blocks` after `time`.
    fn advance<const LAYERS: usize>(
        &self,
        worker: &mut Worker,
        level: usize,
        time: Time,
        blocks: &[Block<LAYERS>],
    ) -> UnlessStopped<Vec<[Id; LAYERS]>> {
        match (time, LAYERS) {
            (Time::Zero, _) => self.centres(worker, level, blocks.as_flattened()).map(regrouped),
            (_, 1) => self.recall(worker, level, time, blocks),
            _ => self.advance_streams(worker, level, time, cast_slice(blocks)).map(regrouped),
        }
    }

    pub(super) fn recall<const LAYERS: usize>(
        &self,
        worker: &mut Worker,
        level: usize,
        time: Time,
        blocks: &[Block<LAYERS>],
    ) -> UnlessStopped<Vec<[Id; LAYERS]>> {
        let ids = worker.ids(table_id(level, time, LAYERS), blocks)?;
        self.recall_by_id(worker, level, time, &ids)
    }

    fn recall_by_id<const LAYERS: usize>(
        &self,
        worker: &mut Worker,
        level: usize,
        time: Time,
        ids: &[Id],
    ) -> UnlessStopped<Vec<[Id; LAYERS]>> {
        worker.memos(table_id(level, time, LAYERS), ids, |worker, blocks: &[Block<LAYERS>]| match (
            level, LAYERS,
        ) {
            (BASE_LEVEL, 1) => {
                let distance = match time {
                    Time::Full => RIM,
                    _ => self.distance.iter_u32_digits().next().unwrap_or(0) as usize % RIM,
                };
                leaves::advance(worker, self, cast_slice(blocks), distance).map(regrouped)
            }
            (BASE_LEVEL, _) => {
                self.sort_into_streams(worker, time, cast_slice(blocks)).map(regrouped)
            }
            _ => self.work_out(worker, level, time, blocks),
        })
    }

    fn work_out<const LAYERS: usize>(
        &self,
        worker: &mut Worker,
        level: usize,
        time: Time,
        blocks: &[Block<LAYERS>],
    ) -> UnlessStopped<Vec<[Id; LAYERS]>> {
        if level < worker.lowest_level {
            let blocks = blocks.as_flattened().into();
            worker.postponed = Some(Postponed { level, time, layers: LAYERS, blocks });
            return Err(Stopped);
        }
        let [first, second] = self.halves(level, time);
        let ninths = if (LAYERS, first) == (1, Time::Full) {
            let ids = ninths_by_id(worker, level, blocks.as_flattened())?;
            self.recall_by_id(worker, level - 1, first, &ids)?
        } else {
            let ninths = ninths(worker, level, blocks);
            self.advance(worker, level - 1, first, &ninths)?
        };
        let quarters: Vec<[Block<LAYERS>; 4]> = (ninths.as_chunks::<9>().0.iter())
            .map(|ninths| {
                let quarter = |at: usize| gathered(ninths, [at, at + 1, at + 3, at + 4]);
                [quarter(0), quarter(1), quarter(3), quarter(4)]
            })
            .collect();
        let quarters = self.advance(worker, level - 1, second, quarters.as_flattened())?;
        let centres: Vec<Block<LAYERS>> =
            quarters.as_chunks::<4>().0.iter().map(|four| gathered(four, [0, 1, 2, 3])).collect();
        worker.ids(TableId::nodes(level - 1), centres.as_flattened()).map(regrouped)
    }

    fn halves(&self, level: usize, time: Time) -> [Time; 2] {
        let half = level - 3;
        match time {
            Time::Rest => [
                if self.distance.bit(half as u64) { Time::Full } else { Time::Zero },
                if self.lowest_bit < half { Time::Rest } else { Time::Zero },
            ],
            _ => [time; 2],
        }
    }

    pub(super) fn centres(
        &self,
        worker: &mut Worker,
        level: usize,
        blocks: &[Quadrants],
    ) -> UnlessStopped<Vec<Id>> {
        if level == BASE_LEVEL {
            return leaves::advance(worker, self, blocks, 0);
        }
        let below = worker.view(TableId::nodes(level - 1));
        let centres: Vec<_> =
            blocks.iter().map(|block| overlaps(children(&below, block))[2]).collect();
        worker.ids(TableId::nodes(level - 1), &centres)
    }
}

fn table_id(level: usize, time: Time, layers: usize) -> TableId {
    let kind = match (time, layers) {
        (Time::Full, 1) => Kind::Nodes,
        (_, 1) => Kind::Rests,
        (Time::Full, _) => Kind::Pairs,
        _ => Kind::PairRests,
    };
    TableId { level, kind }
}

/// The nine overlapping squares of each block, in reading order.
pub(super) fn ninths<const LAYERS: usize>(
    worker: &Worker,
    level: usize,
    blocks: &[Block<LAYERS>],
) -> Vec<Block<LAYERS>> {
    let below = worker.view(TableId::nodes(level - 1));
    let of_layer = |layer: Quadrants| {
        let quadrants = children(&below, &layer);
        in_reading_order(quadrants, overlaps(quadrants))
    };
    let of_block = |block: &Block<LAYERS>| -> [Block<LAYERS>; 9] {
        let layers = block.map(of_layer);
        std::array::from_fn(|ninth| layers.map(|layer| layer[ninth]))
    };
    blocks.iter().map(of_block).collect::<Vec<_>>().into_flattened()
}

/// The nine overlapping ninths of each block, as nodes. Four are nodes already, which saves look-ups.
fn ninths_by_id(worker: &mut Worker, level: usize, blocks: &[Quadrants]) -> UnlessStopped<Vec<Id>> {
    let below = worker.view(TableId::nodes(level - 1));
    blocks.as_flattened().iter().for_each(|&id| below.prefetch(id));
    let keys: Vec<_> = blocks.iter().map(|block| overlaps(children(&below, block))).collect();
    let ids = worker.ids(TableId::nodes(level - 1), keys.as_flattened())?;
    let both = blocks.iter().zip(ids.as_chunks().0);
    Ok(both.map(|(&block, &ids)| in_reading_order(block, ids)).collect::<Vec<_>>().into_flattened())
}

#[inline(always)]
fn children(below: &View, &[nw, ne, sw, se]: &Quadrants) -> Quadrants<Quadrants> {
    [below.key(nw), below.key(ne), below.key(sw), below.key(se)]
}

/// The squares across the quadrants' borders: north, west, centre, east and south.
#[inline(always)]
fn overlaps([nw, ne, sw, se]: Quadrants<Quadrants>) -> [Quadrants; 5] {
    [
        [nw[1], ne[0], nw[3], ne[2]],
        [nw[2], nw[3], sw[0], sw[1]],
        [nw[3], ne[2], sw[1], se[0]],
        [ne[2], ne[3], se[0], se[1]],
        [sw[1], se[0], sw[3], se[2]],
    ]
}

#[inline(always)]
fn in_reading_order<T>(quadrants: Quadrants<T>, overlaps: [T; 5]) -> [T; 9] {
    let ([nw, ne, sw, se], [north, west, centre, east, south]) = (quadrants, overlaps);
    [nw, north, ne, west, centre, east, sw, south, se]
}

/// The block whose quadrants are these of `squares`.
#[inline(always)]
fn gathered<const LAYERS: usize>(
    squares: &[[Id; LAYERS]],
    [nw, ne, sw, se]: [usize; 4],
) -> Block<LAYERS> {
    let mut block = [[0; 4]; LAYERS];
    for (layer, quadrants) in block.iter_mut().enumerate() {
        *quadrants =
            [squares[nw][layer], squares[ne][layer], squares[sw][layer], squares[se][layer]];
    }
    block
}

/// Regroups ids so that each element has `LAYERS` of them.
fn regrouped<const LAYERS: usize>(ids: Vec<impl Pod>) -> Vec<[Id; LAYERS]> {
    bytemuck::allocation::try_cast_vec(ids).unwrap_or_else(|(_, ids)| cast_slice(&ids).to_vec())
}
