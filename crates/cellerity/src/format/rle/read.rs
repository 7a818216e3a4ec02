//! The cells of an RLE file.

use std::io::BufRead;

use super::LETTERS;
use super::header::Header;
use crate::error::{Error, Result};
use crate::format::source::Source;

/// No count, column or row may exceed this, so sums of them cannot overflow.
const MAX_EXTENT: u64 = (isize::MAX >> 5) as u64;

/// Cells side by side in one state that is not 0, counted from the top left of the data.
pub(crate) struct CellRun {
    pub(crate) x: u64,
    pub(crate) y: u64,
    pub(crate) length: u64,
    pub(crate) state: u8,
}

pub(crate) struct Reader<'a> {
    source: Source<'a>,
    claimed_height: Option<u64>,
}

/// Where the next run starts, and its count as far as it has been read.
#[derive(Default)]
struct Pen {
    x: u64,
    y: u64,
    count: Option<u64>,
}

impl<'a> Reader<'a> {
    pub(crate) fn open(input: &'a mut dyn BufRead) -> Result<(Self, Header)> {
        let mut source = Source::new(input);
        let header = Header::read(&mut source)?;
        Ok((Reader { source, claimed_height: header.size.map(|(_, height)| height) }, header))
    }

    /// Hands over the runs in reading order. An [`Error::Invalid`] from `add` is given the line
    /// and column of the run.
    pub(crate) fn read_cells(
        mut self,
        states: usize,
        mut add: impl FnMut(CellRun) -> Result<()>,
    ) -> Result<()> {
        let mut pen = Pen::default();
        loop {
            let (passed, outcome) = pen.read_common(self.source.buffer()?, states, &mut add);
            self.source.skip(passed);
            let place = self.source.place;
            let finished = outcome.and_then(|()| self.read_other(&mut pen, states, &mut add));
            match finished {
                Ok(false) => {}
                Ok(true) => return Ok(()),
                Err(Error::Invalid(cause)) => return Err(place.error(cause)),
                Err(other) => return Err(other),
            }
        }
    }

    /// Deals with whatever stopped [`Pen::read_common`]. Returns whether the pattern has ended.
    fn read_other(
        &mut self,
        pen: &mut Pen,
        states: usize,
        add: &mut impl FnMut(CellRun) -> Result<()>,
    ) -> Result<bool> {
        let Some(byte) = self.source.peek()? else {
            return self.check_end(pen, false).map(|()| true);
        };
        match byte {
            b'!' => return self.check_end(pen, true).map(|()| true),
            b'#' => drop(self.source.rest_of_line()?),
            b'p'..=b'y' => {
                self.source.skip(1);
                let letter = self.source.take_if(|letter| matches!(letter, b'A'..=b'X'))?;
                // On their own, these letters are how old files mark live cells.
                let state = letter.map_or(1, |letter| {
                    usize::from(byte - b'o') * usize::from(LETTERS) + usize::from(letter - b'A' + 1)
                });
                pen.draw(state, states, add)?;
            }
            // The buffer ran out.
            b'0'..=b'9' | b'b' | b'o' | b'.' | b'A'..=b'X' | b'$' => {}
            _ if byte.is_ascii_whitespace() || !byte.is_ascii() => self.source.skip_blanks()?,
            _ => {
                return Err(Error::Invalid(format!(
                    "unexpected character {:?} in RLE data",
                    char::from(byte)
                )));
            }
        }
        Ok(false)
    }

    /// The `!` is optional, but a file without it must not look cut off.
    fn check_end(&self, pen: &Pen, has_mark: bool) -> Result<()> {
        let cause = match self.claimed_height {
            _ if pen.count.is_some() => "the pattern ends in the middle of a run".to_owned(),
            None if !has_mark && pen.y == 0 => {
                "this is not an RLE file: it has no header, '$' or '!'".to_owned()
            }
            Some(height) if !has_mark && pen.y + 1 < height => {
                format!(
                    "the file ends in row {} of {height}, with no '!': it looks cut off",
                    pen.y + 1
                )
            }
            _ => return Ok(()),
        };
        Err(Error::Invalid(cause))
    }
}

impl Pen {
    /// Reads counts, one-letter states and row ends, which is nearly all of a file. Returns how
    /// many bytes it passed before anything else, or before an error.
    #[inline]
    fn read_common(
        &mut self,
        bytes: &[u8],
        states: usize,
        add: &mut impl FnMut(CellRun) -> Result<()>,
    ) -> (usize, Result<()>) {
        for (index, &byte) in bytes.iter().enumerate() {
            let outcome = match byte {
                b'0'..=b'9' => {
                    let count = self
                        .count
                        .unwrap_or(0)
                        .saturating_mul(10)
                        .saturating_add((byte - b'0').into());
                    self.count = Some(count);
                    continue;
                }
                b'b' | b'.' => self.draw(0, states, add),
                b'o' => self.draw(1, states, add),
                b'A'..=b'X' => self.draw((byte - b'A' + 1).into(), states, add),
                b'$' => self.take_count(self.y).map(|rows| (self.x, self.y) = (0, self.y + rows)),
                _ => return (index, Ok(())),
            };
            if outcome.is_err() {
                return (index, outcome);
            }
        }
        (bytes.len(), Ok(()))
    }

    #[inline(always)]
    fn draw(
        &mut self,
        state: usize,
        states: usize,
        add: &mut impl FnMut(CellRun) -> Result<()>,
    ) -> Result<()> {
        let (x, length) = (self.x, self.take_count(self.x)?);
        self.x += length;
        match state {
            0 => Ok(()),
            _ if state < states => add(CellRun { x, y: self.y, length, state: state as u8 }),
            _ => Err(Error::Invalid(format!(
                "state {state} in a rule that has only {states} states"
            ))),
        }
    }

    /// The count of a run that starts at `from`.
    #[inline(always)]
    fn take_count(&mut self, from: u64) -> Result<u64> {
        match self.count.take().unwrap_or(1) {
            0 => Err(Error::Invalid("a run count cannot be 0".into())),
            count if count > MAX_EXTENT - from => {
                Err(Error::Invalid("the run count is too large".into()))
            }
            count => Ok(count),
        }
    }
}
