//! Layer 10: what a pattern is, and what it leaves. It may use `universe` and the layers below that.
//!
//! | File | Job |
//! |---|---|
//! | `identify`, `census` | the two public questions |
//! | `settle`, `populations` | run a pattern until its fate is known; the population says when a proof is worth trying |
//! | `parts`, `ash` | the proof: clumps that each repeat, on tracks that never meet; and their lifespan |
//! | `growth`, `board` | guns and puffers; the cycle of a bounded board |
//! | `separate`, `catalog` | part a clump into objects, and remember the apgcodes of each shape |
//! | `orbit` | the phases and the apgcode of a pattern that repeats |
//!
//! All of it works through `Universe`, so every rule and engine has it.

pub(crate) mod ash;
mod board;
pub(crate) mod catalog;
pub(crate) mod census;
mod growth;
mod identify;
mod identity;
pub(crate) mod limits;
mod names;
pub(crate) mod orbit;
mod parts;
mod populations;
mod separate;
pub(crate) mod shelves;
pub(crate) mod start;
pub(crate) mod vigil;

pub use census::Census;
pub use identity::{Identity, PatternKind};
pub use limits::Limits;
pub use names::common_name;
