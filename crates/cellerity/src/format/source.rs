//! Bytes from a file, with the line and column of each.

use std::io::{self, BufRead, ErrorKind};

use crate::error::{Error, Result};

/// A line and a column, each counted from 1.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) line: u64,
    pub(super) column: u64,
    after_carriage_return: bool,
}

impl Place {
    /// Moves past a byte. LF, CRLF and a bare CR each end a line.
    #[inline]
    pub(super) fn pass(&mut self, byte: u8) {
        match byte {
            b'\n' if self.after_carriage_return => {}
            b'\n' | b'\r' => (self.line, self.column) = (self.line + 1, 1),
            _ => self.column += 1,
        }
        self.after_carriage_return = byte == b'\r';
    }

    /// The place this many bytes further along the line.
    #[inline]
    pub(super) fn further(self, columns: usize) -> Place {
        let after_carriage_return = self.after_carriage_return && columns == 0;
        Place { column: self.column + columns as u64, after_carriage_return, ..self }
    }

    pub(super) fn error(self, cause: impl ToString) -> Error {
        Error::Format { line: self.line, column: self.column, cause: cause.to_string() }
    }
}

pub(super) struct Source<'a> {
    input: &'a mut dyn BufRead,
    /// Where the next byte is.
    pub(super) place: Place,
}

impl<'a> Source<'a> {
    pub(super) fn new(input: &'a mut dyn BufRead) -> Self {
        Source { input, place: Place { line: 1, column: 1, after_carriage_return: false } }
    }

    /// The next bytes; none at the end of the file.
    pub(super) fn buffer(&mut self) -> io::Result<&[u8]> {
        loop {
            match self.input.fill_buf() {
                // Asking again would wait for a second end of input at a terminal.
                Ok([]) => return Ok(&[]),
                Ok(_) => return self.input.fill_buf(),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }

    /// Moves past bytes of the buffer that are all on one line.
    pub(super) fn skip(&mut self, bytes: usize) {
        self.input.consume(bytes);
        self.place = self.place.further(bytes);
    }

    pub(super) fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.buffer()?.first().copied())
    }

    /// Moves past the next byte, and returns it, if it passes a test.
    pub(super) fn take_if(&mut self, test: impl FnOnce(u8) -> bool) -> io::Result<Option<u8>> {
        let byte = self.peek()?.filter(|&byte| test(byte));
        if let Some(byte) = byte {
            self.input.consume(1);
            self.place.pass(byte);
        }
        Ok(byte)
    }

    /// Moves past whitespace, non-breaking spaces and byte order marks. Any other character
    /// beyond ASCII is an error.
    pub(super) fn skip_blanks(&mut self) -> Result<()> {
        loop {
            while self.take_if(|byte| byte.is_ascii_whitespace())?.is_some() {}
            let start = self.place;
            let Some(first) = self.take_if(|byte| !byte.is_ascii())? else { return Ok(()) };
            let mut bytes = vec![first];
            for _ in 1..first.leading_ones() {
                bytes.extend(self.take_if(|byte| byte.leading_ones() == 1)?);
            }
            self.place = match str::from_utf8(&bytes) {
                Ok("\u{feff}") => start,
                Ok(text) if text.trim().is_empty() => start.further(1),
                Ok(text) => return Err(start.error(format!("unexpected character {text:?}"))),
                Err(_) => return Err(start.error(format!("byte {first:#04x} is not text"))),
            };
        }
    }

    /// Moves to the end of the line, and returns as much of it as anyone could need.
    pub(super) fn rest_of_line(&mut self) -> io::Result<String> {
        const KEPT: usize = 1 << 20;
        let mut line = Vec::new();
        loop {
            let buffer = self.buffer()?;
            let length = buffer.iter().take_while(|byte| !matches!(byte, b'\n' | b'\r')).count();
            if length == 0 {
                return Ok(String::from_utf8_lossy(&line).into_owned());
            }
            line.extend_from_slice(&buffer[..length.min(KEPT - line.len())]);
            self.skip(length);
        }
    }
}
