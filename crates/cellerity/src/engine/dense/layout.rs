//! Which lane and which vector hold each cell.
//!
//! A side that does not divide evenly gives some sub-boards one cell fewer. Their last position acts as a
//! ghost, so nothing is masked in the inner loop.

use std::ops::Range;

use crate::simd::Words;

/// One side of the board, cut into a power of two of *parts*.
///
/// A side that does not divide evenly has long parts first, then parts one cell shorter. In a short
/// part the last position is a ghost, so odd sizes cost next to nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub(super) cells: usize,
    pub(super) parts: usize,
    /// The length of a long part.
    pub(super) span: usize,
    long_parts: usize,
    /// The words of a vector over which the parts are spread.
    words: usize,
}

impl Axis {
    /// `bits` is how many parts fit in a word.
    fn new(cells: usize, parts: usize, bits: usize) -> Self {
        debug_assert!(parts.is_power_of_two() && parts <= cells);
        let span = cells.div_ceil(parts);
        let long_parts = cells - (span - 1) * parts;
        Axis { cells, parts, span, long_parts, words: parts.div_ceil(bits) }
    }

    pub(super) fn is_even(&self) -> bool {
        self.long_parts == self.parts
    }

    pub(super) fn is_long(&self, part: usize) -> bool {
        part < self.long_parts
    }

    pub(super) fn range(&self, part: usize) -> Range<usize> {
        let start = |part: usize| part * (self.span - 1) + part.min(self.long_parts);
        start(part)..start(part + 1)
    }

    /// How far into its part a cell is.
    pub(super) fn position_of(&self, cell: usize) -> usize {
        match cell.checked_sub(self.long_parts * self.span) {
            Some(into_short_parts) => into_short_parts % (self.span - 1),
            None => cell % self.span,
        }
    }

    /// Where a part stands in lane order. Consecutive parts take consecutive words, so that
    /// moving every part along by one is a permutation of words and a shift within each.
    fn slot_of(&self, part: usize) -> usize {
        let (word, bit) = (part & (self.words - 1), part >> self.words.ilog2());
        word * (self.parts >> self.words.ilog2()) + bit
    }

    pub(super) fn part_in(&self, slot: usize) -> usize {
        let bits = self.parts >> self.words.ilog2();
        (slot & (bits - 1)) * self.words + (slot >> bits.ilog2())
    }
}

/// What a lane holds: one part of each axis of one board.
#[derive(Clone, Copy)]
pub(super) struct SubBoard {
    pub(super) board: usize,
    pub(super) x: usize,
    pub(super) y: usize,
}

/// A line is `x.span + 2` columns, ghosts included. A column is one vector for each plane.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    pub(super) x: Axis,
    pub(super) y: Axis,
    /// How many boards of this size share the vectors.
    pub(super) boards: usize,
    pub(super) planes: usize,
    pub(super) vector_words: usize,
}

/// What is to be laid out.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shape {
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) boards: usize,
    pub(super) planes: usize,
    pub(super) vector_words: usize,
}

impl Layout {
    pub(super) fn new(shape: Shape, across: usize, down: usize) -> Self {
        let Shape { width, height, boards, planes, vector_words } = shape;
        debug_assert!(across * down * boards <= 64 * vector_words);
        let x = Axis::new(width, across, 64);
        let y = Axis::new(height, down, 64usize.div_ceil(across));
        Layout { x, y, boards, planes, vector_words }
    }

    pub(super) fn column_words(&self) -> usize {
        self.planes * self.vector_words
    }

    pub(super) fn line_words(&self) -> usize {
        (self.x.span + 2) * self.column_words()
    }

    /// The lanes in use. The others hold no board, and are never read.
    pub(super) fn lanes(&self) -> usize {
        self.boards * self.y.parts * self.x.parts
    }

    pub(super) fn lane_of(&self, sub_board: SubBoard) -> usize {
        let SubBoard { board, x, y } = sub_board;
        (board * self.y.parts + self.y.slot_of(y)) * self.x.parts + self.x.slot_of(x)
    }

    #[inline]
    pub(super) fn sub_board_in(&self, lane: usize) -> SubBoard {
        let row = lane >> self.x.parts.ilog2();
        SubBoard {
            board: row >> self.y.parts.ilog2(),
            x: self.x.part_in(lane & (self.x.parts - 1)),
            y: self.y.part_in(row & (self.y.parts - 1)),
        }
    }

    /// The lanes whose sub-boards start in an odd column, and those that start in an odd row.
    pub(super) fn odd_starts(&self) -> [Words; 2] {
        let starts_odd = |axis: &Axis, part| axis.range(part).start % 2 == 1;
        [self.mask(|at| starts_odd(&self.x, at.x)), self.mask(|at| starts_odd(&self.y, at.y))]
    }

    /// The lanes whose sub-boards pass a test.
    pub(super) fn mask(&self, test: impl Fn(SubBoard) -> bool) -> Words {
        let mut mask = Words::default();
        for lane in 0..self.lanes() {
            mask[lane / 64] |= u64::from(test(self.sub_board_in(lane))) << (lane % 64);
        }
        mask
    }
}
