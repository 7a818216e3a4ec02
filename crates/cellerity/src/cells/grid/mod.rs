//! A rectangle of cells, packed row by row.

mod bytes;
mod raw;

use std::fmt;
use std::ops::Range;

use super::rows::{self, MAX_PLANES, RowSink};
use crate::base::bits::{self, bit_length};
use crate::base::{Error, Extent, Result, overlap};
use crate::platform::memory;

/// A rectangle of cells, each in a state from 0 to 255, stored at as few bits a cell as its
/// states need. It has no position and no rule. (0, 0) is the top left cell.
///
/// ```
/// use cellerity::Grid;
///
/// let mut grid = Grid::from_rows([[0, 1, 0], [0, 1, 0]])?;
/// grid.set(2, 0, 2);
/// assert_eq!((grid.width(), grid.height(), grid.get(1, 1)), (3, 2, 1));
///
/// let mut row = [0; 3];
/// grid.read_row(0, &mut row);
/// assert_eq!(row, [0, 1, 2]);
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone)]
pub struct Grid {
    width: usize,
    height: usize,
    /// Plane `p` holds bit `p` of every state. Each row starts on a word and is padded with zeros.
    planes: Vec<Vec<u64>>,
}

impl Grid {
    /// A grid with every cell in state 0. One that the memory cannot hold is refused.
    pub fn new(width: usize, height: usize) -> Result<Self> {
        memory::check(Self::bytes_needed(width, height, 1), None)?;
        Ok(Self::blank(width, height))
    }

    /// [`Grid::new`], with room for states of this many bits.
    pub(crate) fn with_planes(width: usize, height: usize, planes: usize) -> Result<Self> {
        memory::check(Self::bytes_needed(width, height, planes), None)?;
        let mut grid = Self::blank(width, height);
        grid.ensure_planes(planes);
        Ok(grid)
    }

