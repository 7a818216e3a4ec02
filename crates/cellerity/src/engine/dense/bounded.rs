//! The dense engine on a bounded plane or a torus.

use super::board::Board;
use crate::engine::cycle::{self, Detector};
use crate::engine::{Engine, Run};
use crate::error::Result;
use crate::geometry::{Bounds, Point, Rect};
use crate::grid::Grid;
use crate::number::Count;
use crate::options::{EngineKind, Options};
use crate::rule::Rule;

pub(crate) struct Bounded {
    board: Board,
    origin: Point,
    detect_cycles: bool,
}

impl Bounded {
    pub(crate) fn new(rule: &Rule, bounds: Bounds, options: &Options) -> Result<Self> {
        let board = Board::new(rule, bounds, 1, options, 0)?;
        Ok(Bounded { board, origin: bounds.corner(), detect_cycles: options.detect_cycles })
    }

    /// The generations between looks for a cycle: whole passes, and enough of them to repay
    /// starting the threads.
    fn cycle_interval(&self) -> u64 {
        let plan = &self.board.setting.plan;
        let for_threads = if plan.bands > 1 { self.board.slice() / 16 } else { 0 };
        cycle::INTERVAL * (for_threads.max(plan.depth as u64) / 4).max(1)
    }
}

impl Engine for Bounded {
    fn kind(&self) -> EngineKind {
        EngineKind::Dense
    }

    fn advance(&mut self, run: &mut Run) -> Result<()> {
        let (interval, mut detector) = (self.cycle_interval(), Detector::default());
        // With less than this to go, a cycle could not be found in time to save anything.
        while self.detect_cycles && run.next_steps(3 * interval) == Some(3 * interval) {
            self.board.take(interval, run)?;
            if let Some(period) = detector.period(interval, self.board.lines()) {
                run.skip_periods(period);
                break;
            }
        }
        while self.board.take(u64::MAX, run)? > 0 {}
        Ok(())
    }

    fn state_counts(&self) -> Vec<Count> {
        self.board.state_counts()
    }

    fn bounding_box(&self) -> Option<Rect> {
        Some(self.board.extent()?.placed_at(&self.origin))
    }

    fn read(&self, corner: &Point, window: &mut Grid) {
        self.board.read(corner.offset_from(&self.origin), std::slice::from_mut(window));
    }

    fn write(&mut self, corner: &Point, window: &Grid) {
        self.board.write(corner.offset_from(&self.origin), std::slice::from_ref(window));
    }
}
