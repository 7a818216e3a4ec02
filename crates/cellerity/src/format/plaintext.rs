//! Pictures with a character for each cell: plaintext (`.cells`), which has `!` comments, and bare
//! text pictures.

use std::io::{self, Read, Write};

use super::header::Header;
use super::limits::{MAX_LINE_BYTES, MAX_WRITTEN};
use super::line::{Line, after_prefix};
use super::source::Source;
use super::{Format, Metadata};
use crate::bits;
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::pattern::{Pattern, RowBuilder};
use crate::rows::RowSink;

/// What a character of a row stands for.
enum Mark {
    Live,
    Dead(u64),
    /// Golly takes these for live cells too, and so makes a pattern of any prose.
    Other,
}

#[inline]
fn mark(character: char) -> Mark {
    match character {
        'O' | 'o' | '*' | '#' | '@' | 'X' | 'x' | '█' | '■' | '●' => Mark::Live,
        '.' | ',' | '·' | '□' => Mark::Dead(1),
        // What a word processor makes of three dots.
        '…' => Mark::Dead(3),
        '$' => Mark::Dead(10),
        blank if blank.is_whitespace() => Mark::Dead(1),
        _ => Mark::Other,
    }
}

/// Either the usual marks, or dots and one other.
pub(super) fn could_be_a_row(line: &str) -> bool {
    let mut others = line.chars().filter(|&c| matches!(mark(c), Mark::Other));
    others.next().is_none_or(|first| !first.is_control() && others.all(|other| other == first))
}

/// Whether a line is cells drawn with `#`, and so perhaps no comment.
pub(super) fn is_row_of_hashes(line: &str) -> bool {
    line.chars().all(|c| matches!(c, '#' | '.') || c.is_whitespace())
}

/// A line that starts with `!`.
pub(super) fn read_comment(line: &Line, header: &mut Header) -> Result<()> {
    let comment = &line.text.trim_start()[1..];
    if let Some(name) = after_prefix(comment, "Name:") {
        header.add_label(line, name, |metadata| &mut metadata.name)
    } else if let Some(author) = after_prefix(comment, "Author:") {
        header.add_label(line, author, |metadata| &mut metadata.author)
    } else {
        header.add_comment(line, comment.strip_prefix(char::is_whitespace).unwrap_or(comment))
    }
}

pub(super) fn read(mut source: Source, header: &mut Header) -> Result<Pattern> {
    let (mut picture, mut indent) = (Picture::default(), None);
    let mut has_hash_comments = false;
    while let Some(line) = source.next_line()? {
        let text = line.text.trim();
        let is_hash_line = text.starts_with('#');
        if text.starts_with('!') {
            let blanks = line.text[..line.offset_of(text)].chars().count();
            indent.get_or_insert(blanks + line.start.column as usize - 1);
            read_comment(&line, header)?;
        } else if is_hash_line && (!is_row_of_hashes(text) || has_hash_comments && text == "#") {
            has_hash_comments = true;
            header.add_note(&line)?;
        } else if !text.is_empty() {
            // A whole file may be indented, but in a bare picture blanks are cells, as in Golly.
            let row = line.text.trim_end();
            let margin =
                row.chars().take(*indent.get_or_insert(0)).take_while(|c| c.is_whitespace());
            picture.add_row(&line, &row[margin.map(char::len_utf8).sum()..])?;
        } else if indent.is_some() {
            picture.y += 1;
        }
    }
    picture.finish(header, source.place.line)
}

#[derive(Default)]
struct Picture {
    cells: RowBuilder,
    y: u64,
    /// Up to the last row that is not empty.
    size: [u64; 2],
    /// The first live mark, and whether it is not one of the usual ones.
    live: Option<(char, bool)>,
    /// What can be told only at the end.
    doubts: Doubts,
}

#[derive(Default)]
struct Doubts {
    has_dots: bool,
    /// For if there turn out to be no dots.
    unusual_mark: Option<Error>,
    first_indent: Option<usize>,
    /// The first line whose blanks may not be meant as cells.
    odd_blanks: Option<u64>,
    rows: u64,
    has_adjacent_rows: bool,
}

impl Picture {
    fn add_row(&mut self, line: &Line, row: &str) -> Result<()> {
        let live = self.live.and_then(|(live, _)| u8::try_from(live).ok()).unwrap_or(b'.');
        // Without an early exit, this test is done on vectors.
        let is_tidy = row.bytes().fold(true, |all, byte| all & (byte == b'.' || byte == live));
        let width = if is_tidy { self.add_tidy_row(row)? } else { self.add_any_row(line, row)? };
        self.doubts.look_at(line, row, self.size[1] == self.y);
        self.y += 1;
        self.size = [self.size[0].max(width), self.y];
        Ok(())
    }

