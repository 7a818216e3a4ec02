//! HashLife: the pattern as a quadtree in which equal squares are one node, and each node remembers
//! its own future.
//!
//! A leaf is 16 x 16 cells. A node is four 32-bit ids and its memo: 20 bytes, and 8 of index. Each level
//! knows two lengths of time: all that its squares can tell, which is remembered for good, and the rest of
//! the current step. So a step of any length is one recursion. The only bounded board is a torus whose
//! sides are powers of two, since a closed edge would need a state for cells that do not exist.

mod collect;
mod edit;
mod engine;
mod evolve;
mod exchange;
mod larger_range;
mod leaves;
mod root;
mod stepper;
mod store;
mod streams;
mod table;
mod torus;
mod worker;

pub(super) use engine::HashLife;
pub(super) use stepper::most_range;
pub(super) use streams::{Axis, PERIOD as SHIP_PERIOD};
