//! The rows of a picture, and what is doubtful about them.

use super::layout::{self, Layout};
use super::{Mark, counts, mark};
use crate::base::{Error, Result, bits};
use crate::cells::rows::RowSink;
use crate::cells::{Pattern, RowBuilder};
use crate::format::header::Header;
use crate::format::line::Line;
use crate::format::{NO_CELLS, centred};

#[derive(Default)]
pub(super) struct Picture {
    layout: Layout,
    cells: RowBuilder,
    y: u64,
    /// The width and the height, up to the last row that is not empty.
    size: [u64; 2],
    /// The first live mark, and whether it is not one of the usual ones.
    live: Option<(char, bool)>,
    // The rest decides the warnings and errors that can be given only at the end.
    has_dots: bool,
    /// The error for an unusual live mark, which stands if there turn out to be no dots.
    unusual_mark: Option<Error>,
    first_indent: Option<usize>,
    /// The first line whose blanks may not be meant as cells.
    odd_blanks: Option<u64>,
    rows: u64,
    has_adjacent_rows: bool,
}

impl Picture {
    pub(super) fn new(layout: Layout, cap: Option<u64>) -> Self {
        Picture { layout, cells: RowBuilder::within(cap), ..Self::default() }
    }

    pub(super) fn has_rows(&self) -> bool {
        self.rows > 0
    }

    pub(super) fn add_empty_row(&mut self) {
        self.y += 1;
    }

    pub(super) fn add_row(&mut self, line: &Line, row: &str) -> Result<()> {
        let live = self.live.and_then(|(live, _)| u8::try_from(live).ok()).unwrap_or(b'.');
        // Without an early exit, this test is done on vectors.
        let is_tidy = row.bytes().fold(true, |all, byte| all & (byte == b'.' || byte == live));
        if self.layout.is_spaced && !layout::is_spaced(row) {
            let cause = "the rows above have a gap between all their cells, and this one has not";
            return Err(line.error(row, cause));
        }
        let width = if is_tidy {
            self.add_tidy_row(row)?
        } else if self.layout.has_counts && row.contains(|c| matches!(c, '1'..='9')) {
            self.add_counted_row(line, row)?
        } else {
            self.add_any_row(line, row)?
        };
        self.note_oddities(line, row);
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

    fn add_counted_row(&mut self, line: &Line, row: &str) -> Result<u64> {
        counts::runs(line, row).try_fold(0, |x, run| {
            let (count, character, rest) = run?;
            if let Mark::Dead(cells) = mark(character) {
                return Ok(x + count * cells);
            }
            self.check_live_mark(line, rest, character)?;
            self.cells.run(x, self.y, count, 1).map(|()| x + count)
        })
    }

    fn add_any_row(&mut self, line: &Line, row: &str) -> Result<u64> {
        let (mut x, mut start, mut word, is_spaced) = (0, 0, 0u64, self.layout.is_spaced);
        for (offset, character) in
            row.char_indices().filter(|at| !is_spaced || !layout::is_a_gap(at.1))
        {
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
        if first != character || character.is_control() || character.is_whitespace() {
            return Err(self.unusual_mark.take().unwrap_or_else(|| line.error(rest, cause)));
        }
        self.unusual_mark = Some(line.error(rest, cause));
        Ok(())
    }

    pub(super) fn finish(self, header: &mut Header, last_line: u64) -> Result<Pattern> {
        if let Some(error) = self.unusual_mark.filter(|_| !self.has_dots) {
            return Err(error);
        }
        if let Some(line) = self.odd_blanks.filter(|_| self.has_dots && !self.layout.is_spaced) {
            header.warn(line, "the picture has both dots and blanks; each blank is a dead cell");
        } else if let Some(line) = self.odd_blanks.filter(|_| self.layout.may_be_spaced) {
            header.warn(
                line,
                "each blank is a dead cell; if they only part the cells, take them out",
            );
        }
        if self.rows == 0 {
            header.warn(last_line, NO_CELLS);
        } else if self.rows > 2 && !self.has_adjacent_rows {
            header.warn(last_line, "the picture may be double-spaced; each empty line is a row");
        }
        self.cells.finish(centred(self.size, &header.rule()?))
    }

    fn note_oddities(&mut self, line: &Line, row: &str) {
        let cells = row.trim_start();
        let indent = row[..row.len() - cells.len()].chars().count();
        if self.odd_blanks.is_none()
            && (*self.first_indent.get_or_insert(indent) != indent
                || [" ", "\t", "\u{a0}"].iter().any(|blank| cells.contains(blank)))
        {
            self.odd_blanks = Some(line.start.line);
        }
        self.has_dots = self.has_dots || cells.contains('.');
        self.has_adjacent_rows |= self.size[1] == self.y && self.rows > 0;
        self.rows += 1;
    }
}
