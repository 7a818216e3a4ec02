//! One page's connection. It takes one request at a time, so a page cannot queue work.

use std::sync::Arc;

use anyhow::Result;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use serde::Deserialize;
use serde_json::Value;

use super::Server;
use super::commands::{self, Command};
use super::sight::Sight;
use crate::serve::messages::{MOST_JSON_BYTES, Outgoing};
use crate::serve::socket::MOST_FRAMES_UNDRAWN;

pub(in crate::serve) async fn upgrade(
    State(server): State<Server>,
    upgrade: WebSocketUpgrade,
) -> Response {
    upgrade.max_message_size(MOST_JSON_BYTES).max_frame_size(MOST_JSON_BYTES).on_upgrade(
        async move |socket| {
            let connection =
                Connection { socket, server, told: None, painted: None, frames_undrawn: 0 };
            // A page that has gone cannot be told why.
            let _ = connection.serve().await;
        },
    )
}

struct Connection {
    socket: WebSocket,
    server: Server,
    told: Option<Arc<Sight>>,
    /// The last frame that was sent.
    painted: Option<Message>,
    frames_undrawn: u32,
}

impl Connection {
    async fn serve(mut self) -> Result<()> {
        let _attendance = self.server.player.attend();
        loop {
            self.catch_up().await?;
            tokio::select! {
                changed = self.server.sights.changed() => changed?,
                message = self.socket.recv() => match message.transpose()? {
                    Some(Message::Binary(bytes)) => self.take(&bytes).await?,
                    Some(Message::Text(text)) => self.take(text.as_bytes()).await?,
                    Some(Message::Ping(_) | Message::Pong(_)) => {}
                    Some(Message::Close(_)) | None => return Ok(()),
                },
            }
        }
    }

    /// Sends what is new, but a frame only if the page can take it.
    async fn catch_up(&mut self) -> Result<()> {
        let now = Arc::clone(&self.server.sights.borrow_and_update());
        let told = self.told.replace(Arc::clone(&now));
        if told.as_ref().is_none_or(|told| told.setup != now.setup) {
            self.socket.send(now.setup.clone()).await?;
            // The same sites may now have other colours.
            self.painted = None;
        }
        if told.is_none_or(|told| told.playing != now.playing) {
            self.socket.send(now.playing.clone()).await?;
        }
        if self.frames_undrawn < MOST_FRAMES_UNDRAWN && self.painted.as_ref() != Some(&now.sites) {
            self.frames_undrawn += 1;
            self.painted = Some(now.sites.clone());
            self.socket.send(now.sites.clone()).await?;
        }
        Ok(())
    }

    async fn take(&mut self, message: &[u8]) -> Result<()> {
        let fields: Value = serde_json::from_slice(message).unwrap_or_default();
        if fields["type"] == "drawn" {
            self.frames_undrawn = self.frames_undrawn.saturating_sub(1);
            return Ok(());
        }
        let outcome = match Command::deserialize(&fields) {
            Ok(command) => commands::obey(&self.server.player, command).await,
            Err(error) => Err(error.into()),
        };
        // A reply follows what it has brought about.
        self.catch_up().await?;
        let reply = Outgoing::reply(fields["id"].as_u64().into(), outcome);
        Ok(self.socket.send(reply.into_message()).await?)
    }
}
