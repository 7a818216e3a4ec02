//! A bounded board on disk as a folder of *parts*: bands of rows that ranks write and read side by side.
//!
//! ```text
//! now.parts/index.json                 the rule, the generation, and the rows in each part
//! now.parts/cells-<number>/0.cells     the first part
//! ```
//!
//! Each save fills a new `cells-` folder, and counts only once the index, which is replaced
//! atomically, names it. `docs/scaling.md` has the format.

mod contents;
mod folder;
mod index;
mod stream;

pub(crate) use contents::Contents;
pub(crate) use folder::{Folder, Save};
pub(crate) use index::{Index, has_index, is_index};
pub(crate) use stream::as_rle;
