//! Where a command's work is done, and its one reply.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::{Host, Message, Moment, Page};

type Reply = Box<dyn FnOnce(Result<Message>) + Send>;

/// Sends exactly one reply to a command, even if it is dropped.
pub struct Responder<P: Page> {
    page: Arc<P>,
    host: Arc<dyn Host>,
    reply: Option<Reply>,
}

impl<P: Page> Responder<P> {
    pub(super) fn new(page: Arc<P>, host: Arc<dyn Host>, reply: Reply) -> Self {
        Responder { page, host, reply: Some(reply) }
    }

    /// The page that the command is for.
    pub fn page(&self) -> &P {
        &self.page
    }

    /// Replies now.
    pub fn reply(mut self, outcome: Result<impl Into<Message>>) {
        self.reply.take().expect("it is sent once")(outcome.map(Into::into));
    }

    /// Pauses the player.
    pub fn paused(self) -> Self {
        self.page.player().pause();
        self
    }

    /// Has the player make a [change](crate::Handle::change), and replies once that is on show.
    pub fn change<T: Into<Message> + 'static>(
        self,
        change: impl FnOnce(&mut P::Content) -> Result<T> + Send + 'static,
    ) {
        let _ = self.page.player().clone().change(change, |outcome| self.reply(outcome));
    }

    /// Has the player make an [adjustment](crate::Handle::adjust), and replies once that is on show.
    pub fn adjust(self, change: impl FnOnce(&mut P::Content) -> Result<()> + Send + 'static) {
        let _ = self.page.player().clone().adjust(change, |outcome| self.reply(outcome));
    }

    /// Has the host work out the reply from the present, while any run goes on.
    pub fn look<T: Into<Message>>(
        self,
        look: impl FnOnce(&P, &Moment<P>) -> Result<T> + Send + 'static,
    ) {
        self.prepare(look, |responder, answer| responder.reply(Ok(answer)));
    }

    /// Has the host do what comes before a change, so that bad input disturbs no run. If `prepare`
    /// fails, its error is the reply.
    pub fn prepare<T>(
        self,
        prepare: impl FnOnce(&P, &Moment<P>) -> Result<T> + Send + 'static,
        then: impl FnOnce(Self, T) + Send + 'static,
    ) {
        let (player, host) = (self.page.player().clone(), Arc::clone(&self.host));
        let _ = player.after_changes(move |now| {
            host.spawn(Box::new(move || match prepare(&self.page, &now) {
                Ok(prepared) => then(self, prepared),
                Err(error) => self.reply(Err::<(), _>(error)),
            }));
        });
    }
}

/// The player's queue was full, or the work has panicked.
impl<P: Page> Drop for Responder<P> {
    fn drop(&mut self) {
        if let Some(reply) = self.reply.take() {
            reply(Err(anyhow!(
                "that was not done: too much is waiting, or Cellerity has met a bug"
            )));
        }
    }
}