    /// A short cut for a row of only dots and the live mark. Returns its width.
    fn add_tidy_row(&mut self, row: &str) -> Result<u64> {
        for (x, marks) in (0..).step_by(64).zip(row.as_bytes().chunks(64)) {
            let mut states = [0; 64];
            states.iter_mut().zip(marks).for_each(|(state, &mark)| *state = u8::from(mark != b'.'));
            self.add_word(x, bits::pack(&states, 0))?;
        }
        Ok(row.len() as u64)
    }

    fn add_any_row(&mut self, line: &Line, row: &str) -> Result<u64> {
        let (mut x, mut start, mut word) = (0, 0, 0u64);
        for (offset, character) in row.char_indices() {
            if let Mark::Dead(cells) = mark(character) {
                x += cells;
                continue;
            }
            if self.live.is_none_or(|(first, _)| first != character) {
                self.check_live_mark(line, &row[offset..], character)?;
            }
            if x - start >= 64 {
                self.add_word(start, word)?;
                (start, word) = (x, 0);
            }
            word |= 1 << (x - start);
            x += 1;
        }
        self.add_word(start, word).map(|()| x)
    }

    fn add_word(&mut self, x: u64, word: u64) -> Result<()> {
        if word == 0 { Ok(()) } else { self.cells.word(x, self.y, &[word]) }
    }

    /// The usual marks can be mixed. Any other must be the only one.
    fn check_live_mark(&mut self, line: &Line, rest: &str, character: char) -> Result<()> {
        let is_unusual = matches!(mark(character), Mark::Other);
        let (first, is_first_unusual) = *self.live.get_or_insert((character, is_unusual));
        if !is_unusual && !is_first_unusual {
            return Ok(());
        }
        let odd = if is_first_unusual { first } else { character };
        let cause = format!(
            "this is not a pattern file, or {odd:?} is out of place: a picture has . for a dead \
             cell and O or * for a live one"
        );
        if first != character || character.is_control() {
            return Err(self.doubts.unusual_mark.take().unwrap_or_else(|| line.error(rest, cause)));
        }
        self.doubts.unusual_mark = Some(line.error(rest, cause));
        Ok(())
    }

    fn finish(self, header: &mut Header, last_line: u64) -> Result<Pattern> {
        let Doubts { has_dots, unusual_mark, odd_blanks, rows, has_adjacent_rows, .. } =
            self.doubts;
        if let Some(error) = unusual_mark.filter(|_| !has_dots) {
            return Err(error);
        }
        if let Some(line) = odd_blanks.filter(|_| has_dots) {
            header.warn(line, "the picture has both dots and blanks; each blank is a dead cell");
        }
        if rows == 0 {
            header.warn(last_line, "the file ends with no row of cells");
        } else if rows > 2 && !has_adjacent_rows {
            header.warn(last_line, "the picture may be double-spaced; each empty line is a row");
        }
        self.cells.finish(super::centred(self.size, header.rule()?.topology()))
    }
}

impl Doubts {
    fn look_at(&mut self, line: &Line, row: &str, follows_a_row: bool) {
        let cells = row.trim_start();
        let indent = row[..row.len() - cells.len()].chars().count();
        if self.odd_blanks.is_none()
            && (*self.first_indent.get_or_insert(indent) != indent
                || [" ", "\t", "\u{a0}"].iter().any(|blank| cells.contains(blank)))
        {
            self.odd_blanks = Some(line.start.line);
        }
        self.has_dots = self.has_dots || cells.contains('.');
        self.has_adjacent_rows |= follows_a_row && self.rows > 0;
        self.rows += 1;
    }
}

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
        if &area.width.0 * &area.height.0 > MAX_WRITTEN.into() || area.width > MAX_LINE_BYTES as u64
        {
            return Err(format.too_large("10^10 cells in its box and 2^26 in a row", area));
        }
        if format == Format::Plaintext {
            let comments = metadata.as_lines(["!Name:", "!Author:", "!"]);
            // It is a comment that tells this format from a bare picture.
            output.write_all(if comments.is_empty() { "!\n" } else { &comments }.as_bytes())?;
        }
        let (width, height) = area.size();
        let mut row = Vec::new();
        io::repeat(b'.').take(width.max(1) as u64).chain(&b"\n"[..]).read_to_end(&mut row)?;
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
