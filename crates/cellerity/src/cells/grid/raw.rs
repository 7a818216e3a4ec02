//! Rows as they are stored, for another rank or a disk: each row's planes in turn, as little-endian words.

use std::ops::Range;

use super::Grid;
use crate::base::bits;

impl Grid {
    /// Adds the first `planes` planes of a row to `bytes`.
    pub(crate) fn put_row(&self, y: usize, planes: usize, bytes: &mut Vec<u8>) {
        (0..planes).for_each(|plane| {
            bytes.extend(self.row(plane, y).iter().flat_map(|word| word.to_le_bytes()))
        });
    }

    pub(crate) fn rows_to_bytes(&self, rows: Range<usize>) -> Vec<u8> {
        let mut bytes = Vec::new();
        rows.for_each(|y| self.put_row(y, self.plane_count(), &mut bytes));
        bytes
    }

    /// The grid whose rows are `bytes`. Their length tells the number of planes.
    pub(crate) fn from_row_bytes(width: usize, height: usize, bytes: &[u8]) -> Self {
        let (mut grid, words) = (Grid::blank(width, height), bytes.as_chunks::<8>().0);
        let planes = words.len() / (grid.row_words() * height);
        grid.ensure_planes(planes);
        for (line, words) in words.chunks_exact(grid.row_words()).enumerate() {
            let row = grid.row_mut(line % planes, line / planes);
            row.iter_mut().zip(words).for_each(|(word, &bytes)| *word = u64::from_le_bytes(bytes));
        }
        grid
    }

    /// Whether the bits beyond the last column are 0. They can be 1 only in a grid made of bytes from a file.
    pub(crate) fn is_padded_with_zeros(&self) -> bool {
        let padding = !bits::low_mask(self.width - 64 * (self.row_words() - 1));
        let rows = self.planes().flat_map(|plane| plane.chunks_exact(self.row_words()));
        rows.filter_map(<[u64]>::last).all(|last| last & padding == 0)
    }
}
