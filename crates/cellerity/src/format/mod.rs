//! Pattern files: one reader and one writer for each format.

pub(crate) mod rle;
mod source;
