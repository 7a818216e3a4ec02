//! Layer 12: from names and paths to patterns and universes, and back. It may use every layer but
//! `render` and `cluster`.
//!
//! It lies this high because a name can stand for a search's soup, an apgcode has to be run to be
//! checked or written, and a checkpoint holds any kind of job.

mod built_in;
#[cfg(feature = "jobs")]
mod checkpoint;
mod claim;
mod destination;
mod object;
mod open;
#[cfg(feature = "jobs")]
mod parts;
mod pattern_file;
mod reader;
mod universe;
#[cfg(feature = "jobs")]
mod watcher;
mod write;

pub use built_in::{built_in_names, named_pattern};
pub use destination::Destination;
pub use open::{open_pattern, pattern_folder};
pub use reader::PatternReader;
#[cfg(feature = "jobs")]
pub use {checkpoint::Checkpoint, checkpoint::Work, parts::Parts};
