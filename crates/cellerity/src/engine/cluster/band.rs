//! One rank's band of the board, and how it steps with its neighbours.
//!
//! A *round* is up to `depth` generations. The band takes them all alone, which spoils that many rows
//! at each end. Meanwhile the rows at its ends are traded with the neighbours. Then a *rim*, which is
//! a low board of those halo rows and the band's own, takes the same generations and mends the end.
//!
//! ```text
//!   halo   | depth rows, from the neighbour |
//!   band   | depth rows: spoilt, and mended |  the upper rim
//!          | depth rows                     |
//!          |              ...               |
//! ```
//!
//! A larger range would need patches that can be filled by strips, and halos deeper by the range.

use std::ops::Range;

use crate::base::{Bounds, Edges, Point, Rect, Result, Topology};
use crate::cells::{CellSource, Grid};
use crate::engine::Fillable;
use crate::engine::dense::Dense;
use crate::jobs::Options;
use crate::jobs::transport::{Channel, Connection};
use crate::platform::threads;
use crate::rule::{Period, Rule};

/// The dense engine's deepest pass.
const MOST_DEPTH: usize = 32;

/// The rims take six rows for each generation of depth. This keeps them to a fifth of a low band.
const ROWS_PER_DEPTH: usize = 32;

/// Which rank has which rows. Where there are too few rows, the last ranks have none.
#[derive(Clone, Copy)]
pub(super) struct Split {
    pub(super) bounds: Bounds,
    pub(super) bands: usize,
    pub(super) depth: usize,
    /// Every band and halo starts at a multiple of so many rows, which keeps it aligned to the rule's period.
    unit: usize,
}

impl Split {
    pub(super) fn new(rule: &Rule, ranks: usize) -> Self {
        let bounds = rule.topology().bounds().expect("only a bounded board is split");
        let has_period = rule.stencil().is_ok_and(|stencil| stencil.period != Period::Cell);
        let unit = 1 + usize::from(has_period);
        let bands = ranks.min(bounds.height / (2 * unit)).max(1);
        let rows = bounds.height / unit / bands * unit;
        let depth = (rows / ROWS_PER_DEPTH).clamp(4, MOST_DEPTH).min(rows / 2).max(1);
        Split { bounds, bands, depth: 1 << depth.ilog2(), unit }
    }

    pub(super) fn rows_of(&self, rank: usize) -> Range<usize> {
        let (height, units) = (self.bounds.height, (self.bounds.height / self.unit) as u64);
        let start = |rank: usize| (units * rank as u64 / self.bands as u64) as usize * self.unit;
        start(rank)..if rank + 1 == self.bands { height } else { start(rank + 1) }
    }

    /// The ranks above and below.
    fn neighbours_of(&self, rank: usize) -> [Option<usize>; 2] {
        let is_a_circle = self.bounds.edges == Edges::Wrapped && self.bands > 1;
        let above = (rank > 0 || is_a_circle).then(|| (rank + self.bands - 1) % self.bands);
        [above, (rank + 1 < self.bands || is_a_circle).then(|| (rank + 1) % self.bands)]
    }
}

/// A dense board whose rows are counted from its top.
struct Rows {
    board: Dense,
    corner: Point,
    width: usize,
}

impl Rows {
    fn new(rule: &Rule, bounds: Bounds, height: usize, options: &Options) -> Result<Self> {
        let topology = Topology::bounded(bounds.width as u64, height as u64, bounds.edges)?;
        let board = Dense::new(&rule.clone().on_exactly(topology), &Rect::default(), options)?;
        Ok(Rows { board, corner: topology.corner(), width: bounds.width })
    }

    fn read(&self, top: usize, height: usize) -> Grid {
        let mut rows = Grid::blank(self.width, height);
        self.board.copy_to(&self.corner.moved(0, top as i64), &mut rows);
        rows
    }

    fn replace(&mut self, top: usize, rows: &Grid) {
        self.board.overwrite(&self.corner.moved(0, top as i64), rows);
    }
}

struct Rim {
    rows: Rows,
    neighbour: usize,
    is_upper: bool,
}

