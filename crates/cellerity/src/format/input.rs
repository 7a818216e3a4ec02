//! A file's text, by bytes or by lines, with the place of each and as much look-ahead as is asked.

use std::io::{self, ErrorKind, Read};

use super::limits::MAX_LINE_BYTES;
use super::line::{self, CONTEXT, Line, Place};
use crate::base::{Error, Result};

pub(super) struct Input<'a> {
    /// `None` once it has ended: asking again would wait for a second end of input at a terminal.
    input: Option<Box<dyn Read + 'a>>,
    /// The unread bytes are `buffer[start..end]`. A few before them are kept, for errors to quote.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// Where the next byte is.
    pub(super) place: Place,
}

/// The length of the first line, and of its ending, unless it has none. LF, CRLF and CR each end a
/// line, and so does the CR CR LF of a file converted twice.
#[inline]
pub(super) fn measure_line(bytes: &[u8]) -> Option<(usize, usize)> {
    let length = memchr::memchr2(b'\n', b'\r', bytes)?;
    Some((length, ending_length(&bytes[length..])))
}

fn ending_length(bytes: &[u8]) -> usize {
    match bytes {
        [b'\r', b'\r', b'\n', ..] => 3,
        [b'\r', b'\n', ..] => 2,
        [b'\r' | b'\n', ..] => 1,
        _ => 0,
    }
}

const LONGEST_ENDING: usize = 3;

/// `bytes` without a last line that may go on, unless they `are_all` that there is.
pub(super) fn whole_lines(bytes: &[u8], are_all: bool) -> &[u8] {
    let end = memchr::memrchr2(b'\n', b'\r', bytes).filter(|_| !are_all);
    &bytes[..end.unwrap_or(bytes.len())]
}

/// Each line with where it starts, without its ending.
pub(super) fn lines(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> + Clone {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = bytes.get(start..).filter(|rest| !rest.is_empty())?;
        let (length, ending) = measure_line(rest).unwrap_or((rest.len(), 0));
        start += length + ending;
        Some((start - length - ending, &rest[..length]))
    })
}

impl<'a> Input<'a> {
    pub(super) fn new(input: Box<dyn Read + 'a>) -> Self {
        let place = Place { line: 1, column: 1 };
        Input { input: Some(input), buffer: Vec::new(), start: 0, end: 0, place }
    }

    /// The unread bytes: at least `wanted` of them, unless the file ends first.
    #[inline]
    pub(super) fn ahead(&mut self, wanted: usize) -> io::Result<&mut [u8]> {
        if self.end - self.start < wanted && self.input.is_some() {
            self.fill(wanted)?;
        }
        Ok(&mut self.buffer[self.start..self.end])
    }

    /// The unread bytes that are at hand, without a last line that may go on. After the format has been
    /// found, they reach well past the first cells.
    pub(super) fn whole_lines_ahead(&mut self) -> io::Result<&[u8]> {
        self.ahead(1 << 16)?;
        Ok(whole_lines(&self.buffer[self.start..self.end], self.input.is_none()))
    }

