//! The infinite plane: a box with a margin round the pattern.
//!
//! Nothing spreads faster than a cell a generation. So a margin of `n` cells is good for `n`
//! generations, after which the pattern is measured again, and moved to a new box if need be.

use std::slice;

use super::board::Board;
use super::engine::Dense;
use crate::base::{Bounds, Edges, Point, Rect, Result};
use crate::cells::{CellSource, Grid, for_each_strip};
use crate::engine::cycle::INTERVAL;
use crate::jobs::Options;
use crate::platform::memory;
use crate::rule::Rule;

/// A wider margin wastes steps and memory on empty cells. A narrower one means more moves, each
/// of which takes as long as about a hundred generations. It is even, so that the origin is aligned.
fn margin_for(side: usize) -> usize {
    (side / 64 * 2).clamp(2 * INTERVAL as usize, 512)
}

fn with_margins(side: usize) -> usize {
    side + 2 * margin_for(side)
}

impl Dense {
    /// An empty board, and where its top left cell is.
    pub(super) fn box_round(
        area: &Rect,
        rule: &Rule,
        options: &Options,
        bytes_held: u128,
    ) -> Result<(Board, Point)> {
        let area = &rule.stencil()?.period.aligned_area(area, rule.topology());
        let (width, height) = area.size();
        // Refusing the absurd here keeps the sums below from overflowing.
        memory::check(
            Grid::bytes_needed(width.max(64), height.max(64), rule.planes()),
            options.memory,
        )?;
        let bounds = Bounds {
            width: with_margins(width),
            height: with_margins(height),
            edges: Edges::Closed,
        };
        let origin = area.corner().moved(-(margin_for(width) as i64), -(margin_for(height) as i64));
        Ok((Board::new(rule, bounds, 1, options, bytes_held)?, origin))
    }

    /// Makes room for some of `steps` generations, and returns for how many.
    pub(super) fn claim_room(&mut self, steps: u64) -> Result<u64> {
        let worth_taking = steps.min(INTERVAL);
        if self.safe_steps < worth_taking
            && let Some(pattern) = self.measure()
            && self.safe_steps < worth_taking
        {
            self.move_to_box_round(&pattern, Some(&pattern))?;
            self.safe_steps = margin_for(0) as u64;
        }
        let steps = steps.min(self.safe_steps);
        self.safe_steps -= steps;
        Ok(steps)
    }

    /// The pattern's box. Brings `safe_steps` up to date, or makes it 0 if the board has become
    /// much too large, so that the pattern will move.
    pub(super) fn measure(&mut self) -> Option<Rect> {
        self.safe_steps = u64::MAX;
        let (extent, (width, height)) = (self.board.extent()?, self.board.size());
        let margin =
            extent.x.start.min(extent.y.start).min(width - extent.x.end).min(height - extent.y.end);
        let is_too_large =
            width * height / 4 > with_margins(extent.x.len()) * with_margins(extent.y.len());
        self.safe_steps = if is_too_large { 0 } else { margin as u64 };
        Some(extent.placed_at(&self.origin))
    }

    pub(super) fn grow_to_hold(&mut self, area: &Rect) -> Result<()> {
        if self.holds(area) {
            return Ok(());
        }
        let pattern = self.bounding_box();
        let both = pattern.as_ref().map_or(area.clone(), |pattern| pattern.union(area));
        self.move_to_box_round(&both, pattern.as_ref())
    }

    fn move_to_box_round(&mut self, area: &Rect, pattern: Option<&Rect>) -> Result<()> {
        let (mut board, origin) =
            Self::box_round(area, &self.rule, &self.options, self.board.bytes())?;
        if let Some(pattern) = pattern {
            for_each_strip(pattern, |corner, window| {
                self.copy_to(corner, window);
                board.write(corner.offset_from(&origin), slice::from_ref(window));
                Ok(())
            })?;
        }
        (self.board, self.origin) = (board, origin);
        Ok(())
    }
}