pub(super) struct RankBand {
    pub(super) rule: Rule,
    pub(super) split: Split,
    /// This band's rows, counted from the top of the whole board.
    pub(super) rows: Range<usize>,
    band: Rows,
    rims: Vec<Rim>,
}

impl RankBand {
    pub(super) fn new(rule: Rule, connection: &Connection, options: &Options) -> Result<Self> {
        let split = Split::new(&rule, connection.ranks);
        let rows = split.rows_of(connection.rank);
        let band = Rows::new(&rule, split.bounds, rows.len(), options)?;
        let mut rims = Vec::new();
        for (neighbour, is_upper) in
            split.neighbours_of(connection.rank).into_iter().zip([true, false])
        {
            if let Some(neighbour) = neighbour {
                let rows = Rows::new(&rule, split.bounds, 3 * split.depth, options)?;
                rims.push(Rim { rows, neighbour, is_upper });
            }
        }
        Ok(RankBand { rule, split, rows, band, rims })
    }

    pub(super) fn board(&self) -> &Dense {
        &self.band.board
    }

    /// The point of its own board that is this column and row of the whole board.
    fn point(&self, (x, y): (i64, i64)) -> Point {
        self.band.corner.moved(x, y - self.rows.start as i64)
    }

    pub(super) fn read(&self, corner: (i64, i64), window: &mut Grid) {
        self.band.board.copy_to(&self.point(corner), window);
    }

    pub(super) fn write(&mut self, corner: (i64, i64), window: &Grid) -> Result<()> {
        let corner = self.point(corner);
        self.band.board.write(&corner, window)
    }

    /// The box round this band's cells, where it is on the whole board.
    pub(super) fn bounding_box(&self) -> Option<Rect> {
        let area = self.band.board.bounding_box()?;
        Some(Rect { y: area.y - self.point((0, 0)).y + self.split.bounds.corner().y, ..area })
    }

    /// All ranks with a band must do this together.
    pub(super) fn advance(&mut self, connection: &Connection, generations: u64, phase: usize) {
        if self.rims.is_empty() {
            return self.band.board.step(generations, phase);
        }
        for taken in (0..generations).step_by(self.split.depth) {
            let depth = (generations - taken).min(self.split.depth as u64) as usize;
            self.round(connection, depth, (phase + (taken % 2) as usize) % 2);
        }
    }

    fn round(&mut self, connection: &Connection, generations: usize, phase: usize) {
        let RankBand { band, rims, rows, split, .. } = self;
        let depth = generations.next_multiple_of(split.unit);
        // The top of so many rows at one end of the band.
        let end = |rim: &Rim, height: usize| if rim.is_upper { 0 } else { rows.len() - height };
        let mut outgoing = Vec::new();
        for rim in rims.iter_mut() {
            let own = band.read(end(rim, 2 * depth), 2 * depth);
            let outer = if rim.is_upper { 0..depth } else { depth..2 * depth };
            outgoing.push(own.rows_to_bytes(outer));
            rim.rows.replace(if rim.is_upper { depth } else { 0 }, &own);
        }

        let channel = |goes_up| if goes_up { Channel::HaloUp } else { Channel::HaloDown };
        let messages = rims.iter().zip(&outgoing);
        let messages: Vec<_> =
            messages.map(|(rim, rows)| (rim.neighbour, channel(rim.is_upper), &rows[..])).collect();
        let awaited: Vec<_> =
            rims.iter().map(|rim| (rim.neighbour, channel(!rim.is_upper))).collect();
        // MPI moves a long message only while it is being called, so that takes a thread.
        let trade = || connection.trade(&messages, &awaited);
        let halos = threads::scope(|scope| {
            let trader = threads::spawn(scope, trade);
            band.board.step(generations as u64, phase);
            trader.map_or_else(|_| trade(), |trader| trader.join().expect("trading does not panic"))
        });

        for (rim, halo) in rims.iter_mut().zip(halos) {
            let halo = Grid::from_row_bytes(band.width, depth, &halo);
            rim.rows.replace(if rim.is_upper { 0 } else { 2 * depth }, &halo);
            rim.rows.board.step(generations as u64, phase);
            band.replace(end(rim, depth), &rim.rows.read(depth, depth));
        }
    }
}
