//! The one place where engines are made and chosen.
//!
//! | File | Job |
//! |---|---|
//! | `support` | the table of what each engine can run |
//! | `create`, `intake` | a job's first engine, from a pattern or from a stream of rows |
//! | `line`, `padded` | the engine of a row, and of a board on which state 0 is not still |
//! | `switch` | runs `auto` in timed slices, and moves the cells to another engine |
//! | `trailing`, `gpu_move` | give turns to the engine that is behind in the race, and move the cells to a GPU |
//! | `survey` | counts how many squares are occupied, different and changing |
//! | `planner`, `race`, `stream_trial`, `forecast`, `history`, `trend`, `offload` | decide when to move, from numbers alone: they have no cells and no clock |

mod create;
mod forecast;
mod gpu_move;
mod history;
mod intake;
mod line;
mod offload;
mod padded;
mod planner;
mod race;
mod stream_trial;
mod support;
mod survey;
mod switch;
#[cfg(test)]
mod tests;
mod trailing;
mod trend;

use std::sync::atomic::{AtomicBool, Ordering};

pub(crate) use create::{for_short_runs, try_batch};
pub(crate) use intake::Intake;
pub(crate) use line::LineSelector;
pub(crate) use support::check;

use self::gpu_move::GpuCandidate;
use self::planner::Planner;
use self::trailing::Trailing;
use super::hashlife::HashLife;
use super::{Engine, Run};
use crate::base::{EngineKind, Rect, Result};
use crate::cells::{CellSource, Pattern};
use crate::jobs::Options;
#[cfg(feature = "jobs")]
use crate::jobs::parts::Save;
use crate::rule::Rule;

/// A job's cells, in whichever engine has them now.
pub(crate) struct Selector {
    pub(crate) rule: Rule,
    pub(crate) options: Options,
    /// The engine that has the cells. If they are parked, it is the last to run them or the likeliest to.
    kind: EngineKind,
    holder: Holder,
    /// Whether this is a copy that has not been made ready to run.
    is_idle: bool,
    /// Only while `auto` has a choice on the processor.
    planner: Option<Box<Planner>>,
    trailing: Option<Trailing>,
    /// Only while `auto` might gain from a GPU.
    gpu: Option<GpuCandidate>,
    /// Whether the cells have been copied since the last run.
    was_copied: AtomicBool,
}

enum Holder {
    /// No engine has the cells.
    Parked(Pattern),
    /// HashLife and StreamLife are one engine, so that a change between them keeps the memos.
    HashLife(Box<HashLife>),
    Other(Box<dyn Engine>),
}

impl Holder {
    fn engine(&self) -> Option<&dyn Engine> {
        match self {
            Holder::Parked(_) => None,
            Holder::HashLife(engine) => Some(engine.as_ref()),
            Holder::Other(engine) => Some(engine.as_ref()),
        }
    }

    fn advance(&mut self, run: &mut Run) -> Result<()> {
        match self {
            Holder::Parked(_) => unreachable!("the cells are given to an engine first"),
            Holder::HashLife(engine) => engine.advance(run),
            Holder::Other(engine) => engine.advance(run),
        }
    }

    fn bytes(&self) -> u128 {
        match self {
            Holder::Parked(pattern) => pattern.tree().stored_bytes(),
            _ => self.engine().map_or(0, Engine::bytes),
        }
    }

    /// Only HashLife takes all the memory and threads that it is given.
    fn leave_room(&mut self, bytes: u128, threads: usize) {
        if let Holder::HashLife(engine) = self {
            engine.leave_room(bytes, threads);
        }
    }
}

impl Selector {
    /// Holds cells only to show them, even under a rule that cannot be run.
    pub(crate) fn parked(pattern: Pattern, rule: &Rule, options: &Options) -> Self {
        Self::idle(EngineKind::HashLife, Holder::Parked(pattern), rule, options)
    }

