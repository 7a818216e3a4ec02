//! Between rows of cells and the interleaved layout.
//!
//! One word of 64 consecutive vectors is a 64 x 64 matrix of bits. Transposed, it is a run of 64
//! cells from each of 64 sub-boards, and those runs are copied to or from their rows.

use std::ops::Range;

use super::board::Board;
use super::layout::{Layout, SubBoard};
use crate::base::{bits, overlap};
use crate::cells::Grid;

impl Board {
    /// Adds the cells of one window to each board, their top left at `corner`. The windows are all
    /// of one size; what falls outside the board is ignored.
    pub(super) fn write(&mut self, corner: (i64, i64), windows: &[Grid]) {
        let layout = *self.layout();
        Overlap::new(&layout, corner, &windows[0]).for_each_block(|block| {
            if block.is_small {
                let line = self.line_mut(block.line);
                return block.for_each_cell(&layout, |row, x, word, lane| {
                    let window = &windows[row.board];
                    if block.plane < window.plane_count() {
                        line[word] |=
                            (window.row(block.plane, row.y)[x / 64] >> (x % 64) & 1) << lane;
                    }
                });
            }
            let mut matrix = [0; 64];
            for &Row { first_lane, board, y } in block.rows {
                if block.plane < windows[board].plane_count() {
                    let row = windows[board].row(block.plane, y);
                    for (cells, run) in matrix[first_lane..].iter_mut().zip(block.runs) {
                        *cells = (bits::extract(row, run.x) & run.mask) << run.skipped;
                    }
                }
            }
            if !is_empty(&matrix) {
                bits::transpose(&mut matrix);
                let words = self.line_mut(block.line)[block.words.clone()].iter_mut();
                words
                    .step_by(layout.column_words())
                    .zip(matrix)
                    .for_each(|(word, new)| *word |= new);
            }
        });
    }

    /// Puts state 0 wherever [`Board::write`] would put a cell of `window`.
    pub(super) fn erase(&mut self, corner: (i64, i64), window: &Grid) {
        let layout = *self.layout();
        Overlap::new(&layout, corner, window).for_each_block(|block| {
            let mut matrix = [0; 64];
            for row in block.rows {
                for (cells, run) in matrix[row.first_lane..].iter_mut().zip(block.runs) {
                    *cells = run.mask << run.skipped;
                }
            }
            bits::transpose(&mut matrix);
            let words = self.line_mut(block.line)[block.words.clone()].iter_mut();
            words.step_by(layout.column_words()).zip(matrix).for_each(|(word, old)| *word &= !old);
        });
    }

    /// Copies the cells from `corner` on into windows that are in state 0, one for each board.
    pub(super) fn read(&self, corner: (i64, i64), windows: &mut [Grid]) {
        let layout = self.layout();
        windows.iter_mut().for_each(|window| window.ensure_planes(layout.planes));
        Overlap::new(layout, corner, &windows[0]).for_each_block(|block| {
            if block.is_small {
                let line = self.line(block.line);
                return block.for_each_cell(layout, |row, x, word, lane| {
                    let cells = windows[row.board].row_mut(block.plane, row.y);
                    cells[x / 64] |= (line[word] >> lane & 1) << (x % 64);
                });
            }
            let mut matrix = [0; 64];
            let words = self.line(block.line)[block.words.clone()].iter();
            words
                .step_by(layout.column_words())
                .zip(&mut matrix)
                .for_each(|(word, copy)| *copy = *word);
            if !is_empty(&matrix) {
                bits::transpose(&mut matrix);
                for &Row { first_lane, board, y } in block.rows {
                    let row = windows[board].row_mut(block.plane, y);
                    for (cells, run) in matrix[first_lane..].iter().zip(block.runs) {
                        bits::deposit(row, run.x, cells >> run.skipped & run.mask);
                    }
                }
            }
        });
    }
}

fn is_empty(matrix: &[u64; 64]) -> bool {
    matrix.iter().fold(0, |all, word| all | word) == 0
}

/// One matrix, and where in the windows its lanes belong.
struct Block<'a> {
    line: usize,
    plane: usize,
    /// The words of the line, from the matrix's first to its last.
    words: Range<usize>,
    rows: &'a [Row],
    /// One for each lane of a row.
    runs: &'a [CellRun],
    /// Whether it has too few cells to repay a transposition, as on a very narrow board.
    is_small: bool,
}

impl Block<'_> {
    /// Gives `visit` each cell's row and column in its window, and its word of the line and bit there.
    #[inline]
    fn for_each_cell(&self, layout: &Layout, mut visit: impl FnMut(&Row, usize, usize, usize)) {
        for row in self.rows {
            for (lane, run) in (row.first_lane..).zip(self.runs) {
                for cell in bits::ones(run.mask) {
                    let word = self.words.start + (run.skipped + cell) * layout.column_words();
                    visit(row, run.x + cell, word, lane);
                }
            }
        }
    }
}

