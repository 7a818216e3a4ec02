//! Tiles: only the parts of the plane that have cells are stored, and only those that change are
//! stepped.
//!
//! A tile's *core* is 24 x 24 cells. With a *halo* of four from its neighbours it makes a *window*
//! of 32 x 32, which tells the core four generations later: one *pass*. A tile whose window is as it
//! was a pass ago would come out the same again, so it *sleeps*. That covers still lifes and periods
//! 2 and 4, and their phases need no bookkeeping, since the cores are always those of a whole number
//! of passes. The generations beyond that, the *lag*, are applied to copies, when the cells are
//! looked at.

mod cycles;
mod edit;
mod engine;
mod mesh;
mod pass;
mod reflect;
mod rim;
mod soup_batch;

pub(super) use engine::Tiles;
pub(crate) use soup_batch::{Outcome, Settled, SoupBatch};

const CORE: usize = 24;

/// The width of the halo, which is also the generations in a pass.
const HALO: usize = super::squares::PASS;
