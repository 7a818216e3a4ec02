//! A document in an [`Archive`]. Its cells are macrocell files.

use std::collections::VecDeque;
use std::sync::Arc;

use anyhow::{Result, ensure};
use cellerity::{Count, Format, Pattern, PatternFile, Rect, Snapshot};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Document;
use super::selection::{Floating, PasteMode};
use super::timeline::{Keyframe, Scene, Timeline, bytes_of};
use crate::archive::{Archivable, Archive};
use crate::undo::{UndoStack, Undoable};

/// Larger cells would keep the player from its work for many seconds.
const MOST_BYTES: u64 = 16 << 20;

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredTimeline {
    scene: Scene,
    is_drawn: bool,
    keyframes: Vec<StoredKeyframe>,
    floating: Option<StoredFloating>,
}

#[derive(Serialize, Deserialize)]
struct StoredKeyframe {
    cells: u64,
    is_an_edit: bool,
    ends_at: Option<Count>,
}

#[derive(Serialize, Deserialize)]
struct StoredFloating {
    area: Rect,
    mode: PasteMode,
    cells: u64,
    beneath: u64,
}

impl Archivable for Document {
    fn store(&self, archive: &mut Archive) -> Result<Value> {
        Ok(serde_json::to_value(self.undo.store(&self.timeline, archive)?)?)
    }

    fn load(stored: Value, archive: &mut Archive) -> Result<Self> {
        let (timeline, undo) = UndoStack::load(serde_json::from_value(stored)?, archive)?;
        Ok(Document::with_past(timeline, undo, archive.options.clone()))
    }

    fn is_drawn(&self) -> bool {
        self.undo.past().chain([&self.timeline]).any(|timeline| timeline.is_drawn)
    }
}

impl Undoable for Timeline {
    type Stored = StoredTimeline;

    /// It has only the keyframes of edits, and the present.
    fn compacted(&self) -> Self {
        let last = self.keyframes.len() - 1;
        let keyframes = self.keyframes.iter().enumerate();
        let needed = keyframes.filter(|&(index, keyframe)| keyframe.is_an_edit || index == last);
        Timeline {
            scene: Arc::clone(&self.scene),
            is_drawn: self.is_drawn,
            keyframes: needed.map(|(_, keyframe)| keyframe.clone()).collect(),
            floating: self.floating.clone(),
        }
    }

    fn bytes(timelines: &VecDeque<Self>) -> u64 {
        bytes_of(timelines.iter().flat_map(Timeline::snapshots))
    }

    /// The end of a run is left out if it is too large, since it can be worked out again.
    fn store(&self, archive: &mut Archive) -> Result<StoredTimeline> {
        let mut keyframes = Vec::new();
        for Keyframe { snapshot, is_an_edit, ends_at, .. } in self.compacted().keyframes {
            match store_cells(&snapshot, archive) {
                Ok(cells) => keyframes.push(StoredKeyframe { cells, is_an_edit, ends_at }),
                Err(error) if is_an_edit => return Err(error),
                Err(_) => {}
            }
        }
        let mut store = |cells: &Arc<Pattern>| {
            let file = PatternFile::new(Pattern::clone(cells), self.now().rule().clone());
            archive.blob_of(cells, |output| Ok(file.write(output, Format::Macrocell).map(drop)?))
        };
        let floating = self.floating.as_ref().map(|Floating { area, mode, cells, beneath }| {
            let (area, cells, beneath) = (area.clone(), store(cells)?, store(beneath)?);
            anyhow::Ok(StoredFloating { area, mode: *mode, cells, beneath })
        });
        let (scene, floating) = (Scene::clone(&self.scene), floating.transpose()?);
        Ok(StoredTimeline { scene, is_drawn: self.is_drawn, keyframes, floating })
    }

    fn load(stored: StoredTimeline, archive: &mut Archive) -> Result<Self> {
        ensure!(!stored.keyframes.is_empty(), "it has no cells");
        let mut keyframes = Vec::new();
        for (serial, StoredKeyframe { cells, is_an_edit, ends_at }) in (0..).zip(stored.keyframes) {
            let snapshot = archive.value_of(cells, |bytes, options| {
                Ok(Snapshot::from_pattern_file(&PatternFile::read(bytes, None)?, options)?)
            })?;
            keyframes.push(Keyframe { snapshot, is_an_edit, serial, ends_at });
        }
        let mut load = |number| {
            archive
                .value_of(number, |bytes, _| Ok(Arc::new(PatternFile::read(bytes, None)?.pattern)))
        };
        let floating = stored.floating.map(|StoredFloating { area, mode, cells, beneath }| {
            anyhow::Ok(Floating { area, mode, cells: load(cells)?, beneath: load(beneath)? })
        });
        let (scene, floating) = (Arc::new(stored.scene), floating.transpose()?);
        Ok(Timeline { scene, is_drawn: stored.is_drawn, keyframes, floating })
    }
}

fn store_cells(cells: &Snapshot, archive: &mut Archive) -> Result<u64> {
    archive.blob_of(cells, |output| {
        ensure!(cells.memory_bytes() <= MOST_BYTES);
        Ok(cells.write(output, Format::Macrocell).map(drop)?)
    })
}
