//! Driving a player on a thread of its own, for `serve` and `view`.

use std::sync::mpsc;
use std::thread;

use anyhow::Result;
use cellerity_player::{Handle, Playable, Player, Poll};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Priority {
    Normal,
    /// For an engine that takes every core, since drawing must come first.
    Low,
}

/// Starts a paused player, whose thread lasts as long as the program. `on_change` is called, from
/// any thread, when its status may be new.
pub(crate) fn spawn<P: Playable>(
    content: P,
    priority: Priority,
    on_change: impl Fn() + Send + Sync + 'static,
) -> Result<Handle<P>> {
    // One waiting signal is enough, however many changes there have been.
    let (wake, woken) = mpsc::sync_channel(1);
    let mut player = Player::new(content, move || {
        _ = wake.try_send(());
        on_change();
    });
    let handle = player.handle();
    thread::Builder::new().name("player".into()).spawn(move || {
        if priority == Priority::Low {
            // On Linux this affects only this thread and those that it starts. Elsewhere it would
            // slow the whole program.
            #[cfg(target_os = "linux")]
            let _ = rustix::process::nice(7);
        }
        loop {
            match player.poll() {
                Poll::Ready => {}
                Poll::After(wait) => _ = woken.recv_timeout(wait),
                Poll::Idle => _ = woken.recv(),
            }
        }
    })?;
    Ok(handle)
}
