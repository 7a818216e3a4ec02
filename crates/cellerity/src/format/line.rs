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

/// What stands for a byte that is not UTF-8 while a line is parsed. Outside comments, such a byte is
/// nearly always the non-breaking space of an older encoding. This blank is as long as U+FFFD.
const STRAY_AS_BLANK: &str = "\u{2007}";

/// The text of a line, as the readers see it.
#[inline]
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    Line::new(Place { line: 1, column: 1 }, bytes).text
}

fn without_invisible(text: &str) -> String {
    let mut kept = String::new();
    for character in text.chars() {
        // Within other scripts and emoji, joiners are part of the spelling.
        let is_spelling = matches!(character, '\u{200c}' | '\u{200d}')
            && kept.ends_with(|last: char| !last.is_ascii() && !last.is_whitespace());
        kept.extend((is_spelling || !is_invisible(character)).then_some(character));
    }
    kept
}

/// A line, or the rest of one, without its ending. Where a method takes a `part`, that is a slice
/// of `text`.
#[derive(Clone)]
pub(super) struct Line<'a> {
    pub(super) start: Place,
    pub(super) text: Cow<'a, str>,
    /// If some bytes were not UTF-8, `text` with U+FFFD for those.
    with_strays: Option<String>,
}

impl<'a> Line<'a> {
    #[inline]
    pub(super) fn new(start: Place, bytes: &'a [u8]) -> Self {
        if bytes.is_ascii() && !bytes.contains(&0x1a) {
            let text = str::from_utf8(bytes).expect("it is ASCII").into();
            return Line { start, text, with_strays: None };
        }
        let whole = without_invisible(&String::from_utf8_lossy(bytes));
        let text = whole.replace(char::REPLACEMENT_CHARACTER, STRAY_AS_BLANK);
        Line { start, with_strays: (text != whole).then_some(whole), text: text.into() }
    }

    /// `part` as a comment keeps it: with U+FFFD for each stray byte in it or next to it.
    pub(super) fn comment<'s>(&'s self, part: &'s str) -> &'s str {
        let Some(whole) = &self.with_strays else { return part };
        let (start, end) = (self.offset_of(part), self.offset_of(part) + part.len());
        let end = if self.text[end..].trim().is_empty() { whole.len() } else { end };
        &whole[whole[..start].trim_end_matches(char::REPLACEMENT_CHARACTER).len()..end]
    }

    /// Fails if `cells` has a stray byte, which could stand for a dead cell, for three or for a live one.
    pub(super) fn check_cells(&self, cells: &str) -> Result<()> {
        let stray = self.with_strays.as_ref().and_then(|whole| {
            whole[self.offset_of(cells)..][..cells.len()].find(char::REPLACEMENT_CHARACTER)
        });
        let cause = "a byte among the cells is not UTF-8; save the file as UTF-8";
        stray.map_or(Ok(()), |at| Err(self.error(&cells[at..], cause)))
    }

    pub(super) fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    pub(super) fn error(&self, part: &str, cause: impl ToString) -> Error {
        let (before, after) =
            self.with_strays.as_deref().unwrap_or(&self.text).split_at(self.offset_of(part));
        let column = self.start.column + before.chars().count() as u64;
        Place { column, ..self.start }.error(before, after, cause)
    }

    /// Gives a place to an error that has none.
    pub(super) fn locate<T>(&self, part: &str, outcome: Result<T>) -> Result<T> {
        outcome.map_err(|error| match error {
            Error::Invalid(cause) | Error::Unsupported { cause, .. } => self.error(part, cause),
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
        Line { start: self.start, text, with_strays: self.with_strays.clone() }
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
