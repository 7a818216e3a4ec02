//! Where the cells live and which of them get stepped.

mod cycle;
pub(crate) mod dense;
mod reference;
mod run;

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

    /// Adds the cells of `window`, from `corner` on. They must fall on cells in state 0, within
    /// the area for which the engine was created.
    fn write(&mut self, corner: &Point, window: &Grid);
}

/// An empty engine for `rule`, with room for cells anywhere in `area`.
pub(crate) fn create(rule: &Rule, area: &Rect, options: &Options) -> Result<Box<dyn Engine>> {
    use EngineKind::{Auto, Dense, Reference};
    Ok(match (options.engine, rule.topology().bounds()) {
        (_, None) if rule.is_cyclic() => {
            return Err(Error::Invalid(format!(
                "{rule} has no empty state, so it needs a bounded board, such as {rule}:T100,100"
            )));
        }
        (Auto | Dense, Some(bounds)) => Box::new(dense::Bounded::new(rule, bounds, options)?),
        (Auto | Dense, None) => Box::new(dense::Growing::new(rule, area, options)?),
        (Reference, _) => Box::new(reference::Reference::new(rule, area, options)?),
    })
}

/// The rows of a `width` by `height` rectangle in strips of about a megabyte a plane, as
/// `(top, rows)`: the windows through which a whole board is moved.
pub(crate) fn strips(width: usize, height: usize) -> impl Iterator<Item = (usize, usize)> {
    let rows = strip_rows(width);
    (0..height).step_by(rows).map(move |top| (top, rows.min(height - top)))
}

pub(crate) fn strip_rows(width: usize) -> usize {
    ((8 << 20) / width.max(64)).max(1)
}
