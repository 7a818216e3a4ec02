//! Writes RLE as Golly does: no count of 1, no dead run at the end of a row, row ends merged, and
//! lines of at most 70 characters.

use std::io::{self, Write};

use super::LETTERS;
use crate::bits;
use crate::geometry::Rect;
use crate::grid::Grid;
use crate::number::Count;
use crate::rule::Rule;

const LINE_LENGTH: usize = 70;
const BUFFER_BYTES: usize = 1 << 16;

pub(crate) struct Writer<'a> {
    output: &'a mut dyn Write,
    buffer: Vec<u8>,
    column: usize,
    two_states: bool,
    /// Held back, since those after the last live cell are left out.
    row_ends: usize,
}

impl<'a> Writer<'a> {
    /// The rows that follow are those of `area`.
    pub(crate) fn new(
        output: &'a mut dyn Write,
        rule: &Rule,
        area: &Rect,
        generation: &Count,
    ) -> Self {
        let Rect { x, y, width, height } = area;
        let generation =
            if *generation == 0 { String::new() } else { format!(" Gen={generation}") };
        let header =
            format!("#CXRLE Pos={x},{y}{generation}\nx = {width}, y = {height}, rule = {rule}\n");
        Writer {
            output,
            buffer: header.into(),
            column: 0,
            two_states: rule.states() == 2,
            row_ends: 0,
        }
    }

    pub(crate) fn write_rows(&mut self, rows: &Grid) -> io::Result<()> {
        let mut planes = Vec::new();
        for y in 0..rows.height() {
            planes.clear();
            planes.extend((0..rows.plane_count()).map(|plane| rows.row(plane, y)));
            self.write_row(&planes)?;
            self.row_ends += 1;
        }
        Ok(())
    }

    fn write_row(&mut self, planes: &[&[u64]]) -> io::Result<()> {
        if planes.iter().all(|plane| plane.iter().all(|&word| word == 0)) {
            return Ok(());
        }
        if self.row_ends > 0 {
            let row_ends = std::mem::take(&mut self.row_ends);
            self.put(row_ends, b"$");
        }
        let (words, mut start, mut state) = (planes[0].len(), 0, 0);
        for index in 0..words {
            // The cells that differ from the one on their left.
            let changes = planes.iter().enumerate().fold(0, |changes, (plane, row)| {
                changes | (row[index] ^ (row[index] << 1 | u64::from(state >> plane & 1)))
            });
            for bit in bits::ones(changes) {
                let x = 64 * index + bit;
                if x > 0 {
                    self.put_cells(x - start, state);
                }
                (start, state) = (
                    x,
                    planes.iter().rfold(0, |state, row| state << 1 | (row[index] >> bit) as u8 & 1),
                );
            }
            if self.buffer.len() >= BUFFER_BYTES {
                self.output.write_all(&self.buffer)?;
                self.buffer.clear();
            }
        }
        if state != 0 {
            self.put_cells(64 * words - start, state);
        }
        Ok(())
    }

    #[inline(always)]
    fn put_cells(&mut self, count: usize, state: u8) {
        match state.checked_sub(1) {
            _ if self.two_states => self.put(count, &[b"bo"[usize::from(state != 0)]]),
            None => self.put(count, b"."),
            Some(index @ ..LETTERS) => self.put(count, &[b'A' + index]),
            Some(index) => self.put(count, &[b'o' + index / LETTERS, b'A' + index % LETTERS]),
        }
    }

    #[inline(always)]
    fn put(&mut self, count: usize, tag: &[u8]) {
        match (count, tag) {
            // In a soup the count is 1 as often as not, so a branch on that would be mispredicted.
            (..10, &[tag]) => {
                let has_digit = count > 1;
                let length = 1 + usize::from(has_digit);
                self.make_room(length);
                let end = self.buffer.len() + length;
                self.buffer
                    .extend_from_slice(&[if has_digit { b'0' + count as u8 } else { tag }, tag]);
                self.buffer.truncate(end);
            }
            _ => self.put_long(count, tag),
        }
    }

    fn put_long(&mut self, count: usize, tag: &[u8]) {
        let digits = if count == 1 { 0 } else { count.ilog10() + 1 };
        self.make_room(digits as usize + tag.len());
        self.buffer
            .extend((0..digits).rev().map(|place| b'0' + (count / 10usize.pow(place) % 10) as u8));
        self.buffer.extend_from_slice(tag);
    }

    #[inline(always)]
    fn make_room(&mut self, length: usize) {
        if self.column + length > LINE_LENGTH {
            self.buffer.push(b'\n');
            self.column = 0;
        }
        self.column += length;
    }

    pub(crate) fn finish(mut self) -> io::Result<()> {
        self.put(1, b"!");
        self.buffer.push(b'\n');
        self.output.write_all(&self.buffer)?;
        self.output.flush()
    }
}
