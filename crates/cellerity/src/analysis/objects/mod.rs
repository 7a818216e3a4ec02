//! The objects that a pattern has now: finding, replacing and rewinding them, and taking it apart.
//!
//! Each question looks once at each different part of the quadtree, and its answer is a quadtree of
//! [`Placements`](crate::cells::Placements). Only the small shapes that it finds are ever run.

mod canonical;
mod field;
mod groups;
mod matching;
mod rewind;
mod split;
mod template;

pub(super) use field::check_board;
#[cfg(feature = "jobs")]
pub(crate) use field::object_cells;
pub use matching::{Match, Matches, Target};
pub use split::{Piece, Split};

/// A pattern is taken to have other phases if it comes back within so many generations.
pub(crate) const LONGEST_PERIOD: u64 = 1024;
