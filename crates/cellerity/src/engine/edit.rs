//! Which changes are made in place, by the engines that hold only the occupied blocks of a board.

use crate::base::{Point, Rect};
use crate::cells::Pattern;

/// A larger change goes cell by cell no faster than all the blocks are made again.
const LONGEST_SIDE: u64 = 1 << 12;
const MOST_CELLS: u64 = 1 << 16;
const MOST_BLOCKS: usize = 1 << 16;

/// An area that is farther from the origin may need another.
const FARTHEST: u64 = 1 << 56;

pub(super) struct SmallEdit {
    /// The area's first cell and its last, counted from the origin.
    pub(super) corners: [[i64; 2]; 2],
    /// The column and row of each block that it meets.
    pub(super) blocks: Vec<[i64; 2]>,
    /// Those that the new cells may need, with their neighbours.
    pub(super) most_new_blocks: usize,
}

impl SmallEdit {
    /// `None` unless putting `cells` in `area` is such a change. The blocks have these `sides`.
    pub(super) fn new(
        area: &Rect,
        cells: &Pattern,
        origin: &Point,
        sides: [usize; 2],
    ) -> Option<Self> {
        let first: [i64; 2] = area.corner().offset_from(origin).into();
        let is_small = area.width <= LONGEST_SIDE
            && area.height <= LONGEST_SIDE
            && cells.population() <= MOST_CELLS;
        if !is_small || first.iter().any(|at| at.unsigned_abs() > FARTHEST) {
            return None;
        }
        let size: [usize; 2] = area.size().into();
        let near: usize = [0, 1].map(|axis| size[axis] / sides[axis] + 4).into_iter().product();
        Some(SmallEdit {
            corners: [first, [0, 1].map(|axis| first[axis] + size[axis] as i64 - 1)],
            blocks: area.blocks(origin, sides, MOST_BLOCKS)?.collect(),
            most_new_blocks: near.min(9 * cells.population().at_most(MOST_CELLS) as usize),
        })
    }
}
