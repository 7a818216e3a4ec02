//! Where the cells live and which of them get stepped.

mod cycle;
pub(crate) mod dense;
mod reference;
mod rows;
mod run;

pub(crate) use rows::{Loader, send_rows, to_pattern};
pub(crate) use run::Run;

use crate::error::{Error, Result};
use crate::geometry::{Point, Rect};
use crate::grid::Grid;
use crate::number::Count;
use crate::options::{EngineKind, Options};
use crate::rule::Rule;

/// Cells go in and out through windows, so that a large board is never held twice.
pub(crate) trait Engine: Send + Sync {
    fn kind(&self) -> EngineKind;

    /// Steps until `run` is finished. After an error too, the cells are those of the generation
    /// that `run` has reached.
    fn advance(&mut self, run: &mut Run) -> Result<()>;

    /// The number of cells in state 1, in state 2, and so on.
    fn state_counts(&self) -> Vec<Count>;

    fn bounding_box(&self) -> Option<Rect>;

    /// Fills `window`, which is in state 0, with the cells from `corner` on.
    fn read(&self, corner: &Point, window: &mut Grid);

    /// Adds the cells of `window`, from `corner` on. They must fall on cells in state 0, and on the
    /// board if there is one. If there is no memory for them, nothing changes.
    fn write(&mut self, corner: &Point, window: &Grid) -> Result<()>;
}

/// An empty engine for `rule`. On the infinite plane, it may make room for `expected` in advance.
pub(crate) fn create(rule: &Rule, expected: &Rect, options: &Options) -> Result<Box<dyn Engine>> {
    rule.family()?;
    if rule.is_cyclic() && rule.topology().bounds().is_none() {
        return Err(Error::Invalid(format!(
            "{rule} has no empty state, so it needs a bounded board, such as {rule}:T100,100"
        )));
    }
    Ok(match options.engine {
        EngineKind::Auto | EngineKind::Dense => {
            Box::new(dense::Dense::new(rule, expected, options)?)
        }
        EngineKind::Reference => Box::new(reference::Reference::new(rule, expected, options)?),
    })
}

/// Cuts `area` into strips, from the top down, and gives `visit` each one's corner and a window of
/// its size in state 0.
pub(crate) fn for_each_strip<E>(
    area: &Rect,
    mut visit: impl FnMut(&Point, &mut Grid) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    let (width, height) = area.size();
    let (mut window, rows) = (Grid::blank(width, 0), strip_rows(width));
    (0..height).step_by(rows).try_for_each(|top| {
        window.reset(rows.min(height - top));
        visit(&area.corner().moved(0, top as i64), &mut window)
    })
}

/// The rows in about a megabyte a plane.
fn strip_rows(width: usize) -> usize {
    ((8 << 20) / width.max(64)).max(1)
}
