//! When the document is sent to the page to be kept.
//!
//! The page gets `unkept` when there is a change that it lacks, and `kept` with what a save has added. A run is
//! sent only now and then, since the page knows how far it had come, and it can be run again.

use std::sync::{Arc, Weak};
use std::time::Duration;

use cellerity::Instant;
use cellerity_player::{Archivable, Archive, Message, Playable, Player, Poll, Save, Status};
use serde_json::json;

use crate::tell;

/// A save that is quicker than this is made at every change.
const QUICK: Duration = Duration::from_millis(20);

/// A run is left for so long, since it will often have gone further by then.
const RUN_DELAY: Duration = Duration::from_secs(1);

/// Between two saves, the player works for so many times as long as the first took.
const WORK_TO_A_CHANGE: u32 = 4;
const WORK_TO_A_RUN: u32 = 40;

pub(crate) struct Autosave<P: Playable> {
    archive: Archive,
    kept: Weak<P::Moment>,
    changes_kept: u64,
    changes_told: u64,
    /// When it first saw a moment that it has not kept.
    unkept_since: Option<Instant>,
    last_save: Instant,
    last_cost: Duration,
}

impl<P: Playable + Archivable> Autosave<P> {
    /// What the player has at the start needs no keeping.
    pub(crate) fn new(archive: Archive, player: &Player<P>) -> Self {
        let Status { moment, changes, .. } = player.handle().status();
        let (last_save, last_cost) = (Instant::now(), Duration::ZERO);
        Autosave {
            archive,
            kept: Arc::downgrade(&moment),
            changes_kept: changes,
            changes_told: changes,
            unkept_since: None,
            last_save,
            last_cost,
        }
    }

    /// Call this before a change is shown, so that the page never takes what it shows for kept.
    pub(crate) fn announce(&mut self, player: &Player<P>) {
        let changes = player.handle().status().changes;
        if std::mem::replace(&mut self.changes_told, changes) != changes {
            tell(&json!({ "type": "unkept" }).into());
        }
    }

    /// Saves if that is due, and says when it next will be.
    pub(crate) fn poll(&mut self, player: &Player<P>) -> Poll {
        let Status { moment, changes, .. } = player.handle().status();
        let moment = Arc::downgrade(&moment);
        if moment.ptr_eq(&self.kept) {
            return Poll::Idle;
        }
        let start = Instant::now();
        let since = *self.unkept_since.get_or_insert(start);
        let due = match changes == self.changes_kept {
            true => (since + RUN_DELAY).max(self.last_save + self.last_cost * WORK_TO_A_RUN),
            false => self.last_save + self.last_cost.saturating_sub(QUICK) * WORK_TO_A_CHANGE,
        };
        if start < due {
            return Poll::After(due - start);
        }
        tell(&match self.archive.save(player.content()) {
            Ok(save) => message(save, player.content().is_drawn()),
            Err(error) => json!({ "type": "unkept", "cause": format!("{error:#}") }).into(),
        });
        (self.kept, self.changes_kept, self.unkept_since) = (moment, changes, None);
        (self.last_cost, self.last_save) = (start.elapsed(), Instant::now());
        Poll::Idle
    }
}

fn message(Save { blobs, added, has_all_undo }: Save, is_drawn: bool) -> Message {
    let lengths: Vec<_> = added.iter().map(|(number, bytes)| (number, bytes.len())).collect();
    Message {
        fields: json!({ "type": "kept", "blobs": blobs, "added": lengths, "isDrawn": is_drawn, "hasAllUndo": has_all_undo }),
        bytes: Vec::from_iter(added.into_values()).concat(),
    }
}
