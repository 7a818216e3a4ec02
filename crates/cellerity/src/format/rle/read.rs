//! The cells of an RLE file.

use std::hint::select_unpredictable;
use std::io::BufRead;

use super::LETTERS;
use super::header::Header;
use crate::bits;
use crate::error::{Error, Result};
use crate::format::source::{Place, Source};

/// No count, column or row may exceed this, so sums of them cannot overflow.
const MAX_EXTENT: u64 = (isize::MAX >> 5) as u64;

/// Up to 64 cells side by side in one state that is not 0, counted from the top left of the data.
pub(crate) struct Cells {
    pub(crate) x: u64,
    pub(crate) y: u64,
    /// Bit `i` is the cell `i` to the right of `x`. Bit 0 is set.
    pub(crate) bits: u64,
    pub(crate) state: u8,
}

impl Cells {
    /// The column after the last cell.
    pub(crate) fn end(&self) -> u64 {
        self.x + u64::from(self.bits.ilog2()) + 1
    }
}

pub(crate) struct Reader<'a> {
    source: Source<'a>,
    claimed_height: Option<u64>,
    /// Where the next run starts.
    x: u64,
    y: u64,
    /// That run's count, as far as it has been read. A line break may cut it.
    count: Option<u64>,
}

impl<'a> Reader<'a> {
    pub(crate) fn open(input: &'a mut dyn BufRead) -> Result<(Self, Header)> {
        let mut source = Source::new(input);
        let header = Header::read(&mut source)?;
        let claimed_height = header.size.map(|(_, height)| height);
        Ok((Reader { source, claimed_height, x: 0, y: 0, count: None }, header))
    }

    /// Hands over the cells row by row. When `add` fails it must have done nothing, and an
    /// [`Error::Invalid`] from it is given the line and column.
    pub(crate) fn read_cells(
        mut self,
        states: usize,
        mut add: impl FnMut(Cells) -> Result<()>,
    ) -> Result<()> {
        loop {
            while states == 2 && self.read_word(&mut add)? {}
            let place = self.source.place;
            if !self.read_one(states, &mut add).map_err(|error| locate(error, place))? {
                return Ok(());
            }
        }
    }

    /// Reads one digit, state, row end or gap. Returns whether the pattern goes on.
    fn read_one(
        &mut self,
        states: usize,
        add: &mut impl FnMut(Cells) -> Result<()>,
    ) -> Result<bool> {
        match self.source.peek()? {
            end @ (None | Some(b'!')) => return self.check_end(end.is_some()).map(|()| false),
            Some(b'#') => {
                if self.source.rest_of_line()?.starts_with("#r ") {
                    return Err(Error::Invalid("a #r line must come before the cells".into()));
                }
            }
            Some(byte) if byte.is_ascii_whitespace() || !byte.is_ascii() => self.skip_gap()?,
            Some(digit @ b'0'..=b'9') => {
                self.source.skip(1);
                let tens = self.count.unwrap_or(0).saturating_mul(10);
                self.count = Some(tens.saturating_add((digit - b'0').into()));
            }
            Some(b'$') => {
                self.source.skip(1);
                (self.x, self.y) = (0, self.y + self.take_count(self.y)?);
            }
            Some(letter) => {
                self.source.skip(1);
                let state = self.state_starting_with(letter, states)?;
                if state >= states {
                    return Err(Error::Invalid(format!(
                        "state {state} in a rule that has only {states} states"
                    )));
                }
                let (x, length) = (self.x, self.take_count(self.x)?);
                self.x += length;
                if state != 0 {
                    // From right to left, so that a run too long to hold is refused at once.
                    for start in (0..length.div_ceil(64)).rev().map(|word| 64 * word) {
                        let bits = bits::low_mask((length - start) as usize);
                        add(Cells { x: x + start, y: self.y, bits, state: state as u8 })?;
                    }
                }
            }
        }
        Ok(true)
    }

    fn skip_gap(&mut self) -> Result<()> {
        let line = self.source.place.line;
        self.source.skip_blanks()?;
        let is_within_count =
            self.count.is_some() && self.source.peek()?.is_some_and(|next| next.is_ascii_digit());
        if is_within_count && self.source.place.line == line {
            return Err(Error::Invalid("there is a space inside a run count".into()));
        }
        Ok(())
    }

