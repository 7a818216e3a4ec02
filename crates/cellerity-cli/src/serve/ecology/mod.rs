//! The server's side of the ecology page. `page/ecology/protocol.d.ts` has the messages' types.

mod commands;
mod sight;
mod socket;

use std::sync::Arc;

use anyhow::Result;
use tokio::sync::watch;

use self::sight::Sight;
pub(super) use self::socket::upgrade;
use crate::commands::ecology::live::{Experiment, Player, Session};

/// What all connections share.
#[derive(Clone)]
pub(super) struct Server {
    player: Player,
    /// Only the latest is kept, so nothing piles up behind a slow page.
    sights: watch::Receiver<Arc<Sight>>,
}

impl Server {
    pub(super) fn start(experiment: Experiment, is_playing: bool) -> Result<Self> {
        let session = Session::new(experiment, is_playing);
        let (shown, sights) = watch::channel(Arc::new(Sight::of(&session, None)));
        let player = Player::start(session, move |session| {
            let last = Arc::clone(&shown.borrow());
            shown.send_replace(Arc::new(Sight::of(session, Some(&last))));
        })?;
        Ok(Server { player, sights })
    }
}
