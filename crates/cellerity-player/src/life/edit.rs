//! Drawing, and changing the rule.

use anyhow::{Result, ensure};
use cellerity::{Coordinate, Count, EngineKind, Palette, Pattern, Rule, Snapshot, Theme, Universe};

use super::{Document, board_along};

impl Document {
    /// Puts the cells of `stroke` in `state`, as far as they are on the board. A stroke that
    /// `continues` is undone with the last edit.
    pub fn draw(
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

    /// Changes the rule, and starts the timeline again. Returns how many cells were dropped, for being
    /// off its board or in a state that it lacks.
    pub fn set_rule(&mut self, rule: Rule) -> Result<Count> {
        const MOST_CELLS_TO_SIFT: u64 = 4_000_000;
        let colours = |rule| Palette::new(rule, Theme::Dark);
        if rule == *self.now().rule() && colours(&rule) == colours(self.now().rule()) {
            return Ok(Count::default());
        }
        // So that a rule that cannot be run is refused now.
        Universe::from_pattern(&Pattern::default(), &rule, self.options())?;
        let old = self.now().pattern_file()?;
        let (before, mut file) = (old.pattern.population(), old.with_rule(rule.clone()));
        let mut cells = on_board(&file.pattern, &rule);
        self.check_room(&cells, &rule)?;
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
        file.pattern = cells;
        self.restart(Snapshot::from_pattern_file(&file, self.options())?);
        Ok(dropped)
    }

    /// Only HashLife can take a vast pattern. Any other engine would take minutes and all the memory to load
    /// it, and that cannot be cancelled. Cells that an engine holds already are not too many.
    pub(super) fn check_room(&self, cells: &Pattern, rule: &Rule) -> Result<()> {
        const MOST_BYTES: u64 = 32 << 20;
        const BYTES_A_SQUARE: u64 = 64 * 64 / 8;
        let planes = u64::from(rule.states().next_power_of_two().ilog2());
        let bytes = cells.occupied_squares() * (BYTES_A_SQUARE * planes);
        if bytes > MOST_BYTES.max(2 * self.now().memory_bytes()) {
            let empty = Universe::from_pattern(&Pattern::default(), rule, self.options())?;
            ensure!(
                matches!(empty.engine_kind(), EngineKind::HashLife | EngineKind::StreamLife),
                "the cells are too many or too far apart for that rule or board"
            );
        }
        Ok(())
    }
}

fn on_board(cells: &Pattern, rule: &Rule) -> Pattern {
    cells.bounding_box().map_or(Pattern::default(), |area| cells.cropped(&board_along(&area, rule)))
}
