//! Undo and redo, as whole states that share their cells.

use std::collections::VecDeque;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::archive::Archive;

const MOST_ENTRIES: usize = 200;
const MOST_BYTES: u64 = 512 << 20;

/// A reload reads a whole archive, so that takes no more of the past once it has this much.
const AMPLE_STORED_BYTES: usize = 16 << 20;

/// A state that undo can go back to.
pub(crate) trait Undoable: Sized {
    /// How an [`Archive`] lists it.
    type Stored;

    /// A copy without what can be worked out again.
    fn compacted(&self) -> Self;

    /// The memory of some states together.
    fn bytes(states: &VecDeque<Self>) -> u64;

    fn store(&self, archive: &mut Archive) -> Result<Self::Stored>;

    fn load(stored: Self::Stored, archive: &mut Archive) -> Result<Self>;
}

pub(crate) struct UndoStack<T> {
    past: VecDeque<T>,
    future: Vec<T>,
}

/// A present with its past and its future, each from the nearest state outwards.
#[derive(Serialize, Deserialize)]
pub(crate) struct StoredHistory<S> {
    present: S,
    past: Vec<S>,
    future: Vec<S>,
}

impl<T> Default for UndoStack<T> {
    fn default() -> Self {
        UndoStack { past: VecDeque::new(), future: Vec::new() }
    }
}

impl<T: Undoable> UndoStack<T> {
    /// Call this before `present` is changed. The last entry is kept however large it is.
    pub(crate) fn remember(&mut self, present: &T) {
        self.future.clear();
        self.past.push_back(present.compacted());
        while self.past.len() > MOST_ENTRIES
            || self.past.len() > 1 && T::bytes(&self.past) > MOST_BYTES
        {
            self.past.pop_front();
        }
    }

    pub(crate) fn undo(&mut self, present: &mut T) {
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(std::mem::replace(present, earlier).compacted());
        }
    }

    pub(crate) fn redo(&mut self, present: &mut T) {
        if let Some(later) = self.future.pop() {
            self.past.push_back(std::mem::replace(present, later).compacted());
        }
    }

    /// The states that undo can reach, the earliest first.
    pub(crate) fn past(&self) -> impl Iterator<Item = &T> {
        self.past.iter()
    }

    /// The states that undo or redo can reach.
    pub(crate) fn all(&self) -> impl Iterator<Item = &T> {
        self.past().chain(&self.future)
    }

    pub(crate) fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub(crate) fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// The present, and as much of the rest as the archive has room for.
    pub(crate) fn store(
        &self,
        present: &T,
        archive: &mut Archive,
    ) -> Result<StoredHistory<T::Stored>> {
        let present = present.store(archive)?;
        let ample = archive.bytes() + AMPLE_STORED_BYTES;
        let mut store = |state: &T| (archive.bytes() < ample).then(|| state.store(archive).ok())?;
        let past: Vec<_> = self.past.iter().rev().map_while(&mut store).collect();
        let future: Vec<_> = self.future.iter().rev().map_while(store).collect();
        archive.has_all_undo = past.len() + future.len() == self.all().count();
        Ok(StoredHistory { present, past, future })
    }

    /// Returns the present too.
    pub(crate) fn load(
        StoredHistory { present, past, future }: StoredHistory<T::Stored>,
        archive: &mut Archive,
    ) -> Result<(T, Self)> {
        let mut load = |stored| T::load(stored, archive);
        let past = past.into_iter().rev().map(&mut load).collect::<Result<_>>()?;
        let future = future.into_iter().rev().map(&mut load).collect::<Result<_>>()?;
        Ok((load(present)?, UndoStack { past, future }))
    }
}
