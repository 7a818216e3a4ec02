//! One page's connection. Nothing here waits for the engine, so a pause is heard at once.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Result, ensure};
use cellerity::Instant;
use serde::Deserialize;
use serde_json::json;

use super::{Host, Message, Moment, Page, Responder};
use crate::player::{Playable, Status, ViewerGuard, catch_panic};

/// One frame can be on its way while the page draws another. A slow or hidden page is sent no more.
const MOST_FRAMES_UNDRAWN: u32 = 2;

const MOST_UNANSWERED_REQUESTS: usize = 256;

const BETWEEN_GRAPHS: Duration = Duration::from_millis(100);

/// The work of the player or the host that a connection has yet to pass on.
enum Finished<P: Page> {
    Reply { reply: Message, request_bytes: usize },
    Frame(Arc<Moment<P>>, Result<Message>),
}

/// One open page. It counts as a viewer of the player.
///
/// Give it each message of the page with [`receive`](Self::receive). Call [`poll`](Self::poll) after
/// that, and whenever the player notifies or the [`Host`] is woken, and send what that returns.
pub struct Connection<P: Page> {
    page: Arc<P>,
    host: Arc<dyn Host>,
    _viewer: ViewerGuard<P::Content>,
    finish: Sender<Finished<P>>,
    finished: Receiver<Finished<P>>,
    unanswered_bytes: usize,
    /// The last status that was sent.
    told: Option<Status<P::Content>>,
    last_graph: Instant,
    view: Option<P::View>,
    /// What the last frame of this view showed.
    painted: Option<Arc<Moment<P>>>,
    is_painting: bool,
    frames_undrawn: u32,
}

impl<P: Page> Connection<P> {
    /// A connection whose first poll greets the page.
    pub fn new(page: Arc<P>, host: Arc<dyn Host>) -> Self {
        let (finish, finished) = mpsc::channel();
        Connection {
            _viewer: page.player().add_viewer(),
            page,
            host,
            finish,
            finished,
            unanswered_bytes: 0,
            told: None,
            last_graph: Instant::now(),
            view: P::FIRST_VIEW,
            painted: None,
            is_painting: false,
            frames_undrawn: 0,
        }
    }

    /// Takes one message from the page. One that makes no sense gets an error as its reply.
    pub fn receive(&mut self, message: Vec<u8>) {
        let size = message.len();
        let request = Message::decode(message);
        let id = request.as_ref().ok().and_then(|request| request.fields["id"].as_u64());
        let outcome = request.and_then(|request| self.dispatch(request, id, size));
        if let Some(outcome) = outcome.transpose() {
            let reply = Message::reply(id, outcome);
            _ = self.finish.send(Finished::Reply { reply, request_bytes: 0 });
        }
    }

    /// The messages that are now due to the page, in order.
    pub fn poll(&mut self) -> Vec<Message> {
        // These are taken before the status, so that a reply follows the status that it has caused.
        let finished: Vec<_> = self.finished.try_iter().collect();
        let mut messages = self.news();
        for item in finished {
            match item {
                Finished::Reply { reply, request_bytes } => {
                    self.unanswered_bytes -= request_bytes;
                    messages.push(reply);
                }
                Finished::Frame(moment, frame) => messages.extend(self.take_frame(&moment, frame)),
            }
        }
        self.paint_if_due();
        messages
    }

    /// Returns the reply, if there is one already.
    fn dispatch(
        &mut self,
        request: Message,
        id: Option<u64>,
        size: usize,
    ) -> Result<Option<Message>> {
        #[derive(Deserialize)]
        struct Speed {
            notch: usize,
        }
        let (Message { fields, bytes }, player) = (request, self.page.player());
        match fields["type"].as_str() {
            Some("play") => player.play(),
            Some("pause") => player.pause(),
            Some("step") => player.step()?,
            Some("speed") => player.set_speed(Speed::deserialize(&fields)?.notch)?,
            Some("view") => {
                (self.view, self.painted) = (Some(P::View::deserialize(&fields)?), None);
                return Ok(None);
            }
            Some("drawn") => {
                self.frames_undrawn = self.frames_undrawn.saturating_sub(1);
                return Ok(None);
            }
            _ => {
                P::execute(P::Command::deserialize(&fields)?, bytes, self.responder(id, size)?);
                return Ok(None);
            }
        }
        Ok(Some(Message::default()))
    }

