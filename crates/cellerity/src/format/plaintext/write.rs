use std::io::Write;

use crate::base::{Rect, Result, bits};
use crate::cells::Metadata;
use crate::cells::rows::RowSink;
use crate::format::Format;
use crate::format::limits::{MAX_LINE_BYTES, MAX_WRITTEN};

/// Writes every row at its full width.
pub(crate) struct Writer<'a> {
    output: &'a mut dyn Write,
    live: u8,
    row: Vec<u8>,
    y: u64,
    height: u64,
}

impl<'a> Writer<'a> {
    /// The cells that follow are counted from the corner of `area`.
    pub(crate) fn new(
        output: &'a mut dyn Write,
        format: Format,
        area: &Rect,
        metadata: &Metadata,
    ) -> Result<Self> {
        if &area.width * &area.height > MAX_WRITTEN || area.width > MAX_LINE_BYTES as u64 {
            return Err(format.too_large("10^10 cells in its box and 2^26 in a row", area));
        }
        if format == Format::Plaintext {
            let comments = metadata.as_lines(["!Name:", "!Author:", "!"]);
            // It is a comment that tells this format from a bare picture.
            output.write_all(if comments.is_empty() { "!\n" } else { &comments }.as_bytes())?;
        }
        let (width, height) = area.size();
        let mut row = vec![b'.'; width.max(1)];
        row.push(b'\n');
        let live = if format == Format::Plaintext { b'O' } else { b'*' };
        Ok(Writer { output, live, row, y: 0, height: height.max(1) as u64 })
    }

    pub(crate) fn finish(mut self) -> Result<()> {
        self.move_to(self.height)
    }

    fn move_to(&mut self, y: u64) -> Result<()> {
        let width = self.row.len() - 1;
        while self.y < y {
            self.output.write_all(&self.row)?;
            self.row[..width].fill(b'.');
            self.y += 1;
        }
        Ok(())
    }
}

impl RowSink for Writer<'_> {
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
        self.move_to(y)?;
        bits::ones(planes[0]).for_each(|bit| self.row[x as usize + bit] = self.live);
        Ok(())
    }
}
