//! Reading a contest's input, and knowing which case and line is being read.

use std::fmt::Display;
use std::io::{BufRead, BufReader, ErrorKind, Read};

use anyhow::{Context, Error, Result, anyhow};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::args::input::Input;
use crate::output::message;

pub(super) struct Scanner {
    name: String,
    text: BufReader<Box<dyn Read>>,
    is_terminal: bool,
    /// The character at the reading position, if it has been taken from the input.
    ahead: Option<char>,
    at_end: bool,
    after_carriage_return: bool,
    line: u64,
    /// The line of the last thing read that was not whitespace.
    last_used_line: u64,
    case: u64,
}

impl Scanner {
    pub(super) fn new(Input { name, bytes, is_terminal }: Input) -> Self {
        // UTF-16 with a byte order mark, as Windows saves it, becomes UTF-8.
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(bytes);
        Scanner {
            name,
            text: BufReader::with_capacity(1 << 16, Box::new(decoded)),
            is_terminal,
            ahead: None,
            at_end: false,
            after_carriage_return: false,
            line: 1,
            last_used_line: 1,
            case: 0,
        }
    }

    pub(super) fn line(&self) -> u64 {
        self.line
    }

    /// Whether someone is typing the input, and waiting for each answer.
    pub(super) fn is_typed(&self) -> bool {
        self.is_terminal
    }

    pub(super) fn begin_case(&mut self) {
        self.case += 1;
    }

    /// The next character, whitespace included.
    pub(super) fn peek_any(&mut self) -> Result<Option<char>> {
        if self.ahead.is_none() {
            self.ahead = self.decode()?;
        }
        Ok(self.ahead)
    }

    /// The next character that is not whitespace or a byte order mark.
    pub(super) fn peek(&mut self) -> Result<Option<char>> {
        while self.peek_any()?.is_some_and(is_blank) {
            self.advance();
        }
        Ok(self.ahead)
    }

    /// The next character on this line that is not blank, or else the line's end.
    pub(super) fn peek_on_line(&mut self) -> Result<Option<char>> {
        while self.peek_any()?.is_some_and(|next| is_blank(next) && !matches!(next, '\n' | '\r')) {
            self.advance();
        }
        Ok(self.ahead.filter(|&next| !is_blank(next)))
    }

    /// Moves past the character last peeked at. LF, CRLF and a bare CR each end a line.
    pub(super) fn advance(&mut self) {
        let Some(passed) = self.ahead.take() else { return };
        if passed == '\r' || (passed == '\n' && !self.after_carriage_return) {
            self.line += 1;
        } else if !is_blank(passed) {
            self.last_used_line = self.line;
        }
        self.after_carriage_return = passed == '\r';
    }

    /// Moves past `expected` if that comes next.
    pub(super) fn take(&mut self, expected: char) -> Result<bool> {
        let found = self.peek()? == Some(expected);
        if found {
            self.advance();
        }
        Ok(found)
    }

    /// After [`Scanner::advance`], offers the bytes that are at hand to `read`, which returns how
    /// many it has used. Those must be ASCII, and no whitespace.
    pub(super) fn take_bytes(&mut self, read: impl FnOnce(&[u8]) -> usize) -> Result<()> {
        debug_assert!(self.ahead.is_none());
        let used = read(self.buffer()?);
        self.text.consume(used);
        Ok(())
    }

    /// The digits of a whole number, without leading zeros; `what` names it in an error.
    pub(super) fn digits(&mut self, what: &str) -> Result<String> {
        const MOST_DIGITS: usize = 100_000;
        self.take('+')?;
        let mut digits = String::new();
        while let Some(digit) = self.peek_any()?.filter(char::is_ascii_digit) {
            if digits == "0" {
                digits.clear();
            } else if digits.len() == MOST_DIGITS {
                return Err(self.error(format_args!("{what} is too large")));
            }
            digits.push(digit);
            self.advance();
        }
        if digits.is_empty() { Err(self.expected(what)) } else { Ok(digits) }
    }

    pub(super) fn number(&mut self, what: &str) -> Result<usize> {
        self.digits(what)?.parse().map_err(|_| self.error(format_args!("{what} is too large")))
    }

    /// An error about the character last peeked at.
    pub(super) fn expected(&self, what: impl Display) -> Error {
        match self.ahead {
            Some(char::REPLACEMENT_CHARACTER) => {
                self.error(format_args!("expected {what}, found bytes that are not text"))
            }
            Some(found) => self.error(format_args!("expected {what}, found {found:?}")),
            None => self.error(format_args!("the input is cut off: expected {what}")),
        }
    }

    pub(super) fn error(&self, cause: impl Display) -> Error {
        self.error_on(if self.at_end { self.last_used_line } else { self.line }, cause)
    }

    pub(super) fn error_on(&self, line: u64, cause: impl Display) -> Error {
        anyhow!("{}: {cause}", self.place(line))
    }

    pub(super) fn warn_on(&self, line: u64, cause: impl Display) {
        message::print("warning", format_args!("{}: {cause}", self.place(line)));
    }

    pub(super) fn place(&self, line: u64) -> String {
        match self.case {
            0 => format!("{}: line {line}", self.name),
            case => format!("{}: case {case}, line {line}", self.name),
        }
    }

    fn decode(&mut self) -> Result<Option<char>> {
        let Some(first) = self.take_byte_if(|_| true)? else { return Ok(None) };
        if first.is_ascii() {
            return Ok(Some(first.into()));
        }
        let mut bytes = vec![first];
        for _ in 1..first.leading_ones() {
            bytes.extend(self.take_byte_if(|byte| byte.leading_ones() == 1)?);
        }
        Ok(String::from_utf8_lossy(&bytes).chars().next())
    }

    fn take_byte_if(&mut self, test: impl FnOnce(u8) -> bool) -> Result<Option<u8>> {
        let byte = self.buffer()?.first().copied().filter(|&byte| test(byte));
        self.text.consume(byte.is_some().into());
        Ok(byte)
    }

    #[inline]
    fn buffer(&mut self) -> Result<&[u8]> {
        // At a terminal, reading again after the end would wait for more.
        while !self.at_end {
            match self.text.fill_buf() {
                Ok([]) => self.at_end = true,
                Ok(_) => break,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    return Err(error).with_context(|| format!("cannot read {}", self.name));
                }
            }
        }
        Ok(self.text.buffer())
    }
}

fn is_blank(character: char) -> bool {
    const BYTE_ORDER_MARK: char = '\u{feff}';
    const DOS_END_OF_FILE: char = '\u{1a}';
    character.is_whitespace() || matches!(character, BYTE_ORDER_MARK | DOS_END_OF_FILE)
}
