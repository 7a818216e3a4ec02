//! Drawing, pasting, moving, and changing the rule.

use anyhow::{Result, ensure};
use cellerity::{Coordinate, Count, Pattern, Rect, Rule, Snapshot, Transform};

use super::Document;
use crate::numbers::{big, board_along, coordinate};

/// Cells that have just been pasted or moved. Until anything else is changed, they can be moved on
/// without disturbing those that they lie over.
pub(super) struct Floating {
    area: Rect,
    /// With the area's corner at (0, 0).
    cells: Pattern,
    beneath: Pattern,
}

impl Document {
    /// Puts the cells of `stroke` in `state`, as far as they are on the board.
    pub(crate) fn draw(
        &mut self,
        stroke: &[(Coordinate, Coordinate)],
        state: u8,
        continues: bool,
    ) -> Result<()> {
        let cells = Pattern::from_cell_states(stroke.iter().map(|(x, y)| (x, y, state.max(1))))?;
        let cells = on_board(&cells, self.now().rule());
        let Some(area) = cells.bounding_box() else { return Ok(()) };
        let old = self.now().pattern_in(&area)?;
        let new = if state == 0 { old.difference(&cells) } else { cells.union(&old) };
        self.replace(&[(&area, &new)], continues)
    }

    pub(crate) fn clear(&mut self, area: &Rect) -> Result<()> {
        let beneath = self.floating_at(area).map(|floating| floating.beneath.clone());
        self.replace(&[(area, &beneath.unwrap_or_default())], false)
    }

    /// The cells that `area` selects.
    pub(crate) fn selected(&self, area: &Rect) -> Result<Pattern> {
        Ok(match self.floating_at(area) {
            Some(floating) => floating.cells.translated(&area.x, &area.y),
            None => self.now().pattern_in(area)?,
        })
    }

    /// Lays `cells` over the others, round `centre` or as near it as the board allows. Returns where.
    pub(crate) fn paste(&mut self, cells: &Pattern, centre: &[Coordinate; 2]) -> Result<Rect> {
        let Some(Rect { x, y, width, height }) = cells.bounding_box() else {
            anyhow::bail!("there are no cells to paste")
        };
        let start = |middle, side: &Count| coordinate(&(big(middle) - big(side) / 2));
        let area =
            Rect { x: start(&centre[0], &width), y: start(&centre[1], &height), width, height };
        self.float(cells.translated(-&x, -&y), area, None, false)
    }

    /// Lifts the cells of `from`, turns them, and lays them down with their top left at `corner`, or as
    /// near it as the board allows. Returns where.
    pub(crate) fn shift(
        &mut self,
        from: &Rect,
        transform: Transform,
        corner: [Coordinate; 2],
        continues: bool,
    ) -> Result<Rect> {
        let cells = self.selected(from)?.translated(-&from.x, -&from.y).transformed(transform);
        let last = [&from.width, &from.height].map(|side| coordinate(&(big(side) - 1)));
        let corners = Pattern::from_live_cells([Default::default(), last.into()])?;
        let Rect { x, y, width, height } =
            corners.transformed(transform).bounding_box().expect("it has cells");
        let [left, top] = corner;
        self.float(
            cells.translated(-&x, -&y),
            Rect { x: left, y: top, width, height },
            Some(from),
            continues,
        )
    }

    fn float(
        &mut self,
        cells: Pattern,
        area: Rect,
        from: Option<&Rect>,
        continues: bool,
    ) -> Result<Rect> {
        let (area, rule) = (within_board(area, self.now().rule())?, self.now().rule());
        let mut beneath = self.now().pattern_in(&area)?;
        let mut uncovered = Pattern::default();
        if let Some(from) = from {
            uncovered =
                self.floating_at(from).map_or(uncovered, |floating| floating.beneath.clone());
            beneath = beneath.difference(&beneath.cropped(from)).union(&uncovered.cropped(&area));
        }
        // Where state 0 is a colour, nothing shows through it.
        let placed = cells.translated(&area.x, &area.y);
        let new = if rule.is_cyclic() { placed } else { placed.union(&beneath) };
        let parts: Vec<_> =
            from.map(|from| (from, &uncovered)).into_iter().chain([(&area, &new)]).collect();
        self.replace(&parts, continues)?;
        self.floating = Some(Floating { area: area.clone(), cells, beneath });
        Ok(area)
    }

    fn floating_at(&self, area: &Rect) -> Option<&Floating> {
        self.floating.as_ref().filter(|floating| floating.area == *area)
    }

    /// Returns how many cells were dropped, for being off its board or in a state that it lacks.
    pub(crate) fn set_rule(&mut self, rule: Rule) -> Result<Count> {
        const MOST_CELLS_TO_SIFT: u64 = 4_000_000;
        let mut file = self.now().pattern_file()?;
        let (before, mut cells) = (file.pattern.population(), on_board(&file.pattern, &rule));
        let has = |state: u8| usize::from(state) < rule.states();
        if let Some(&(state, _)) =
            cells.population_by_state().iter().find(|(state, _)| !has(*state))
        {
            ensure!(
                cells.population() <= MOST_CELLS_TO_SIFT,
                "some cells are in state {state}, which that rule lacks"
            );
            cells = Pattern::from_cell_states(cells.cell_states().filter(|cell| has(cell.2)))?;
        }
        let dropped = before.checked_sub(&cells.population()).unwrap_or_default();
        (file.pattern, file.rule) = (cells, rule);
        let start = Snapshot::from_pattern_file(&file, self.options())?;
        // So that a rule that cannot be run is refused now.
        start.resume()?;
        self.restart(start);
        Ok(dropped)
    }
}

fn on_board(cells: &Pattern, rule: &Rule) -> Pattern {
    cells.bounding_box().map_or(Pattern::default(), |area| cells.cropped(&board_along(&area, rule)))
}

/// `area`, moved as little as it can be.
fn within_board(area: Rect, rule: &Rule) -> Result<Rect> {
    let board = board_along(&area, rule);
    ensure!(
        area.width <= board.width && area.height <= board.height,
        "the cells do not fit on the board"
    );
    let clamp = |start, side: &Count, first, room: &Count| {
        coordinate(&big(start).clamp(big(first), big(first) + big(room) - big(side)))
    };
    let (x, y) = (
        clamp(&area.x, &area.width, &board.x, &board.width),
        clamp(&area.y, &area.height, &board.y, &board.height),
    );
    Ok(Rect { x, y, ..area })
}
