//! One page's connection. Nothing here waits for the engine, so a pause is heard at once.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, ensure};
use axum::body::Bytes;
use axum::extract::State;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::response::Response;
use cellerity::Rect;
use serde_json::{Value, json};
use tokio::sync::mpsc;
use tokio::task::JoinSet;

use super::errand::Errand;
use super::messages::{self, Area, MOST_BYTES, Outgoing, Request};
use super::{Server, commands, status};
use crate::numbers::big;
use crate::output::summary::area_json;
use crate::player::Moment;

/// Twice a 4K screen.
const MOST_BLOCKS: u32 = 1 << 24;
const HIGHEST_LEVEL: u32 = 1 << 16;

/// One can be on its way while the page draws another. A slow or hidden page is sent no more.
pub(super) const MOST_FRAMES_UNDRAWN: u32 = 2;

/// With the size of a message, this bounds what a page can make the server hold.
const MOST_BYTES_UNANSWERED: usize = 2 * MOST_BYTES;

const BETWEEN_GRAPHS: Duration = Duration::from_millis(100);

pub(super) async fn upgrade(
    State(server): State<Arc<Server>>,
    upgrade: WebSocketUpgrade,
) -> Response {
    upgrade.max_message_size(MOST_BYTES).max_frame_size(MOST_BYTES).on_upgrade(
        async move |socket| {
            // A page that has gone cannot be told why.
            let _ = Connection::serve(socket, server).await;
        },
    )
}

struct Connection {
    socket: WebSocket,
    server: Arc<Server>,
    /// Each comes with the size of its request.
    replies: mpsc::UnboundedSender<(Outgoing, usize)>,
    unanswered_bytes: usize,
    told: Option<Arc<Moment>>,
    last_graph: Instant,
    view: Option<(Rect, u32)>,
    /// What the last frame of this view showed.
    painted: Option<Arc<Moment>>,
    painting: JoinSet<(Arc<Moment>, Result<Outgoing>)>,
    frames_undrawn: u32,
}

impl Connection {
    async fn serve(socket: WebSocket, server: Arc<Server>) -> Result<()> {
        let (_attendance, mut changes) = (server.player.attend(), server.changes.clone());
        let (replies, mut outbox) = mpsc::unbounded_channel();
        let mut connection = Connection {
            socket,
            server,
            replies,
            unanswered_bytes: 0,
            told: None,
            last_graph: Instant::now(),
            view: None,
            painted: None,
            painting: JoinSet::new(),
            frames_undrawn: 0,
        };
        connection.send(status::hello(&connection.server)).await?;
        changes.mark_changed();
        loop {
            tokio::select! {
                _ = changes.changed() => connection.tell_status().await?,
                message = connection.socket.recv() => match message.transpose()? {
                    Some(Message::Binary(bytes)) => connection.take(bytes).await?,
                    Some(Message::Text(text)) => connection.take(text.into()).await?,
                    Some(Message::Ping(_) | Message::Pong(_)) => {}
                    Some(Message::Close(_)) | None => return Ok(()),
                },
                Some((reply, size)) = outbox.recv() => {
                    // A reply follows the status that it has brought about.
                    if changes.has_changed()? {
                        changes.mark_unchanged();
                        connection.tell_status().await?;
                    }
                    connection.unanswered_bytes -= size;
                    connection.send(reply).await?;
                }
                Some(painted) = connection.painting.join_next() => {
                    let (moment, frame) = painted?;
                    connection.send_frame(&moment, frame).await?;
                }
            }
            connection.paint_if_due();
        }
    }

    async fn send(&mut self, message: impl Into<Outgoing>) -> Result<()> {
        Ok(self.socket.send(message.into().into_message()).await?)
    }

