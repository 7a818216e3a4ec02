//! The cells and their past.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;
use cellerity::{EngineKind, Options, Pattern, Rect, Snapshot, Universe};

use super::graph::{Graph, Sample};
use super::timeline::{Scene, Timeline};
use super::{Moment, Script};
use crate::undo::UndoStack;

/// A pattern that is played and edited, with its past. A method that fails has changed nothing.
pub struct Document {
    pub(super) timeline: Timeline,
    pub(super) undo: UndoStack<Timeline>,
    /// It is kept for what it has learnt. It is at the present or some way on from it, or else on
    /// its way there from a keyframe.
    pub(super) engine: Option<Universe>,
    /// The graph of the last moment that was shown.
    pub(super) graph: Graph,
    /// Whether the last change was a run. A run that follows it is undone with it.
    pub(super) has_run: bool,
    scenes: u64,
    options: Options,
}

impl Document {
    /// Starts from `universe`, whose title is `source` if it has no name. `options` are for the
    /// patterns and rules that come later.
    pub fn new(universe: Universe, source: &str, options: Options) -> Result<Self> {
        let start = universe.snapshot()?;
        let scene = Scene::new(0, &start, source, Script::default());
        let document = Self::with_past(Timeline::new(start, scene), UndoStack::default(), options);
        Ok(Document { engine: Some(universe), ..document })
    }

    pub(super) fn with_past(
        timeline: Timeline,
        undo: UndoStack<Timeline>,
        options: Options,
    ) -> Self {
        let (now, scene) = (timeline.now(), timeline.scene.number);
        let graph = Graph::default().ending_in(Sample::new(scene, now, &now.population()));
        let scenes = undo.all().map(|other| other.scene.number).fold(scene, u64::max);
        let has_run = !timeline.ends_in_an_edit();
        Document { timeline, undo, engine: None, graph, has_run, scenes, options }
    }

    /// The present cells.
    pub fn now(&self) -> &Snapshot {
        self.timeline.now()
    }

    /// How its patterns are run.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// What will be on show once a run to `snapshot` is accepted. `graph` is what leads up to it.
    pub(super) fn moment_after_run(&self, snapshot: Snapshot, graph: &Graph) -> Moment {
        let (scene, population) = (Arc::clone(&self.timeline.scene), snapshot.population());
        Moment {
            graph: graph.ending_in(Sample::new(scene.number, &snapshot, &population)),
            bounding_box: snapshot.bounding_box(),
            origin: self.timeline.last_edit_until(snapshot.generation()).clone(),
            floating: None,
            can_undo: true,
            can_redo: false,
            can_go_back: snapshot.generation() > self.timeline.start().generation(),
            population,
            scene,
            snapshot,
        }
    }

    /// Opens another pattern as a new scene. `source` is its title if it has no name.
    pub fn open(&mut self, start: Snapshot, source: &str) {
        self.open_with(start, source, Script::default());
    }

    pub(super) fn open_with(&mut self, start: Snapshot, source: &str, script: Script) {
        self.scenes += 1;
        let scene = Scene::new(self.scenes, &start, source, script);
        self.begin(Timeline::new(start, scene));
    }

    /// Opens cells that were drawn earlier. Returns the number of their scene.
    pub fn open_drawing(&mut self, start: Snapshot) -> u64 {
        self.open(start, "Drawing");
        self.timeline.is_drawn = true;
        self.scenes
    }

    /// The last that was drawn in each scene that undo can reach, by the scene's number.
    pub fn drawings(&self) -> BTreeMap<u64, Snapshot> {
        let timelines = self.undo.past().chain([&self.timeline]);
        let drawings = timelines
            .filter_map(|timeline| Some((timeline.scene.number, timeline.drawing()?.clone())));
        drawings.filter(|(_, cells)| cells.bounding_box().is_some()).collect()
    }

    /// Keeps the scene, but gives it a new start.
    pub(super) fn restart(&mut self, start: Snapshot) {
        let mut timeline = Timeline::new(start, Arc::clone(&self.timeline.scene));
        timeline.is_drawn = self.timeline.is_drawn;
        self.begin(timeline);
    }

    /// Goes back to the first generation, with the edits that were made there.
    pub fn reset(&mut self) {
        if self.now().generation() != self.timeline.start().generation() {
            self.restart(self.timeline.start().clone());
        }
    }

    /// Takes back the last edit, run or opening, if there is one.
    pub fn undo(&mut self) {
        self.undo.undo(&mut self.timeline);
        self.forget_work();
    }

    /// Takes back the last undo, if nothing has been done since.
    pub fn redo(&mut self) {
        self.undo.redo(&mut self.timeline);
        self.forget_work();
    }

    fn begin(&mut self, timeline: Timeline) {
        self.undo.remember(&self.timeline);
        self.timeline = timeline;
        self.forget_work();
    }

    fn forget_work(&mut self) {
        (self.engine, self.has_run) = (None, false);
    }

    /// Each of `parts` in turn takes the place of the cells in its area. An edit that `continues` is undone
    /// with the last.
    pub(super) fn replace(&mut self, parts: &[(&Rect, &Pattern)], continues: bool) -> Result<()> {
        parts.iter().try_for_each(|(_, cells)| self.check_room(cells, self.now().rule()))?;
        // Cells that have come from a file, or from HashLife, are a tree until an engine takes them.
        if self.engine.is_none() && self.now().engine_kind() == EngineKind::HashLife {
            self.check_room(&self.now().pattern()?, self.now().rule())?;
        }
        let engine =
            self.engine.take().filter(|engine| engine.generation() == self.now().generation());
        let mut universe = engine.map_or_else(|| self.now().resume(), Ok)?;
        parts.iter().try_for_each(|(area, cells)| universe.set_pattern_in(area, cells))?;
        let snapshot = universe.snapshot()?;
        if !continues || self.undo.can_redo() {
            self.undo.remember(&self.timeline);
        }
        self.timeline.add(snapshot, true);
        self.timeline.is_drawn = true;
        (self.engine, self.has_run) = (Some(universe), false);
        Ok(())
    }
}
