//! `auto`: running an engine in timed slices, and moving the cells to another when that pays.

use std::time::Duration;

use super::gpu_move::GpuCandidate;
use super::history::Timing;
use super::offload::WINDOW;
use super::planner::{Choice, Planner};
use super::survey::Survey;
use super::trailing::Trailing;
use super::{Holder, Selector, create};
use crate::base::{Count, EngineKind, Error, Rect, Result};
use crate::cells::{Pattern, Storage};
use crate::engine::hashlife::HashLife;
use crate::engine::{Run, Slice};
use crate::platform::{Instant, memory};

impl Selector {
    pub(super) fn advance_in_slices(&mut self, run: &mut Run) -> Result<()> {
        let (was_copied, mut shortage) = (std::mem::take(self.was_copied.get_mut()), None);
        self.planner.iter_mut().for_each(|planner| planner.call_begins());
        while run.next_steps(1).is_some() {
            if let Some(mut planner) = self.planner.take() {
                let bytes = self.holder.bytes();
                planner.slice_begins(run.remaining().to_f64(), bytes as f64);
                let outcome = self.review(&mut planner, run, was_copied);
                let has_raced = self.race(&mut planner, run);
                self.planner = Some(planner);
                if self.engine().is_none() {
                    return shortage.map_or(outcome, Err);
                } else if has_raced? {
                    continue;
                }
            }
            let fetching = self.gpu.as_ref().map_or(0.0, GpuCandidate::take_transfer_seconds);
            match self.run_slice(run) {
                Ok(slice) => self.consider_gpu(slice, fetching, run)?,
                Err(error @ Error::Device(_)) if self.kind == EngineKind::Gpu => {
                    self.leave_lost_gpu(&error, run)?
                }
                Err(error @ Error::OutOfMemory { .. }) => {
                    self.trailing = None;
                    let pattern =
                        self.planner.as_ref().and_then(|planner| self.to_pattern(planner));
                    let (Some(pattern), Some(planner)) = (pattern, &mut self.planner) else {
                        return Err(error);
                    };
                    self.options.log(format_args!("{} cannot go on: {error}", self.kind));
                    planner.rule_out(self.kind);
                    (self.holder, shortage) = (Holder::Parked(pattern), Some(error));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn run_slice(&mut self, run: &mut Run) -> Result<Timing> {
        let (start, before) = (Instant::now(), run.generation().clone());
        let mut slice = self.planner.as_ref().map_or(Slice::of(WINDOW), |planner| planner.slice());
        if self.gpu.is_some() {
            slice.seconds = slice.seconds.min(WINDOW);
        }
        let outcome = run.for_slice(slice, |run| self.holder.advance(run));
        let generations = run.generation().checked_sub(&before).map_or(0.0, |taken| taken.to_f64());
        let slice = Timing { generations, seconds: start.elapsed().as_secs_f64() };
        self.planner.iter_mut().for_each(|planner| planner.ran(slice));
        outcome.map(|()| slice)
    }

    /// Surveys the cells if that is due, and changes engines if that pays. It fails if the cells are parked
    /// and no engine has room for them.
    fn review(&mut self, planner: &mut Planner, run: &Run, was_copied: bool) -> Result<()> {
        if self.engine().is_some() && !planner.wants_survey() {
            return Ok(());
        } else if was_copied && self.suits_a_viewer(run) {
            planner.skip_survey();
            return Ok(());
        }
        let outcome = self.change_engine(planner, run);
        if self.engine().is_some() {
            return Ok(());
        }
        planner.rule_in_all();
        outcome
    }

    fn change_engine(&mut self, planner: &mut Planner, run: &Run) -> Result<()> {
        let start = Instant::now();
        let Some(pattern) = self.to_pattern(planner) else {
            planner.surveyed(None, start.elapsed().as_secs_f64());
            return Ok(());
        };
        let copying = start.elapsed();
        let survey = Survey::of(&pattern, &self.rule, run.phase(), &self.options)?;
        // The rest may be mostly the compiling of the rule, which is done once.
        let seconds = start.elapsed().min(2 * copying + Duration::from_micros(200)).as_secs_f64();
        planner.surveyed(Some(survey), seconds);

        let mut outcome = Ok(());
        while let Some(choice) = planner.choose() {
            let Choice { kind, reason, .. } = &choice;
            self.options.log(format_args!(
                "{kind} from generation {}: {reason}",
                run.generation().abridged()
            ));
            let start = Instant::now();
            let Err(error) = self.hand_over(*kind, &pattern, &survey, planner, run) else {
                planner.started(*kind, start.elapsed().as_secs_f64());
                return Ok(());
            };
            self.options.log(format_args!("{kind} cannot go on: {error}"));
            planner.rule_out(*kind);
            outcome = outcome.and(Err(error));
        }
        outcome
    }

    fn hand_over(
        &mut self,
        kind: EngineKind,
        pattern: &Pattern,
        survey: &Survey,
        planner: &Planner,
        run: &Run,
    ) -> Result<()> {
        let streams = (kind == EngineKind::StreamLife).then_some(survey.busiest_axis);
        let is_done_in_place = match (&mut self.holder, kind) {
            (Holder::HashLife(engine), EngineKind::HashLife | EngineKind::StreamLife) => {
                engine.set_streams(streams).is_ok()
            }
            _ => false,
        };
        if !is_done_in_place {
            // The old engine goes first, unless it stays in the race and there is ample room for both.
            let holder = std::mem::replace(&mut self.holder, Holder::Parked(pattern.clone()));
            let old = Trailing { kind: self.kind, holder, generation: run.generation().clone() };
            let rivals = [Some(old), self.trailing.take()].into_iter().flatten();
            self.trailing = { rivals }
                .find(|one| one.holder.engine().is_some() && planner.would_trail(one.kind, kind));
            self.make_room_for(planner.forecast.bytes(kind, survey) as u128);
            self.holder =
                match planner.forecast.hashing_cap().filter(|_| kind == EngineKind::HashLife) {
                    Some(cap) => {
                        let options = self.options.clone().with_memory(cap);
                        let engine = HashLife::new(pattern, &self.rule, &options, None)?;
                        Holder::HashLife(Box::new(engine.failing_when_full()))
                    }
                    None => create::create(kind, pattern, &self.rule, &self.options)?,
                };
        }
        self.kind = kind;
        Ok(())
    }

    /// `None` if there is no memory for it.
    fn to_pattern(&self, planner: &Planner) -> Option<Pattern> {
        /// A pattern is far larger than its patches, and a large board is to stay at about a bit a cell.
        const LARGEST_PATCHES: u128 = 8 << 20;
        let cells = self.cells();
        if cells.storage() == Storage::Rows && self.bytes() > LARGEST_PATCHES {
            return None;
        } else if cells.storage() == Storage::Board {
            let Rect { width, height, .. } = cells.bounding_box().unwrap_or_default();
            let population = Count::total(&cells.state_counts()).to_f64();
            planner
                .forecast
                .can_copy_board([width.to_f64(), height.to_f64()], population)
                .then_some(())?;
        }
        cells.pattern(memory::room(self.options.memory, self.bytes())).ok()
    }

    /// A board is copied in the time of a few generations, and tiles in that of hundreds. So while a
    /// viewer copies the cells between short runs, a large board that is well filled stays a board.
    fn suits_a_viewer(&self, run: &Run) -> bool {
        const SHORT_RUN: u64 = 4096;
        const LARGE_BOARD: f64 = 4e6;
        const LEAST_DENSITY: f64 = 1.0 / 256.0;
        let is_well_filled = |area: Rect| {
            let cells = area.width.to_f64() * area.height.to_f64();
            cells >= LARGE_BOARD
                && Count::total(&self.cells().state_counts()).to_f64() >= LEAST_DENSITY * cells
        };
        self.cells().storage() == Storage::Board
            && *run.remaining() <= SHORT_RUN
            && self.cells().bounding_box().is_some_and(is_well_filled)
    }
}
