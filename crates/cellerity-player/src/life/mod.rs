//! A pattern under any rule, as a [`Document`] that is played and edited, and its page.
//!
//! It may use the modules of the crate but `lattice`.
//!
//! A document's past is made of [`Snapshot`](cellerity::Snapshot)s. That of a dense board is a copy
//! of its memory, and that of any other engine is a `Pattern`. The *timeline* keeps enough of them
//! to run to any earlier generation again, and undo keeps whole timelines.

mod archiving;
mod board;
mod diagram;
mod document;
mod edit;
mod graph;
mod moment;
mod page;
mod playing;
mod region;
mod script;
mod selection;
mod speed;
#[cfg(test)]
mod tests;
mod timeline;
mod turning;
mod welcome;

pub use self::board::board_along;
pub use self::diagram::diagram_of;
pub use self::document::Document;
pub use self::moment::Moment;
pub use self::page::{KeptDrawing, LifePage, NoStorage, Storage};
pub use self::playing::Goal;
pub use self::script::Script;
pub use self::selection::{PasteMode, Selection};
pub use self::welcome::welcome_scene;