    /// Refuses a request if the page would then make the host hold too many, or too many bytes.
    fn responder(&mut self, id: Option<u64>, size: usize) -> Result<Responder<P>> {
        let most_bytes = 2 * P::MOST_BYTES;
        let request_bytes = size.max(most_bytes / MOST_UNANSWERED_REQUESTS);
        ensure!(
            self.unanswered_bytes + request_bytes <= most_bytes,
            "too much is waiting to be done already"
        );
        self.unanswered_bytes += request_bytes;
        let finish = self.finisher();
        let reply = move |outcome| {
            finish(Finished::Reply { reply: Message::reply(id, outcome), request_bytes })
        };
        Ok(Responder::new(Arc::clone(&self.page), Arc::clone(&self.host), Box::new(reply)))
    }

    fn finisher(&self) -> impl FnOnce(Finished<P>) + Send + use<P> {
        let (finish, host) = (self.finish.clone(), Arc::clone(&self.host));
        move |item| {
            // The page may have gone.
            _ = finish.send(item);
            host.wake();
        }
    }

    /// What the page is told without asking, apart from frames.
    fn news(&mut self) -> Vec<Message> {
        let (now, mut messages) = (self.page.player().status(), Vec::new());
        let told = self.told.replace(now.clone());
        match &told {
            Some(told) if *told == now => return messages,
            Some(_) => {}
            None => messages.push(hello(&*self.page)),
        }
        let is_new_scene = told.is_none_or(|told| !P::is_same_scene(&told.moment, &now.moment));
        if is_new_scene {
            messages.push(of_type_or_error("scene", P::scene(&now.moment).map(Into::into)));
        }
        messages.push(status::<P>(&now));
        if is_new_scene || !now.is_playing || self.last_graph.elapsed() > BETWEEN_GRAPHS {
            self.last_graph = Instant::now();
            messages
                .extend(P::graph(&now.moment).map(|graph| Message::from(graph).of_type("graph")));
        }
        messages
    }

    fn paint_if_due(&mut self) {
        let (Some(view), Some(Status { moment, .. })) = (&self.view, &self.told) else { return };
        let is_painted = self.painted.as_ref().is_some_and(|painted| Arc::ptr_eq(painted, moment));
        if is_painted || self.is_painting || self.frames_undrawn >= MOST_FRAMES_UNDRAWN {
            return;
        }
        let (view, moment, finish) = (view.clone(), Arc::clone(moment), self.finisher());
        (self.painted, self.is_painting) = (Some(Arc::clone(&moment)), true);
        self.host.spawn(Box::new(move || {
            let frame = catch_panic(|| P::frame(&moment, &view));
            finish(Finished::Frame(moment, frame));
        }));
    }

    fn take_frame(&mut self, moment: &Moment<P>, frame: Result<Message>) -> Option<Message> {
        self.is_painting = false;
        // A frame of an earlier scene would be drawn in the colours of the present one.
        self.told.as_ref().filter(|told| P::is_same_scene(&told.moment, moment))?;
        self.frames_undrawn += u32::from(frame.is_ok());
        Some(of_type_or_error("frame", frame))
    }
}

fn of_type_or_error(name: &str, outcome: Result<Message>) -> Message {
    outcome.map_or_else(|error| Message::reply(None, Err(error)), |message| message.of_type(name))
}

fn hello<P: Page>(page: &P) -> Message {
    let speeds: Vec<_> = (0..P::Content::SPEEDS).map(P::Content::speed_name).collect();
    let fields = json!({
        "type": "hello",
        "mostBytes": P::MOST_BYTES,
        "speeds": speeds,
        "usualSpeed": P::Content::USUAL_SPEED,
    });
    Message::from(fields).with(page.hello())
}

fn status<P: Page>(status: &Status<P::Content>) -> Message {
    let fields = json!({
        "type": "status",
        "speed": status.speed,
        "isPlaying": status.is_playing,
        "isTravelling": status.is_travelling,
        "isBusy": status.is_busy,
        "failure": status.failure,
        "failures": status.failures,
        "changes": status.changes,
    });
    Message::from(fields).with(P::status(&status.moment))
}