/// Adjacent lanes that belong to one row of one window.
struct Row {
    first_lane: usize,
    board: usize,
    y: usize,
}

/// The [`Row`]s that some lanes hold, one in each line.
#[derive(Clone)]
struct Stack {
    first_lane: usize,
    board: usize,
    rows: Range<usize>,
}

/// The part of a lane's 64 cells that is in the window.
#[derive(Default)]
struct CellRun {
    /// The cells before it.
    skipped: usize,
    /// The run's column in the window.
    x: usize,
    /// A bit for each cell of the run.
    mask: u64,
}

/// Where a window meets the board.
struct Overlap<'a> {
    layout: &'a Layout,
    corner: (i64, i64),
    columns: Range<usize>,
    rows: Range<usize>,
}

impl<'a> Overlap<'a> {
    fn new(layout: &'a Layout, corner: (i64, i64), window: &Grid) -> Self {
        let columns = overlap(corner.0, window.width(), 0..layout.x.cells);
        let rows = overlap(corner.1, window.height(), 0..layout.y.cells);
        Overlap { layout, corner, columns, rows }
    }

    fn for_each_block(&self, mut visit: impl FnMut(&Block)) {
        if self.columns.is_empty() {
            return;
        }
        let Layout { x, planes, vector_words, .. } = *self.layout;
        let (column_words, lanes_in_row) = (self.layout.column_words(), x.parts.min(64));
        // Runs are worked out for many matrices at once, yet not for all of a very long line.
        const GROUP: usize = 64 * 16;
        let (stacks, mut rows, mut runs) = (self.stacks_by_word(), Vec::new(), Vec::new());
        for group in (0..x.span).step_by(GROUP) {
            let starts = (group..x.span.min(group + GROUP)).step_by(64);
            runs.clear();
            for start in starts.clone() {
                runs.extend((0..x.parts).map(|slot| self.run(slot, start)));
            }
            for line in self.lines() {
                for (word, stacks) in stacks.iter().enumerate() {
                    rows.clear();
                    rows.extend(stacks.iter().filter_map(|stack| self.row_at(stack, line)));
                    if rows.is_empty() {
                        continue;
                    }
                    for (start, runs) in starts.clone().zip(runs.chunks(x.parts)) {
                        let runs = &runs[64 * word % x.parts..][..lanes_in_row];
                        let end = (x.span.min(start + 64) + 1) * column_words;
                        let is_small = rows.len() * lanes_in_row * (x.span - start).min(64) <= 32;
                        for plane in 0..planes {
                            let words =
                                (start + 1) * column_words + plane * vector_words + word..end;
                            visit(&Block { line, plane, words, rows: &rows, runs, is_small });
                        }
                    }
                }
            }
        }
    }

    /// Each line that holds a row of the window, once.
    fn lines(&self) -> impl Iterator<Item = usize> {
        let y = &self.layout.y;
        let all = self.rows.len() >= y.span;
        let indices = if all { 0..y.span } else { self.rows.clone() };
        indices.map(move |index| if all { index } else { y.position_of(index) })
    }

    /// For each word, the rows of sub-boards that reach into the window.
    fn stacks_by_word(&self) -> Vec<Vec<Stack>> {
        let mut by_word = vec![Vec::new(); self.layout.vector_words];
        for lane in (0..self.layout.lanes()).step_by(self.layout.x.parts.min(64)) {
            let SubBoard { board, y, .. } = self.layout.sub_board_in(lane);
            let rows = self.layout.y.range(y);
            if rows.start < self.rows.end && self.rows.start < rows.end {
                by_word[lane / 64].push(Stack { first_lane: lane % 64, board, rows });
            }
        }
        by_word
    }

    fn row_at(&self, stack: &Stack, line: usize) -> Option<Row> {
        let y = stack.rows.clone().nth(line).filter(|y| self.rows.contains(y))?;
        Some(Row {
            first_lane: stack.first_lane,
            board: stack.board,
            y: (y as i64 - self.corner.1) as usize,
        })
    }

    /// The run of the part in `slot` that starts `start` cells into that part.
    fn run(&self, slot: usize, start: usize) -> CellRun {
        let part = self.layout.x.range(self.layout.x.part_in(slot));
        let first = part.start + start;
        let cells = first.max(self.columns.start)..part.end.min(first + 64).min(self.columns.end);
        if cells.is_empty() {
            return CellRun::default();
        }
        let x = (cells.start as i64 - self.corner.0) as usize;
        CellRun { skipped: cells.start - first, x, mask: bits::low_mask(cells.len()) }
    }
}
