//! `auto`: running an engine in timed slices, and moving the cells to another when that pays.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::history::Timing;
use super::offload::{Offload, ReturnReason, WINDOW};
use super::planner::{Choice, Planner};
use super::survey::Survey;
use super::{Holder, Intake, Selector, check, create};
use crate::base::{Count, EngineKind, Error, Rect, Result};
use crate::cells::{Pattern, Storage, for_each_strip};
use crate::engine::{Run, gpu};
use crate::platform::{Instant, memory, threads};
use crate::rule::Rule;

/// A GPU that the run may be moved to. One that fails is not tried again.
pub(super) struct GpuCandidate {
    open: gpu::Opener,
    offload: Offload,
    cells: f64,
    /// What the GPU's engine has spent on moving cells, since the last slice.
    transfer_time: Arc<Mutex<Duration>>,
}

impl GpuCandidate {
    pub(super) fn new(rule: &Rule) -> Option<Self> {
        /// A smaller board cannot keep a GPU busy.
        const FEWEST_CELLS: f64 = 4e6;
        let cells =
            rule.topology().bounds().map(|board| board.width as f64 * board.height as f64)?;
        (cfg!(feature = "gpu") && cells >= FEWEST_CELLS).then(|| GpuCandidate {
            open: gpu::open_real,
            offload: Offload::new(cells * rule.planes() as f64),
            cells,
            transfer_time: Arc::default(),
        })
    }

    fn take_transfer_seconds(&self) -> f64 {
        std::mem::take(&mut *threads::lock(&self.transfer_time)).as_secs_f64()
    }
}

