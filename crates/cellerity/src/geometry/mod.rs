//! Points, rectangles and the shapes that a universe can have.

mod rect;
mod topology;

pub(crate) use rect::Point;
pub use rect::Rect;
pub use topology::Topology;
pub(crate) use topology::{Bounds, Edges, MAX_SIDE};
