//! A dense board over several ranks. Each has a band of whole rows.
//!
//! Rank 0 has the [`Engine`](super::Engine), and turns its calls into orders, which it obeys too.
//! Cells go in and out a strip at a time, or not through rank 0 at all, so no rank holds the board.
//!
//! An order to advance has no reply, so a rank waits only for its neighbours. All ranks meet at the end
//! of a call, and to look for a cycle.

mod band;
mod engine;
mod orders;

pub(super) use engine::ClusterEngine;
pub(crate) use orders::RankBands;
