//! What a pattern is, what it leaves, and what a rule makes of random soups.

mod ash;
mod board;
mod catalog;
mod census;
mod growth;
mod identify;
mod identity;
mod limits;
mod names;
mod parts;
mod populations;
mod search;
mod separate;
mod shelves;
mod start;
mod vigil;

pub use census::Census;
pub use identity::{Identity, PatternKind};
pub use limits::Limits;
pub use names::common_name;
pub use search::{Search, Symmetry};
