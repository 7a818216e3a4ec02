//! Streams of spaceships that pass each other, after Adam P. Goucher's StreamLife.
//!
//! A square that holds two opposed streams of `n` ships takes about `n`² different forms, while
//! each stream alone takes `n`. So the cells are kept in two layers, whose union is the pattern:
//! those that move *forward* along one axis, and all the others.
//!
//! A square *drifts* if four generations only move its cells, by the axis's ships' distance. Then
//! every later four do the same, so its cells stay in the *lanes* that they have in the first four.
//! If both layers of a square drift, and their lanes are too far apart for any cell to have
//! neighbours in both, the union of their separate futures is exactly the future of their union.
//! That is all that correctness rests on. Which layer a cell is put in matters only to speed.

use std::fmt;
use std::mem::take;

use bytemuck::cast_slice;

use super::evolve::{Block, Step, Time, ninths};
use super::leaves::{self, PlaneKey};
use super::store::{BASE_LEVEL, Kind, TableId};
use super::table::Id;
use super::worker::{UnlessStopped, Worker};
use crate::base::bits;
use crate::cells::{EMPTY, Quadrants};
use crate::engine::squares::{SIDE, Square, unspoiled};

/// The period of Life's glider and of its three common orthogonal ships.
pub(in crate::engine) const PERIOD: usize = 4;

/// There are too few squares above this level to matter.
const HIGHEST_DRIFTING_LEVEL: usize = 30;

/// A line along which Life's common ships move, as how far they go forward in a period.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Axis {
    right: i32,
    down: i32,
}

impl Axis {
    pub(in crate::engine) const ALL: [Axis; 4] = [
        Axis { right: 1, down: 1 },
        Axis { right: 1, down: -1 },
        Axis { right: 2, down: 0 },
        Axis { right: 0, down: 2 },
    ];

    /// Whether a square has only moved, backward and forward, as far as can be told.
    pub(in crate::engine) fn drifts(self, before: &Square, after_period: &Square) -> [bool; 2] {
        [-1, 1].map(|sign| {
            after_period.is_moved(before, [sign * self.right, sign * self.down], PERIOD)
        })
    }

    /// A number that all cells on one line along the axis share.
    fn lane(self, x: i32, y: i32) -> i32 {
        x * self.down.signum() - y * self.right.signum()
    }
}

impl Default for Axis {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl fmt::Display for Axis {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match (self.right, self.down) {
            (0, _) => "north and south",
            (_, 0) => "west and east",
            (_, 1..) => "north-west and south-east",
            _ => "south-west and north-east",
        })
    }
}

/// How a square moves.
#[derive(Clone, Copy)]
struct Flow {
    /// Backward and forward. A square with no cells to tell by does both.
    drifts: [bool; 2],
    /// A bit for each road in which it has cells, counted from the road through its centre, modulo
    /// each of [`Flow::MODULI`]. Two roads that are far apart are seldom close in both.
    roads: [u64; 2],
}

impl Flow {
    const MODULI: [i32; 2] = [61, 59];

    /// The lanes in a road. Two neighbours of one cell are at most this many lanes apart.
    const ROAD: i32 = 4;

    const EMPTY: Flow = Flow { drifts: [true; 2], roads: [0; 2] };

    /// [`Flow::EMPTY`] is zeros, as the memo of the empty square must be.
    fn to_memo(self) -> [u32; 4] {
        let ([backward, forward], [one, other]) =
            (self.drifts.map(|drifts| u32::from(!drifts)), self.roads);
        [
            (one >> 32) as u32 | backward << 29 | forward << 30,
            one as u32,
            (other >> 32) as u32,
            other as u32,
        ]
    }

    fn from_memo([first, one, high, other]: [u32; 4]) -> Self {
        let join = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
        let roads = [join(first & !(3 << 29), one), join(high, other)];
        Flow { drifts: [29, 30].map(|bit| first >> bit & 1 == 0), roads }
    }

    /// The argument with which [`Flow::with`] moves a part by this many lanes.
    fn offset(lanes: i32) -> [u32; 2] {
        Self::MODULI.map(|modulus| lanes.div_euclid(Self::ROAD).rem_euclid(modulus) as u32)
    }

    fn with(self, part: Flow, offset: [u32; 2]) -> Self {
        let roads = [0, 1]
            .map(|index| self.roads[index] | Self::turned(part.roads[index], index, offset[index]));
        Flow { drifts: [0, 1].map(|way| self.drifts[way] & part.drifts[way]), roads }
    }

    fn turned(roads: u64, index: usize, by: u32) -> u64 {
        let modulus = Self::MODULI[index] as u32;
        (roads << by | roads >> (modulus - by)) & ((1 << modulus) - 1)
    }

    fn passes(self, other: Flow) -> bool {
        let is_clear = |index: usize| {
            let [ours, theirs] = [self, other].map(|flow| flow.roads[index]);
            (ours | Self::turned(ours, index, 1)) & (theirs | Self::turned(theirs, index, 1)) == 0
        };
        (self.drifts != [false; 2]) & (other.drifts != [false; 2]) & (is_clear(0) | is_clear(1))
    }

    fn belongs_in_front(self) -> bool {
        self.drifts == [false, true]
    }
}

