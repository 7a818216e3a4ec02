//! Reading and changing a part of the cells.

use super::Universe;
use crate::base::{Coordinate, Rect, Result};
use crate::cells::{Pattern, Storage};
use crate::engine::Selector;
use crate::rule::fit;

/// An area with so many cells is quicker to read than to cut down to the cells' box, which takes a look at them all.
const SMALL_AREA: f64 = (1 << 20) as f64;

impl Universe {
    /// A copy of the cells in `area`, where they are.
    pub fn pattern_in(&self, area: &Rect) -> Result<Pattern> {
        if self.source().storage() == Storage::Tree {
            return Ok(self.source().pattern_round(area)?.cropped(area));
        }
        if (1.0..=SMALL_AREA).contains(&(area.width.to_f64() * area.height.to_f64())) {
            return self.source().pattern_in(area, None);
        }
        let area = self.bounding_box().and_then(|cells| cells.intersection(area));
        area.map_or(Ok(Pattern::default()), |area| self.source().pattern_in(&area, None))
    }

    /// Puts these cells in the place of all that there are, at the same generation. The engine starts
    /// afresh. If it fails, nothing has changed.
    pub fn set_pattern(&mut self, pattern: &Pattern) -> Result<()> {
        fit::check_fit(pattern, self.rule())?;
        self.selector = Selector::from_pattern(pattern, self.rule(), self.options())?;
        self.may_lack_cursor = true;
        Ok(())
    }

    /// Puts these cells in the place of those in `area`. The cells of `pattern` beyond it are left out.
    /// A small change is made in place, so the tiles elsewhere sleep on and HashLife keeps its memos.
    ///
    /// ```
    /// use cellerity::{Options, Pattern, Rect, Rule, Soup, Universe};
    ///
    /// let soup = Soup::new(100, 100)?.with_density(1.0)?;
    /// let mut universe = Universe::from_soup(&soup, &Rule::life(), &Options::default())?;
    /// universe.set_pattern_in(&Rect::new(0, 0, 10, 10), &"3o!".parse::<Pattern>()?)?;
    /// assert_eq!(universe.population(), 9903);
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn set_pattern_in(&mut self, area: &Rect, pattern: &Pattern) -> Result<()> {
        let new = pattern.cropped(area);
        fit::check_fit(&new, self.rule())?;
        self.may_lack_cursor = self.may_lack_cursor || self.may_lose_cursor(area)?;
        if self.selector.replace(area, &new)? {
            return Ok(());
        }
        let old = self.pattern()?;
        self.set_pattern(&new.union(&old.difference(&old.cropped(area))))
    }

    /// Sets the state of one cell, which must be on the board.
    pub fn set_cell(
        &mut self,
        x: impl Into<Coordinate>,
        y: impl Into<Coordinate>,
        state: u8,
    ) -> Result<()> {
        let cell = Pattern::from_cell_states([(x.into(), y.into(), state.max(1))])?;
        fit::check_fit(&cell, self.rule())?;
        let area = cell.bounding_box().expect("it has a cell");
        self.set_pattern_in(&area, &if state == 0 { Pattern::default() } else { cell })
    }
}
