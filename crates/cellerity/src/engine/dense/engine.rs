//! One board as an [`Engine`].

use std::slice;

use super::board::Board;
use crate::base::{Count, Point, Rect, Result};
use crate::cells::{CellSource, Grid, Pattern, Storage};
use crate::engine::cycle::CycleSearch;
use crate::engine::{Engine, Fillable, Run};
use crate::jobs::Options;
use crate::rule::{Period, Rule};

pub(crate) struct Dense {
    /// The rule's board, or on the infinite plane a box round the pattern.
    pub(super) board: Board,
    /// Where the board's top left cell is.
    pub(super) origin: Point,
    pub(super) rule: Rule,
    pub(super) period: Period,
    pub(super) options: Options,
    /// On the infinite plane, the generations for which the pattern is sure to stay in its box.
    pub(super) safe_steps: u64,
    pub(super) search: CycleSearch,
}

impl Dense {
    pub(crate) fn new(rule: &Rule, expected: &Rect, options: &Options) -> Result<Self> {
        let (board, origin) = match rule.topology().bounds() {
            Some(bounds) => (Board::new(rule, bounds, 1, options, 0)?, bounds.corner()),
            None => Self::box_round(expected, rule, options, 0)?,
        };
        let (period, rule, options) = (rule.stencil()?.period, rule.clone(), options.clone());
        Ok(Dense {
            board,
            origin,
            rule,
            period,
            options,
            safe_steps: 0,
            search: CycleSearch::default(),
        })
    }

    /// Whether all of `area` is on the board as it is now.
    pub(crate) fn holds(&self, area: &Rect) -> bool {
        let (width, height) = self.board.size();
        let board = Rect::at(self.origin.clone(), width, height);
        board.union(area) == board
    }

    /// Puts the cells of `window` in the place of those from `corner` on, which the board must hold.
    pub(crate) fn overwrite(&mut self, corner: &Point, window: &Grid) {
        let (corner, windows) = (corner.offset_from(&self.origin), slice::from_ref(window));
        self.board.erase(corner, window);
        self.board.write(corner, windows);
        (self.safe_steps, self.search) = (0, CycleSearch::default());
    }

    /// Reads as [`CellSource::read`] does, which on this board cannot fail.
    pub(crate) fn copy_to(&self, corner: &Point, window: &mut Grid) {
        self.board.read(corner.offset_from(&self.origin), slice::from_mut(window));
    }

    /// Steps a bounded board, with no reports and no search for a cycle.
    pub(crate) fn step(&mut self, generations: u64, phase: usize) {
        self.board.advance(generations, phase);
    }

    pub(crate) fn generations_per_report(&self) -> u64 {
        self.board.generations_per_report()
    }

    pub(super) fn is_unbounded(&self) -> bool {
        self.rule.topology().bounds().is_none()
    }
}

impl CellSource for Dense {
    fn storage(&self) -> Storage {
        Storage::Board
    }

    fn state_counts(&self) -> Vec<Count> {
        self.board.counts()[1..self.rule.states()].iter().map(|&count| count.into()).collect()
    }

    fn bounding_box(&self) -> Option<Rect> {
        Some(self.board.extent()?.placed_at(&self.origin))
    }

    fn read(&self, corner: &Point, window: &mut Grid) -> Result<()> {
        self.copy_to(corner, window);
        Ok(())
    }
}

impl Engine for Dense {
    fn advance(&mut self, run: &mut Run) -> Result<()> {
        loop {
            self.search.skip(run, &mut self.origin);
            let limit = self
                .board
                .generations_per_report()
                .min(self.search.steps_to_next_look(self.look_spacing(), &self.options));
            let Some(mut steps) = run.next_steps(limit) else { return Ok(()) };
            if self.is_unbounded() {
                steps = self.claim_room(steps)?;
            }
            self.board.advance(steps, run.phase());
            if self.search.count(steps, self.look_spacing(), &self.options) {
                self.look_for_cycle();
            }
            run.record(steps)?;
        }
    }

    fn bytes(&self) -> u128 {
        self.board.bytes_in_use()
    }

    fn replace(&mut self, area: &Rect, cells: &Pattern) -> Result<bool> {
        if !self.holds(area) {
            return Ok(false);
        }
        cells.to_grid(area).map(|window| self.overwrite(&area.corner(), &window)).map(|()| true)
    }

    fn snapshot(&self) -> Result<Option<(Box<dyn Engine>, u128)>> {
        let (origin, rule, options) =
            (self.origin.clone(), self.rule.clone(), self.options.clone());
        let copy = Dense {
            board: self.board.copy()?,
            origin,
            rule,
            options,
            search: CycleSearch::default(),
            ..*self
        };
        Ok(Some((Box::new(copy), self.board.bytes())))
    }
}

impl Fillable for Dense {
    fn write(&mut self, corner: &Point, window: &Grid) -> Result<()> {
        if self.is_unbounded()
            && let Some(cells) = window.extent()
        {
            self.grow_to_hold(&cells.placed_at(corner))?;
        }
        self.board.write(corner.offset_from(&self.origin), slice::from_ref(window));
        (self.safe_steps, self.search) = (0, CycleSearch::default());
        Ok(())
    }
}
