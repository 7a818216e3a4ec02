//! Moving a board to a GPU under `auto`, and back.
//!
//! A run starts on the processor, and is timed. The [`Judge`] says when to move it. A GPU that fails
//! gives it back for good.

use std::time::Instant;

use super::device::{self, Opener};
use super::engine::Gpu;
use super::judge::{Judge, Verdict};
use super::shader::RuleCode;
use crate::engine::{Engine, Intake, Run, Windowed, for_each_strip};
use crate::error::{Error, Result};
use crate::geometry::Rect;
use crate::options::{EngineKind, Options};
use crate::rule::Rule;

/// A smaller board cannot keep a GPU busy.
const FEWEST_CELLS: f64 = 4e6;

/// Gates times cells a second, hoped for on a fast GPU. Only a trial can tell how slow this one is.
const BEST_RATE: f64 = 5e14;

pub(crate) struct Offload {
    pub(super) open: Opener,
    pub(super) judge: Option<Judge>,
    pub(super) is_ruled_out: bool,
}

impl Default for Offload {
    fn default() -> Self {
        Offload { open: device::open_real, judge: None, is_ruled_out: false }
    }
}

impl Offload {
    pub(crate) fn advance(
        &mut self,
        engine: &mut Box<dyn Engine>,
        run: &mut Run,
        rule: &Rule,
        options: &Options,
    ) -> Result<()> {
        let bounds = rule.topology().bounds();
        let cells = bounds.map_or(0.0, |board| board.width as f64 * board.height as f64);
        let may_move =
            options.engine == EngineKind::Auto && options.link.is_none() && cells >= FEWEST_CELLS;
        while may_move && run.next_steps(1).is_some() {
            let judge = self.judge.get_or_insert_with(|| Judge::new(cells * rule.planes() as f64));
            if engine.kind() == EngineKind::Gpu {
                let verdict = run_on_gpu(engine.as_mut(), run, judge);
                self.leave_gpu(verdict, engine, run, rule, options)?;
            } else if self.is_ruled_out {
                break;
            } else {
                let hope = || {
                    RuleCode::new(rule)
                        .map_or(f64::INFINITY, |code| cells * code.gates as f64 / BEST_RATE)
                };
                let moves = |generations, seconds, remaining| {
                    judge.on_processor(generations, seconds, remaining, hope).then_some(())
                };
                if timed(engine.as_mut(), run, moves)?.is_some() {
                    self.take_gpu(engine, run, rule, options);
                }
            }
        }
        engine.advance(run)
    }

    fn take_gpu(
        &mut self,
        engine: &mut Box<dyn Engine>,
        run: &Run,
        rule: &Rule,
        options: &Options,
    ) {
        // Having no GPU is nothing to warn of.
        if let Err(absence @ Error::Device(_)) = (self.open)() {
            self.is_ruled_out = true;
            return options.log(format_args!("staying on the processor: {absence}"));
        }
        match to_gpu(engine.as_ref(), self.open, rule, options) {
            Ok(gpu) => {
                let generation = run.generation().abridged();
                options.log(format_args!(
                    "gpu from generation {generation}: the run is long enough to repay the move"
                ));
                *engine = Box::new(gpu);
            }
            Err(error) => {
                self.is_ruled_out = true;
                options.warn(format_args!(
                    "the run stays on the processor, as it cannot use the GPU: {error}"
                ));
            }
        }
    }

    /// If that is what `outcome` calls for.
    fn leave_gpu(
        &mut self,
        outcome: Result<Option<Verdict>>,
        engine: &mut Box<dyn Engine>,
        run: &Run,
        rule: &Rule,
        options: &Options,
    ) -> Result<()> {
        let news =
            || format!("back on the processor from generation {}", run.generation().abridged());
        match outcome {
            Ok(Some(Verdict::Slower)) => options.log(format_args!("{}: the GPU is slower", news())),
            Ok(Some(Verdict::FetchedTooOften)) => {
                options.log(format_args!("{}: the cells are fetched too often", news()));
            }
            Ok(Some(Verdict::TimeToCompare)) => {
                options.log(format_args!("{}: to see whether that has become faster", news()));
            }
            Err(error @ Error::Device(_)) => {
                self.is_ruled_out = true;
                options.warn(format_args!("{}: {error}", news()));
            }
            other => return other.map(drop),
        }
        let gpu = engine.windowed().expect("the GPU's engine is windowed");
        *engine = Intake::copy(&board_of(rule), rule, options, |corner, window| {
            gpu.read(corner, window)
        })?;
        Ok(())
    }
}

fn run_on_gpu(
    engine: &mut dyn Engine,
    run: &mut Run,
    judge: &mut Judge,
) -> Result<Option<Verdict>> {
    let mut fetching = engine.take_transfer_time().as_secs_f64();
    let verdict = timed(engine, run, |generations, seconds, _| {
        judge.on_gpu(generations, seconds, std::mem::take(&mut fetching))
    });
    // Those within the run are in its time already.
    engine.take_transfer_time();
    verdict
}

/// Runs `engine` until `decide` has an answer. That is given the generations and the seconds since its
/// last call, and the generations that remain.
fn timed<T>(
    engine: &mut dyn Engine,
    run: &mut Run,
    mut decide: impl FnMut(f64, f64, f64) -> Option<T>,
) -> Result<Option<T>> {
    let (mut reached, mut remaining) = (run.generation().clone(), run.remaining().to_f64());
    let (mut time, mut answer) = (Instant::now(), None);
    run.lend(engine, |generation| {
        let steps = generation.checked_sub(&reached).map_or(0.0, |steps| steps.to_f64());
        let seconds = std::mem::replace(&mut time, Instant::now()).elapsed().as_secs_f64();
        (reached, remaining) = (generation.clone(), remaining - steps);
        answer = answer.take().or_else(|| decide(steps, seconds, remaining));
        answer.is_some()
    })?;
    // A device works on after its last report.
    Ok(answer.or_else(|| decide(0.0, time.elapsed().as_secs_f64(), remaining)))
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
