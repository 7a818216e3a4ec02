//! Cells that have been read under a cap, and wait outside the memory until their engine can be made.
//!
//! A macrocell file says where its cells are only in its last line, and RLE may define its rule after
//! its cells. A quadtree of a soup takes several times the memory of its board.

use super::Body;
use super::macrocell::SpooledTree;
use crate::base::{Point, Rect, Result};
use crate::cells::rows::{self, MAX_PLANES, RowSink};
use crate::cells::{Pattern, RowBuilder};
use crate::platform::memory::Paged;

pub(crate) enum Spool {
    Tree(SpooledTree),
    Rows(SpooledRows),
}

impl Spool {
    /// A rectangle that holds all the cells.
    pub(crate) fn area(&self) -> Rect {
        match self {
            Self::Tree(tree) => tree.area.clone(),
            Self::Rows(rows) => Rect::with_sides(rows.corner.clone(), rows.end),
        }
    }

    pub(super) fn translate(&mut self, [right, down]: [i64; 2]) {
        match self {
            Self::Tree(tree) => {
                let Point { x, y } = tree.area.corner().moved(right, down);
                (tree.area.x, tree.area.y) = (x, y);
            }
            Self::Rows(rows) => rows.corner = rows.corner.moved(right, down),
        }
    }

    /// Two cells that have the box and the highest state of all, and so fit the same rules.
    pub(crate) fn outline(&self) -> Result<Pattern> {
        let (first, state) = match self {
            Self::Tree(tree) => ([0; 2], tree.highest_state),
            Self::Rows(rows) => (rows.start, rows.highest_state),
        };
        let area = self.area();
        let ([width, height], Point { x, y }) = (area.sides(), area.corner());
        let corners = [first.map(|at| at as i64), [width - 1, height - 1]];
        let cells = corners.into_iter().filter(|_| width > 0).map(|place| (place, state));
        Ok(Pattern::from_places(cells, None)?.translated(x, y))
    }

    /// Sends the cells, counted from the corner of [`Spool::area`].
    pub(crate) fn send_rows(&self, sink: &mut dyn RowSink) -> Result<()> {
        match self {
            Self::Tree(tree) => tree.send_rows(sink),
            Self::Rows(rows) => rows.send(sink),
        }
    }
}

/// Each call to the sink is x, y, and then a number of planes and those, or 0, a length and a state.
pub(crate) struct SpooledRows {
    words: Paged<u64>,
    /// The top left of the stream of rows.
    corner: Point,
    /// The first column and row that have cells, and those after the last.
    start: [u64; 2],
    end: [u64; 2],
    highest_state: u8,
    cap: u64,
}

impl SpooledRows {
    pub(crate) fn new(corner: Point, cap: u64) -> Self {
        let (start, end) = ([u64::MAX; 2], [0; 2]);
        SpooledRows { words: Paged::new(cap), corner, start, end, highest_state: 0, cap }
    }

    /// A pattern, if that is sure to take little of the cap.
    pub(crate) fn finish<'a>(self) -> Result<Body<'a>> {
        /// A call of four words can make eight leaves, with their nodes above.
        const BYTES_A_WORD: u64 = 512;
        if self.words.len() as u64 * BYTES_A_WORD > self.cap {
            return Ok(Body::Spooled(Box::new(Spool::Rows(self))));
        }
        let mut rows = RowBuilder::within(Some(self.cap));
        self.send(&mut rows)?;
        rows.finish(self.corner).map(Body::Whole)
    }

    fn add(&mut self, call: [u64; 3], rest: &[u64], columns: [u64; 2], state: u8) -> Result<()> {
        self.words.check()?;
        call.iter().chain(rest).for_each(|&word| self.words.push(word));
        self.start = [self.start[0].min(columns[0]), self.start[1].min(call[1])];
        self.end = [self.end[0].max(columns[1]), call[1] + 1];
        self.highest_state = self.highest_state.max(state);
        Ok(())
    }

    fn send(&self, sink: &mut dyn RowSink) -> Result<()> {
        let mut words = (0..self.words.len()).map(|index| self.words.get(index));
        while let Some(x) = words.next() {
            let mut next = || words.next().unwrap_or(0);
            let (y, planes, mut rest) = (next(), next() as usize, [0; MAX_PLANES]);
            self.words.check()?;
            rest[..if planes == 0 { 2 } else { planes }].fill_with(next);
            self.words.check()?;
            match planes {
                0 => sink.run(x, y, rest[0], rest[1] as u8)?,
                _ => sink.word(x, y, &rest[..planes])?,
            }
        }
        Ok(())
    }
}

impl RowSink for SpooledRows {
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
        let cells = rows::occupied(planes);
        let columns = [cells.trailing_zeros(), cells.ilog2() + 1].map(|bit| x + u64::from(bit));
        // From the top plane down, the cells that have each bit are kept, if any has it.
        let keep = |kept: u64, plane: &u64| if kept & plane == 0 { kept } else { kept & plane };
        let highest = rows::state_at(planes, planes.iter().rfold(cells, keep).ilog2() as usize);
        self.add([x, y, planes.len() as u64], planes, columns, highest)
    }

    fn run(&mut self, x: u64, y: u64, length: u64, state: u8) -> Result<()> {
        self.add([x, y, 0], &[length, state.into()], [x, x + length], state)
    }
}
