//! Run-length encoding, the usual format for Life patterns, with Golly's extensions for position,
//! generation and more than two states. Both directions stream.

mod header;
mod read;
mod write;

pub(crate) use read::{Cells, Reader};
pub(crate) use write::Writer;

/// States past 24 take a prefix from `p` up before their letter.
const LETTERS: u8 = 24;
