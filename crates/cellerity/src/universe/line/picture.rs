//! A part of a row's space-time diagram, for drawing.

use std::ops::ControlFlow;

use super::Line;
use crate::base::Topology;
use crate::base::{Count, EngineKind, Error, Point, Rect, Result, check_cancelled, ensure};
use crate::cells::{Grid, Pattern, RowBuilder};
use crate::engine::Selector;
use crate::platform::Instant;
use crate::universe::{Snapshot, Universe};

/// HashLife gets about a sixteenth of the time that the cells take row by row.
const CELLS_FOR_A_SECOND: f64 = 1e10;

impl Line {
    /// Runs on to draw `area` of the diagram, and keeps only that. Its cells are the true ones. Rows before the present
    /// one are empty. `watch` is as for [`advance_with`](Self::advance_with).
    pub fn picture(
        mut self,
        area: &Rect,
        mut watch: impl FnMut(&Count) -> ControlFlow<()>,
    ) -> Result<Snapshot> {
        let first = area.y.clone().max((&self.generation).into());
        let mut pattern = Pattern::default();
        if let Ok(steps) = Count::try_from(&area.y + &area.height - 1 - &first) {
            self.advance_with(first.unsigned_abs() - &self.generation, &mut watch)?;
            let area = Rect { y: first, height: steps + 1, ..area.clone() };
            pattern = match self.by_hashlife(&area, &mut watch)? {
                Some(pattern) => pattern,
                None => self.row_by_row(&area, &mut watch)?,
            };
        }
        let (bytes, rule) =
            (pattern.tree().bytes(), self.diagram_rule().on_exactly(Topology::UNBOUNDED));
        let selector = Selector::parked(pattern, &rule, &self.selector.options);
        Ok(Snapshot::new(Universe::new(selector), bytes))
    }

    /// HashLife draws a regular diagram of any size at once. `None` if it cannot draw this one in its share of time.
    fn by_hashlife(
        &self,
        area: &Rect,
        watch: &mut impl FnMut(&Count) -> ControlFlow<()>,
    ) -> Result<Option<Pattern>> {
        let seconds = area.width.to_f64() * area.height.to_f64() / CELLS_FOR_A_SECOND;
        let options = &self.selector.options;
        if seconds < 0.01 || !matches!(options.engine, EngineKind::Auto | EngineKind::HashLife) {
            return Ok(None);
        }
        let (start, mut flow) = (Instant::now(), ControlFlow::Continue(()));
        let options = options.clone().with_engine(EngineKind::HashLife);
        let drawn = self.diagram_with(&options).and_then(|mut diagram| {
            diagram.advance_with(&area.height - 1, |generation| {
                flow = watch(generation);
                if start.elapsed().as_secs_f64() < seconds { flow } else { ControlFlow::Break(()) }
            })?;
            diagram.pattern()
        });
        check_cancelled(flow)?;
        Ok(drawn.ok().map(|pattern| pattern.cropped(area)))
    }

    fn row_by_row(
        &mut self,
        area: &Rect,
        watch: &mut impl FnMut(&Count) -> ControlFlow<()>,
    ) -> Result<Pattern> {
        ensure!(
            area.width.clone().max(area.height.clone()) <= 1 << 32,
            "a picture of this diagram can be at most 2^32 cells wide and high"
        );
        let (width, mut rows) = (area.size().0, RowBuilder::within(self.selector.options.memory));
        let (start, mut y, mut outcome) = (self.generation.clone(), 0, Ok(()));
        let mut add = |states: &[u8]| {
            outcome =
                Grid::from_states(width, 1, states).and_then(|row| row.send_rows(y, &mut rows));
            y += 1;
            if outcome.is_ok() { watch(&(&start + (y - 1))) } else { ControlFlow::Break(()) }
        };
        let flow = add(&self.cells(&area.x, width)?);
        let ran = match flow {
            ControlFlow::Continue(()) => self.for_each_row(&area.x, width, &area.height - 1, add),
            ControlFlow::Break(()) => Err(Error::Cancelled),
        };
        outcome.and(ran)?;
        Ok(rows.finish(Point::default())?.translated(&area.x, &area.y))
    }
}
