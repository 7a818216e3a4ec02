//! On which thread a command is done, and its one reply.

use std::sync::Arc;

use anyhow::{Result, anyhow};

use super::Server;
use super::messages::Outgoing;
use crate::player::{Document, Goal, Moment, Player};

type Reply = Box<dyn FnOnce(Result<Outgoing>) + Send>;

pub(super) struct Errand {
    server: Arc<Server>,
    reply: Option<Reply>,
}

impl Errand {
    pub(super) fn new(
        server: &Arc<Server>,
        reply: impl FnOnce(Result<Outgoing>) + Send + 'static,
    ) -> Self {
        Errand { server: Arc::clone(server), reply: Some(Box::new(reply)) }
    }

    pub(super) fn finish(mut self, outcome: Result<impl Into<Outgoing>>) {
        self.reply.take().expect("it is sent once")(outcome.map(Into::into));
    }

    pub(super) fn at_once(self, act: impl FnOnce(&Player)) {
        act(&self.server.player);
        self.finish(Ok(()));
    }

    pub(super) fn run(self, goal: Goal) {
        let outcome = self.server.player.run(goal);
        self.finish(outcome);
    }

    pub(super) fn paused(self) -> Self {
        self.server.player.pause();
        self
    }

    /// On the player's thread. It ends a long run.
    pub(super) fn change<T: Into<Outgoing> + 'static>(
        self,
        change: impl FnOnce(&mut Document) -> Result<T> + Send + 'static,
    ) {
        let _ = Arc::clone(&self.server).player.change(change, |outcome| self.finish(outcome));
    }

    /// A change that cannot fail.
    pub(super) fn surely(self, change: fn(&mut Document)) {
        let _ = Arc::clone(&self.server).player.change(change, |()| self.finish(Ok(())));
    }

    /// On a thread of its own, so that a run goes on.
    pub(super) fn look(self, look: impl FnOnce(&Moment) -> Result<Outgoing> + Send + 'static) {
        self.prepare(|_, now| look(now), |errand, answer| errand.finish(Ok(answer)));
    }

    /// The same for what comes before a change, so that bad input disturbs nothing.
    pub(super) fn prepare<T>(
        self,
        prepare: impl FnOnce(&Server, &Moment) -> Result<T> + Send + 'static,
        then: impl FnOnce(Self, T) + Send + 'static,
    ) {
        let (server, runtime) = (Arc::clone(&self.server), tokio::runtime::Handle::current());
        let _ = server.player.when_changed(move |now| {
            runtime.spawn_blocking(move || match prepare(&self.server, &now) {
                Ok(prepared) => then(self, prepared),
                Err(error) => self.finish(Err::<(), _>(error)),
            });
        });
    }
}

/// The player's queue was full, or the work has panicked.
impl Drop for Errand {
    fn drop(&mut self) {
        if let Some(reply) = self.reply.take() {
            reply(Err(anyhow!(
                "that was not done: the server has too much waiting, or has met a bug"
            )));
        }
    }
}
