//! Making a pattern from cells in any order, at any position.

use std::array;
use std::cmp::Ordering;

use hashbrown::HashMap;
use num_bigint::{BigInt, BigUint};

use super::Pattern;
use super::builder::build;
use super::leaf::{self, LEAF_LEVEL, Leaf};
use super::leaves::LeafBuilder;
use crate::base::{Coordinate, Point, Result, bits, cold_sort};
use crate::cells::rows;
use crate::platform::memory;

/// Up to this far from (0, 0), a position is a machine word.
const REACH: i64 = 1 << 60;

#[derive(Default)]
pub(crate) struct Scatter {
    near: Region,
    far: Vec<([BigInt; 2], u8)>,
    bytes_allowed: u128,
    cap: Option<u64>,
}

#[derive(Default)]
struct Region {
    /// By row and column of leaves, an index into each of `planes`.
    leaves: HashMap<(u64, u64), usize>,
    planes: Vec<Vec<u64>>,
    /// The next cell is likely to be in the same leaf as the last.
    recent: Option<((u64, u64), usize)>,
}

impl Scatter {
    pub(crate) fn within(cap: Option<u64>) -> Self {
        Scatter { cap, ..Self::default() }
    }

    /// A cell that is set twice has the later state.
    #[inline]
    pub(crate) fn set(&mut self, x: i64, y: i64, state: u8) {
        if [x, y].iter().all(|at| (-REACH..REACH).contains(at)) {
            self.near.set((x + REACH) as u64, (y + REACH) as u64, state);
        } else {
            self.far.push(([x.into(), y.into()], state));
        }
    }

    pub(crate) fn set_anywhere(&mut self, x: Coordinate, y: Coordinate, state: u8) {
        match x.to_i64().zip(y.to_i64()) {
            Some((x, y)) => self.set(x, y, state),
            None => self.far.push(([x.0, y.0], state)),
        }
    }

    /// Fails at the cap, or if the system has no memory for twice the cells so far. It is cheap to call often.
    #[inline]
    pub(crate) fn check_memory(&mut self) -> Result<()> {
        const BYTES_A_LEAF: u128 = 100;
        /// A far cell can have a node of its own on each of a hundred levels.
        const BYTES_A_FAR_CELL: u128 = 10_000;
        let bytes = self.near.leaves.len() as u128 * BYTES_A_LEAF
            + self.far.len() as u128 * BYTES_A_FAR_CELL;
        if bytes > self.bytes_allowed {
            memory::check(bytes, None)?;
            self.bytes_allowed = 2 * bytes;
        }
        memory::check_cap(bytes, self.cap)
    }

    pub(crate) fn finish(self) -> Result<Pattern> {
        let near = self.near.finish(Point::default().moved(-REACH, -REACH), self.cap)?;
        Ok(if self.far.is_empty() { near } else { near.union(&from_far_cells(self.far)) })
    }
}

/// Sorted as a walk of the tree meets them, the cells of each square are side by side.
fn from_far_cells(cells: Vec<([BigInt; 2], u8)>) -> Pattern {
    let [x, y] = [0, 1]
        .map(|axis| cells.iter().map(|cell| &cell.0[axis]).min().cloned().unwrap_or_default());
    let from_corner = |([right, down], state): ([BigInt; 2], u8)| {
        ([right - &x, down - &y].map(|offset| offset.into_parts().1), state)
    };
    let mut cells: Vec<_> = cells.into_iter().map(from_corner).collect();
    cold_sort::by(&mut cells, |one, other| walk_order(&one.0, &other.0));
    let bit = |at: &BigUint, index: usize| usize::from(at.bit(index as u64));

    let split = |level: usize, (start, end): (usize, usize)| {
        let quadrant = |[x, y]: &[BigUint; 2]| bit(x, level - 1) + 2 * bit(y, level - 1);
        let bounds: [_; 5] = array::from_fn(|first| {
            start + cells[start..end].partition_point(|cell| quadrant(&cell.0) < first)
        });
        array::from_fn(|part| {
            let (from, to) = (bounds[part], bounds[part + 1]);
            if from < to { (from, to) } else { (0, 0) }
        })
    };
    let leaf = |(start, end): (usize, usize)| {
        cells[start..end].iter().fold(Leaf::default(), |leaf, ([x, y], state)| {
            let cell = 1 << (8 * leaf::within(y) + leaf::within(x));
            array::from_fn(|plane| leaf[plane] & !cell | rows::planes_of(cell, *state)[plane])
        })
    };
    let bits = cells.iter().flat_map(|cell| &cell.0).map(BigUint::bits).max().unwrap_or(0);
    let tree = build(LEAF_LEVEL.max(bits as usize), (0, cells.len()), split, leaf);
    Pattern::new(Point { x: Coordinate(x), y: Coordinate(y) }, tree)
}

/// The axis with the highest differing bit decides, and y before x.
fn walk_order(one: &[BigUint; 2], other: &[BigUint; 2]) -> Ordering {
    let differing = |axis: usize| match (one[axis].bits(), other[axis].bits()) {
        (ours, theirs) if ours != theirs => ours.max(theirs),
        _ => (&one[axis] ^ &other[axis]).bits(),
    };
    let axis = usize::from(differing(1) >= differing(0));
    one[axis].cmp(&other[axis])
}

impl Region {
    #[inline]
    fn set(&mut self, x: u64, y: u64, state: u8) {
        while self.planes.len() < bits::bit_length(state) {
            self.planes.push(vec![0; self.leaves.len()]);
        }
        let (key, next) = ((y / 8, x / 8), self.leaves.len());
        let index = match self.recent {
            Some((recent, index)) if recent == key => index,
            _ => *self.leaves.entry(key).or_insert(next),
        };
        self.recent = Some((key, index));
        let bit = y % 8 * 8 + x % 8;
        for (plane, words) in self.planes.iter_mut().enumerate() {
            words.extend((index == next).then_some(0));
            words[index] = words[index] & !(1 << bit) | u64::from(state >> plane & 1) << bit;
        }
    }

    fn finish(self, corner: Point, cap: Option<u64>) -> Result<Pattern> {
        let mut leaves: Vec<_> = self.leaves.into_iter().collect();
        leaves.sort_unstable();
        let top = leaves.first().map_or(0, |((row, _), _)| *row);
        let left = leaves.iter().map(|((_, column), _)| *column).min().unwrap_or(0);
        let held = size_of_val(&leaves[..]) + 8 * self.planes.len() * leaves.len();
        let room = memory::room(cap, held as u128);
        let (mut builder, restate) =
            (LeafBuilder::within(room), |error| memory::against_whole(error, room, cap));
        for ((row, column), index) in leaves {
            let mut leaf = Leaf::default();
            leaf.iter_mut().zip(&self.planes).for_each(|(word, plane)| *word = plane[index]);
            builder.push(column - left, row - top, &leaf).map_err(restate)?;
        }
        builder.finish(corner.moved(8 * left as i64, 8 * top as i64)).map_err(restate)
    }
}