impl Selector {
    pub(super) fn advance_in_slices(&mut self, run: &mut Run) -> Result<()> {
        let (was_copied, mut shortage) = (std::mem::take(self.was_copied.get_mut()), None);
        self.planner.iter_mut().for_each(|planner| planner.call_begins());
        while run.next_steps(1).is_some() {
            if let Some(mut planner) = self.planner.take() {
                let outcome = self.review(&mut planner, run, was_copied);
                self.planner = Some(planner);
                if self.engine().is_none() {
                    return shortage.map_or(outcome, Err);
                }
            }
            let fetching = self.gpu.as_ref().map_or(0.0, GpuCandidate::take_transfer_seconds);
            match self.run_slice(run) {
                Ok(slice) => self.consider_gpu(slice, fetching, run)?,
                Err(error @ Error::Device(_)) if self.kind == EngineKind::Gpu => {
                    self.gpu = None;
                    self.options.warn(format_args!("{}: {error}", back_from_gpu(run)));
                    self.leave_gpu()?;
                }
                Err(error @ Error::OutOfMemory { .. }) => {
                    let pattern =
                        self.planner.as_ref().and_then(|planner| self.to_pattern(planner));
                    let (Some(pattern), Some(planner)) = (pattern, &mut self.planner) else {
                        return Err(error);
                    };
                    self.options.log(format_args!("{} cannot go on: {error}", self.kind));
                    planner.rule_out(self.kind);
                    planner.stopped();
                    (self.holder, shortage) = (Holder::Parked(pattern), Some(error));
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn run_slice(&mut self, run: &mut Run) -> Result<Timing> {
        let (start, before) = (Instant::now(), run.generation().clone());
        let slices = self.planner.iter().map(|planner| planner.slice());
        let seconds = slices.chain(self.gpu.as_ref().map(|_| WINDOW)).fold(f64::INFINITY, f64::min);
        run.pause_at(Duration::try_from_secs_f64(seconds).ok().map(|slice| start + slice));
        let outcome = self.advance_engine(run);
        run.pause_at(None);
        let generations = run.generation().checked_sub(&before).map_or(0.0, |taken| taken.to_f64());
        let slice = Timing { generations, seconds: start.elapsed().as_secs_f64() };
        self.planner.iter_mut().for_each(|planner| planner.ran(slice));
        outcome.map(|()| slice)
    }

    /// Surveys the cells if that is due, and changes engines if that pays. It fails if the cells are parked
    /// and no engine has room for them.
    fn review(&mut self, planner: &mut Planner, run: &Run, was_copied: bool) -> Result<()> {
        if self.engine().is_some() && !planner.wants_survey(run.remaining().to_f64()) {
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
        let survey = Survey::of(&pattern, &self.rule, run.phase(), &self.options)?;
        planner.surveyed(Some(survey), start.elapsed().as_secs_f64());

        let mut outcome = Ok(());
        while let Some(choice) = planner.choose(run.remaining().to_f64()) {
            let Choice { kind, reason, .. } = &choice;
            self.options.log(format_args!(
                "{kind} from generation {}: {reason}",
                run.generation().abridged()
            ));
            let Err(error) = self.hand_over(*kind, &pattern, &survey) else {
                planner.started(&choice);
                return Ok(());
            };
            self.options.log(format_args!("{kind} cannot go on: {error}"));
            planner.stopped();
            planner.rule_out(*kind);
            outcome = outcome.and(Err(error));
        }
        outcome
    }

    fn hand_over(&mut self, kind: EngineKind, pattern: &Pattern, survey: &Survey) -> Result<()> {
        let streams = (kind == EngineKind::StreamLife).then_some(survey.busiest_axis);
        let is_done_in_place = match (&mut self.holder, kind) {
            (Holder::HashLife(engine), EngineKind::HashLife | EngineKind::StreamLife) => {
                engine.set_streams(streams).is_ok()
            }
            _ => false,
        };
        if !is_done_in_place {
            // The old engine goes first, so that the two are never in memory together.
            self.holder = Holder::Parked(pattern.clone());
            self.holder = create::create(kind, pattern, &self.rule, &self.options)?;
        }
        self.kind = kind;
        Ok(())
    }

    /// `None` if there is no memory for it.
    fn to_pattern(&self, planner: &Planner) -> Option<Pattern> {
        let cells = self.cells();
        if cells.storage() == Storage::Board {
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

    /// `fetching` is the seconds that the caller spent on getting cells from the GPU before `slice`.
    fn consider_gpu(&mut self, slice: Timing, fetching: f64, run: &Run) -> Result<()> {
        /// Gates times cells a second, hoped for on a fast GPU. Only a trial can tell how slow this one is.
        const BEST_RATE: f64 = 5e14;
        let Selector { gpu: Some(candidate), rule, options, .. } = self else { return Ok(()) };
        // The transfers within the slice are in its time already.
        candidate.take_transfer_seconds();
        if self.kind != EngineKind::Gpu {
            let gates = || check(EngineKind::Gpu, rule, options).and_then(|()| gpu::gates(rule));
            let best_pace = || {
                gates().map_or(f64::INFINITY, |gates| candidate.cells * gates as f64 / BEST_RATE)
            };
            if candidate.offload.on_processor(slice, run.remaining().to_f64(), best_pace) {
                self.take_gpu(run);
            }
            return Ok(());
        }
        let why = match candidate.offload.on_gpu(slice, fetching) {
            None => return Ok(()),
            Some(ReturnReason::Slower) => "the GPU is slower",
            Some(ReturnReason::FetchedTooOften) => "the cells are fetched too often",
            Some(ReturnReason::TimeToCompare) => "to see whether that has become faster",
        };
        options.log(format_args!("{}: {why}", back_from_gpu(run)));
        self.leave_gpu()
    }

    fn take_gpu(&mut self, run: &Run) {
        let Some(candidate) = self.gpu.take() else { return };
        let (Selector { rule, options, .. }, cells) = (&*self, self.cells());
        // Having no GPU is nothing to warn of.
        if let Err(absence @ Error::Device(_)) = (candidate.open)() {
            return options.log(format_args!("staying on the processor: {absence}"));
        }
        let area = rule.topology().area().unwrap_or_default();
        let gpu = gpu::create(candidate.open, candidate.transfer_time.clone(), rule, options);
        let gpu = gpu.and_then(|mut gpu| {
            match cells.storage() {
                Storage::Board => for_each_strip(&area, |corner, window| {
                    cells.read(corner, window).and_then(|()| gpu.write(corner, window))
                })?,
                _ => gpu.write(&area.corner(), &cells.pattern(None)?.to_grid(&area)?)?,
            }
            Ok(gpu)
        });
        match gpu {
            Ok(gpu) => {
                let generation = run.generation().abridged();
                options.log(format_args!(
                    "gpu from generation {generation}: the run is long enough to repay the move"
                ));
                (self.kind, self.holder) = (EngineKind::Gpu, Holder::Other(gpu));
                (self.planner, self.gpu) = (None, Some(candidate));
            }
            Err(error) => options.warn(format_args!(
                "the run stays on the processor, as it cannot use the GPU: {error}"
            )),
        }
    }

    fn leave_gpu(&mut self) -> Result<()> {
        let area = self.rule.topology().area().unwrap_or_default();
        let mut intake = Intake::new(area.clone(), &self.rule, &self.options)?;
        for_each_strip(&area, |corner, window| {
            self.cells().read(corner, window).and_then(|()| intake.write(corner, window))
        })?;
        let on_processor = intake.finish()?;
        *self = Selector { gpu: self.gpu.take(), ..on_processor };
        Ok(())
    }

    /// Makes the run move to the device that `open` gives, after its first slice.
    #[cfg(all(test, feature = "gpu"))]
    pub(in crate::engine) fn move_to_gpu_at_once(&mut self, open: gpu::Opener) {
        let candidate = self.gpu.as_mut().expect("the board is large");
        (candidate.open, candidate.offload) = (open, Offload::eager());
    }
}

fn back_from_gpu(run: &Run) -> String {
    format!("back on the processor from generation {}", run.generation().abridged())
}
