//! Filling a selection at random, and running it alone.

use anyhow::{Context, Result, ensure};
use cellerity::{Pattern, PatternFile, Rect, Soup, Universe};

use super::board::{board_along, first_cell, without_board};
use super::{Document, Selection};

const MOST_RANDOM_CELLS: u64 = 4096 * 4096;

impl Document {
    /// Puts a soup in the place of all the cells in `area`. With no `density`, all states are equally likely.
    pub fn fill(&mut self, area: &Rect, density: Option<f64>, seed: u64) -> Result<()> {
        ensure!(
            &area.width * &area.height <= MOST_RANDOM_CELLS,
            "at most 4096 x 4096 cells can be filled at once"
        );
        let [width, height] = [&area.width, &area.height].map(|side| side.to_f64() as u64);
        let soup = Soup::new(width, height)?.with_seed(seed);
        let soup = density.into_iter().try_fold(soup, Soup::with_density)?;
        let soup = Universe::from_soup(&soup, &without_board(self.now().rule()), self.options())?;
        // A soup is centred on (0, 0).
        let cells =
            soup.pattern()?.translated(&area.x + &area.width / 2, &area.y + &area.height / 2);
        self.replace(&[(area, &cells)], false)
    }

    /// Steps the selected cells as if there were no others. Floating ones go on to their next phase wherever that
    /// lies, and their new place is returned. Any others stay within the selection.
    pub fn advance_alone(&mut self, selection: &Selection) -> Result<Option<Rect>> {
        let mut file = self.selected(selection)?;
        if !self.is_floating(selection) || file.rule.needs_board() {
            let next = self.next_phase(&file)?.cropped(&selection.area);
            return match self.is_floating(selection) {
                true => self.lay_again(selection, &next, &selection.area).map(Some),
                false => self.replace(&[(&selection.area, &next)], false).map(|()| None),
            };
        }
        // On a board, triangles and blocks are counted from its corner, and without one, from (0, 0).
        let Rect { x, y, .. } = first_cell(&file.rule);
        (file.pattern, file.rule) = (file.pattern.translated(-&x, -&y), without_board(&file.rule));
        let next = self.next_phase(&file)?.translated(x, y);
        let area = next.bounding_box().context("those cells would all die")?;
        let board = board_along(&area, self.now().rule());
        ensure!(
            next.cropped(&board) == next,
            "their next phase is over the board's edge; move them in first"
        );
        self.lay_again(selection, &next, &area).map(Some)
    }

    /// If odd and even generations differ, it takes two, so that the cells still go with the others.
    fn next_phase(&self, file: &PatternFile) -> Result<Pattern> {
        self.check_room(&file.pattern, &file.rule)?;
        let mut universe = Universe::from_pattern_file(file, self.options())?;
        universe.advance(if file.rule.has_phases() { 2 } else { 1 })?;
        Ok(universe.pattern()?)
    }
}