    fn state_starting_with(&mut self, letter: u8, states: usize) -> Result<usize> {
        // Without a header, a picture or a sentence could pass for RLE if more were allowed.
        if self.claimed_height.is_none() && states == 2 && !matches!(letter, b'b' | b'o') {
            return Err(Error::Invalid(format!(
                "this is not an RLE file: it has no header, and {:?} is not b, o, $, ! or a digit",
                char::from(letter)
            )));
        }
        match letter {
            b'b' | b'.' => return Ok(0),
            b'o' => return Ok(1),
            b'A'..=b'X' => return Ok((letter - b'A' + 1).into()),
            _ => {}
        }
        if !matches!(letter, b'p'..=b'y') {
            return Err(Error::Invalid(format!(
                "unexpected character {:?} in RLE data",
                char::from(letter)
            )));
        }
        Ok(match self.source.take_if(|next| matches!(next, b'A'..=b'X'))? {
            Some(capital) => {
                usize::from(letter - b'o') * usize::from(LETTERS) + usize::from(capital - b'A' + 1)
            }
            // On their own, these letters are how old files mark live cells.
            None => 1,
        })
    }

    /// The count of a run that starts at `from`.
    fn take_count(&mut self, from: u64) -> Result<u64> {
        match self.count.take().unwrap_or(1) {
            0 => Err(Error::Invalid("a run count cannot be 0".into())),
            count if count > MAX_EXTENT - from => {
                Err(Error::Invalid("the run count is too large".into()))
            }
            count => Ok(count),
        }
    }

    /// The `!` is optional, but a file without it must not look cut off.
    fn check_end(&self, has_mark: bool) -> Result<()> {
        let rows = self.y + u64::from(self.x > 0);
        let cause = match self.claimed_height {
            _ if self.count.is_some() => "the pattern ends in the middle of a run".to_owned(),
            None if !has_mark && self.y == 0 => {
                "this is not an RLE file: it has no header, '$' or '!'".to_owned()
            }
            Some(height) if !has_mark && rows < height => {
                format!(
                    "the file ends after {rows} of {height} rows, with no '!': it looks cut off"
                )
            }
            _ => return Ok(()),
        };
        Err(Error::Invalid(cause))
    }

    /// A short cut for two states: reads the runs of up to 63 cells at once, and returns whether
    /// it got anywhere. In a soup no branch on the next byte can be predicted, so this has none.
    /// Whatever is unusual or wrong is left for [`Reader::read_one`].
    fn read_word(&mut self, add: &mut impl FnMut(Cells) -> Result<()>) -> Result<bool> {
        if self.count.is_some() || self.x > MAX_EXTENT - 64 {
            return Ok(false);
        }
        let (mut bits, mut cells, mut count, mut used) = (0u64, 0, 0, 0);
        for (index, &byte) in self.source.buffer()?.iter().enumerate() {
            let Symbol { digit, is_letter, is_alive } = SYMBOLS[usize::from(byte)];
            let longer_count = count * 10 + u32::from(digit);
            let length = select_unpredictable(is_letter, count.max(1), 0);
            count = select_unpredictable(is_letter, 0, longer_count);
            if !(1..64 - cells).contains(&(length + count)) {
                break;
            }
            bits |= ((u64::from(is_alive) << length) - u64::from(is_alive)) << cells;
            (cells, used) = (cells + length, select_unpredictable(is_letter, index + 1, used));
        }
        if bits != 0 {
            let (x, bits) =
                (self.x + u64::from(bits.trailing_zeros()), bits >> bits.trailing_zeros());
            if add(Cells { x, y: self.y, bits, state: 1 }).is_err() {
                return Ok(false);
            }
        }
        self.x += u64::from(cells);
        self.source.skip(used);
        Ok(used > 0)
    }
}

fn locate(error: Error, place: Place) -> Error {
    if let Error::Invalid(cause) = error { place.error(cause) } else { error }
}

/// A byte, as the short cut sees it. One that it cannot take looks like too large a count.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Symbol {
    digit: u8,
    is_letter: bool,
    is_alive: bool,
}

static SYMBOLS: [Symbol; 256] = {
    let mut symbols = [Symbol { digit: u8::MAX, is_letter: false, is_alive: false }; 256];
    let mut digit = 0;
    while digit < 10 {
        symbols[(b'0' + digit) as usize].digit = digit;
        digit += 1;
    }
    symbols[b'b' as usize] = Symbol { digit: 0, is_letter: true, is_alive: false };
    symbols[b'o' as usize] = Symbol { digit: 0, is_letter: true, is_alive: true };
    symbols
};