    fn idle(kind: EngineKind, holder: Holder, rule: &Rule, options: &Options) -> Self {
        let (rule, options, (planner, trailing, gpu, was_copied)) =
            (rule.clone(), options.clone(), Default::default());
        Selector { rule, options, kind, holder, is_idle: true, planner, trailing, gpu, was_copied }
    }

    fn new(kind: EngineKind, holder: Holder, rule: &Rule, options: &Options) -> Self {
        let mut selector = Self::idle(kind, holder, rule, options);
        selector.start_planners();
        selector
    }

    fn start_planners(&mut self) {
        let Selector { rule, options, .. } = self;
        self.is_idle = false;
        if create::first_kind(options) != EngineKind::Auto {
            return;
        }
        self.gpu = GpuCandidate::new(rule);
        let leader = (!matches!(self.holder, Holder::Parked(_))).then_some(self.kind);
        let planner = self.planner.insert(Box::new(Planner::new(leader, rule, options)));
        if leader.is_some() && !planner.forecast.has_patches() {
            options.log(format_args!(
                "dense to start with: the cells fill much of their box, or it is small"
            ));
        }
    }

    /// Makes a [`copy`](Self::copy) ready to run, or says why it cannot be.
    pub(crate) fn wake(&mut self) -> Result<()> {
        match &self.holder {
            _ if !self.is_idle => {}
            Holder::Parked(pattern) => {
                *self = Self::from_pattern(pattern, &self.rule, &self.options)?
            }
            _ => self.start_planners(),
        }
        Ok(())
    }

    /// Steps until `run` is finished. After an error too, the cells are those of the generation
    /// that `run` has reached.
    pub(crate) fn advance(&mut self, run: &mut Run) -> Result<()> {
        self.wake()?;
        match self.planner.is_some() || self.gpu.is_some() {
            true => self.advance_in_slices(run),
            false => self.holder.advance(run),
        }
    }

    fn engine(&self) -> Option<&dyn Engine> {
        self.holder.engine()
    }

    pub(crate) fn cells(&self) -> &dyn CellSource {
        match &self.holder {
            Holder::Parked(pattern) => pattern,
            Holder::HashLife(engine) => engine.as_ref(),
            Holder::Other(engine) => engine.as_ref(),
        }
    }

    pub(crate) fn kind(&self) -> EngineKind {
        self.kind
    }

    /// About the memory that the cells hold now.
    pub(crate) fn bytes(&self) -> u128 {
        self.holder.bytes() + self.trailing_bytes()
    }

    pub(crate) fn free_cache(&self) {
        let trailing = self.trailing.as_ref().and_then(|trailing| trailing.holder.engine());
        self.engine().into_iter().chain(trailing).for_each(Engine::free_cache);
    }

    /// Puts `cells` in the place of those in `area`, and returns whether that could be done in place.
    pub(crate) fn replace(&mut self, area: &Rect, cells: &Pattern) -> Result<bool> {
        self.trailing = None;
        match &mut self.holder {
            Holder::Parked(_) => Ok(false),
            Holder::HashLife(engine) => engine.replace(area, cells),
            Holder::Other(engine) => engine.replace(area, cells),
        }
    }

    /// A copy of the cells, with no engine started for them until they are run, and about its bytes.
    pub(crate) fn copy(&self) -> Result<(Self, u128)> {
        self.was_copied.store(true, Ordering::Relaxed);
        let (bytes, holder) = match self.engine().map_or(Ok(None), Engine::snapshot)? {
            Some((engine, bytes)) => (bytes, Holder::Other(engine)),
            None => {
                self.cells().pattern(None).map(|all| (all.tree().bytes(), Holder::Parked(all)))?
            }
        };
        Ok((Self::idle(self.kind, holder, &self.rule, &self.options), bytes))
    }

    #[cfg(feature = "jobs")]
    pub(crate) fn save_parts(&self, save: Save) -> Result<()> {
        match self.engine() {
            Some(engine) => engine.save_parts(save),
            None => save.in_one_part(self.cells()),
        }
    }
}
