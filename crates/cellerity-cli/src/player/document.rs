//! The cells and their past. A method that fails has changed nothing.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::{Context, Result};
use cellerity::{Count, Error, Options, Pattern, Rect, Snapshot, Universe};

use super::Moment;
use super::history::History;
use super::selection::Floating;
use super::timeline::{Scene, Timeline};
use crate::output::summary::abridged;

pub(crate) struct Document {
    timeline: Timeline,
    history: History,
    /// The engine, with what it has learnt. It is at the present or some way on from it, or else on its
    /// way there from a key.
    live: Option<Universe>,
    pub(super) floating: Option<Arc<Floating>>,
    /// Whether the last change was a run. A run that follows it is undone with it.
    has_run: bool,
    scenes: u64,
    options: Options,
}

impl Document {
    pub(super) fn new(universe: Universe, source: &str, options: Options) -> Result<Self> {
        let start = universe.snapshot()?;
        let scene = Scene::new(0, &start, source);
        let (timeline, history) = (Timeline::new(start, scene), History::default());
        Ok(Document {
            timeline,
            history,
            live: Some(universe),
            floating: None,
            has_run: false,
            scenes: 0,
            options,
        })
    }

    pub(crate) fn now(&self) -> &Snapshot {
        self.timeline.now()
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    pub(super) fn earliest(&self) -> &Count {
        self.timeline.start().generation()
    }

    pub(super) fn moment(&self) -> Moment {
        let (can_undo, can_redo) = (self.history.can_undo(), self.history.can_redo());
        let floating = self.floating.clone();
        Moment { can_undo, can_redo, floating, ..self.moment_after_run(self.now().clone()) }
    }

    /// What [`moment`](Self::moment) will be, once the run to `snapshot` is accepted.
    pub(super) fn moment_after_run(&self, snapshot: Snapshot) -> Moment {
        Moment {
            population: snapshot.population(),
            bounding_box: snapshot.bounding_box(),
            scene: Arc::clone(&self.timeline.scene),
            floating: None,
            can_undo: true,
            can_redo: false,
            can_go_back: snapshot.generation() > self.earliest(),
            snapshot,
        }
    }

    /// Another pattern. `source` is its title if it has no name.
    pub(crate) fn open(&mut self, start: Snapshot, source: &str) {
        self.scenes += 1;
        let scene = Scene::new(self.scenes, &start, source);
        self.begin(Timeline::new(start, scene));
    }

    /// The same for cells that were drawn earlier. Returns the number of their scene.
    pub(crate) fn open_drawing(&mut self, start: Snapshot) -> u64 {
        self.open(start, "Drawing");
        self.timeline.is_drawn = true;
        self.scenes
    }

    /// The last that was drawn in each scene that undo can reach, by the scene's number.
    pub(crate) fn drawings(&self) -> BTreeMap<u64, Snapshot> {
        let timelines = self.history.past().chain([&self.timeline]);
        let drawings = timelines
            .filter_map(|timeline| Some((timeline.scene.number, timeline.drawing()?.clone())));
        drawings.filter(|(_, cells)| cells.bounding_box().is_some()).collect()
    }

    /// The same scene from a new start.
    pub(super) fn restart(&mut self, start: Snapshot) {
        let mut timeline = Timeline::new(start, Arc::clone(&self.timeline.scene));
        timeline.is_drawn = self.timeline.is_drawn;
        self.begin(timeline);
    }

    pub(crate) fn reset(&mut self) {
        if self.now().generation() != self.timeline.start().generation() {
            self.restart(self.timeline.start().clone());
        }
    }

    pub(crate) fn undo(&mut self) {
        self.history.undo(&mut self.timeline);
        self.forget_work();
    }

    pub(crate) fn redo(&mut self) {
        self.history.redo(&mut self.timeline);
        self.forget_work();
    }

    fn begin(&mut self, timeline: Timeline) {
        self.history.remember(&self.timeline);
        self.timeline = timeline;
        self.forget_work();
    }

    fn forget_work(&mut self) {
        (self.live, self.floating, self.has_run) = (None, None, false);
    }

    /// Each of `parts` in turn takes the place of the cells in its area. An edit that `continues` is undone
    /// with the last.
    pub(super) fn replace(&mut self, parts: &[(&Rect, &Pattern)], continues: bool) -> Result<()> {
        let live = self.live.take().filter(|live| live.generation() == self.now().generation());
        let mut universe = live.map_or_else(|| self.now().resume(), Ok)?;
        parts.iter().try_for_each(|(area, cells)| universe.set_pattern_in(area, cells))?;
        let snapshot = universe.snapshot()?;
        if !continues || self.history.can_redo() {
            self.history.remember(&self.timeline);
        }
        self.timeline.add(snapshot, true);
        self.timeline.is_drawn = true;
        (self.live, self.floating, self.has_run) = (Some(universe), None, false);
        Ok(())
    }

    /// What runs next is undone with the last change, which was made in the course of playing.
    pub(super) fn play_on(&mut self) {
        self.has_run = self.history.can_undo();
    }

    /// Keeps a key a little before `target`, if the last is far before it, so that more steps back are quick.
    pub(super) fn prepare_to_go_back(
        &mut self,
        target: &Count,
        lead: &Count,
        watch: impl FnMut(&Count) -> ControlFlow<()>,
    ) -> Result<()> {
        let key = self.timeline.key_for(target)?.generation();
        if let Some(waypoint) = target.checked_sub(lead).filter(|waypoint| *waypoint > key + lead)
            && self.run_towards(&waypoint, watch)? == waypoint
            && let Some(snapshot) = self.reached()?
        {
            self.timeline.insert(snapshot);
        }
        Ok(())
    }

    /// Runs the engine, but leaves the present as it is. Returns the generation reached, which is short of
    /// `target` if `watch` has broken off.
    pub(super) fn run_towards(
        &mut self,
        target: &Count,
        watch: impl FnMut(&Count) -> ControlFlow<()>,
    ) -> Result<Count> {
        let key = self.timeline.key_for(target)?;
        let live = self
            .live
            .take()
            .filter(|live| (key.generation()..=target).contains(&live.generation()));
        let universe = self.live.insert(live.map_or_else(|| key.resume(), Ok)?);
        let steps = target.checked_sub(universe.generation()).unwrap_or_default();
        match universe.advance_with(steps, watch) {
            Ok(()) | Err(Error::Cancelled) => Ok(universe.generation().clone()),
            Err(error) => Err(error)
                .context(format!("stopped at generation {}", abridged(universe.generation()))),
        }
    }

    /// Where the engine has got to, if that is not the present.
    pub(super) fn reached(&self) -> Result<Option<Snapshot>> {
        let live = self.live.as_ref().filter(|live| live.generation() != self.now().generation());
        Ok(live.map(Universe::snapshot).transpose()?)
    }

    pub(super) fn accept_run(&mut self, reached: Snapshot) {
        if !self.has_run || self.timeline.has_an_edit_after(reached.generation()) {
            self.history.remember(&self.timeline);
        }
        self.timeline.add(reached, false);
        (self.floating, self.has_run) = (None, true);
    }
}
