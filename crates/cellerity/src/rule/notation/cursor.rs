//! A position in a rule string, for parsers whose errors point at a character.

use std::ops::RangeInclusive;

use num_bigint::BigUint;

use crate::base::{Error, Result, excerpt};

/// Ignores letter case, and whitespace anywhere but inside a number.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        Cursor { text, rest: text.trim_start() }
    }

    /// The next character, in lower case.
    pub(crate) fn peek(&self) -> Option<char> {
        self.rest.chars().next().map(|next| next.to_ascii_lowercase())
    }

    /// Whether the rule proper is over: only a topology can follow.
    pub(crate) fn at_topology(&self) -> bool {
        matches!(self.peek(), None | Some(':'))
    }

    /// Moves past `expected`, which is in lower case, if that comes next.
    pub(crate) fn take(&mut self, expected: char) -> bool {
        let found = self.peek() == Some(expected);
        if found {
            self.skip(expected.len_utf8());
        }
        found
    }

    /// [`Cursor::take`] for several characters, which must come next.
    pub(crate) fn require(&mut self, expected: &str) -> Result<()> {
        match expected.chars().find(|&next| !self.take(next)) {
            Some(missing) => Err(self.expected(&format!("{:?}", missing.to_ascii_uppercase()))),
            None => Ok(()),
        }
    }

    /// Whether `letter` and a digit come next.
    pub(crate) fn at_numbered(mut self, letter: char) -> bool {
        self.take(letter) && self.take_digit().is_some()
    }

    /// Moves to the topology, and returns the text passed.
    pub(crate) fn take_to_topology(&mut self) -> &'a str {
        let passed = &self.rest[..self.rest.find(':').unwrap_or(self.rest.len())];
        self.skip(passed.len());
        passed.trim_end()
    }

    /// Moves past the hexadecimal digits that come next, and returns them.
    pub(crate) fn take_hexadecimal(&mut self) -> Vec<u8> {
        std::iter::from_fn(|| self.take_digit_in(16)).map(|digit| digit as u8).collect()
    }

    /// Moves past `name` if that is all there is before the topology.
    pub(crate) fn take_name(&mut self, name: &str) -> bool {
        let mut ahead = *self;
        let found = ahead.take_to_topology().eq_ignore_ascii_case(name);
        if found {
            *self = ahead;
        }
        found
    }

    /// If the rule proper ends in `suffix`, moves past it and returns a cursor over what comes
    /// before the suffix.
    pub(crate) fn take_with_suffix(&mut self, suffix: &str) -> Option<Cursor<'a>> {
        let mut ahead = *self;
        let proper = ahead.take_to_topology();
        let (stem, end) = proper.split_at_checked(proper.len().checked_sub(suffix.len())?)?;
        let text = &self.text[..self.text.len() - self.rest.len() + stem.len()];
        end.eq_ignore_ascii_case(suffix).then(|| {
            *self = ahead;
            Cursor { text, rest: stem }
        })
    }

    /// If the rule proper has `separator`, moves past the first and returns a cursor over what comes before it.
    pub(crate) fn take_through(&mut self, separator: char) -> Option<Cursor<'a>> {
        let (before, _) = { *self }.take_to_topology().split_once(separator)?;
        let text = &self.text[..self.text.len() - self.rest.len() + before.len()];
        self.skip(before.len() + separator.len_utf8());
        Some(Cursor { text, rest: before })
    }

    /// Reads a number that may have a minus sign.
    pub(crate) fn signed(&mut self, what: &str, most: u64) -> Result<i64> {
        let (start, sign) = (*self, if self.take('-') { -1 } else { 1 });
        match self.number(what)? {
            value if value <= most => Ok(sign * value as i64),
            _ => Err(start.error(format!("{what} must be from -{most} to {most}"))),
        }
    }

    /// Moves past `word`, which is in lower case, if that comes next.
    pub(crate) fn take_word(&mut self, word: &str) -> bool {
        let mut ahead = *self;
        let found = word.chars().all(|next| ahead.take(next));
        if found {
            *self = ahead;
        }
        found
    }

    pub(crate) fn take_digit(&mut self) -> Option<u32> {
        self.take_digit_in(10)
    }

    fn take_digit_in(&mut self, radix: u32) -> Option<u32> {
        let digit = self.peek()?.to_digit(radix)?;
        self.skip(1);
        Some(digit)
    }

    /// Reads a number, saturating; `what` names it in the error if there is none.
    pub(crate) fn number(&mut self, what: &str) -> Result<u64> {
        let length = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        if length == 0 {
            return Err(self.expected(what));
        }
        let value = self.rest[..length].parse().unwrap_or(u64::MAX);
        self.skip(length);
        Ok(value)
    }

    /// Reads a number of any length, if one comes next.
    pub(crate) fn long_number(&mut self) -> Option<BigUint> {
        let length = self.rest.bytes().take_while(u8::is_ascii_digit).count();
        let value = self.rest[..length].parse().ok()?;
        self.skip(length);
        Some(value)
    }

    pub(crate) fn number_in(&mut self, what: &str, range: RangeInclusive<u64>) -> Result<u64> {
        let (start, value) = (*self, self.number(what)?);
        if !range.contains(&value) {
            let (least, most) = range.into_inner();
            return Err(start.error(format!("{what} must be from {least} to {most}")));
        }
        Ok(value)
    }

    /// The number of states that a rule has. No file format holds more than 256.
    pub(crate) fn states(&mut self, least: u64) -> Result<usize> {
        Ok(self.number_in("the number of states", least..=256)?.max(2) as usize)
    }

    pub(crate) fn expected(&self, what: &str) -> Error {
        match self.rest.chars().next() {
            Some(found) => self.error(format!("expected {what}, found {found:?}")),
            None => self.error(format!("expected {what}, found the end")),
        }
    }

    pub(crate) fn error(&self, cause: impl Into<String>) -> Error {
        let position = self.text[..self.text.len() - self.rest.len()].chars().count() + 1;
        Error::Rule { text: excerpt(self.text), position, cause: cause.into() }
    }

    fn skip(&mut self, bytes: usize) {
        self.rest = self.rest[bytes..].trim_start();
    }
}
