//! Moving cells between lanes, where sub-boards meet. The edges of the board are seams too.

use super::layout::{Axis, Layout, SubBoard};
use crate::base::Edges;
use crate::simd::{Vector, Words};

/// Gives each lane the cell in the lane of its neighbouring sub-board on one side.
///
/// The layout sees to it that a word takes all its cells from one word, some by one shift up and
/// the others by one shift down. `T` is [`Words`] in storage and a vector in use.
#[derive(Clone, Copy, Default)]
pub(super) struct Neighbour<T> {
    source_words: T,
    up: T,
    up_lanes: T,
    down: T,
    down_lanes: T,
    /// The lanes that have a closed edge on this side.
    walled_lanes: T,
}

impl Neighbour<Words> {
    fn link(&mut self, lane: usize, source: Option<usize>) {
        let (word, bit) = (lane / 64, lane % 64);
        let Some(source) = source else {
            self.walled_lanes[word] |= 1 << bit;
            return;
        };
        self.source_words[word] = (source / 64) as u64;
        let (count, lanes) = if bit >= source % 64 {
            (&mut self.up, &mut self.up_lanes)
        } else {
            (&mut self.down, &mut self.down_lanes)
        };
        count[word] = bit.abs_diff(source % 64) as u64;
        lanes[word] |= 1 << bit;
    }

    #[inline(always)]
    fn load<V: Vector>(&self) -> Neighbour<V> {
        Neighbour {
            source_words: V::word_order(&self.source_words),
            up: V::from_words(&self.up),
            up_lanes: V::from_words(&self.up_lanes),
            down: V::from_words(&self.down),
            down_lanes: V::from_words(&self.down_lanes),
            walled_lanes: V::from_words(&self.walled_lanes),
        }
    }
}

impl<V: Vector> Neighbour<V> {
    /// What each lane sees of one plane on this side; `outside` if it sees a wall.
    #[inline(always)]
    pub(super) fn fetch(&self, cells: V, outside: bool) -> V {
        let words = cells.permute(self.source_words);
        let seen = (words.shift_up(self.up) & self.up_lanes)
            | (words.shift_down(self.down) & self.down_lanes);
        if outside { seen | self.walled_lanes } else { seen }
    }

    /// `cells`, with `outside` in the lanes that have a wall on this side.
    #[inline(always)]
    pub(super) fn wall(&self, cells: V, outside: bool) -> V {
        if outside { cells | self.walled_lanes } else { cells & !self.walled_lanes }
    }
}

/// How the parts of one axis join.
#[derive(Clone, Copy, Default)]
pub(super) struct Seam<T> {
    /// To the west, or north.
    pub(super) before: Neighbour<T>,
    /// To the east, or south.
    pub(super) after: Neighbour<T>,
    pub(super) long_lanes: T,
    /// The lanes that come after a long part.
    pub(super) after_long_lanes: T,
}

impl Seam<Words> {
    pub(super) fn across(layout: &Layout, edges: Edges) -> Self {
        Self::new(layout, &layout.x, edges, |sub_board| &mut sub_board.x)
    }

    pub(super) fn down(layout: &Layout, edges: Edges) -> Self {
        Self::new(layout, &layout.y, edges, |sub_board| &mut sub_board.y)
    }

    fn new(
        layout: &Layout,
        axis: &Axis,
        edges: Edges,
        part_of: impl Fn(&mut SubBoard) -> &mut usize,
    ) -> Self {
        let mut seam = Self::default();
        for lane in 0..layout.lanes() {
            let mut next = layout.sub_board_in(lane);
            let part = *part_of(&mut next);
            *part_of(&mut next) = (part + 1) & (axis.parts - 1);
            let next_lane = layout.lane_of(next);
            let joined = edges == Edges::Wrapped || part + 1 < axis.parts;
            seam.after.link(lane, joined.then_some(next_lane));
            seam.before.link(next_lane, joined.then_some(lane));
            seam.long_lanes[lane / 64] |= u64::from(axis.is_long(part)) << (lane % 64);
            seam.after_long_lanes[next_lane / 64] |=
                u64::from(axis.is_long(part)) << (next_lane % 64);
        }
        seam
    }

    #[inline(always)]
    pub(super) fn load<V: Vector>(&self) -> Seam<V> {
        Seam {
            before: self.before.load(),
            after: self.after.load(),
            long_lanes: V::from_words(&self.long_lanes),
            after_long_lanes: V::from_words(&self.after_long_lanes),
        }
    }
}
