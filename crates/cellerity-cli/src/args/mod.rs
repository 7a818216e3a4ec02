//! The flags that several commands share, and the reading of the patterns and rules that they name.
//!
//! It may use only `output`. A flag of a single command is with that command.

pub(crate) mod analysis;
pub(crate) mod engine;
pub(crate) mod input;
pub(crate) mod listen;
pub(crate) mod object;
pub(crate) mod pattern;
pub(crate) mod player;
pub(crate) mod random;
pub(crate) mod row;
pub(crate) mod rule;
pub(crate) mod start;
pub(crate) mod time;
pub(crate) mod window;
