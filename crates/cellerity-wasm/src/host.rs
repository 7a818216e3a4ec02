//! A player and its one page, on the worker's one thread.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use cellerity::{Instant, Options};
use cellerity_player::lattice::{self, Experiment, LatticePage};
use cellerity_player::life::{self, LifePage, NoStorage};
use cellerity_player::{
    Archivable, Archive, Connection, Handle, Host, Message, Page, Player, Poll,
};
use serde::Deserialize;
use serde_json::json;

use crate::autosave::Autosave;
use crate::tell;

/// The worker hears nothing during a poll, so a pause waits for as long as this.
const LONGEST_POLL: Duration = Duration::from_millis(40);

/// The first message. Its bytes are the blobs of an archive to go on from, if there is one.
#[derive(Deserialize)]
struct Start {
    page: Kind,
    /// The bytes that the engine may take.
    memory: u64,
    /// The number and the length of each.
    blobs: Vec<(u64, usize)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Kind {
    Life,
    Lattice,
}

/// The host of either kind of page.
pub(crate) trait AnyHost {
    fn receive(&mut self, message: Vec<u8>);

    fn poll(&mut self) -> Poll;
}

pub(crate) fn start(message: Vec<u8>) -> Result<Box<dyn AnyHost>> {
    let Message { fields, bytes } = Message::decode(message)?;
    let (Start { page, memory, blobs }, mut rest) = (Start::deserialize(fields)?, &bytes[..]);
    let take = |(number, length)| Some((number, rest.split_off(..length)?.to_vec()));
    let blobs = blobs.into_iter().map_while(take).collect();
    let options = Options::default().with_memory(memory);
    let (for_content, for_page) = (options.clone(), options.clone());
    match page {
        Kind::Life => WorkerHost::start(
            blobs,
            options,
            || life::Document::new(life::welcome_scene(&for_content)?, "", for_content),
            |player| LifePage::new(player, for_page, Arc::new(NoStorage)),
        ),
        Kind::Lattice => WorkerHost::start(
            blobs,
            options,
            || Experiment::usual(for_content).map(lattice::Document::new),
            LatticePage::new,
        ),
    }
}

/// There is no other thread, so slow work is done at once. The page can end the worker if it takes too long.
#[derive(Default)]
struct Inline {
    is_woken: AtomicBool,
}

impl Host for Inline {
    fn spawn(&self, task: Box<dyn FnOnce() + Send>) {
        task();
    }

    fn wake(&self) {
        self.is_woken.store(true, Ordering::Relaxed);
    }
}

struct WorkerHost<P: Page> {
    player: Player<P::Content>,
    connection: Connection<P>,
    inline: Arc<Inline>,
    autosave: Autosave<P::Content>,
}

impl<P: Page<Content: Archivable>> WorkerHost<P> {
    fn start(
        blobs: BTreeMap<u64, Vec<u8>>,
        options: Options,
        usual: impl FnOnce() -> Result<P::Content>,
        page: impl FnOnce(Handle<P::Content>) -> P,
    ) -> Result<Box<dyn AnyHost>> {
        let mut archive = Archive::new(options);
        let content = match (!blobs.is_empty()).then(|| archive.load(blobs)) {
            Some(Ok(content)) => content,
            Some(Err(error)) => {
                tell(&json!({ "type": "unreadable", "cause": format!("{error:#}") }).into());
                usual()?
            }
            None => usual()?,
        };
        let (player, inline) = (Player::new(content, || ()), Arc::new(Inline::default()));
        let connection = Connection::new(Arc::new(page(player.handle())), inline.clone());
        let autosave = Autosave::new(archive, &player);
        Ok(Box::new(WorkerHost { player, connection, inline, autosave }))
    }
}

impl<P: Page<Content: Archivable>> AnyHost for WorkerHost<P> {
    fn receive(&mut self, message: Vec<u8>) {
        self.connection.receive(message);
    }

    fn poll(&mut self) -> Poll {
        let end = Instant::now() + LONGEST_POLL;
        let playing = self.player.poll_with(|| match Instant::now() < end {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        });
        self.autosave.announce(&self.player);
        loop {
            self.connection.poll().iter().for_each(tell);
            if !self.inline.is_woken.swap(false, Ordering::Relaxed) {
                return playing.min(self.autosave.poll(&self.player));
            }
        }
    }
}
