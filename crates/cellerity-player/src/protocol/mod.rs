//! What a page and a player say to each other, over any transport.
//!
//! It uses `player`, and knows each kind of page only as a [`Page`].
//!
//! Each message is a line of JSON, and then any bytes that go with it. Numbers that can outgrow
//! 2^53 are strings. The files named `protocol.d.ts` under `web/` have the types.
//!
//! | The page sends | And gets |
//! |---|---|
//! | nothing | `hello` once; then `scene`, `status` and `graph` whenever they change |
//! | `view`, to say which cells it shows | a `frame` for each new moment |
//! | `drawn`, for each frame | further frames, of which at most two are ever undrawn |
//! | `play`, `pause`, `step`, `speed` or a command of its own | one `reply` with the same `id`, after the status that it has brought about |

mod connection;
mod message;
mod responder;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use self::connection::Connection;
pub use self::message::Message;
pub(crate) use self::message::Text;
pub use self::responder::Responder;
use crate::player::{Handle, Playable};

/// What a [`Connection`] needs of the program that it runs in.
pub trait Host: Send + Sync {
    /// Runs slow work, such as drawing a frame or reading a file. A host that has threads should
    /// use one, so that a pause is heard meanwhile. Any other can run `task` at once.
    fn spawn(&self, task: Box<dyn FnOnce() + Send>);

    /// Says that [`Connection::poll`] has something new.
    fn wake(&self);
}

type Moment<P> = <<P as Page>::Content as Playable>::Moment;

/// The player's side of one kind of page. All connections to that page share it.
pub trait Page: Send + Sync + Sized + 'static {
    /// What its player plays.
    type Content: Playable;
    /// The requests that only this kind of page has.
    type Command: DeserializeOwned;
    /// Which cells a frame shows, as a `view` request says it.
    type View: DeserializeOwned + Clone + Send + 'static;

    /// The size of the largest request. The transport should refuse any that is larger.
    const MOST_BYTES: usize;
    /// What a page is shown before it has asked for a view.
    const FIRST_VIEW: Option<Self::View>;

    /// The controls of its player.
    fn player(&self) -> &Handle<Self::Content>;

    /// Does a command, and answers it through `responder`. It must leave slow work to that too.
    fn execute(command: Self::Command, bytes: Vec<u8>, responder: Responder<Self>);

    /// The fields of `scene`: names, colours and whatever else seldom changes.
    fn scene(moment: &Moment<Self>) -> Result<Value>;

    /// Whether two moments have the same [`scene`](Self::scene).
    fn is_same_scene(one: &Moment<Self>, other: &Moment<Self>) -> bool;

    /// The fields and bytes of `frame`.
    fn frame(moment: &Moment<Self>, view: &Self::View) -> Result<Message>;

    /// The fields of `hello` that only this kind of page has.
    fn hello(&self) -> Value {
        Value::Null
    }

    /// The fields of `status` that only this kind of page has.
    fn status(_moment: &Moment<Self>) -> Value {
        Value::Null
    }

    /// The fields of `graph`, if this kind of page has that message.
    fn graph(_moment: &Moment<Self>) -> Option<Value> {
        None
    }
}
