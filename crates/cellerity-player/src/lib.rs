//! The player behind Cellerity's viewers: it runs and edits cells, and speaks the page's protocol.
//!
//! This crate opens no socket, terminal or file, and starts no thread. Its owner calls
//! [`Player::poll`] and [`Connection::poll`] from a thread, a web worker, a notebook or a test.
//!
//! | Module | Job |
//! |---|---|
//! | [`text`] | numbers, rates and results in the words that the viewers and the command line share |
//! | `bounded`, `archive`, `undo` | files in memory, the [`Archive`] that outlasts a reload, and undo |
//! | `player` | [`Player`], which plays anything [`Playable`], and the [`Handle`] that controls it |
//! | `protocol` | [`Connection`], which turns a page's requests into replies, status and frames |
//! | [`life`] | a pattern under any rule, with its timeline, undo and selection, and its page |
//! | [`lattice`] | a stochastic lattice whose settings change while it runs, and its page |
//!
//! A module uses only those above it, and `life` and `lattice` do not use each other.
//!
//! ```
//! use cellerity::{Options, Universe};
//! use cellerity_player::life::Document;
//! use cellerity_player::{Player, Poll};
//!
//! let options = Options::default();
//! let glider = Universe::read("bo$2bo$3o!".as_bytes(), None, &options)?;
//! let mut player = Player::new(Document::new(glider, "Glider", options)?, || ());
//! let handle = player.handle();
//!
//! handle.go_to(1000.into())?;
//! while player.poll() == Poll::Ready {}
//! assert_eq!(*handle.status().moment.snapshot.generation(), 1000);
//! # Ok::<(), anyhow::Error>(())
//! ```

mod archive;
mod bounded;
pub mod lattice;
pub mod life;
mod player;
mod protocol;
#[cfg(test)]
mod tests;
pub mod text;
mod undo;

pub use crate::archive::{Archivable, Archive, Save};
pub use crate::player::{Handle, Playable, Player, Poll, Status, ViewerGuard, Watch};
pub use crate::protocol::{Connection, Host, Message, Page, Responder};
