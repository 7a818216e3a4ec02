//! A folder of parts as RLE, made as it is read, so that whatever opens a pattern file opens it.

use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::path::Path;

use super::{Contents, Index};
use crate::error::{Error, Result};
use crate::format::rle;

pub(crate) fn as_rle(folder: &Path) -> Result<impl Read + Send + use<>> {
    let Index { rule, generation, metadata, contents } = Index::read(folder)?;
    let area = rule.topology().area().expect("the index has a bounded board");
    let writer = rle::Writer::new(Vec::new(), &area, &rule, &generation, &metadata)?;
    Ok(Stream { contents, rows: 0..area.size().1, writer: Some(writer), text: Cursor::default() })
}

struct Stream {
    contents: Contents,
    /// Those still to come.
    rows: Range<usize>,
    writer: Option<rle::Writer<Vec<u8>>>,
    text: Cursor<Vec<u8>>,
}

impl Stream {
    /// `None` at the end.
    fn more_text(&mut self) -> Result<Option<Vec<u8>>> {
        let Some(writer) = self.writer.as_mut().filter(|_| !self.rows.is_empty()) else {
            return self.writer.take().map(rle::Writer::finish).transpose();
        };
        let end = self.rows.end.min(self.rows.start + self.contents.strip_rows());
        self.contents
            .read_rows(self.rows.start..end, |top, strip| strip.send_rows(top as u64, writer))?;
        self.rows.start = end;
        Ok(Some(std::mem::take(writer.output())))
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.text.position() == self.text.get_ref().len() as u64 {
            match self.more_text() {
                Ok(Some(text)) => self.text = Cursor::new(text),
                Ok(None) => break,
                Err(Error::Io(error)) => return Err(error),
                Err(error) => return Err(io::Error::other(error)),
            }
        }
        self.text.read(buffer)
    }
}