impl Step {
    /// [`Step::advance`] for two layers: the others, and those that move forward.
    pub(super) fn advance_streams(
        &self,
        worker: &mut Worker,
        level: usize,
        time: Time,
        pairs: &[Block<2>],
    ) -> UnlessStopped<Vec<[Id; 2]>> {
        if level > HIGHEST_DRIFTING_LEVEL {
            return self.recall(worker, level, time, pairs);
        }
        // With an empty layer there is nothing to keep apart, and that is the commonest case by far.
        let is_mixed = |pair: &Block<2>| pair.iter().all(|layer| *layer != [EMPTY; 4]);
        let places: Vec<_> = (0..pairs.len()).filter(|&place| is_mixed(&pairs[place])).collect();
        if places.is_empty() {
            return self.recall(worker, level, time, pairs);
        }
        let mixed: Vec<_> = places.iter().map(|&place| pairs[place]).collect();
        let flows = self.flows(worker, level, mixed.as_flattened())?;
        let passing = places.into_iter().zip(flows.as_chunks::<2>().0);
        let passing: Vec<_> = passing.filter(|(_, [back, front])| back.passes(*front)).collect();

        let mut entangled = pairs.to_vec();
        let apart: Vec<_> = passing.iter().map(|&(place, _)| take(&mut entangled[place])).collect();
        let apart = self.recall::<1>(worker, level, time, cast_slice(&apart))?;
        let mut results = self.recall(worker, level, time, &entangled)?;
        for ((place, [back, front]), &result) in
            passing.into_iter().zip(apart.as_flattened().as_chunks().0)
        {
            results[place] = match result {
                [alone, EMPTY] if back.belongs_in_front() => [EMPTY, alone],
                [EMPTY, alone] if !front.drifts[1] => [alone, EMPTY],
                both => both,
            };
        }
        Ok(results)
    }

    /// At the base, two layers that may touch are stepped as one. The result goes whole into the
    /// layer that suits it.
    pub(super) fn sort_into_streams(
        &self,
        worker: &mut Worker,
        time: Time,
        pairs: &[Block<2>],
    ) -> UnlessStopped<Vec<[Id; 2]>> {
        let layers: Vec<PlaneKey> = worker.keys(TableId::PLANES, cast_slice(pairs));
        let unions = layers.as_chunks::<8>().0.iter().flat_map(|leaves| {
            (0..4)
                .map(|part| std::array::from_fn(|word| leaves[part][word] | leaves[part + 4][word]))
        });
        let unions = leaves::ids(worker, 1, &unions.collect::<Vec<_>>())?;
        let flows = self.flows(worker, BASE_LEVEL, cast_slice(&unions))?;
        let results = self.recall::<1>(worker, BASE_LEVEL, time, cast_slice(&unions))?;
        let sorted =
            |(flow, [id]): (Flow, [Id; 1])| if flow.belongs_in_front() { [0, id] } else { [id, 0] };
        Ok(flows.into_iter().zip(results).map(sorted).collect())
    }

    fn flows(
        &self,
        worker: &mut Worker,
        level: usize,
        blocks: &[Quadrants],
    ) -> UnlessStopped<Vec<Flow>> {
        let table_id = TableId { level, kind: Kind::Flows };
        let ids = worker.ids(table_id, blocks)?;
        let memos = worker.memos(table_id, &ids, |worker, blocks: &[Quadrants]| {
            let flows = match level {
                BASE_LEVEL => flows_of_cells(self, leaves::squares(worker, 1, blocks)),
                _ => self.flows_of_parts(worker, level, blocks)?,
            };
            Ok(flows.into_iter().map(Flow::to_memo).collect())
        })?;
        Ok(memos.into_iter().map(Flow::from_memo).collect())
    }

    /// The ninths overlap by more than their spoiled rims, so between them they tell all.
    fn flows_of_parts(
        &self,
        worker: &mut Worker,
        level: usize,
        blocks: &[Quadrants],
    ) -> UnlessStopped<Vec<Flow>> {
        let ninths = ninths::<1>(worker, level, cast_slice(blocks));
        let parts = self.flows(worker, level - 1, ninths.as_flattened())?;
        let offsets: [_; 9] = std::array::from_fn(|ninth| {
            Flow::offset(self.axis.lane(ninth as i32 % 3 - 1, ninth as i32 / 3 - 1) << (level - 2))
        });
        let whole = |parts: &[Flow; 9]| {
            parts
                .iter()
                .zip(offsets)
                .fold(Flow::EMPTY, |flow, (&part, offset)| flow.with(part, offset))
        };
        Ok(parts.as_chunks().0.iter().map(whole).collect())
    }
}

fn flows_of_cells(Step { stepper, axis, .. }: &Step, before: Vec<Square>) -> Vec<Flow> {
    let (mut now, mut visited) = (before.clone(), vec![Square::default(); before.len()]);
    for generation in 0..PERIOD {
        for (visited, now) in visited.iter_mut().zip(&now) {
            (generation..SIDE - generation)
                .for_each(|x| visited.0[x] |= now.0[x] & unspoiled(generation));
        }
        stepper.step(&mut now, 0, 1);
    }
    let flow = |((before, after), visited): ((&Square, &Square), &Square)| {
        let mut flow = Flow { drifts: axis.drifts(before, after), ..Flow::EMPTY };
        if flow.drifts == [false; 2] {
            return flow;
        }
        for (x, &column) in (-16..).zip(&visited.0) {
            for y in bits::ones(column.into()) {
                let offset = Flow::offset(axis.lane(x, y as i32 - 16));
                flow = flow.with(Flow { roads: [1; 2], ..Flow::EMPTY }, offset);
            }
        }
        flow
    };
    before.iter().zip(&now).zip(&visited).map(flow).collect()
}
