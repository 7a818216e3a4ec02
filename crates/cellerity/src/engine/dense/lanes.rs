//! Between grids and a batch that has a whole board in each lane.
//!
//! This is what `transfer` does, without its work for each row. Narrow rows share a matrix too.

use std::ops::Range;

use super::board::Board;
use super::layout::Layout;
use crate::base::bits;
use crate::cells::Grid;

impl Board {
    pub(super) fn has_a_board_in_each_lane(&self) -> bool {
        let Layout { x, y, .. } = self.layout();
        x.parts == 1 && y.parts == 1
    }

    /// The board is empty, and the grids are of its size.
    pub(super) fn write_lanes(&mut self, grids: &[Grid]) {
        let layout = *self.layout();
        for (word, grids) in grids.chunks(64).enumerate() {
            for plane in 0..layout.planes {
                let sources: Vec<_> = grids.iter().map(|grid| grid.planes().nth(plane)).collect();
                for block in blocks(&layout) {
                    let mut matrix = [0; 64];
                    for (at, shift) in block.words() {
                        for (cells, source) in matrix.iter_mut().zip(&sources) {
                            *cells |= source.map_or(0, |words| words[at] << shift);
                        }
                    }
                    bits::transpose(&mut matrix);
                    for (line, columns) in block.lines.clone().zip(matrix.chunks_exact(block.width))
                    {
                        let words =
                            self.line_mut(line)[block.start(&layout, plane, word)..].iter_mut();
                        words
                            .step_by(layout.column_words())
                            .zip(columns)
                            .for_each(|(old, new)| *old = *new);
                    }
                }
            }
        }
    }

    /// Copies each lane's board into its grid, whatever that held.
    pub(super) fn read_lanes(&self, grids: &mut [Grid]) {
        let layout = self.layout();
        grids.iter_mut().for_each(|grid| grid.ensure_planes(layout.planes));
        for (word, grids) in grids.chunks_mut(64).enumerate() {
            for plane in 0..layout.planes {
                let mut targets: Vec<_> =
                    grids.iter_mut().map(|grid| grid.plane_mut(plane)).collect();
                for block in blocks(layout) {
                    let mut matrix = [0; 64];
                    for (line, columns) in
                        block.lines.clone().zip(matrix.chunks_exact_mut(block.width))
                    {
                        let words = self.line(line)[block.start(layout, plane, word)..].iter();
                        words
                            .step_by(layout.column_words())
                            .zip(columns)
                            .for_each(|(old, new)| *new = *old);
                    }
                    bits::transpose(&mut matrix);
                    for (at, shift) in block.words() {
                        for (cells, words) in matrix.iter().zip(&mut targets) {
                            words[at] = cells >> shift & bits::low_mask(block.width);
                        }
                    }
                }
            }
        }
    }
}

/// Up to 64 cells of each board: some whole rows, or a part of one.
struct Block {
    lines: Range<usize>,
    x: usize,
    width: usize,
    row_words: usize,
}

fn blocks(layout: &Layout) -> impl Iterator<Item = Block> + use<> {
    let (width, height) = (layout.x.cells, layout.y.cells);
    let (rows, row_words) = ((64 / width).max(1), width.div_ceil(64));
    (0..height).step_by(rows).flat_map(move |top| {
        (0..width).step_by(64).map(move |x| Block {
            lines: top..height.min(top + rows),
            x,
            width: (width - x).min(64),
            row_words,
        })
    })
}

impl Block {
    /// Each of its words in a grid's plane, and where that goes in a row of the matrix.
    fn words(&self) -> impl Iterator<Item = (usize, usize)> {
        let words = self.lines.clone().map(|y| y * self.row_words + self.x / 64);
        words.zip((0..64).step_by(self.width))
    }

    /// The block's first word in a line, which starts with a ghost.
    fn start(&self, layout: &Layout, plane: usize, word: usize) -> usize {
        (self.x + 1) * layout.column_words() + plane * layout.vector_words + word
    }
}