    #[cold]
    fn fill(&mut self, wanted: usize) -> io::Result<()> {
        const READ_BYTES: usize = 1 << 16;
        let dropped = self.start.saturating_sub(CONTEXT);
        self.buffer.copy_within(dropped..self.end, 0);
        (self.start, self.end) = (self.start - dropped, self.end - dropped);
        while let Some(input) = self.input.as_mut().filter(|_| self.end - self.start < wanted) {
            self.buffer.resize(self.buffer.len().max(self.end + READ_BYTES), 0);
            match input.read(&mut self.buffer[self.end..]) {
                Ok(0) => self.input = None,
                Ok(bytes) => self.end += bytes,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Puts `text` in before each of these unread bytes, which have been looked at.
    pub(super) fn insert(&mut self, offsets: &[usize], text: &[u8]) {
        let (mut buffer, mut copied) = (Vec::new(), 0);
        for position in offsets.iter().map(|offset| self.start + offset) {
            buffer.extend_from_slice(&self.buffer[copied..position]);
            buffer.extend_from_slice(text);
            copied = position;
        }
        buffer.extend_from_slice(&self.buffer[copied..self.end]);
        (self.end, self.buffer) = (buffer.len(), buffer);
    }

    /// Makes the file end after this many more bytes, all of which have been looked at.
    pub(super) fn end_after(&mut self, bytes: usize) {
        (self.input, self.end) = (None, self.start + bytes);
    }

    #[inline]
    pub(super) fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.ahead(1)?.first().copied())
    }

    /// Moves past bytes that have been looked at and are all on one line.
    #[inline]
    pub(super) fn skip(&mut self, bytes: usize) {
        self.start += bytes;
        self.place.column += bytes as u64;
    }

    /// Moves past bytes that have been looked at and are the rest of a line, with its ending.
    #[inline]
    pub(super) fn skip_line(&mut self, bytes: usize) {
        self.start += bytes;
        self.place = Place { line: self.place.line + 1, column: 1 };
    }

    /// The next character and its length in bytes. A stray byte is as [`line::decode`] has it.
    pub(super) fn peek_character(&mut self) -> io::Result<Option<(char, usize)>> {
        let bytes = self.ahead(4)?;
        let Some(chunk) = bytes[..bytes.len().min(4)].utf8_chunks().next() else { return Ok(None) };
        let valid = chunk.valid().chars().next().map(|first| (first, first.len_utf8()));
        Ok(valid.or_else(|| Some((line::decode(&bytes[..1]).chars().next()?, 1))))
    }

    /// Moves past white space, line endings and invisible characters.
    #[inline]
    pub(super) fn skip_blanks(&mut self) -> io::Result<()> {
        loop {
            match *self.ahead(LONGEST_ENDING)? {
                [] | [b'!'..=b'~', ..] => return Ok(()),
                ref bytes @ [b'\r' | b'\n', ..] => {
                    let ending = ending_length(bytes);
                    self.skip_line(ending);
                }
                [b' ' | b'\t', ..] => self.skip(1),
                _ => match self.peek_character()? {
                    Some((next, bytes)) if next.is_whitespace() || line::is_invisible(next) => {
                        self.start += bytes;
                        self.place.column += u64::from(next.is_whitespace());
                    }
                    _ => return Ok(()),
                },
            }
        }
    }

    /// The rest of the current line; `None` at the end of the file.
    #[inline]
    pub(super) fn next_line(&mut self) -> Result<Option<Line<'_>>> {
        let mut wanted = LONGEST_ENDING;
        let (length, ending) = loop {
            let bytes = self.ahead(wanted)?;
            let (available, found) = (bytes.len(), measure_line(bytes));
            let (length, ending) = found.unwrap_or((available, 0));
            if length > MAX_LINE_BYTES {
                return Err(self.error("the line is too long: the limit is 64 MiB"));
            }
            if available < wanted || length + LONGEST_ENDING <= available {
                break (length, ending);
            }
            wanted = 2 * available;
        };
        if length + ending == 0 {
            return Ok(None);
        }
        let (start, bytes) = (self.place, self.start..self.start + length);
        self.skip(length);
        if ending > 0 {
            self.skip_line(ending);
        }
        Ok(Some(Line { start, text: line::decode(&self.buffer[bytes]) }))
    }

    pub(super) fn skip_lines(&mut self, count: usize) -> Result<()> {
        for _ in 0..count {
            if self.next_line()?.is_none() {
                break;
            }
        }
        Ok(())
    }

    /// The start of the rest of the line: this many bytes, which have been looked at.
    pub(super) fn take(&mut self, bytes: usize) -> Line<'_> {
        let start = self.place;
        self.skip(bytes);
        Line { start, text: line::decode(&self.buffer[self.start - bytes..self.start]) }
    }

    pub(super) fn error(&mut self, cause: impl ToString) -> Error {
        self.error_at(self.place, cause)
    }

    /// `place` is at most a few bytes back.
    pub(super) fn error_at(&mut self, place: Place, cause: impl ToString) -> Error {
        // If this fails, the error only quotes less.
        let _ = self.ahead(CONTEXT);
        let is_ending = |byte: &u8| matches!(byte, b'\r' | b'\n');
        let before = &self.buffer[self.start.saturating_sub(CONTEXT)..self.start];
        let after = &self.buffer[self.start..self.end.min(self.start + CONTEXT)];
        let [before, after] = [before.rsplit(is_ending).next(), after.split(is_ending).next()]
            .map(|bytes| String::from_utf8_lossy(bytes.unwrap_or_default()));
        place.error(&before, &after, cause)
    }
}
