//! Streaming cells between a file and an engine, so that they are never held twice.

use std::io::{BufRead, Write};

use super::Universe;
use crate::engine::{Engine, for_each_strip, strip_rows};
use crate::error::{Error, Result};
use crate::format::rle::{self, Cells};
use crate::geometry::{Point, Rect};
use crate::grid::Grid;
use crate::memory;
use crate::options::Options;
use crate::rule::Rule;

impl Universe {
    /// Reads a pattern file, which must be RLE. `rule`, if given, takes the place of the file's
    /// rule and topology; a file that names none is Life.
    ///
    /// The pattern is placed as Golly places it: where `#CXRLE Pos=` says; otherwise centred on a
    /// bounded board, and with its top left at (0, 0) on the infinite plane. A cell that falls off a
    /// bounded board is an error.
    pub fn read(input: impl BufRead, rule: Option<&Rule>, options: &Options) -> Result<Self> {
        let mut input = input;
        let (reader, header) = rle::Reader::open(&mut input)?;
        let rule = match rule {
            Some(rule) => rule.clone(),
            None => header.rule()?,
        };
        let corner = header.corner(rule.topology());
        let (width, height) = header.claimed_size();
        // The header's size saves growing the box, but it can be wrong, so it is only a hint.
        let mut universe =
            Universe::empty(rule.clone(), &Rect::at(corner.clone(), width, height), options)
                .or_else(|_| {
                    Universe::empty(rule.clone(), &Rect::at(corner.clone(), 0, 0), options)
                })?;

        let board =
            rule.topology().bounds().map(|board| (board, corner.offset_from(&board.corner())));
        let mut loader = Loader::new(&mut *universe.engine, &corner, rule.planes(), options.memory);
        reader.read_cells(rule.states(), |cells| {
            if let Some((board, (left, top))) = board {
                let (x, end, y) =
                    (left + cells.x as i64, left + cells.end() as i64, top + cells.y as i64);
                if x < 0 || end > board.width as i64 || !(0..board.height as i64).contains(&y) {
                    return Err(Error::Invalid(format!(
                        "the pattern does not fit on the board of {rule}"
                    )));
                }
            }
            loader.add(&cells)
        })?;
        loader.flush()?;
        universe.generation = header.generation;
        Ok(universe)
    }

    /// Writes the cells as RLE, with their rule, position and generation. For a cyclic rule, whose
    /// state 0 is a colour, the size and position are those of the whole board.
    ///
    /// The writes are large, so `output` needs no buffer.
    pub fn write_rle(&self, output: impl Write) -> Result<()> {
        let area =
            if self.rule.is_cyclic() { self.rule.topology().area() } else { self.bounding_box() };
        let area = area.unwrap_or_else(|| Rect::new(0, 0, 0, 0));
        let mut output = output;
        let mut writer = rle::Writer::new(&mut output, &self.rule, &area, &self.generation);
        for_each_strip(&area, |corner, window| {
            self.engine.read(corner, window);
            writer.write_rows(window)
        })?;
        Ok(writer.finish()?)
    }
}

/// Gathers cells, which come row by row, into strips for an engine.
struct Loader<'a> {
    engine: &'a mut dyn Engine,
    /// Of the data.
    corner: &'a Point,
    planes: usize,
    memory: Option<u64>,
    window: Grid,
    window_top: usize,
}

impl<'a> Loader<'a> {
    fn new(
        engine: &'a mut dyn Engine,
        corner: &'a Point,
        planes: usize,
        memory: Option<u64>,
    ) -> Self {
        Loader { engine, corner, planes, memory, window: Grid::blank(0, 0), window_top: 0 }
    }

    #[inline]
    fn add(&mut self, cells: &Cells) -> Result<()> {
        let (end, y) = (cells.end() as usize, cells.y as usize);
        if end > self.window.width() || y >= self.window_top + self.window.height() {
            self.start_strip(end, y)?;
        }
        self.window.add_cells(cells.x as usize, y - self.window_top, cells.bits, cells.state);
        Ok(())
    }

    fn start_strip(&mut self, least_width: usize, top: usize) -> Result<()> {
        let width = self.window.width().max(least_width.next_power_of_two()).max(1 << 10);
        memory::check(Grid::bytes_needed(width, 1, self.planes), self.memory)?;
        self.flush()?;
        self.window = Grid::blank(width, strip_rows(width));
        self.window.ensure_planes(self.planes);
        self.window_top = top;
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        self.engine.write(&self.corner.moved(0, self.window_top as i64), &self.window)
    }
}
