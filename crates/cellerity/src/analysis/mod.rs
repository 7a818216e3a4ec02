//! Layer 10: what a pattern is, and what it leaves. It may use `universe` and the layers below that.
//!
//! `identify` and `census` are the two public questions. For both, `settle` runs the pattern, and its
//! population says when a proof is worth trying. The proof is a `partition` into clumps that each repeat,
//! on tracks that never meet. `separate` then splits each clump into objects, and `orbit` names them.
//! `trend` judges what grows past the limits, and `objects` works on a pattern as it is now.
//! All of it works through `Universe`, so every rule and engine has it.

pub(crate) mod alone;
pub(crate) mod ash;
mod board;
pub(crate) mod cache;
pub(crate) mod catalog;
pub(crate) mod census;
mod cycle_census;
mod growth;
mod identify;
mod identity;
pub(crate) mod limits;
mod look_ahead;
pub(crate) mod names;
mod objects;
pub(crate) mod orbit;
mod partition;
mod populations;
mod recurrence;
pub(crate) mod replicator;
mod ring;
mod separate;
pub(crate) mod settle;
pub(crate) mod start;
mod trend;
mod words;

pub use census::Census;
pub use identity::{Identity, PatternKind};
pub use limits::Limits;
pub use names::common_name;
#[cfg(feature = "jobs")]
pub(crate) use objects::{LONGEST_PERIOD, object_cells};
pub use objects::{Match, Matches, Piece, Split, Target};
