//! Counts and runs, as RLE and MCell both have them.

use crate::base::{Error, Result, ensure};
use crate::cells::rows::{MAX_EXTENT, RowSink};

/// States past this many take a prefix before their letter.
pub(super) const LETTERS: u8 = 24;

/// Turns counts and states into runs of cells. Its errors have no line and column yet.
#[derive(Default)]
pub(super) struct RunDecoder {
    pub(super) x: u64,
    pub(super) y: u64,
    /// The next run's count, as far as it has been read. A line break may cut it.
    pub(super) count: Option<u64>,
}

impl RunDecoder {
    #[inline]
    pub(super) fn add_digit(&mut self, digit: u8) -> Result<()> {
        let count = self.count.unwrap_or(0) * 10 + u64::from(digit - b'0');
        self.count = Some(count);
        ensure!(count <= MAX_EXTENT, "the run count is too large: the limit is 10^18");
        Ok(())
    }

    #[inline]
    pub(super) fn end_rows(&mut self) -> Result<()> {
        (self.x, self.y) = (0, self.y + self.take_count(self.y + 1)?);
        Ok(())
    }

    #[inline]
    pub(super) fn draw(&mut self, state: u8, sink: &mut impl RowSink) -> Result<()> {
        let (x, length) = (self.x, self.take_count(self.x)?);
        self.x += length;
        if state == 0 { Ok(()) } else { sink.run(x, self.y, length, state) }
    }

    pub(super) fn check_end(&self) -> Result<()> {
        match self.count {
            Some(_) => Err(Error::Invalid("the pattern ends in the middle of a run".into())),
            None => Ok(()),
        }
    }

    #[inline]
    fn take_count(&mut self, from: u64) -> Result<u64> {
        match self.count.take().unwrap_or(1) {
            0 => Err(Error::Invalid("a run count cannot be 0".into())),
            count if count + from > MAX_EXTENT => Err(Error::Invalid(
                "the pattern is too large: the limit is 10^18 cells a side".into(),
            )),
            count => Ok(count),
        }
    }
}

/// The state of a capital from `A` to `X`, after the `prefix`-th prefix, or after none for 0.
#[inline]
pub(super) fn state_of(prefix: u8, capital: u8) -> usize {
    usize::from(prefix) * usize::from(LETTERS) + usize::from(capital - b'A' + 1)
}
