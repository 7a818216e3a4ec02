//! Undo and redo: whole timelines, which share their snapshots.

use std::collections::VecDeque;

use super::timeline::{Timeline, bytes_of};

const MOST_ENTRIES: usize = 200;
const MOST_BYTES: u64 = 512 << 20;

#[derive(Default)]
pub(super) struct UndoStack {
    past: VecDeque<Timeline>,
    future: Vec<Timeline>,
}

impl UndoStack {
    /// Call this before `present` is changed. The last entry is kept however large it is.
    pub(super) fn remember(&mut self, present: &Timeline) {
        self.future.clear();
        self.past.push_back(present.compacted());
        let bytes = |past: &VecDeque<Timeline>| bytes_of(past.iter().flat_map(Timeline::snapshots));
        while self.past.len() > MOST_ENTRIES
            || self.past.len() > 1 && bytes(&self.past) > MOST_BYTES
        {
            self.past.pop_front();
        }
    }

    pub(super) fn undo(&mut self, present: &mut Timeline) {
        if let Some(earlier) = self.past.pop_back() {
            self.future.push(std::mem::replace(present, earlier).compacted());
        }
    }

    pub(super) fn redo(&mut self, present: &mut Timeline) {
        if let Some(later) = self.future.pop() {
            self.past.push_back(std::mem::replace(present, later).compacted());
        }
    }

    /// The timelines that undo can reach, the earliest first.
    pub(super) fn past(&self) -> impl Iterator<Item = &Timeline> {
        self.past.iter()
    }

    pub(super) fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub(super) fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}
