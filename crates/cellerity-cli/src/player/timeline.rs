//! The way from a start to the present, for going back along.
//!
//! Any generation on it can be reached by running from the last *key* before it. The keys of a run are
//! thinned out as they age. Those of edits cannot be worked out again, so when there are too many of
//! them, the earliest are forgotten, and that leaves a gap after the start.

use std::collections::HashSet;
use std::sync::Arc;

use anyhow::{Result, bail};
use cellerity::{Count, Snapshot, Universe};

use crate::output::summary::abridged;

const MOST_KEYS: usize = 128;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone)]
struct Key {
    snapshot: Snapshot,
    is_an_edit: bool,
    /// Counts the keys that there have been, and so stands for the time that it took to get here.
    serial: u64,
    /// The generation of an edit that was forgotten, from which this key tells nothing.
    ends_at: Option<Count>,
}

/// A pattern, from when it is opened until another is.
pub(crate) struct Scene {
    /// Counts the scenes.
    pub(crate) number: u64,
    /// The pattern's own name, or else where it came from. Only the first is ever saved.
    pub(crate) title: String,
}

impl Scene {
    pub(super) fn new(number: u64, start: &Snapshot, source: &str) -> Arc<Self> {
        Arc::new(Scene { number, title: start.metadata().name.as_deref().unwrap_or(source).into() })
    }
}

#[derive(Clone)]
pub(super) struct Timeline {
    pub(super) scene: Arc<Scene>,
    /// Whether the user has changed any cells, which no file then has.
    pub(super) is_drawn: bool,
    /// The generations rise, from the start to the present.
    keys: Vec<Key>,
}

impl Timeline {
    pub(super) fn new(start: Snapshot, scene: Arc<Scene>) -> Self {
        Timeline {
            scene,
            is_drawn: false,
            keys: vec![Key { snapshot: start, is_an_edit: true, serial: 0, ends_at: None }],
        }
    }

    /// With the edits that were made at its generation.
    pub(super) fn start(&self) -> &Snapshot {
        &self.keys[0].snapshot
    }

    pub(super) fn now(&self) -> &Snapshot {
        &self.keys[self.keys.len() - 1].snapshot
    }

    /// What to run from, to reach `generation`.
    pub(super) fn key_for(&self, generation: &Count) -> Result<&Snapshot> {
        let after = self.keys.partition_point(|key| key.snapshot.generation() <= generation);
        match after.checked_sub(1).map(|index| &self.keys[index]) {
            None => {
                bail!("the pattern starts at generation {}", abridged(self.start().generation()))
            }
            Some(Key { ends_at: Some(end), .. }) if generation >= end => bail!(
                "the generations from {} until {} had too many edits to be kept",
                abridged(end),
                abridged(self.keys[after].snapshot.generation())
            ),
            Some(key) => Ok(&key.snapshot),
        }
    }

    /// The cells as the last edit left them. All that came later can be run again.
    pub(super) fn drawing(&self) -> Option<&Snapshot> {
        self.keys.iter().rfind(|key| self.is_drawn && key.is_an_edit).map(|key| &key.snapshot)
    }

    pub(super) fn has_an_edit_after(&self, generation: &Count) -> bool {
        self.keys.iter().any(|key| key.is_an_edit && key.snapshot.generation() > generation)
    }

    /// Makes `snapshot` the present, and forgets all that came at or after its generation.
    pub(super) fn add(&mut self, snapshot: Snapshot, is_an_edit: bool) {
        let (serial, kept) =
            (self.keys[self.keys.len() - 1].serial + 1, self.keys_before(&snapshot));
        let replaced = self.keys.drain(kept..).next();
        let is_an_edit = is_an_edit
            || replaced.is_some_and(|key| {
                key.is_an_edit && key.snapshot.generation() == snapshot.generation()
            });
        if let Some(last) = self.keys.last_mut() {
            last.ends_at.take_if(|end| *end > *snapshot.generation());
        }
        self.keys.push(Key { snapshot, is_an_edit, serial, ends_at: None });
        while self.keys.len() > MOST_KEYS
            || self.keys.len() > 2 && bytes_of(self.snapshots()) > MOST_BYTES
        {
            let dropped = self.keys.remove(self.least_needed());
            if dropped.is_an_edit {
                self.keys[0].ends_at.get_or_insert(dropped.snapshot.generation().clone());
            }
        }
    }

    /// Adds a key on the way that there is, unless a gap follows it.
    pub(super) fn insert(&mut self, snapshot: Snapshot) {
        let index = self.keys_before(&snapshot);
        if self.keys[index - 1].ends_at.is_none() {
            let serial = self.keys[index].serial;
            self.keys.insert(index, Key { snapshot, is_an_edit: false, serial, ends_at: None });
        }
    }

    fn keys_before(&self, snapshot: &Snapshot) -> usize {
        self.keys.partition_point(|key| key.snapshot.generation() < snapshot.generation())
    }

    /// The key of a run that leaves the shortest gap for its age, or else the first after the start.
    fn least_needed(&self) -> usize {
        let now = self.keys[self.keys.len() - 1].serial;
        let gaps = self.keys.windows(3).zip(1..).filter(|(keys, _)| !keys[1].is_an_edit);
        let gaps = gaps.map(|(keys, index)| {
            ((keys[2].serial - keys[0].serial) * 1024 / (now + 1 - keys[1].serial), index)
        });
        gaps.min().map_or(1, |(_, index)| index)
    }

    /// The same way, with as few keys as it can have.
    pub(super) fn bare(&self) -> Self {
        let last = self.keys.len() - 1;
        let keys =
            self.keys.iter().enumerate().filter(|&(index, key)| key.is_an_edit || index == last);
        Timeline {
            scene: Arc::clone(&self.scene),
            is_drawn: self.is_drawn,
            keys: keys.map(|(_, key)| key.clone()).collect(),
        }
    }

    pub(super) fn snapshots(&self) -> impl Iterator<Item = &Snapshot> {
        self.keys.iter().map(|key| &key.snapshot)
    }
}

/// Clones of one snapshot count once.
pub(super) fn bytes_of<'a>(snapshots: impl Iterator<Item = &'a Snapshot>) -> u64 {
    let mut seen = HashSet::<*const Universe>::new();
    snapshots.filter(|&snapshot| seen.insert(&**snapshot)).map(Snapshot::memory_bytes).sum()
}
