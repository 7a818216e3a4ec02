//! Layer 3: cells as data, with no rule and no time. It may use `base`, `platform` and `simd`.
//!
//! | Form | Suits |
//! |---|---|
//! | [`Pattern`] | any cells, as an immutable quadtree; engines hand their cells to each other in it |
//! | [`Grid`] | a rectangle, as bit planes |
//! | [`list`] | a small pattern that is worked on cell by cell |
//! | [`rows`] | a stream, so that a large board is never held twice |
//!
//! A [`CellSource`] is anything that has cells to show. Writers and pictures know engines only as that.

mod grid;
pub(crate) mod list;
mod metadata;
mod mirrors;
mod pattern;
mod row;
pub(crate) mod rows;
mod soup;
mod source;

pub use grid::Grid;
pub use metadata::Metadata;
pub(crate) use mirrors::Mirrors;
pub(crate) use pattern::*;
pub use pattern::{Pattern, Transform};
pub use row::Row;
pub use soup::Soup;
pub(crate) use source::{CellSource, Storage, for_each_strip, strip_rows};
