//! The cells of an RLE file, and the text after them.

use std::ops::Range;

use super::preface::Preface;
use super::shortcut::{LETTER_PLANES, Symbols, Word};
use crate::base::{Error, Point, Rect, Result, ensure};
use crate::cells::rows::{self, MAX_EXTENT, RowSink};
use crate::format::embedded::{END_MARK, starts_a_block};
use crate::format::header::Header;
use crate::format::input::Input;
use crate::format::line::directive;
use crate::format::runs::{self, LETTERS, RunDecoder};
use crate::rule::{Rule, fit};

/// A file that has been read up to its cells.
pub(crate) struct Reader<'a> {
    input: Input<'a>,
    rule: Rule,
    /// Where the top left of the data goes.
    pub(crate) corner: Point,
    /// The width and height in the header, which may be wrong.
    pub(crate) claimed_size: Option<[u64; 2]>,
    needs_mark: bool,
    runs: RunDecoder,
    widest_row: u64,
}

impl<'a> Reader<'a> {
    pub(in crate::format) fn open(mut input: Input<'a>, header: &mut Header) -> Result<Self> {
        let preface = Preface::read(&mut input, header)?;
        let rule = header.rule()?;
        let corner = preface.corner(&rule, header);
        let (claimed_size, needs_mark, runs) =
            (preface.size, preface.is_extended, RunDecoder::default());
        Ok(Reader { input, rule, corner, claimed_size, needs_mark, runs, widest_row: 0 })
    }

    /// Reads the rest of the file. An [`Error::Invalid`] from `sink` is given its line and column.
    pub(crate) fn read_cells(mut self, header: &mut Header, sink: &mut impl RowSink) -> Result<()> {
        let (states, rule, corner) = (self.rule.states(), self.rule.clone(), self.corner.clone());
        let (symbols, sink) =
            (Symbols::new(states), &mut OnBoard::new(sink, &corner, self.claimed_size, &rule));
        loop {
            if states == 2 {
                while self.read_word::<1>(&symbols, sink)? {}
            } else {
                while self.read_word::<LETTER_PLANES>(&symbols, sink)? {}
            }
            let place = self.input.place;
            match self.read_one(header, sink) {
                Ok(true) => {}
                Ok(false) => return self.read_ending(header),
                Err(Error::Invalid(cause) | Error::Unsupported { cause, .. }) => {
                    return Err(self.input.error_at(place, cause));
                }
                Err(other) => return Err(other),
            }
        }
    }

    /// Tries the short cut, and returns whether it got anywhere.
    #[inline]
    fn read_word<const PLANES: usize>(
        &mut self,
        symbols: &Symbols,
        sink: &mut impl RowSink,
    ) -> Result<bool> {
        if self.runs.count.is_some() || self.runs.x > MAX_EXTENT - 64 {
            return Ok(false);
        }
        let Word { planes, cells, bytes } = symbols.read::<PLANES>(self.input.ahead(1)?);
        let occupied = rows::occupied(&planes);
        if occupied != 0 {
            let first = occupied.trailing_zeros();
            let planes = planes.map(|plane| plane >> first);
            let used = planes.iter().rposition(|&plane| plane != 0).unwrap_or(0);
            // The plain reader will meet the same error, at the very cell.
            if sink.word(self.runs.x + u64::from(first), self.runs.y, &planes[..=used]).is_err() {
                return Ok(false);
            }
        }
        self.runs.x += u64::from(cells);
        self.input.skip(bytes);
        Ok(bytes > 0)
    }

    /// Reads one digit, state, row end, gap or comment. Returns whether the cells go on.
    #[inline]
    fn read_one(&mut self, header: &mut Header, sink: &mut impl RowSink) -> Result<bool> {
        match self.input.peek()? {
            end @ (None | Some(b'!')) => {
                return self.check_end(end.is_some(), header).map(|()| false);
            }
            Some(b'#') => {
                let Some(line) = self.input.next_line()? else { return Ok(true) };
                match directive(line.text.trim_end()) {
                    ("#R", rule) if rule.contains('/') => header.set_rule(&line, rule)?,
                    _ => header.add_note(&line)?,
                }
            }
            Some(digit @ b'0'..=b'9') => {
                self.input.skip(1);
                self.runs.add_digit(digit)?;
            }
            Some(b'$') => {
                self.input.skip(1);
                self.widest_row = self.widest_row.max(self.runs.x);
                self.runs.end_rows()?;
            }
            Some(letter) if letter.is_ascii_graphic() => {
                let place = self.input.place;
                self.input.skip(1);
                let state = self.state_starting_with(letter)?;
                if state >= self.rule.states() && header.lacking_state.is_none() || state > 255 {
                    let error = fit::state_error(state, &self.rule);
                    if !header.has_rule() {
                        let why =
                            "the file has states but no rule; such letters are often LifeHistory's";
                        return Err(Error::Invalid(format!("{error}: {why}")));
                    } else if state > 255 || !header.awaits_rule() {
                        return Err(error);
                    }
                    header.lacking_state = Some(self.input.error_at(place, error.to_string()));
                }
                self.runs.draw(state as u8, sink)?;
            }
            Some(_) => self.skip_gap()?,
        }
        Ok(true)
    }

    fn skip_gap(&mut self) -> Result<()> {
        let line = self.input.place.line;
        self.input.skip_blanks()?;
        match self.input.peek()? {
            Some(b'0'..=b'9') if self.runs.count.is_some() && self.input.place.line == line => {
                Err(Error::Invalid("there is a space inside a run count".into()))
            }
            Some(byte) if !byte.is_ascii_graphic() => {
                let (character, _) = self.input.peek_character()?.unwrap_or_default();
                Err(self.input.error(unexpected(character)))
            }
            _ => Ok(()),
        }
    }

