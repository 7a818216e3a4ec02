//! The dense engine on the infinite plane: a box with a margin round the pattern.
//!
//! Nothing spreads faster than a cell a generation. So a margin of `n` cells is good for `n`
//! generations, after which the pattern is measured again, and moved to a new box if need be.

use std::slice;

use num_bigint::BigInt;

use super::board::Board;
use super::survey::Extent;
use crate::engine::cycle::{INTERVAL, Schedule};
use crate::engine::{Engine, Run, strips};
use crate::error::Result;
use crate::geometry::{Bounds, Edges, Point, Rect};
use crate::grid::Grid;
use crate::memory;
use crate::number::Count;
use crate::options::{EngineKind, Options};
use crate::rule::Rule;

const MIN_MARGIN: usize = 2 * INTERVAL as usize;
/// A new box has a margin of the pattern's side over this. A wider one wastes steps on empty
/// cells; a narrower one means more moves.
const SIDE_PER_MARGIN: usize = 32;
/// Larger patterns are not copied to look for cycles.
const MAX_ANCHOR_CELLS: usize = 1 << 26;

pub(crate) struct Growing {
    board: Board,
    origin: Point,
    rule: Rule,
    options: Options,
}

/// An earlier state of the pattern.
struct Anchor {
    corner: Point,
    population: u64,
    cells: Grid,
}

impl Growing {
    pub(crate) fn new(rule: &Rule, area: &Rect, options: &Options) -> Result<Self> {
        Self::around(rule, area, options, 0)
    }

    fn around(rule: &Rule, area: &Rect, options: &Options, bytes_held: u128) -> Result<Self> {
        let (width, height) = area.size();
        // Refusing the absurd here keeps the sums below from overflowing.
        memory::check(Grid::bytes_needed(width, height, rule.planes()), options.memory)?;
        let [x_margin, y_margin] =
            [width, height].map(|side| MIN_MARGIN.max(side / SIDE_PER_MARGIN));
        let (width, height) = (width + 2 * x_margin, height + 2 * y_margin);
        Ok(Growing {
            board: Board::new(
                rule,
                Bounds { width, height, edges: Edges::Closed },
                1,
                options,
                bytes_held,
            )?,
            origin: area.corner().moved(-(x_margin as i64), -(y_margin as i64)),
            rule: rule.clone(),
            options: options.clone(),
        })
    }

    fn margin(&self, extent: &Extent) -> u64 {
        let layout = self.board.layout();
        let (right, below) = (layout.x.cells - extent.x.end, layout.y.cells - extent.y.end);
        extent.x.start.min(extent.y.start).min(right).min(below) as u64
    }

    fn move_to_new_box(&mut self, pattern: &Rect) -> Result<()> {
        let mut moved =
            Self::around(&self.rule, pattern, &self.options, self.board.setting.plan.bytes())?;
        let (width, height) = pattern.size();
        let mut window = Grid::new(width, 0);
        for (top, rows) in strips(width, height) {
            let corner = pattern.corner().moved(0, top as i64);
            window.reset(rows);
            self.read(&corner, &mut window);
            moved.write(&corner, &window);
        }
        *self = moved;
        Ok(())
    }

    fn cells_in(&self, pattern: &Rect) -> Grid {
        let (width, height) = pattern.size();
        let mut cells = Grid::new(width, height);
        self.read(&pattern.corner(), &mut cells);
        cells
    }

    fn anchor(&self, pattern: &Rect) -> Option<Anchor> {
        let (width, height) = pattern.size();
        (width * height <= MAX_ANCHOR_CELLS).then(|| Anchor {
            corner: pattern.corner(),
            population: self.board.count(1),
            cells: self.cells_in(pattern),
        })
    }

    /// Whether the pattern is the anchor's, wherever it is now. The cheapest tests come first.
    fn repeats(&self, anchor: &Anchor, pattern: &Rect) -> bool {
        pattern.size() == (anchor.cells.width(), anchor.cells.height())
            && self.board.count(1) == anchor.population
            && self.cells_in(pattern) == anchor.cells
    }
}

impl Engine for Growing {
    fn kind(&self) -> EngineKind {
        EngineKind::Dense
    }

    fn advance(&mut self, run: &mut Run) -> Result<()> {
        let (mut schedule, mut anchor, mut last_steps) = (Schedule::default(), None, 0);
        while let Some(steps) = run.next_steps(INTERVAL) {
            let Some(extent) = self.board.extent() else {
                run.skip_periods(1);
                break;
            };
            let pattern = extent.placed_at(&self.origin);
            if self.options.detect_cycles && last_steps > 0 {
                let age = schedule.pass(last_steps);
                if let Some(Anchor { corner, .. }) =
                    anchor.take_if(|anchor| self.repeats(anchor, &pattern))
                {
                    // A spaceship has moved in that time, and does so in every period skipped.
                    let (right, down) = pattern.corner().offset_from(&corner);
                    let periods = BigInt::from(run.skip_periods(age).0);
                    self.origin.x.0 += &periods * right;
                    self.origin.y.0 += &periods * down;
                    last_steps = 0;
                    continue;
                }
                if schedule.renew() {
                    anchor = self.anchor(&pattern);
                }
            }
            if self.margin(&extent) < steps {
                self.move_to_new_box(&pattern)?;
            }
            last_steps = self.board.take(steps, run)?;
        }
        Ok(())
    }

    fn state_counts(&self) -> Vec<Count> {
        self.board.state_counts()
    }

    fn bounding_box(&self) -> Option<Rect> {
        Some(self.board.extent()?.placed_at(&self.origin))
    }

    fn read(&self, corner: &Point, window: &mut Grid) {
        self.board.read(corner.offset_from(&self.origin), slice::from_mut(window));
    }

    fn write(&mut self, corner: &Point, window: &Grid) {
        self.board.write(corner.offset_from(&self.origin), slice::from_ref(window));
    }
}
