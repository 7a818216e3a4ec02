//! Layer 8: where the cells live, and which of them are stepped. It may use `jobs` and the layers below.
//!
//! | Engine | Holds | Suits |
//! |---|---|---|
//! | `reference` | a byte a cell | checking the others |
//! | `dense` | a bit a cell, in the lanes of vectors | a full board |
//! | `line` | one row, a bit a cell | `dense` in one dimension |
//! | `tiles` | the occupied squares of 24 x 24 | few changes in much space |
//! | `patches` | rectangles of plain rows | `dense` and `tiles` for a larger range, or an unusual board |
//! | `hashlife` | a quadtree with memos | regular patterns and long runs |
//! | `gpu` | a board in a device's memory | a large full board |
//! | `cluster` | a band of a board on each rank | a board too large for one machine |
//!
//! Only `select` makes or chooses an engine. The layers above hold a [`Selector`], and read its cells
//! as a [`CellSource`].

mod adapter;
mod blocks;
#[cfg(feature = "jobs")]
pub(crate) mod cluster;
mod cycle;
mod dense;
mod edit;
#[cfg_attr(not(feature = "gpu"), path = "gpu/absent.rs")]
mod gpu;
mod hashlife;
pub(crate) mod line;
mod loader;
mod patches;
mod reference;
mod run;
pub(crate) mod select;
mod squares;
mod tiles;

pub use adapter::Adapter;
use loader::Fillable;
pub(crate) use run::Run;
use run::Slice;
pub(crate) use select::{Intake, LineSelector, Selector};
pub(crate) use tiles::{Outcome, Settled, SoupBatch};

use crate::base::{Rect, Result};
use crate::cells::{CellSource, Pattern};
#[cfg(feature = "jobs")]
use crate::jobs::parts::Save;

/// Cells that can be stepped. Only the first two methods have to be written.
trait Engine: CellSource {
    /// Steps until `run` is finished. After an error too, the cells are those of the generation
    /// that `run` has reached.
    fn advance(&mut self, run: &mut Run) -> Result<()>;

    /// About the memory that it holds now.
    fn bytes(&self) -> u128;

    /// Gives up the memory that it keeps only for speed.
    fn free_cache(&self) {}

    /// Puts `cells` in the place of those in `area`, and returns whether it could do so in place.
    fn replace(&mut self, _area: &Rect, _cells: &Pattern) -> Result<bool> {
        Ok(false)
    }

    /// A second engine with the same cells, and its bytes, if that is quicker to make than a pattern.
    fn snapshot(&self) -> Result<Option<(Box<dyn Engine>, u128)>> {
        Ok(None)
    }

    /// Saves a bounded board as parts, one for each rank that holds some of it.
    #[cfg(feature = "jobs")]
    fn save_parts(&self, save: Save) -> Result<()> {
        save.in_one_part(self)
    }
}