    /// [`Grid::new`], for a size that is known to fit.
    pub(crate) fn blank(width: usize, height: usize) -> Self {
        Grid { width, height, planes: Vec::new() }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The state of a cell.
    ///
    /// # Panics
    /// If the cell is outside the grid.
    pub fn get(&self, x: usize, y: usize) -> u8 {
        let word = self.word_of(x, y);
        self.planes.iter().rfold(0, |state, plane| state << 1 | (plane[word] >> (x % 64)) as u8 & 1)
    }

    /// Changes the state of a cell.
    ///
    /// # Panics
    /// If the cell is outside the grid.
    pub fn set(&mut self, x: usize, y: usize, state: u8) {
        let word = self.word_of(x, y);
        self.ensure_planes(bit_length(state));
        for (index, plane) in self.planes.iter_mut().enumerate() {
            plane[word] &= !(1 << (x % 64));
            plane[word] |= u64::from(state >> index & 1) << (x % 64);
        }
    }

    /// Exchanges states 0 and 1, of which there must be no others.
    pub(crate) fn invert(&mut self) {
        self.ensure_planes(1);
        let (width, row_words) = (self.width, self.row_words());
        for row in self.planes[0].chunks_mut(row_words) {
            (0..).step_by(64).zip(row).for_each(|(x, word)| *word ^= bits::low_mask(width - x));
        }
    }

    /// Leaves nothing but the cells that `source` has at `from`, which go to `to`.
    pub(crate) fn replace_with_part(
        &mut self,
        to: [usize; 2],
        source: &Grid,
        from: [usize; 2],
        size: [usize; 2],
    ) {
        self.ensure_planes(source.plane_count());
        self.reset(self.height);
        self.add_part(to, source, from, size);
    }

    /// Adds the cells of `source` from `corner` on, as far as they fall on this grid. The cells there must be in state 0.
    pub(crate) fn add(&mut self, corner: (i64, i64), source: &Grid) {
        let x = overlap(corner.0, source.width, 0..self.width);
        let y = overlap(corner.1, source.height, 0..self.height);
        let in_source = |first: usize, start: i64| (first as i64).saturating_sub(start) as usize;
        let from = [in_source(x.start, corner.0), in_source(y.start, corner.1)];
        self.ensure_planes(source.plane_count());
        self.add_part([x.start, y.start], source, from, [x.len(), y.len()]);
    }

    fn add_part(&mut self, to: [usize; 2], source: &Grid, from: [usize; 2], size: [usize; 2]) {
        let [width, height] = size;
        for plane in 0..source.plane_count() {
            for y in 0..height {
                let (old, new) = (source.row(plane, from[1] + y), self.row_mut(plane, to[1] + y));
                bits::add(new, to[0], old, from[0], width);
            }
        }
    }

    /// A copy of some columns.
    pub(crate) fn columns(&self, columns: Range<usize>) -> Self {
        let mut part = Grid::blank(columns.len(), self.height);
        part.add((-(columns.start as i64), 0), self);
        part
    }

    /// A copy in which each cell has its state's entry in `states`, or else 0. It has the same planes.
    pub(crate) fn with_states(&self, states: &[u8]) -> Self {
        let (mut copy, mut word) = (self.clone(), [0; MAX_PLANES]);
        let (word, row_words) = (&mut word[..self.planes.len()], self.row_words());
        for index in 0..self.planes.first().map_or(0, Vec::len) {
            word.iter_mut().zip(&self.planes).for_each(|(cells, plane)| *cells = plane[index]);
            copy.planes.iter_mut().for_each(|plane| plane[index] = 0);
            let mut left = bits::low_mask(self.width - index % row_words * 64);
            while left != 0 {
                let state = rows::state_at(word, left.trailing_zeros() as usize);
                let (cells, new) =
                    (left & rows::in_state(word, state), states.get(usize::from(state)));
                let new = rows::planes_of(cells, new.copied().unwrap_or(0));
                copy.planes.iter_mut().zip(new).for_each(|(plane, cells)| plane[index] |= cells);
                left &= !cells;
            }
        }
        copy
    }

    /// What a grid of this size would take.
    pub(crate) fn bytes_needed(width: usize, height: usize, planes: usize) -> u128 {
        width.div_ceil(64) as u128 * height as u128 * (planes * size_of::<u64>()) as u128
    }

    pub(crate) fn plane_count(&self) -> usize {
        self.planes.len()
    }

    pub(crate) fn ensure_planes(&mut self, count: usize) {
        while self.planes.len() < count {
            self.planes.push(vec![0; self.row_words().saturating_mul(self.height)]);
        }
    }

    pub(crate) fn truncate_planes(&mut self, count: usize) {
        self.planes.truncate(count);
    }

    #[inline]
    pub(crate) fn row(&self, plane: usize, y: usize) -> &[u64] {
        &self.planes[plane][y * self.row_words()..][..self.row_words()]
    }

    /// The caller keeps the padding zero.
    #[inline]
    pub(crate) fn row_mut(&mut self, plane: usize, y: usize) -> &mut [u64] {
        let words = self.row_words();
        &mut self.planes[plane][y * words..][..words]
    }

    /// Sends the cells, as the rows from `top` on.
    pub(crate) fn send_rows(&self, top: u64, sink: &mut dyn RowSink) -> Result<()> {
        let mut word = [0; MAX_PLANES];
        let word = &mut word[..self.planes.len()];
        for y in 0..self.height {
            for column in 0..self.row_words() {
                let index = y * self.row_words() + column;
                word.iter_mut().zip(&self.planes).for_each(|(cells, plane)| *cells = plane[index]);
                if rows::occupied(word) != 0 {
                    sink.word(64 * column as u64, top + y as u64, word)?;
                }
            }
        }
        Ok(())
    }

    /// Makes this a grid of `height` rows in state 0, reusing its memory.
    pub(crate) fn reset(&mut self, height: usize) {
        self.height = height;
        let words = self.row_words() * height;
        for plane in &mut self.planes {
            plane.clear();
            plane.resize(words, 0);
        }
    }

    /// The caller keeps the padding zero.
    pub(crate) fn plane_mut(&mut self, plane: usize) -> &mut [u64] {
        &mut self.planes[plane]
    }

    /// The caller keeps the padding zero.
    pub(crate) fn planes_mut(&mut self) -> impl Iterator<Item = &mut [u64]> {
        self.planes.iter_mut().map(Vec::as_mut_slice)
    }

    pub(crate) fn planes(&self) -> impl Iterator<Item = &[u64]> + Clone {
        self.planes.iter().map(Vec::as_slice)
    }

    /// The cells not in state 0, in reading order, as a column, a row and the 64 cells from there.
    pub(crate) fn occupied_words(&self) -> impl Iterator<Item = (usize, usize, u64)> {
        let words = self.planes.first().map_or(0, Vec::len);
        (0..words).filter_map(|word| {
            let cells = self.planes.iter().fold(0, |cells, plane| cells | plane[word]);
            (cells != 0).then(|| (word % self.row_words() * 64, word / self.row_words(), cells))
        })
    }

    pub(crate) fn extent(&self) -> Option<Extent> {
        let extents = self.occupied_words().map(|(x, y, cells)| Extent {
            x: x + cells.trailing_zeros() as usize..x + cells.ilog2() as usize + 1,
            y: y..y + 1,
        });
        extents.reduce(Extent::union)
    }

    /// Fails, naming the first such cell, if any state is `states` or more.
    pub(crate) fn check_states(&self, states: usize) -> Result<()> {
        let Some([x, y]) = self.first_beyond(states) else { return Ok(()) };
        let state = self.get(x, y);
        Err(Error::Invalid(format!(
            "the cell at x = {x}, y = {y} is in state {state}, but the rule has only {states} states"
        )))
    }

    /// The first cell whose state is `states` or more.
    pub(crate) fn first_beyond(&self, states: usize) -> Option<[usize; 2]> {
        let words =
            if states >> self.planes.len() == 0 { self.row_words() * self.height } else { 0 };
        (0..words).find_map(|word| {
            // Compares 64 states with `states` at once, from the lowest bit up.
            let too_high = self.planes.iter().enumerate().fold(!0, |at_least, (index, plane)| {
                let bits = plane[word];
                if states >> index & 1 == 1 { at_least & bits } else { at_least | bits }
            });
            Some([
                word % self.row_words() * 64 + bits::ones(too_high).next()?,
                word / self.row_words(),
            ])
        })
    }

    #[inline]
    fn row_words(&self) -> usize {
        self.width.div_ceil(64)
    }

    fn word_of(&self, x: usize, y: usize) -> usize {
        assert!(x < self.width && y < self.height, "({x}, {y}) is outside the grid");
        y * self.row_words() + x / 64
    }

    /// The planes up to the highest that has a bit set.
    fn planes_in_use(&self) -> &[Vec<u64>] {
        let highest = self.planes.iter().rposition(|plane| plane.iter().any(|&word| word != 0));
        &self.planes[..highest.map_or(0, |index| index + 1)]
    }
}

/// The grid must have the planes, and the cells must fall within it, on cells in state 0.
impl RowSink for Grid {
    #[inline]
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
        for (plane, &cells) in planes.iter().enumerate().take(self.planes.len()) {
            bits::deposit(self.row_mut(plane, y as usize), x as usize, cells);
        }
        Ok(())
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        (self.width, self.height) == (other.width, other.height)
            && self.planes_in_use() == other.planes_in_use()
    }
}

impl Eq for Grid {}

/// The size, and a picture of the top left corner.
impl fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Grid {} x {}", self.width, self.height)?;
        for y in 0..self.height.min(40) {
            writeln!(formatter)?;
            for x in 0..self.width.min(100) {
                match self.get(x, y) {
                    0 => write!(formatter, ".")?,
                    state @ 1..=9 => write!(formatter, "{state}")?,
                    state => write!(formatter, "({state})")?,
                }
            }
        }
        Ok(())
    }
}
