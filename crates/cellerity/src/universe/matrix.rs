//! One step of Life on the caller's own matrix.

use crate::base::{Error, Result, ensure};
use crate::compile::kernel::{Conway, Kernel};
use crate::simd::Portable;

/// Replaces a matrix of 0s and 1s with its next generation under Conway's rule, with dead cells
/// beyond the edges (LeetCode problem 289).
///
/// It works in place for any integer type or `bool`. The only extra memory is three rows at a bit
/// a cell, and the matrix never holds anything but 0s and 1s. A ragged matrix, or one with another
/// value, is an error and is left as it was.
///
/// ```
/// let mut board = vec![vec![1, 1], vec![1, 0]];
/// cellerity::step_life_in_place(&mut board)?;
/// assert_eq!(board, [[1, 1], [1, 1]]);
/// # Ok::<(), cellerity::Error>(())
/// ```
pub fn step_life_in_place<T, Row>(matrix: &mut [Row]) -> Result<()>
where
    T: Copy + PartialEq + From<bool>,
    Row: AsMut<[T]>,
{
    let width = checked_width(matrix)?;
    // The old rows above, at and below the one being written, with an empty word at each end.
    let mut rows = [(); 3].map(|()| vec![0; width.div_ceil(64) + 2]);
    for below in 0..=matrix.len() {
        rows.rotate_left(1);
        rows[2].fill(0);
        if let Some(row) = matrix.get_mut(below) {
            for (word, cells) in rows[2][1..].iter_mut().zip(row.as_mut().chunks(64)) {
                *word =
                    cells.iter().rfold(0, |word, &cell| word << 1 | u64::from(cell == true.into()));
            }
        }
        let Some(y) = below.checked_sub(1) else { continue };
        for (index, cells) in matrix[y].as_mut().chunks_mut(64).enumerate() {
            let next = next_word(&rows, index + 1);
            for (bit, cell) in cells.iter_mut().enumerate() {
                *cell = (next >> bit & 1 == 1).into();
            }
        }
    }
    Ok(())
}

fn next_word(rows: &[Vec<u64>; 3], index: usize) -> u64 {
    let column = |word_of: &dyn Fn(&[u64]) -> u64| {
        Conway::column(rows.each_ref().map(|row| [Portable([word_of(row)])]))
    };
    let west = column(&|row| row[index] << 1 | row[index - 1] >> 63);
    let middle = column(&|row| row[index]);
    let east = column(&|row| row[index] >> 1 | row[index + 1] << 63);
    let [[Portable([next])], _] = Conway.next([west, middle, east, east], &mut ());
    next
}

fn checked_width<T, Row>(matrix: &mut [Row]) -> Result<usize>
where
    T: Copy + PartialEq + From<bool>,
    Row: AsMut<[T]>,
{
    let width = matrix.first_mut().map_or(0, |row| row.as_mut().len());
    for (y, row) in matrix.iter_mut().map(AsMut::as_mut).enumerate() {
        ensure!(row.len() == width, "row {y} has {} cells, not {width}", row.len());
        if let Some(x) = row.iter().position(|&cell| cell != false.into() && cell != true.into()) {
            return Err(Error::Invalid(format!("the cell at x = {x}, y = {y} is neither 0 nor 1")));
        }
    }
    Ok(width)
}
