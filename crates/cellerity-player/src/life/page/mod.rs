//! The player's side of the page for automata. `web/life/protocol.d.ts` has its messages' types.
//!
//! It may use the rest of `life`. Files reach it only as bytes from the page, or through a [`Storage`].

mod commands;
mod exports;
mod finding;
mod frame;
mod gallery;
mod opening;
#[cfg(feature = "sat")]
mod parent;
mod pasting;
mod requests;
mod status;
mod storage;

use std::sync::Arc;

use anyhow::Result;
use cellerity::Options;
use serde_json::{Value, json};

use self::opening::Opener;
pub use self::storage::{KeptDrawing, NoStorage, Storage};
use super::{Document, Moment};
use crate::player::Handle;
use crate::protocol::{Message, Page, Responder};

/// What all connections of the page for automata share.
pub struct LifePage {
    player: Handle<Document>,
    options: Options,
    storage: Arc<dyn Storage>,
    opener: Opener,
}

impl LifePage {
    /// The page of a player. `options` are for the patterns that are opened there.
    pub fn new(player: Handle<Document>, options: Options, storage: Arc<dyn Storage>) -> Self {
        let opener = Opener::new(Arc::clone(&storage), player.status().moment.snapshot.rule());
        LifePage { player, options, storage, opener }
    }
}

impl Page for LifePage {
    type Content = Document;
    type Command = requests::Command;
    type View = frame::View;

    /// This is also the size of the largest file that the page can open.
    const MOST_BYTES: usize = 64 << 20;
    const FIRST_VIEW: Option<Self::View> = None;

    fn player(&self) -> &Handle<Document> {
        &self.player
    }

    fn execute(command: Self::Command, bytes: Vec<u8>, responder: Responder<Self>) {
        commands::execute(command, bytes, responder);
    }

    fn scene(moment: &Moment) -> Result<Value> {
        Ok(status::scene(moment))
    }

    fn is_same_scene(one: &Moment, other: &Moment) -> bool {
        status::is_same_scene(one, other)
    }

    fn frame(moment: &Moment, view: &Self::View) -> Result<Message> {
        view.frame(moment)
    }

    fn hello(&self) -> Value {
        json!({
            "server": self.storage.instance_id(),
            "findsParents": cfg!(feature = "sat"),
            "gallery": gallery::listing(),
            "drawing": self.storage.latest_drawing(),
        })
    }

    fn status(moment: &Moment) -> Value {
        status::status(moment)
    }

    fn graph(moment: &Moment) -> Option<Value> {
        Some(status::graph(&moment.graph))
    }
}
