//! Between a row and its space-time diagram on the plane.

use std::ops::ControlFlow;

use super::Line;
use crate::base::{Coordinate, Count, EngineKind, Error, Rect, Requirement, Result, Surface};
use crate::base::{MAX_SIDE, Point, Topology, ensure};
use crate::cells::rows::RowSink;
use crate::cells::{Grid, Pattern, RowBuilder};
use crate::engine::Selector;
use crate::engine::line::Beyond;
use crate::jobs::Options;
use crate::rule::{Diagram, Rule};
use crate::universe::{Snapshot, Universe};

impl Line {
    /// A universe that starts from this row, and adds a row below in each generation. Its y is the generation.
    ///
    /// Its cells are the true ones, so on the infinite line the background must be state 0 and stay so. Where
    /// state 0 is not still, or the rule is of second order, one more state marks the row that is next.
    pub fn diagram(&self) -> Result<Universe> {
        let (line, area) = (self.line_rule(), self.light_cone(0)?);
        let is_blank = match self.selector.dense().map(|row| &row.beyond) {
            Some(Beyond::Background(ring)) => {
                ring.cells.extent().is_none() && line.lookup.is_still()
            }
            Some(Beyond::Dead | Beyond::Ring) => true,
            None => line.lookup.is_still() && self.window(&(&area.x - 1), 1)?.extent().is_none(),
        };
        if !is_blank {
            let cause = "a pattern cannot hold an infinite background that is not state 0, so this diagram needs a \
                         ring or two ends";
            return Err(Requirement::BoundedBoard.unmet(EngineKind::Auto, cause));
        }
        let width = area.size().0;
        let previous =
            line.is_second_order.then(|| self.previous_cells(&area.x, width)).transpose()?;
        let rows =
            Grid::from_rows([previous.unwrap_or(vec![0; width]), self.cells(&area.x, width)?])?;
        let pattern = Pattern::from_grid(&rows)?.translated(&area.x, &area.y - 1);
        let rule = self.diagram_rule();
        let pattern =
            cursor_under(&area, &rule)?.map_or(pattern.clone(), |cursor| pattern.union(&cursor));
        Ok(Universe::from_pattern(&pattern, &rule, &self.selector.options)?
            .with_history(self.generation.clone(), Default::default()))
    }

    /// The rule on a board that has no end below.
    fn diagram_rule(&self) -> Rule {
        let Topology { sides: [width, _], surface } = self.rule.topology();
        let board =
            if width == 0 { Topology::UNBOUNDED } else { Topology { sides: [width, 0], surface } };
        self.rule.with_true_diagram().on_exactly(board)
    }

    /// Runs to the last row of `area`, and keeps only that part of the diagram, for drawing. Its cells are the true
    /// ones. Rows before the present one are empty. `watch` is as for [`advance_with`](Self::advance_with).
    pub fn picture(
        &mut self,
        area: &Rect,
        mut watch: impl FnMut(&Count) -> ControlFlow<()>,
    ) -> Result<Snapshot> {
        let (first, last) =
            (area.y.clone().max((&self.generation).into()), &area.y + &area.height - 1);
        let (width, mut rows) = (area.size().0, RowBuilder::within(self.selector.options.memory));
        if let Ok(steps) = Count::try_from(&last - &first) {
            ensure!(steps < 1 << 32, "a picture of a row's run can have at most 2^32 rows");
            self.advance_with(first.unsigned_abs() - &self.generation, &mut watch)?;
            let (start, mut y, mut outcome) = (self.generation.clone(), 0, Ok(()));
            let mut add = |states: &[u8]| {
                outcome = add_row(&mut rows, states, y);
                y += 1;
                if outcome.is_ok() { watch(&(&start + (y - 1))) } else { ControlFlow::Break(()) }
            };
            let ran = match add(&self.cells(&area.x, width)?) {
                ControlFlow::Continue(()) => self.for_each_row(&area.x, width, steps, &mut add),
                ControlFlow::Break(()) => Err(Error::Cancelled),
            };
            outcome.and(ran)?;
        }
        let pattern = rows.finish(Default::default())?.translated(&area.x, first);
        let (bytes, rule) =
            (pattern.tree().bytes(), self.diagram_rule().on_exactly(Topology::UNBOUNDED));
        Ok(Snapshot::new(
            Universe::new(Selector::parked(pattern, &rule, &self.selector.options)),
            bytes,
        ))
    }
}

fn add_row(rows: &mut impl RowSink, states: &[u8], y: u64) -> Result<()> {
    Grid::from_states(states.len(), 1, states)?.send_rows(y, rows)
}