    async fn tell_status(&mut self) -> Result<()> {
        let now = self.server.player.status();
        let told = self.told.replace(Arc::clone(&now.moment));
        let is_new = told.is_none_or(|told| status::has_other_scene(&now.moment, &told));
        if is_new {
            self.send(status::scene(&now.moment)).await?;
        }
        self.send(status::status(&now)).await?;
        if is_new || !now.is_playing || self.last_graph.elapsed() > BETWEEN_GRAPHS {
            self.last_graph = Instant::now();
            self.send(status::graph(&self.server.player.graph())).await?;
        }
        Ok(())
    }

    async fn take(&mut self, message: Bytes) -> Result<()> {
        let (id, request) = messages::parse(&message);
        let outcome = request.and_then(|(request, start)| match request {
            Request::View { area, level } => self.set_view(area, level),
            Request::Drawn => {
                self.frames_undrawn = self.frames_undrawn.saturating_sub(1);
                Ok(())
            }
            Request::Command(command) => {
                let errand = self.errand(id.clone(), message.len())?;
                commands::obey(errand, command, message.slice(start..));
                Ok(())
            }
        });
        match outcome {
            Ok(()) => Ok(()),
            Err(error) => self.send(Outgoing::reply(id, Err(error))).await,
        }
    }

    fn errand(&mut self, id: Value, size: usize) -> Result<Errand> {
        // So that small requests are bounded in number too.
        let size = size.max(MOST_BYTES_UNANSWERED / 256);
        ensure!(
            self.unanswered_bytes + size <= MOST_BYTES_UNANSWERED,
            "too much is waiting to be done already"
        );
        self.unanswered_bytes += size;
        let replies = self.replies.clone();
        Ok(Errand::new(&self.server, move |outcome| {
            _ = replies.send((Outgoing::reply(id, outcome), size))
        }))
    }

    fn set_view(&mut self, Area(area): Area, level: u32) -> Result<()> {
        ensure!(level <= HIGHEST_LEVEL, "a level can be at most {HIGHEST_LEVEL}");
        let [columns, rows] = [&area.width, &area.height].map(|side| (big(side) >> level) + 2);
        ensure!(
            columns * rows <= MOST_BLOCKS.into(),
            "a view can have at most {MOST_BLOCKS} blocks"
        );
        (self.view, self.painted) = (Some((area, level)), None);
        Ok(())
    }

    fn paint_if_due(&mut self) {
        let (Some((area, level)), Some(moment)) = (self.view.clone(), self.told.clone()) else {
            return;
        };
        let is_painted = self.painted.as_ref().is_some_and(|painted| Arc::ptr_eq(painted, &moment));
        if is_painted || !self.painting.is_empty() || self.frames_undrawn >= MOST_FRAMES_UNDRAWN {
            return;
        }
        self.painted = Some(Arc::clone(&moment));
        self.painting.spawn_blocking(move || {
            let frame = frame(&moment, &area, level);
            (moment, frame)
        });
    }

    async fn send_frame(&mut self, moment: &Moment, frame: Result<Outgoing>) -> Result<()> {
        // Its shades would be looked up in another rule's palette.
        if self.told.as_ref().is_some_and(|told| status::has_other_scene(told, moment)) {
            return Ok(());
        }
        self.frames_undrawn += u32::from(frame.is_ok());
        self.send(frame.unwrap_or_else(|error| Outgoing::reply(Value::Null, Err(error)))).await
    }
}

fn frame(moment: &Moment, area: &Rect, level: u32) -> Result<Outgoing> {
    let raster =
        moment.snapshot.raster(area, level).map_err(|error| anyhow!("cannot draw: {error}"))?;
    let blocks = raster.as_ref().map(|raster| {
        json!({ "area": area_json(&raster.area), "level": level, "columns": raster.columns, "rows": raster.rows })
    });
    let generation = moment.snapshot.generation().to_string();
    let fields = json!({ "type": "frame", "generation": generation, "blocks": blocks });
    Ok(Outgoing { fields, bytes: raster.map(|raster| raster.shades).unwrap_or_default() })
}
