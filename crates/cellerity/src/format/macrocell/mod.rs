//! Golly's format for a quadtree: a line for each different square, numbered from 1, with the root
//! last. A leaf is 8 x 8 cells of two states, or 2 x 2 cells of any.

mod lines;
mod read;
mod spooled;
mod store;
mod tidy;
mod write;

use num_bigint::BigInt;
pub(super) use read::read;
pub(crate) use spooled::SpooledTree;
pub(crate) use write::Writer;

use crate::base::{Coordinate, Point};

/// The top left cell of a root of this level. That of its south-east quadrant is (0, 1).
fn corner_of_root(level: usize) -> Point {
    let start = BigInt::from(-1) << (level - 1);
    Point { y: Coordinate(&start + 1), x: Coordinate(start) }
}
