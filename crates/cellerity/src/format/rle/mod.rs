//! Run-length encoding, the usual format for Life patterns, with Golly's extensions for position,
//! generation and more than two states. Both directions stream.

mod preface;
mod read;
mod shortcut;
mod write;

pub(crate) use read::Reader;
pub(crate) use write::Writer;

/// From a line that starts like this, the text after the `!` is a rule file for Golly 5.
pub(crate) const EMBEDDED_RULE: &str = "@RULE";
