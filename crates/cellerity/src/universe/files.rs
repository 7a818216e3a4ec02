//! Streaming cells between a file and an engine, so that a bounded board is never held twice.

use std::io::{BufRead, Write};

use super::Universe;
use crate::engine::{strip_rows, strips};
use crate::error::{Error, Result};
use crate::format::rle::{self};
use crate::geometry::{Bounds, Point, Rect};
use crate::grid::Grid;
use crate::memory;
use crate::options::Options;
use crate::rule::Rule;

impl Universe {
    /// Reads an RLE file. `rule`, if given, takes the place of the file's rule and topology; a file
    /// that names none is Life.
    ///
    /// The pattern is placed as Golly places it: where `#CXRLE Pos=` says; otherwise centred on a
    /// bounded board, and with its top left at (0, 0) on the infinite plane. A cell that falls off a
    /// bounded board is an error.
    pub fn read_rle(input: impl BufRead, rule: Option<&Rule>, options: &Options) -> Result<Self> {
        let mut input = input;
        let (reader, header) = rle::Reader::open(&mut input)?;
        let rule = match rule {
            Some(rule) => rule.clone(),
            None => header.rule()?,
        };
        let corner = header.corner(rule.topology());
        let mut universe = match rule.topology().bounds() {
            Some(bounds) => load_bounded(reader, rule, bounds, &corner, options)?,
            None => load_unbounded(reader, rule, corner, options)?,
        };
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
        let (width, height) = area.size();
        let mut window = Grid::new(width, 0);
        for (top, rows) in strips(width, height) {
            window.reset(rows);
            self.engine.read(&area.corner().moved(0, top as i64), &mut window);
            writer.write_rows(&window)?;
        }
        Ok(writer.finish()?)
    }
}

fn load_bounded(
    reader: rle::Reader,
    rule: Rule,
    board: Bounds,
    corner: &Point,
    options: &Options,
) -> Result<Universe> {
    let area = Rect::at(board.corner(), board.width, board.height);
    let Universe { rule, generation, mut engine } = Universe::empty(rule, &area, options)?;
    let (left, top) = corner.offset_from(&board.corner());

    let rows = strip_rows(board.width).min(board.height);
    let (mut window, mut window_top) = (Grid::new(board.width, rows), 0);
    window.ensure_planes(rule.planes());
    reader.read_cells(rule.states(), |cells| {
        let (x, y) = (left + cells.x as i64, top + cells.y as i64);
        if x < 0
            || y < 0
            || left + cells.end() as i64 > board.width as i64
            || y >= board.height as i64
        {
            return Err(Error::Invalid(format!("the pattern does not fit on the board of {rule}")));
        }
        if y as usize >= window_top + rows {
            engine.write(&board.corner().moved(0, window_top as i64), &window);
            window.reset(rows);
            window_top = y as usize;
        }
        window.add_cells(x as usize, y as usize - window_top, cells.bits, cells.state);
        Ok(())
    })?;
    engine.write(&board.corner().moved(0, window_top as i64), &window);
    Ok(Universe { rule, generation, engine })
}

/// A header's size can be wrong, so the cells are collected before a box is chosen for them.
fn load_unbounded(
    reader: rle::Reader,
    rule: Rule,
    corner: Point,
    options: &Options,
) -> Result<Universe> {
    let (mut grid, mut width, mut height) = (Grid::new(0, 0), 0, 0);
    grid.ensure_planes(rule.planes());
    reader.read_cells(rule.states(), |cells| {
        let (end, y) = (cells.end() as usize, cells.y as usize);
        if end > grid.width() || y >= grid.height() {
            let grown = |needed: usize, now: usize| {
                if needed > now { needed.max(now + now / 2) } else { now }
            };
            let size = (grown(end, grid.width()).next_multiple_of(64), grown(y + 1, grid.height()));
            // The engine will need as much again.
            memory::check(2 * Grid::bytes_needed(size.0, size.1, rule.planes()), options.memory)?;
            grid = grid.enlarged(size.0, size.1);
        }
        grid.add_cells(cells.x as usize, y, cells.bits, cells.state);
        (width, height) = (width.max(end), y + 1);
        Ok(())
    })?;
    let mut universe = Universe::empty(rule, &Rect::at(corner.clone(), width, height), options)?;
    universe.engine.write(&corner, &grid);
    Ok(universe)
}
