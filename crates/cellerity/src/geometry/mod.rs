//! Points, rectangles and the shapes that a universe can have.

mod rect;
mod topology;
mod track;

pub use rect::Rect;
pub(crate) use rect::{Extent, Point, overlap};
pub use topology::Topology;
pub(crate) use topology::{Bounds, Edges, MAX_SIDE, Surface};
pub(crate) use track::Track;
