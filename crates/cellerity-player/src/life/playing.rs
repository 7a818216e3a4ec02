//! Running a document, forward or back.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use cellerity::{Count, Error};

use super::graph::Graph;
use super::{Document, Moment, speed};
use crate::player::{Handle, Playable, Watch};
use crate::text::abridged;

/// After one step back, about this many more are quick.
const STEPS_BACK_AT_HAND: u64 = 64;

/// Where a document's run ends.
pub enum Goal {
    /// As many generations on as a frame takes at the present speed.
    Forward,
    /// As many generations back as a frame takes, or at the start if that is nearer.
    Back,
    /// At this generation, which can be an earlier one.
    Generation(Count),
}

/// A run of a document. One that goes back runs forward from an earlier keyframe.
pub struct Run {
    pub(super) target: Count,
    /// A generation a little before the target, at which to keep a keyframe for more steps back.
    pub(super) waypoint: Option<Count>,
    /// A line across a jump would show populations that nobody has seen, so the graph starts again.
    pub(super) is_a_jump: bool,
}

impl Handle<Document> {
    /// Gives up all other runs, and runs to `generation`, which can be an earlier one.
    pub fn go_to(&self, generation: Count) -> Result<()> {
        // Generations and coordinates are printed for every frame.
        const MOST_DIGITS: usize = 3000;
        ensure!(
            generation.to_string().len() <= MOST_DIGITS,
            "a viewer goes no further than {MOST_DIGITS} digits; `cellerity run` does"
        );
        self.pause();
        self.run(Goal::Generation(generation))
    }
}

impl Playable for Document {
    type Moment = Moment;
    type Goal = Goal;
    type Run = Run;

    const STEP: Goal = Goal::Forward;
    const TIME_SLICE: Duration = Duration::from_millis(250);
    const SPEEDS: usize = speed::COUNT;
    const USUAL_SPEED: usize = speed::USUAL;

    fn speed_name(speed: usize) -> String {
        speed::name(speed)
    }

    fn frame_period(&self, speed: usize) -> Duration {
        self.timeline.scene.script.frame_period(speed)
    }

    fn moment(&self) -> Moment {
        let (can_undo, can_redo) = (self.undo.can_undo(), self.undo.can_redo());
        let (floating, moment) = (
            self.timeline.floating.clone(),
            self.moment_after_run(self.now().clone(), &self.graph),
        );
        Moment { can_undo, can_redo, floating, ..moment }
    }

    fn plan(&self, goal: Goal, speed: usize) -> Result<Run> {
        let (now, script) = (self.now().generation(), &self.timeline.scene.script);
        let (step, earliest) =
            (script.step(speed, now), self.timeline.start().generation().clone());
        Ok(match goal {
            Goal::Forward => {
                Run { target: script.next(speed, now, &earliest), waypoint: None, is_a_jump: false }
            }
            Goal::Generation(target) => Run { target, waypoint: None, is_a_jump: true },
            Goal::Back => {
                let target = now.checked_sub(&step).unwrap_or_default().max(earliest);
                let (keyframe, lead) =
                    (self.timeline.keyframe_for(&target)?, step * STEPS_BACK_AT_HAND);
                let is_far = |waypoint: &Count| *waypoint > keyframe.generation() + &lead;
                Run { waypoint: target.checked_sub(&lead).filter(is_far), target, is_a_jump: false }
            }
        })
    }

    fn advance(&mut self, run: &mut Run, watch: Watch) -> Result<bool> {
        if let Some(waypoint) = &run.waypoint {
            if !self.run_engine(waypoint, watch)? {
                return Ok(false);
            }
            if let Some(engine) = &self.engine {
                self.timeline.insert(engine.snapshot()?);
            }
            run.waypoint = None;
        }
        Ok(*self.now().generation() == run.target || self.run_engine(&run.target, watch)?)
    }

    /// The generations on the way to an earlier one are not shown.
    fn reached(&self, Run { target, is_a_jump, .. }: &mut Run) -> Result<Option<Moment>> {
        let Some(engine) = &self.engine else { return Ok(None) };
        let (now, reached, target) = (self.now().generation(), engine.generation(), &*target);
        let is_shown = now < reached && reached <= target || reached == target && target < now;
        let graph = if *is_a_jump { &Graph::default() } else { &self.graph };
        Ok(is_shown
            .then(|| engine.snapshot())
            .transpose()?
            .map(|cells| self.moment_after_run(cells, graph)))
    }

    fn accept(&mut self, Moment { snapshot, graph, .. }: &Moment) {
        if !self.has_run || self.timeline.has_an_edit_after(snapshot.generation()) {
            self.undo.remember(&self.timeline);
        }
        self.timeline.add(snapshot.clone(), false);
        (self.graph, self.has_run) = (graph.clone(), true);
    }

    fn is_at_a_stop(&self) -> bool {
        self.timeline.scene.script.stop_at.is_some_and(|stop| *self.now().generation() == stop)
    }

    fn after_change(&mut self, moment: &Moment, is_playing: bool) {
        self.graph = moment.graph.clone();
        // What runs next is undone together with a change that was made while playing.
        if is_playing {
            self.has_run = self.undo.can_undo();
        }
    }
}

impl Document {
    /// Runs the engine, but leaves the present as it is. Returns whether it has reached `target`.
    fn run_engine(&mut self, target: &Count, watch: Watch) -> Result<bool> {
        let keyframe = self.timeline.keyframe_for(target)?;
        let on_the_way = keyframe.generation()..=target;
        let engine = self.engine.take().filter(|engine| on_the_way.contains(&engine.generation()));
        let engine = self.engine.insert(engine.map_or_else(|| keyframe.resume(), Ok)?);
        let mut last = engine.generation().clone();
        // During one of HashLife's long steps, the same generation is reported again and again.
        let outcome = engine.advance_with(target - &last, |generation| {
            let has_stepped = *generation != last;
            last.clone_from(generation);
            watch(has_stepped)
        });
        match outcome {
            Ok(()) | Err(Error::Cancelled) => Ok(engine.generation() == target),
            Err(error) => Err(error)
                .context(format!("stopped at generation {}", abridged(engine.generation()))),
        }
    }
}
