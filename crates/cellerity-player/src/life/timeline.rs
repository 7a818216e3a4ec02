//! The way from a start to the present, for going back along.
//!
//! Any generation on it can be reached by running from the last *keyframe* before it. The keyframes
//! of a run are thinned out as they age. Those of edits cannot be worked out again, so when there are
//! too many of them, the earliest are forgotten, and that leaves a gap after the start.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, bail};
use cellerity::{Count, Snapshot, Universe};
use serde::{Deserialize, Serialize};

use super::Script;
use super::selection::Floating;
use crate::text::abridged;

const MOST_KEYFRAMES: usize = 128;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone)]
pub(super) struct Keyframe {
    pub(super) snapshot: Snapshot,
    pub(super) is_an_edit: bool,
    /// Counts the keyframes that there have been, and so stands for the time that it took to get here.
    pub(super) serial: u64,
    /// The generation of an edit that was forgotten, from which this keyframe tells nothing.
    pub(super) ends_at: Option<Count>,
}

/// A pattern, from when it is opened until another is.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Scene {
    /// Counts the scenes.
    pub(super) number: u64,
    /// The pattern's own name, or else where it came from. Only the first is ever saved.
    pub(super) title: String,
    pub(super) script: Script,
}

impl Scene {
    pub(super) fn new(number: u64, start: &Snapshot, source: &str, script: Script) -> Arc<Self> {
        let title = start.metadata().name.as_deref().unwrap_or(source).into();
        Arc::new(Scene { number, title, script })
    }
}

#[derive(Clone)]
pub(crate) struct Timeline {
    pub(super) scene: Arc<Scene>,
    /// Whether the user has changed any cells, which no file then has.
    pub(super) is_drawn: bool,
    /// The generations rise, from the start to the present.
    pub(super) keyframes: Vec<Keyframe>,
    /// The cells that the last edit has laid down, if nothing has happened since.
    pub(super) floating: Option<Floating>,
}

impl Timeline {
    pub(super) fn new(start: Snapshot, scene: Arc<Scene>) -> Self {
        Timeline {
            scene,
            is_drawn: false,
            floating: None,
            keyframes: vec![Keyframe {
                snapshot: start,
                is_an_edit: true,
                serial: 0,
                ends_at: None,
            }],
        }
    }

    /// The first cells, with the edits that were made at their generation.
    pub(super) fn start(&self) -> &Snapshot {
        &self.keyframes[0].snapshot
    }

    pub(super) fn now(&self) -> &Snapshot {
        &self.keyframes[self.keyframes.len() - 1].snapshot
    }

    /// What to run from, to reach `generation`.
    pub(super) fn keyframe_for(&self, generation: &Count) -> Result<&Snapshot> {
        let after =
            self.keyframes.partition_point(|keyframe| keyframe.snapshot.generation() <= generation);
        match after.checked_sub(1).map(|index| &self.keyframes[index]) {
            None => {
                bail!("the pattern starts at generation {}", abridged(self.start().generation()))
            }
            Some(Keyframe { ends_at: Some(end), .. }) if generation >= end => bail!(
                "the generations from {} until {} had too many edits to be kept",
                abridged(end),
                abridged(self.keyframes[after].snapshot.generation())
            ),
            Some(keyframe) => Ok(&keyframe.snapshot),
        }
    }

    /// The cells as the last edit left them. All that came later can be run again.
    pub(super) fn drawing(&self) -> Option<&Snapshot> {
        self.is_drawn.then(|| self.last_edit_until(self.now().generation()))
    }

    /// The cells from which `generation` can be run.
    pub(super) fn last_edit_until(&self, generation: &Count) -> &Snapshot {
        let mut edits = self.keyframes.iter().filter(|keyframe| keyframe.is_an_edit);
        let edit = edits.rfind(|keyframe| keyframe.snapshot.generation() <= generation);
        edit.map_or(self.start(), |keyframe| &keyframe.snapshot)
    }

    pub(super) fn ends_in_an_edit(&self) -> bool {
        self.keyframes[self.keyframes.len() - 1].is_an_edit
    }

    pub(super) fn has_an_edit_after(&self, generation: &Count) -> bool {
        self.keyframes
            .iter()
            .any(|keyframe| keyframe.is_an_edit && keyframe.snapshot.generation() > generation)
    }

    /// Makes `snapshot` the present, and forgets all that came at or after its generation.
    pub(super) fn add(&mut self, snapshot: Snapshot, is_an_edit: bool) {
        let (serial, kept) =
            (self.keyframes[self.keyframes.len() - 1].serial + 1, self.keyframes_before(&snapshot));
        self.floating = None;
        let replaced = self.keyframes.drain(kept..).next();
        let is_an_edit = is_an_edit
            || replaced.is_some_and(|keyframe| {
                keyframe.is_an_edit && keyframe.snapshot.generation() == snapshot.generation()
            });
        if let Some(last) = self.keyframes.last_mut() {
            last.ends_at.take_if(|end| *end > *snapshot.generation());
        }
        self.keyframes.push(Keyframe { snapshot, is_an_edit, serial, ends_at: None });
        while self.keyframes.len() > MOST_KEYFRAMES
            || self.keyframes.len() > 2 && bytes_of(self.snapshots()) > MOST_BYTES
        {
            let dropped = self.keyframes.remove(self.least_needed());
            if dropped.is_an_edit {
                self.keyframes[0].ends_at.get_or_insert(dropped.snapshot.generation().clone());
            }
        }
    }

    /// Adds a keyframe between two others, unless there is a gap between them.
    pub(super) fn insert(&mut self, snapshot: Snapshot) {
        let index = self.keyframes_before(&snapshot);
        if self.keyframes[index - 1].ends_at.is_none() {
            let serial = self.keyframes[index].serial;
            self.keyframes
                .insert(index, Keyframe { snapshot, is_an_edit: false, serial, ends_at: None });
        }
    }

    fn keyframes_before(&self, snapshot: &Snapshot) -> usize {
        self.keyframes
            .partition_point(|keyframe| keyframe.snapshot.generation() < snapshot.generation())
    }

    /// The keyframe of a run that leaves the shortest gap for its age, or else the first after the start.
    fn least_needed(&self) -> usize {
        let now = self.keyframes[self.keyframes.len() - 1].serial;
        let gaps =
            self.keyframes.windows(3).zip(1..).filter(|(keyframes, _)| !keyframes[1].is_an_edit);
        let gaps = gaps.map(|(keyframes, index)| {
            (
                (keyframes[2].serial - keyframes[0].serial) * 1024
                    / (now + 1 - keyframes[1].serial),
                index,
            )
        });
        gaps.min().map_or(1, |(_, index)| index)
    }

    pub(super) fn snapshots(&self) -> impl Iterator<Item = &Snapshot> {
        self.keyframes.iter().map(|keyframe| &keyframe.snapshot)
    }
}

/// The memory of these snapshots. Clones of one snapshot count once.
pub(super) fn bytes_of<'a>(snapshots: impl Iterator<Item = &'a Snapshot>) -> u64 {
    let mut seen = HashSet::<*const Universe>::new();
    snapshots.filter(|&snapshot| seen.insert(&**snapshot)).map(Snapshot::memory_bytes).sum()
}
