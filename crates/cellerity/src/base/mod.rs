//! Layer 1: the values that every other layer speaks in. It uses nothing else of this crate.

pub(crate) mod bits;
pub(crate) mod cold_sort;
pub(crate) mod decimal;
mod engine_kind;
mod error;
mod geometry;
mod macros;
mod number;
pub(crate) mod random;
mod stops;
mod warning;
mod watch;

pub use engine_kind::{EngineKind, Requirement};
pub use error::{CutOff, Error, Result};
pub(crate) use error::{by_name, check_same, excerpt, size};
pub(crate) use geometry::*;
pub use geometry::{Rect, Topology};
pub(crate) use macros::{ensure, named_variants, serde_as_text};
pub use number::{Coordinate, Count};
pub use stops::Stops;
pub use warning::Warning;
pub(crate) use watch::{Watch, check_cancelled, never_cancel};
