//! The way from a start to the present, for going back along.
//!
//! Any generation on it can be reached by running from the last *key* before it. The keys of a run are
//! thinned out as they age. Those of edits cannot be worked out again, so when there are too many of
//! them, the way is forgotten from its beginning.

use std::sync::Arc;

use cellerity::{Count, Snapshot};

const MOST_KEYS: usize = 128;
const MOST_BYTES: u64 = 256 << 20;

#[derive(Clone)]
struct Key {
    snapshot: Snapshot,
    is_an_edit: bool,
    /// Counts the keys that there have been, and so stands for the time that it took to get here.
    serial: u64,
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
    start: Snapshot,
    /// The generations rise, and the last is the present. The first is an edit.
    keys: Vec<Key>,
}

impl Timeline {
    pub(super) fn new(start: Snapshot, scene: Arc<Scene>) -> Self {
        let keys = vec![Key { snapshot: start.clone(), is_an_edit: true, serial: 0 }];
        Timeline { scene, start, keys }
    }

    /// With the edits that were made before it first ran.
    pub(super) fn start(&self) -> &Snapshot {
        &self.start
    }

    pub(super) fn now(&self) -> &Snapshot {
        &self.keys[self.keys.len() - 1].snapshot
    }

    /// The first generation that can be gone back to.
    pub(super) fn earliest(&self) -> &Count {
        self.keys[0].snapshot.generation()
    }

    pub(super) fn last_key_up_to(&self, generation: &Count) -> Option<&Snapshot> {
        self.keys.iter().map(|key| &key.snapshot).rfind(|key| key.generation() <= generation)
    }

    /// Makes `snapshot` the present, and forgets all that came at or after its generation.
    pub(super) fn add(&mut self, snapshot: Snapshot, is_an_edit: bool) {
        let serial = self.keys[self.keys.len() - 1].serial + 1;
        let kept =
            self.keys.partition_point(|key| key.snapshot.generation() < snapshot.generation());
        let replaced = self.keys.drain(kept..).next();
        let replaces_an_edit = replaced.is_some_and(|key| {
            key.is_an_edit && key.snapshot.generation() == snapshot.generation()
        });
        if snapshot.generation() == self.start.generation() {
            self.start = snapshot.clone();
        }
        self.keys.push(Key { snapshot, is_an_edit: is_an_edit || replaces_an_edit, serial });
        while self.keys.len() > MOST_KEYS || self.keys.len() > 2 && self.bytes() > MOST_BYTES {
            self.keys.remove(self.least_needed());
        }
    }

    /// The key of a run that leaves the shortest gap for its age, or else the first.
    fn least_needed(&self) -> usize {
        let now = self.keys[self.keys.len() - 1].serial;
        let gaps = self.keys.windows(3).zip(1..).filter(|(keys, _)| !keys[1].is_an_edit);
        let gaps = gaps.map(|(keys, index)| {
            ((keys[2].serial - keys[0].serial) * 1024 / (now - keys[1].serial), index)
        });
        gaps.min().map_or(0, |(_, index)| index)
    }

    /// The same way, with as few keys as it can have.
    pub(super) fn bare(&self) -> Self {
        let last = self.keys.len() - 1;
        let keys =
            self.keys.iter().enumerate().filter(|&(index, key)| key.is_an_edit || index == last);
        Timeline {
            scene: Arc::clone(&self.scene),
            start: self.start.clone(),
            keys: keys.map(|(_, key)| key.clone()).collect(),
        }
    }

    pub(super) fn bytes(&self) -> u64 {
        self.keys.iter().map(|key| key.snapshot.memory_bytes()).sum()
    }
}
