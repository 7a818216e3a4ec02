//! Between a grid and states at a byte each.

use super::Grid;
use crate::base::bits::{self, bit_length};
use crate::base::{Error, Result};
use crate::simd;

impl Grid {
    /// A grid of the given rows of states, which must all be of one length.
    pub fn from_rows<R: AsRef<[u8]>>(rows: impl IntoIterator<Item = R>) -> Result<Self> {
        let mut rows = rows.into_iter().peekable();
        let mut grid = Grid::blank(rows.peek().map_or(0, |row| row.as_ref().len()), 0);
        rows.try_for_each(|row| grid.push_row(row.as_ref()))?;
        Ok(grid)
    }

    /// A grid of these states, in reading order. There must be `width` times `height` of them.
    pub fn from_states(width: usize, height: usize, states: &[u8]) -> Result<Self> {
        if width.checked_mul(height) != Some(states.len()) {
            let count = states.len();
            return Err(Error::Invalid(format!("{count} cells are not {width} x {height}")));
        }
        let mut grid = Self::with_planes(width, height, planes_for(states))?;
        for (plane, words) in grid.planes.iter_mut().enumerate() {
            pack_rows(states, width, plane, words);
        }
        Ok(grid)
    }

    /// Adds a row at the bottom. It must be as long as the grid is wide.
    pub fn push_row(&mut self, states: &[u8]) -> Result<()> {
        if states.len() != self.width {
            let (y, length, width) = (self.height, states.len(), self.width);
            return Err(Error::Invalid(format!("row {y} has {length} cells, not {width}")));
        }
        self.ensure_planes(planes_for(states));
        for (plane, words) in self.planes.iter_mut().enumerate() {
            let start = words.len();
            words.resize(start + states.len().div_ceil(64), 0);
            pack_rows(states, states.len(), plane, &mut words[start..]);
        }
        self.height += 1;
        Ok(())
    }

    /// Puts `states` in the place of row `y`.
    pub(crate) fn write_row(&mut self, y: usize, states: &[u8]) {
        self.ensure_planes(planes_for(states));
        (0..self.planes.len())
            .for_each(|plane| pack_rows(states, states.len(), plane, self.row_mut(plane, y)));
    }

    /// Copies the states of row `y` into `states`.
    ///
    /// # Panics
    /// If there is no such row, or `states` is not as long as the grid is wide.
    pub fn read_row(&self, y: usize, states: &mut [u8]) {
        assert!(y < self.height && states.len() == self.width, "no row {y} of that length");
        self.read_from(y, states);
    }

    /// Copies all the states into `states`, in reading order.
    ///
    /// # Panics
    /// If `states` is not as long as the grid has cells.
    pub fn read_states(&self, states: &mut [u8]) {
        assert_eq!(Some(states.len()), self.width.checked_mul(self.height), "the sizes differ");
        self.read_from(0, states);
    }

    /// Copies as many whole rows as `states` holds, from row `top` on.
    fn read_from(&self, top: usize, states: &mut [u8]) {
        match self.width {
            ..=32 => self.spread_rows::<32>(top, states),
            _ => self.spread_rows::<64>(top, states),
        }
    }

    /// A loop of a fixed length is far quicker, and what it writes into the next row is overwritten in its turn.
    fn spread_rows<const BYTES: usize>(&self, top: usize, states: &mut [u8]) {
        for (word, (start, length)) in
            (top * self.row_words()..).zip(pieces(states.len(), self.width))
        {
            let mut bytes = [0; BYTES];
            for (plane, words) in self.planes().enumerate() {
                bits::unpack(words[word], plane, &mut bytes);
            }
            match states[start..].first_chunk_mut() {
                Some(whole) => *whole = bytes,
                None => states[start..][..length].copy_from_slice(&bytes[..length]),
            }
        }
    }
}

fn planes_for(states: &[u8]) -> usize {
    bit_length(states.iter().fold(0, |all, state| all | state))
}

/// For each word of a plane, the place of its first cell among `cells`, and how many it has.
#[inline(always)]
fn pieces(cells: usize, width: usize) -> impl Iterator<Item = (usize, usize)> {
    let (mut start, mut left_in_row) = (0, width);
    std::iter::from_fn(move || {
        let length = left_in_row.min(64);
        left_in_row = if left_in_row == length { width } else { left_in_row - length };
        start += length;
        (length > 0 && start <= cells).then_some((start - length, length))
    })
}

/// Packs one plane of `states`. A loop of a fixed length is far quicker, so it reads on into the next row,
/// and masks that off.
fn pack_rows(states: &[u8], width: usize, plane: usize, words: &mut [u64]) {
    #[inline(always)]
    fn by<const BYTES: usize>(states: &[u8], width: usize, plane: usize, words: &mut [u64]) {
        for (word, (start, length)) in words.iter_mut().zip(pieces(states.len(), width)) {
            *word = match states[start..].first_chunk::<BYTES>() {
                Some(bytes) => simd::pack(bytes, plane) & bits::low_mask(length),
                None => bits::pack(&states[start..][..length], plane),
            };
        }
    }
    if width <= 32 {
        by::<32>(states, width, plane, words)
    } else {
        by::<64>(states, width, plane, words)
    }
}
