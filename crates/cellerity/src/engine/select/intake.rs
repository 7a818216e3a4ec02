//! Making an engine from cells that come row by row, without holding a large board twice.
//!
//! Whether they are dense is not known until some have come. So they start as a [`Pattern`], and
//! move to a dense board once that pattern has grown to a small share of the board's size. Under
//! a cap, patches take that pattern a piece at a time.

use super::create::{create_empty, create_patches};
use super::support::{check, needs_patches};
use super::{Holder, Selector};
use crate::base::{EngineKind, Point, Rect, Result, Topology};
use crate::cells::rows::{self, RowSink};
use crate::cells::{Grid, Pattern, RowBuilder};
use crate::engine::loader::Loader;
use crate::engine::patches::Patches;
use crate::jobs::Options;
use crate::platform::memory::{self, Budget};
use crate::rule::Rule;

/// A board of this many bytes is made at once, however few the cells may be.
const SMALL_BOARD: u128 = 1 << 19;

/// The pattern may grow to the board's size divided by this.
const SHARE_OF_BOARD: u128 = 32;

/// The band that the pattern is being built from may grow to this in any case.
const LARGE_BAND: u128 = 8 << 20;

/// The size is looked at in each row, and after so many columns of a long one.
const COLUMNS_A_LOOK: u64 = 1 << 16;

pub(crate) struct Intake<'a> {
    rule: &'a Rule,
    options: &'a Options,
    /// Where the cells should lie, with its corner at the stream's.
    expected: Rect,
    board: Option<Loader>,
    /// The columns and rows that go to the board. A file's header can be wrong, and growing the
    /// board for each strip beyond it would take quadratic time.
    room: [u64; 2],
    others: RowBuilder,
    patches: Option<(EngineKind, Patches)>,
    /// The size of `others` at which they move to a board or to patches.
    limit: u128,
    budget: Budget,
    /// The row and the part of it in which the size was last looked at.
    looked_at: [u64; 2],
}

impl<'a> Intake<'a> {
    pub(crate) fn new(expected: Rect, rule: &'a Rule, options: &'a Options) -> Result<Self> {
        check(options.engine, rule, options)?;
        let (width, height) = rule.topology().area().as_ref().unwrap_or(&expected).size();
        // A board does not pad its rows as a grid does.
        let board_bytes = Grid::bytes_needed(width.max(height), width.min(height), rule.planes());
        let mut intake = Intake {
            rule,
            options,
            expected,
            board: None,
            room: [0; 2],
            others: RowBuilder::within(options.memory),
            patches: None,
            limit: u128::MAX,
            budget: Budget::new(options.memory),
            looked_at: [0; 2],
        };
        match options.engine {
            _ if rule.needs_padding() => {}
            _ if needs_patches(options.engine, rule)? => intake.limit = share_of_cap(options),
            kind if kind == EngineKind::Gpu || options.is_on_cluster() => {
                _ = intake.start_board()?
            }
            // A size that is too large may be untrue.
            EngineKind::Dense | EngineKind::Reference if !intake.move_to_board()? => {
                intake.expected = Rect::at(intake.expected.corner(), 0, 0);
                intake.start_board()?;
            }
            EngineKind::Auto if board_bytes <= SMALL_BOARD => _ = intake.move_to_board()?,
            EngineKind::Auto => intake.limit = board_bytes / SHARE_OF_BOARD,
            _ => {}
        }
        Ok(intake)
    }

    /// Adds the rows from `corner` down, which lie within the expected area and start at its left.
    pub(crate) fn write(&mut self, corner: &Point, rows: &Grid) -> Result<()> {
        // Rows that would by themselves take the pattern past its limit need not go into it first.
        if self.limit < u128::MAX
            && !needs_patches(self.options.engine, self.rule)?
            && 8 * rows.occupied_words().count() as u128 > self.limit
        {
            self.move_to_board()?;
        }
        match &mut self.board {
            Some(board) => board.write(corner, rows),
            None => rows.send_rows(corner.offset_from(&self.expected.corner()).1 as u64, self),
        }
    }

