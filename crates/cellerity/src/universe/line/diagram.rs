//! Between a row and its space-time diagram on the plane.

use super::Line;
use crate::base::{Count, EngineKind, Point, Rect, Requirement, Result, Surface, Topology};
use crate::cells::Pattern;
use crate::jobs::Options;
use crate::rule::{Diagram, Rule};
use crate::universe::Universe;

impl Line {
    /// A universe that starts from this row, and adds a row below in each generation. Its y is the generation.
    ///
    /// Its cells are the true ones, so on the infinite line the background must be state 0 and stay so. Where
    /// state 0 is not still, or the rule is of second order, one more state marks the row that is next.
    pub fn diagram(&self) -> Result<Universe> {
        let options = &self.selector.options;
        match self.engine_kind() {
            // No other engine could hold so wide a cursor.
            EngineKind::HashLife => {
                self.diagram_with(&options.clone().with_engine(EngineKind::HashLife))
            }
            _ => self.diagram_with(options),
        }
    }

    pub(super) fn diagram_with(&self, options: &Options) -> Result<Universe> {
        let Some(pairs) = self.selector.pattern()? else {
            let cause = "a pattern cannot hold an infinite background that is not state 0, so this diagram needs a \
                         ring or two ends";
            return Err(Requirement::BoundedBoard.unmet(EngineKind::Auto, cause));
        };
        let (area, rule) = (self.light_cone(0)?, self.diagram_rule());
        let [present, previous] = self.line_rule().halves().map(|half| pairs.with_states(&half));
        let rows = present.union(&previous.translated(0, -1)).translated(0, &area.y);
        let pattern = rows.union(&cursor_under(&area, &rule));
        let universe = Universe::from_pattern(&pattern, &rule, options)?;
        Ok(universe.with_history(self.generation.clone(), Default::default()))
    }

    /// The rule on a board that has no end below.
    pub(super) fn diagram_rule(&self) -> Rule {
        let Topology { sides: [width, _], surface } = self.rule.topology();
        let board =
            if width == 0 { Topology::UNBOUNDED } else { Topology { sides: [width, 0], surface } };
        self.rule.with_true_diagram().on_exactly(board)
    }
}

/// The cursor for a diagram whose cells lie in `area`. It is empty if the rule has none.
fn cursor_under(area: &Rect, rule: &Rule) -> Pattern {
    let (Some(cursor), Some(line), topology) = (rule.cursor(), rule.line(), rule.topology()) else {
        return Pattern::default();
    };
    let (x, width) = match topology.sides[0] {
        0 => (&area.x - line.range() as i64, &area.width + 2 * line.range() as u64),
        width => (topology.corner().x, width.into()),
    };
    let below = Rect { x, y: &area.y + &area.height, width, height: 1.into() };
    match topology.holds(&below) {
        true => Pattern::filled(&below, cursor),
        false if topology.surface == Surface::Torus => {
            Pattern::filled(&Rect { y: topology.corner().y, ..below }, cursor)
        }
        false => Pattern::default(),
    }
}

/// `counts` are from state 1 up.
fn occurs(state: u8, counts: &[Count]) -> bool {
    counts.get(usize::from(state) - 1).is_some_and(|count| *count > 0)
}

impl Universe {
    /// Lets cells that have no cursor go on from their lowest row, if their rule needs one.
    pub(in crate::universe) fn place_cursor(&mut self) -> Result<()> {
        let Some(cursor) = self.rule().cursor() else { return Ok(()) };
        if occurs(cursor, &self.source().state_counts()) {
            return Ok(());
        }
        let area = self.bounding_box().unwrap_or(Rect::at(self.rule().topology().corner(), 1, 1));
        self.set_pattern(&cursor_under(&area, self.rule()).union(&self.pattern()?))
    }

    /// Whether there may be no cursor once `area` is replaced. On a board with an end below, it may have left already.
    pub(in crate::universe) fn may_lose_cursor(&self, area: &Rect) -> Result<bool> {
        let Some(cursor) = self.rule().cursor() else { return Ok(false) };
        let [_, height] = self.rule().topology().sides();
        Ok(height.is_some() || occurs(cursor, self.pattern_in(area)?.state_counts()))
    }

    /// The row from which this diagram goes on, if that is finite, there is no end below, and no earlier row can
    /// still change.
    pub(crate) fn last_row(&self) -> Result<Option<Line>> {
        let (rule, topology) = (self.rule(), self.rule().topology());
        let (Some(line), [Some(width), None]) = (rule.line(), topology.sides()) else {
            return Ok(None);
        };
        let pattern = self.pattern()?;
        let area = pattern.bounding_box().unwrap_or(Rect::new(0, 0, 1, 1));
        let is_front = match rule.cursor() {
            Some(cursor) => {
                let lowest =
                    Rect { y: &area.y + &area.height - 1, height: 1.into(), ..area.clone() };
                let marks =
                    |cells: &Pattern| cells.state_counts().get(usize::from(cursor) - 1).cloned();
                [&pattern, &pattern.cropped(&lowest)].map(marks)
                    == [width; 2].map(|it| Some(it.into()))
            }
            // The rows of any pattern come to rest from the top, one in each generation.
            None => area.height <= self.generation() + 1,
        };
        // Such a diagram has its background beyond a closed edge.
        let has_other_ends =
            line.diagram == Diagram::Differences && topology.surface == Surface::Plane;
        if !is_front || has_other_ends {
            return Ok(None);
        }
        let end = &area.y + &area.height - i64::from(rule.cursor().is_some());
        let left = topology.corner().x;
        let row = |up: i64| {
            pattern.to_grid(&Rect::at(Point { x: left.clone(), y: &end - up }, width as usize, 1))
        };
        let mut present = row(1)?;
        if line.diagram == Diagram::Differences {
            let flip = u8::from(line.is_inverted(present.first_beyond(2).is_some().into()));
            present.ensure_planes(1);
            present = present.with_states(&[flip, 1 - flip, 1 - flip]);
        }
        let previous = line.is_second_order.then(|| row(2)).transpose()?;
        Line::of_grids(present, previous, None, rule, self.options()).map(Some)
    }
}