    #[inline]
    fn state_starting_with(&mut self, letter: u8) -> Result<usize> {
        match letter {
            b'b' | b'.' => return Ok(0),
            b'o' => return Ok(1),
            b'A'..=b'X' => return Ok(runs::state_of(0, letter)),
            b'p'..=b'y' => {}
            b'z' if self.claimed_size.is_some() => return Ok(1),
            _ => return Err(Error::Invalid(unexpected(letter.into()))),
        }
        if self.rule.states() > usize::from(LETTERS) + 1 {
            // A line break may have cut the two letters apart.
            self.input.skip_blanks()?;
        }
        match self.input.peek()? {
            Some(capital @ b'A'..=b'X') => {
                self.input.skip(1);
                Ok(runs::state_of(letter - b'o', capital))
            }
            // Without a header, prose could pass for cells.
            _ if self.claimed_size.is_none() => Err(Error::Invalid(unexpected(letter.into()))),
            // On their own, these letters are how old files mark live cells.
            _ => Ok(1),
        }
    }

    /// The `!` can be left out and the header may be wrong, but together they must not look like damage.
    fn check_end(&self, has_mark: bool, header: &mut Header) -> Result<()> {
        if self.needs_mark && !has_mark {
            let cause = "the file is cut off: it has a #CXRLE line, and ends with no '!'";
            return Err(Error::Invalid(cause.into()));
        }
        // A count just before the `!` means nothing.
        if !has_mark {
            self.runs.check_end()?;
        }
        let Some([width, height]) = self.claimed_size else { return Ok(()) };
        let (columns, rows) =
            (self.widest_row.max(self.runs.x), self.runs.y + u64::from(self.runs.x > 0));
        ensure!(
            has_mark || rows >= height,
            "the file ends after {rows} of {height} rows, with no '!': it looks cut off"
        );
        let is_too_wide = (1..columns).contains(&width);
        let is_wrongly_empty = rows == 0 && height > 0 && !self.rule.is_cyclic();
        if is_too_wide && (!has_mark || rows < height) || is_wrongly_empty {
            let sizes =
                format!("the cells are {columns} x {rows}, and the header says {width} x {height}");
            header.warn(self.input.place.line, sizes);
        }
        Ok(())
    }

    /// From the `!` on, all is comment.
    fn read_ending(mut self, header: &mut Header) -> Result<()> {
        if self.input.peek()?.is_some() {
            self.input.skip(1);
        }
        let (mut is_in_rule, mut blank_lines) = (false, None);
        while let Some(line) = self.input.next_line()? {
            let text = line.text.trim();
            if text.is_empty() {
                blank_lines = blank_lines.map(|count| count + 1);
                continue;
            }
            if is_in_rule && text == END_MARK {
                header.end_block();
                (is_in_rule, blank_lines) = (false, None);
                continue;
            }
            // Blank lines count only between others.
            (0..blank_lines.replace(0u64).unwrap_or(0))
                .try_for_each(|_| header.add_comment(&line, text.split_at(0).0))?;
            is_in_rule |= starts_a_block(text);
            if is_in_rule {
                header.add_comment(&line, &line.text)?;
            } else if text.starts_with('#') {
                header.add_note(&line)?;
            } else {
                if text.replace(char::is_whitespace, "").starts_with("x=") {
                    header.warn(line.start.line, "a second pattern is kept only as a comment");
                }
                header.add_comment(&line, text)?;
            }
        }
        header.check_end_mark(&mut self.input)
    }
}

fn unexpected(character: char) -> String {
    format!("unexpected character {character:?} in RLE data")
}

/// Passes on the cells that are on the rule's board, and refuses any other.
struct OnBoard<'a, S> {
    sink: &'a mut S,
    rule: &'a Rule,
    corner: &'a Point,
    claimed_size: [u64; 2],
    /// The board's columns and rows, counted from the top left of the data.
    board: [Range<i64>; 2],
}

impl<'a, S> OnBoard<'a, S> {
    fn new(sink: &'a mut S, corner: &'a Point, size: Option<[u64; 2]>, rule: &'a Rule) -> Self {
        let topology = rule.topology();
        let starts: [i64; 2] = topology.corner().offset_from(corner).into();
        let board = [0, 1].map(|axis| match topology.sides[axis] {
            0 => 0..i64::MAX,
            side => starts[axis]..starts[axis] + side as i64,
        });
        OnBoard { sink, rule, corner, claimed_size: size.unwrap_or_default(), board }
    }

    #[inline]
    fn check(&self, first: u64, last: u64, y: u64) -> Result<()> {
        let [columns, rows] = &self.board;
        if columns.start <= first as i64
            && (last as i64) < columns.end
            && rows.contains(&(y as i64))
        {
            return Ok(());
        }
        Err(self.refusal([last + 1, y + 1]))
    }

    /// The cells that are still to come can be known only from the header.
    #[cold]
    fn refusal(&self, reached: [u64; 2]) -> Error {
        let size = [0, 1].map(|axis| reached[axis].max(self.claimed_size[axis]));
        let [width, height] = size.map(|side| side.try_into().unwrap_or(usize::MAX));
        let area = Rect::at(self.corner.clone(), width, height);
        fit::off_board_error(&area, size == self.claimed_size, self.rule)
    }
}

impl<S: RowSink> RowSink for OnBoard<'_, S> {
    /// The word must start with a cell that is not in state 0.
    #[inline]
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
        self.check(x, x + u64::from(rows::occupied(planes).ilog2()), y)?;
        self.sink.word(x, y, planes)
    }

    #[inline]
    fn run(&mut self, x: u64, y: u64, length: u64, state: u8) -> Result<()> {
        self.check(x, x + length - 1, y)?;
        self.sink.run(x, y, length, state)
    }
}