    pub(crate) fn finish(self) -> Result<Selector> {
        let Intake { rule, options, expected, board, others, patches, .. } = self;
        let mut pattern = others.finish(expected.corner())?;
        if let Some((kind, mut patches)) = patches {
            patches.add(&pattern)?;
            return Ok(Selector::new(kind, Holder::Other(Box::new(patches)), rule, options));
        } else if let Some(board) = board.map(Loader::finish).transpose()? {
            if pattern.is_empty() {
                let is_auto = options.engine == EngineKind::Auto;
                let kind = if is_auto { EngineKind::Dense } else { options.engine };
                return Ok(Selector::new(kind, Holder::Other(board), rule, options));
            }
            // The union makes both trees again, and then a third.
            let held = board.bytes() + 3 * pattern.tree().bytes();
            let room = memory::room(options.memory, held).map(|room| room / 2);
            let on_board = board
                .pattern(room)
                .map_err(|error| memory::against_whole(error, room, options.memory))?;
            drop(board);
            pattern = on_board.union(&pattern);
        }
        Selector::from_pattern(&pattern, rule, options)
    }

    fn start_board(&mut self) -> Result<&mut Loader> {
        let Intake { rule, options, expected, .. } = self;
        let engine = create_empty(options.engine, rule, expected, options)?;
        self.room = [&expected.width, &expected.height].map(|side| match rule.topology() {
            Topology::UNBOUNDED => side.at_most(u64::MAX),
            _ => u64::MAX,
        });
        Ok(self.board.insert(Loader::new(engine, expected.corner(), rule, options)))
    }

    /// Returns whether there was memory for one.
    fn move_to_board(&mut self) -> Result<bool> {
        self.limit = u128::MAX;
        if self.start_board().is_err() {
            return Ok(false);
        }
        let corner = self.expected.corner();
        self.take_others()?.send_rows(&corner, self).map(|()| true)
    }

    fn move_to_patches(&mut self) -> Result<()> {
        let piece = self.take_others()?;
        match &mut self.patches {
            Some((_, patches)) => patches.add(&piece)?,
            none => *none = Some(create_patches(&piece, self.rule, self.options)?),
        }
        Ok(())
    }

    fn take_others(&mut self) -> Result<Pattern> {
        let next = RowBuilder::within(self.options.memory);
        std::mem::replace(&mut self.others, next).finish(self.expected.corner())
    }

    /// Where the cells up to column `end` of row `y` go.
    #[inline]
    fn board_for(&mut self, end: u64, y: u64) -> Result<Option<&mut Loader>> {
        if [y, end / COLUMNS_A_LOOK] != self.looked_at {
            self.look_at_size([y, end / COLUMNS_A_LOOK])?;
        }
        Ok(self.board.as_mut().filter(|_| end <= self.room[0] && y < self.room[1]))
    }

    fn look_at_size(&mut self, place: [u64; 2]) -> Result<()> {
        // A band of a few long rows can take far more than their board.
        let is_large = |others: &RowBuilder| {
            let band_limit = self.limit.max(LARGE_BAND).min(share_of_cap(self.options));
            others.bytes() > self.limit || others.band_bytes() > band_limit
        };
        if self.limit < u128::MAX && is_large(&self.others) {
            match needs_patches(self.options.engine, self.rule)? {
                true => self.move_to_patches()?,
                false => _ = self.move_to_board()?,
            }
        }
        self.looked_at = place;
        self.budget.check(self.others.bytes())
    }
}

/// The most that a pattern takes of the cap, if its cells can move elsewhere.
fn share_of_cap(options: &Options) -> u128 {
    options.memory.map_or(u128::MAX, |cap| u128::from(cap) / 16)
}

impl RowSink for Intake<'_> {
    #[inline]
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
        match self.board_for(x + u64::from(rows::occupied(planes).ilog2()) + 1, y)? {
            Some(board) => board.word(x, y, planes),
            None => self.others.word(x, y, planes),
        }
    }

    fn run(&mut self, x: u64, y: u64, length: u64, state: u8) -> Result<()> {
        match self.board_for(x + length, y)? {
            Some(board) => board.run(x, y, length, state),
            None => self.others.run(x, y, length, state),
        }
    }
}
