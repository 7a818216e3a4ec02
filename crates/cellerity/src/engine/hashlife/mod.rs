//! HashLife: the pattern as a quadtree in which equal squares are one node, and each node remembers
//! its own future.

mod collect;
mod engine;
mod evolve;
mod exchange;
mod leaves;
mod root;
mod store;
mod streams;
mod table;
mod worker;

pub(super) use engine::HashLife;
pub(super) use streams::{Axis, PERIOD as SHIP_PERIOD};