/// The cursor for a diagram whose cells lie in `area`, if its rule has one.
fn cursor_under(area: &Rect, rule: &Rule) -> Result<Option<Pattern>> {
    let (Some(cursor), Some(line), topology) = (rule.cursor(), rule.line(), rule.topology()) else {
        return Ok(None);
    };
    let (left, width) = match topology.sides[0] {
        0 => (
            &area.x - line.range() as i64,
            (&area.width + 2 * line.range() as u64).at_most(u64::MAX),
        ),
        width => (topology.corner().x, width),
    };
    ensure!(width <= MAX_SIDE, "the diagram is too wide to go on under {rule}");
    let mut row = RowBuilder::default();
    row.run(0, 0, width, cursor)?;
    let (row, below) = (row.finish(Default::default())?, &area.y + &area.height);
    Ok(match topology.holds(&Rect::at(Point { x: left.clone(), y: below.clone() }, 1, 1)) {
        true => Some(row.translated(left, below)),
        false => {
            (topology.surface == Surface::Torus).then(|| row.translated(left, topology.corner().y))
        }
    })
}

impl Universe {
    /// Lets cells that have no cursor go on from their lowest row, if their rule needs one.
    pub(in crate::universe) fn place_cursor(&mut self) -> Result<()> {
        let Some(cursor) = self.rule().cursor() else { return Ok(()) };
        if self.source().state_counts().get(usize::from(cursor) - 1).is_some_and(|count| *count > 0)
        {
            return Ok(());
        }
        let area = self.bounding_box().unwrap_or(Rect::at(self.rule().topology().corner(), 1, 1));
        let Some(cursor) = cursor_under(&area, self.rule())? else { return Ok(()) };
        self.set_pattern(&cursor.union(&self.pattern()?))
    }

    /// The finite row of which this is the diagram so far, if it has only just begun and has no end below.
    pub(crate) fn only_row(&self) -> Result<Option<Line>> {
        let (rule, topology) = (self.rule(), self.rule().topology());
        let (Some(line), [Some(width), None]) = (rule.line(), topology.sides()) else {
            return Ok(None);
        };
        let shown: Vec<_> = (0..rule.states())
            .map(|state| if Some(state as u8) == rule.cursor() { 0 } else { state as u8 })
            .collect();
        let pattern = self.pattern()?.with_states(&shown);
        let area = pattern.bounding_box().unwrap_or(Rect::new(0, 0, 1, 1));
        // Such a diagram has its background beyond a closed edge.
        let has_other_ends =
            line.diagram == Diagram::Differences && topology.surface == Surface::Plane;
        if area.height > 1 + u64::from(line.is_second_order) || has_other_ends {
            return Ok(None);
        }
        let left = topology.corner().x;
        let row = |up: i64| {
            pattern.to_grid(&Rect::at(
                Point { x: left.clone(), y: &area.y + &area.height - up },
                width as usize,
                1,
            ))
        };
        let mut present = row(1)?;
        if line.diagram == Diagram::Differences {
            let flip = u8::from(line.is_inverted(pattern.state_counts().len().saturating_sub(1)));
            present.ensure_planes(1);
            present = present.with_states(&[flip, 1 - flip, 1 - flip]);
        }
        let previous = if line.is_second_order { row(2)? } else { Grid::blank(0, 1) };
        Line::of_grids([present, previous], Grid::blank(1, 1), left, rule, self.options()).map(Some)
    }
}

/// Writes the rows of a grid that follow row `first`, which is the last of a diagram so far. The grid is the rule's
/// board.
pub(in crate::universe) fn draw_downwards(
    grid: &mut Grid,
    rule: &Rule,
    first: &Count,
    generations: &Count,
    options: &Options,
    mut watch: impl FnMut(Count) -> ControlFlow<()>,
) -> Result<()> {
    let (width, last) = (grid.width(), grid.height() as u64 - 1);
    let (first, left) = (first.at_most(last), Coordinate::from(-(width as i64 / 2)));
    let row = |up: u64| {
        let mut row = Grid::blank(width, 1);
        row.add((0, up as i64 - first as i64), grid);
        row
    };
    let previous = if rule.is_second_order() { row(1) } else { Grid::blank(0, 1) };
    let mut line =
        Line::of_grids([row(0), previous], Grid::blank(1, 1), left.clone(), rule, options)?;
    let mut y = first;
    line.for_each_row(left, width, generations.at_most(last - first), |states| {
        y += 1;
        grid.write_row(y as usize, states);
        watch((y - first).into())
    })
}
