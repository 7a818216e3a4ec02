//! What the program prints and writes: messages, progress bars, tables, JSON, CSV and files.
//!
//! It may use the library and `interrupt`. Text from a file or a file's name is escaped here before
//! it reaches a terminal.

pub(crate) mod listing;
pub(crate) mod message;
pub(crate) mod progress;
pub(crate) mod report;
pub(crate) mod rows;
pub(crate) mod summary;
pub(crate) mod target;
