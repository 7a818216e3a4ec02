//! One line of a file as text, and errors that point into it.

use std::borrow::Cow;

use crate::base::{Coordinate, Error, Result};
use crate::rule::Rule;

/// A line and a column, each counted from 1.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub(super) line: u64,
    pub(super) column: u64,
}

/// An error quotes this many characters on each side of its place.
pub(super) const CONTEXT: usize = 40;

impl Place {
    /// `before` and `after` are the line's text on the two sides of this place.
    pub(super) fn error(self, before: &str, after: &str, cause: impl ToString) -> Error {
        let start = before.char_indices().nth_back(CONTEXT - 1).map_or(0, |(start, _)| start);
        let end = after.char_indices().nth(CONTEXT).map_or(after.len(), |(end, _)| end);
        Error::Format {
            line: self.line,
            column: self.column,
            text: format!("{}{}", &before[start..], &after[..end]).trim().to_owned(),
            cause: cause.to_string(),
        }
    }
}

/// Web pages and editors leave these in text. So does DOS its end-of-file mark.
pub(super) fn is_invisible(character: char) -> bool {
    matches!(character, '\u{1a}' | '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// The bytes as UTF-8, without the invisible characters. A stray byte becomes U+FFFD, unless it is one of
/// the three that lay cells out in older encodings: without those, cells would be refused or would move.
#[inline]
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if bytes.is_ascii() && !bytes.contains(&0x1a) {
        return str::from_utf8(bytes).expect("it is ASCII").into();
    }
    let is_comment = matches!(bytes.iter().find(|byte| byte.is_ascii_graphic()), Some(b'#' | b'!'));
    let stray = |bytes: &[u8]| match bytes {
        [] => None,
        [0xa0] => Some('\u{a0}'),
        [0xb7] if !is_comment => Some('·'),
        [0x85] if !is_comment => Some('…'),
        _ => Some(char::REPLACEMENT_CHARACTER),
    };
    let text =
        bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars().chain(stray(chunk.invalid())));
    let mut kept = String::new();
    for character in text {
        // Within other scripts and emoji, joiners are part of the spelling.
        let is_spelling = matches!(character, '\u{200c}' | '\u{200d}')
            && kept.ends_with(|last: char| !last.is_ascii() && !last.is_whitespace());
        kept.extend((is_spelling || !is_invisible(character)).then_some(character));
    }
    kept.into()
}

/// A line, or the rest of one, without its ending. Where a method takes a `part`, that is a slice
/// of `text`.
#[derive(Clone)]
pub(super) struct Line<'a> {
    pub(super) start: Place,
    pub(super) text: Cow<'a, str>,
}

impl Line<'_> {
    pub(super) fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    pub(super) fn error(&self, part: &str, cause: impl ToString) -> Error {
        let (before, after) = self.text.split_at(self.offset_of(part));
        let column = self.start.column + before.chars().count() as u64;
        Place { column, ..self.start }.error(before, after, cause)
    }

    /// Gives a place to an error that has none.
    pub(super) fn locate<T>(&self, part: &str, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|error| match error {
            Error::Invalid(cause) | Error::Unsupported { cause, .. } => self.error(part, cause),
            Error::Rule { cause, .. } => self.error(part, format!("bad rule: {cause}")),
            other => other,
        })
    }

    /// `part` as exactly two coordinates, with blanks or a comma between them.
    pub(super) fn coordinates(&self, part: &str) -> Result<[Coordinate; 2]> {
        let mut fields = fields(part);
        let mut next = |missing: &str| match fields.next() {
            Some(field) => self.locate(field, field.replace('\u{2212}', "-").parse()),
            None => Err(self.error(&part[part.len()..], missing)),
        };
        let x = next("expected two coordinates, x and y")?;
        let y = next("a coordinate line has only one number; it needs x and y")?;
        match fields.next() {
            Some(extra) => Err(self.error(extra, "expected nothing after the coordinates x and y")),
            None => Ok([x, y]),
        }
    }

    pub(super) fn to_owned(&self) -> Line<'static> {
        let text = self.text.to_string().into();
        Line { start: self.start, text }
    }
}

/// What lies between blanks and commas.
pub(super) fn fields(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_whitespace() || c == ',').filter(|field| !field.is_empty())
}

/// The first word, and the rest without the one blank between them.
pub(super) fn split_tag(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).unwrap_or((text, &text[text.len()..]))
}

/// [`split_tag`], but `#R`, `#P` and `#G` may be in lower case, and need no blank before a value that
/// is clearly no comment.
pub(super) fn directive(text: &str) -> (&str, &str) {
    let is_number =
        |value: &str| value.starts_with(|c: char| c.is_ascii_digit() || "+-".contains(c));
    for tag in ["#R", "#P", "#G"] {
        if let Some(value) = after_prefix(text, tag)
            && (value.chars().next().is_none_or(char::is_whitespace)
                || is_number(value)
                || tag == "#R" && value.parse::<Rule>().is_ok())
        {
            return (tag, value.trim_start());
        }
    }
    split_tag(text)
}

/// What follows `prefix`, in any letter case.
pub(super) fn after_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (start, rest) = text.split_at_checked(prefix.len())?;
    start.eq_ignore_ascii_case(prefix).then_some(rest)
}
