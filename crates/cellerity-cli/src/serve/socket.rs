//! Carrying a page's messages over a WebSocket.

use std::sync::Arc;

use anyhow::Result;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::routing::{MethodRouter, get};
use cellerity_player::{Connection, Handle, Host, Page};
use tokio::{runtime, sync::watch};

use crate::player_thread::{self, Priority};

/// A page's player on its thread, and the means to wake all of that page's connections.
pub(super) struct Endpoint<P> {
    page: Arc<P>,
    wake: watch::Sender<()>,
}

impl<P: Page> Endpoint<P> {
    pub(super) fn start(
        content: P::Content,
        is_paused: bool,
        priority: Priority,
        page: impl FnOnce(Handle<P::Content>) -> P,
    ) -> Result<Self> {
        let wake = watch::Sender::new(());
        let own = wake.clone();
        let player = player_thread::spawn(content, priority, move || own.send_replace(()))?;
        if !is_paused {
            player.play();
        }
        Ok(Endpoint { page: Arc::new(page(player)), wake })
    }

    pub(super) fn player(&self) -> &Handle<P::Content> {
        self.page.player()
    }

    pub(super) fn route(&self) -> MethodRouter {
        let (page, wake) = (Arc::clone(&self.page), self.wake.clone());
        get(async move |upgrade: WebSocketUpgrade| {
            let upgrade = upgrade.max_message_size(P::MOST_BYTES).max_frame_size(P::MOST_BYTES);
            // A page that has gone cannot be told why.
            upgrade.on_upgrade(async move |socket| _ = carry(socket, page, wake).await)
        })
    }
}

struct Tokio {
    runtime: runtime::Handle,
    wake: watch::Sender<()>,
}

impl Host for Tokio {
    fn spawn(&self, task: Box<dyn FnOnce() + Send>) {
        self.runtime.spawn_blocking(task);
    }

    fn wake(&self) {
        self.wake.send_replace(());
    }
}

async fn carry<P: Page>(
    mut socket: WebSocket,
    page: Arc<P>,
    wake: watch::Sender<()>,
) -> Result<()> {
    let mut woken = wake.subscribe();
    let host = Tokio { runtime: runtime::Handle::current(), wake };
    let mut connection = Connection::new(page, Arc::new(host));
    loop {
        for message in connection.poll() {
            socket.send(Message::binary(message.encode())).await?;
        }
        tokio::select! {
            changed = woken.changed() => changed?,
            message = socket.recv() => match message.transpose()? {
                Some(Message::Ping(_) | Message::Pong(_)) => {}
                Some(Message::Close(_)) | None => return Ok(()),
                Some(request) => connection.receive(request.into_data().into()),
            },
        }
    }
}
