//! Points, rectangles and the shapes that a universe can have.

mod meetings;
mod rect;
mod topology;
mod track;

pub(crate) use meetings::{BYTES_A_TRACK, any_meeting};
pub use rect::Rect;
pub(crate) use rect::{Extent, Point, overlap, overlap_i64};
pub use topology::Topology;
pub(crate) use topology::{Bounds, Edges, MAX_SIDE, Surface};
pub(crate) use track::Track;
