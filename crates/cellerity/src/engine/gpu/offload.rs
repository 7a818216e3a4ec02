//! When `auto` moves a board to a GPU, and back.
//!
//! A run starts on the processor, and is timed. If what is left would repay the move, the GPU gets
//! it and is timed in turn. One that fails or proves slower gives it back. A *pace* is in seconds a
//! generation.

use std::time::Instant;

use super::device::{self, Opener};
use super::engine::Gpu;
use super::shader::RuleCode;
use crate::engine::{Engine, Intake, Run, Windowed, for_each_strip};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::number::Count;
use crate::options::{EngineKind, Options};
use crate::rule::Rule;

/// A smaller board cannot keep a GPU busy.
const FEWEST_CELLS: f64 = 4e6;

/// Gates times cells a second, on a fast GPU. Only a trial can tell how much slower this one is.
const BEST_RATE: f64 = 5e14;
const CELLS_MOVED_A_SECOND: f64 = 4e9;

/// A move must promise to save this many times what it costs.
const RETURN: f64 = 3.0;

pub(crate) struct Offload {
    pub(super) open: Opener,
    /// For opening a device and compiling.
    pub(super) start_up: f64,
    /// The seconds over which a pace is taken.
    pub(super) window: f64,
    pub(super) is_ruled_out: bool,
    /// A run in many calls is expected to go on for as long again, until the GPU has lost on one.
    pub(super) trusts_history: bool,
    pub(super) clock: Clock,
    pub(super) processor_pace: f64,
    pub(super) gpu_pace: Option<f64>,
}

impl Default for Offload {
    fn default() -> Self {
        Offload {
            open: device::open_real,
            start_up: 0.7,
            window: 0.2,
            is_ruled_out: false,
            trusts_history: true,
            clock: Clock::default(),
            processor_pace: 0.0,
            gpu_pace: None,
        }
    }
}

/// The time in the engine, over all calls.
#[derive(Default)]
pub(super) struct Clock {
    all_generations: f64,
    /// Of the window that is open.
    generations: f64,
    seconds: f64,
    /// Windows since the engine changed.
    windows: u32,
}

impl Offload {
    pub(crate) fn advance(
        &mut self,
        engine: &mut Box<dyn Engine>,
        run: &mut Run,
        rule: &Rule,
        options: &Options,
    ) -> Result<()> {
        let cells =
            rule.topology().bounds().map_or(0.0, |board| board.width as f64 * board.height as f64);
        let may_move =
            options.engine == EngineKind::Auto && options.link.is_none() && cells >= FEWEST_CELLS;
        while may_move && run.next_steps(1).is_some() {
            match engine.kind() {
                EngineKind::Gpu => self.run_on_gpu(engine, run, rule, options)?,
                _ if self.is_ruled_out => break,
                _ => self.run_on_processor(engine, run, cells, rule, options)?,
            }
        }
        engine.advance(run)
    }

    fn run_on_processor(
        &mut self,
        engine: &mut Box<dyn Engine>,
        run: &mut Run,
        cells: f64,
        rule: &Rule,
        options: &Options,
    ) -> Result<()> {
        let Offload { start_up, gpu_pace, trusts_history, .. } = *self;
        let cost = start_up + 2.0 * cells * rule.planes() as f64 / CELLS_MOVED_A_SECOND;
        let earlier = if trusts_history { self.clock.all_generations } else { 0.0 };
        let mut gates = None;
        let verdict = self.time(engine.as_mut(), run, |pace, remaining| {
            let horizon = remaining.max(earlier);
            // Making the circuit takes time too, so a short run does not get that far.
            pace * horizon > RETURN * cost && {
                let gates = gates.get_or_insert_with(|| RuleCode::new(rule).map(|code| code.gates));
                let hope = gates.as_ref().map_or(0.0, |&gates| cells * gates as f64 / BEST_RATE);
                (pace - 1.25 * gpu_pace.unwrap_or(hope)) * horizon > RETURN * cost
            }
        })?;
        let Some(pace) = verdict else { return Ok(()) };
        match to_gpu(engine.as_ref(), self.open, rule, options) {
            Ok(gpu) => {
                let generation = run.generation().abridged();
                options.log(format_args!(
                    "gpu from generation {generation}: the run is long enough to repay the move"
                ));
                (*engine, self.processor_pace) = (Box::new(gpu), pace);
                self.clock.windows = 0;
            }
            Err(error) => {
                options.log(format_args!("staying on the processor: {error}"));
                self.is_ruled_out = true;
            }
        }
        Ok(())
    }

