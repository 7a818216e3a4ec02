//! A folder of parts as RLE, made as it is read, so that whatever opens a pattern file opens it.

use std::io::{self, Cursor, Read};
use std::path::Path;

use super::Index;
use super::contents::Reader;
use crate::base::{Error, Result};
use crate::format::rle;

pub(crate) fn as_rle(folder: &Path) -> Result<impl Read + Send + use<>> {
    Index::open(folder, |Index { rule, generation, metadata, contents }| {
        let area = rule.topology().area().expect("the index has a bounded board");
        let writer = rle::Writer::new(Vec::new(), &area, &rule, &generation, &metadata)?;
        let strips = contents.open(0..area.size().1);
        // If they are still there now, they were there to be opened.
        contents.check_lengths()?;
        Ok(Stream { strips, writer: Some(writer), text: Cursor::default() })
    })
}

struct Stream {
    strips: Reader,
    writer: Option<rle::Writer<Vec<u8>>>,
    text: Cursor<Vec<u8>>,
}

impl Stream {
    /// `None` at the end.
    fn more_text(&mut self) -> Result<Option<Vec<u8>>> {
        let (Some((top, strip)), Some(writer)) =
            (self.strips.next().transpose()?, &mut self.writer)
        else {
            return self.writer.take().map(rle::Writer::finish).transpose();
        };
        strip.send_rows(top as u64, writer)?;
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
