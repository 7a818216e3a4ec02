//! Loading cells into an engine a strip at a time, so that a large board is never held twice.

use super::Engine;
use crate::base::{Point, Result};
use crate::cells::rows::{self, RowSink};
use crate::cells::{Grid, strip_rows};
use crate::jobs::Options;
use crate::platform::memory;
use crate::rule::Rule;

/// An engine that is made empty, and is then filled.
pub(super) trait Fillable: Engine {
    /// Adds the cells of `window`, from `corner` on. They must fall on cells in state 0, and on the
    /// board if there is one. If there is no memory for them, nothing changes.
    fn write(&mut self, corner: &Point, window: &Grid) -> Result<()>;
}

/// Gathers cells into strips for an engine.
pub(super) struct Loader {
    engine: Box<dyn Fillable>,
    /// Where the stream's first cell is.
    corner: Point,
    planes: usize,
    memory: Option<u64>,
    window: Grid,
    window_top: u64,
}

impl Loader {
    pub(super) fn new(
        engine: Box<dyn Fillable>,
        corner: Point,
        rule: &Rule,
        options: &Options,
    ) -> Self {
        let (planes, memory) = (rule.planes(), options.memory);
        Loader { engine, corner, planes, memory, window: Grid::blank(0, 0), window_top: 0 }
    }

    /// Hands over cells that are in a strip already.
    pub(super) fn write(&mut self, corner: &Point, strip: &Grid) -> Result<()> {
        self.engine.write(corner, strip)
    }

    pub(super) fn finish(mut self) -> Result<Box<dyn Fillable>> {
        self.flush().map(|()| self.engine)
    }

    fn flush(&mut self) -> Result<()> {
        self.engine.write(&self.corner.moved(0, self.window_top as i64), &self.window)
    }

    /// Makes the window reach up to column `end` of row `y`, and returns that row's index in it.
    #[inline]
    fn reach(&mut self, end: u64, y: u64) -> Result<u64> {
        if end > self.window.width() as u64 || y - self.window_top >= self.window.height() as u64 {
            self.start_strip(end, y)?;
        }
        Ok(y - self.window_top)
    }

    fn start_strip(&mut self, least_width: u64, top: u64) -> Result<()> {
        let least_width = least_width.next_power_of_two().try_into().unwrap_or(usize::MAX);
        let width = self.window.width().max(least_width).max(1 << 10);
        memory::check(Grid::bytes_needed(width, 1, self.planes), self.memory)?;
        self.flush()?;
        // A small pattern does not pay for a whole strip: they start low, and double.
        let height = strip_rows(width).min(2 * self.window.height().max(32));
        self.window = Grid::blank(width, height);
        self.window.ensure_planes(self.planes);
        self.window_top = top;
        Ok(())
    }
}

impl RowSink for Loader {
    #[inline]
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
        let row = self.reach(x + u64::from(rows::occupied(planes).ilog2()) + 1, y)?;
        self.window.word(x, row, planes)
    }

    fn run(&mut self, x: u64, y: u64, length: u64, state: u8) -> Result<()> {
        let row = self.reach(x + length, y)?;
        self.window.run(x, row, length, state)
    }
}