    fn run_on_gpu(
        &mut self,
        engine: &mut Box<dyn Engine>,
        run: &mut Run,
        rule: &Rule,
        options: &Options,
    ) -> Result<()> {
        let rival = self.processor_pace;
        // What was spent between calls, on a caller that reads the cells.
        let fetching = engine.take_transfer_time().as_secs_f64();
        self.clock.seconds += fetching;
        let outcome = self.time(engine.as_mut(), run, |pace, _| pace > rival);
        engine.take_transfer_time();
        let reason = match outcome {
            Ok(None) => return Ok(()),
            Ok(Some(_)) if fetching > 0.0 && self.trusts_history => {
                self.trusts_history = false;
                "the cells are looked at too often for the GPU".into()
            }
            Ok(Some(pace)) => {
                self.gpu_pace = Some(pace);
                "the GPU is slower".into()
            }
            Err(error @ Error::Device(_)) => {
                self.is_ruled_out = true;
                error.to_string()
            }
            Err(error) => return Err(error),
        };
        let generation = run.generation().abridged();
        options.log(format_args!("back on the processor from generation {generation}: {reason}"));
        let gpu = engine.windowed().expect("the GPU's engine is windowed");
        *engine = from_gpu(gpu, rule, options)?;
        self.clock.windows = 0;
        Ok(())
    }

    /// Runs `engine` until `is_decisive` is true of a pace and the generations that remain, and
    /// returns that pace. An engine's first window does not count, since it includes its start.
    fn time(
        &mut self,
        engine: &mut dyn Engine,
        run: &mut Run,
        mut is_decisive: impl FnMut(f64, f64) -> bool,
    ) -> Result<Option<f64>> {
        let Offload { clock, window, .. } = self;
        let (first, all) = (run.generation().clone(), run.remaining().to_f64());
        let (mut time, mut counted, mut verdict) = (Instant::now(), 0.0, None);
        let outcome = run.lend(engine, |generation: &Count| {
            let taken = generation.checked_sub(&first).map_or(0.0, |taken| taken.to_f64());
            let steps = taken - std::mem::replace(&mut counted, taken);
            clock.generations += steps;
            clock.all_generations += steps;
            clock.seconds += std::mem::replace(&mut time, Instant::now()).elapsed().as_secs_f64();
            if verdict.is_none() && clock.seconds >= *window && steps > 0.0 {
                let pace =
                    std::mem::take(&mut clock.seconds) / std::mem::take(&mut clock.generations);
                clock.windows += 1;
                verdict = (clock.windows > 1 && is_decisive(pace, all - taken)).then_some(pace);
            }
            verdict.is_some()
        });
        // A device works on after its last report.
        clock.seconds += time.elapsed().as_secs_f64();
        outcome.map(|()| verdict)
    }
}

fn board_of(rule: &Rule) -> Rect {
    rule.topology().area().expect("only a bounded board is moved")
}

fn to_gpu(engine: &dyn Engine, open: Opener, rule: &Rule, options: &Options) -> Result<Gpu> {
    let (mut gpu, area) = (Gpu::new(open, rule, options)?, board_of(rule));
    match engine.windowed() {
        Some(engine) => for_each_strip(&area, |corner, window| {
            engine.read(corner, window);
            gpu.write(corner, window)
        })?,
        None => gpu.write(&area.corner(), &engine.pattern()?.to_grid(&area)?)?,
    }
    Ok(gpu)
}

fn from_gpu(gpu: &dyn Windowed, rule: &Rule, options: &Options) -> Result<Box<dyn Engine>> {
    let area = board_of(rule);
    let mut intake = Intake::new(area.clone(), rule, options)?;
    for_each_strip(&area, |corner, window| {
        gpu.read(corner, window);
        intake.write(corner, window)
    })?;
    intake.finish()
}
