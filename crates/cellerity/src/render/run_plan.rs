//! A run with a stop every so many generations, for a frame or a point.

use std::ops::Range;

use crate::base::{Count, Error, Result, Stops, Watch, check_cancelled};
use crate::universe::Universe;

const MOST_STEPS: u64 = 1_000_000;

pub(super) struct RunPlan {
    pub(super) generations: Count,
    pub(super) step: Count,
    steps: u64,
}

impl RunPlan {
    /// With no `step`, it takes at most `usual_steps`. A step must not be 0.
    pub(super) fn new(generations: Count, step: Option<Count>, usual_steps: u64) -> Result<Self> {
        let rounded_up = |by: &Count| (&generations + by - 1) / by;
        let step = step.unwrap_or_else(|| usual_step(rounded_up(&usual_steps.into())));
        match rounded_up(&step).to_u64() {
            Some(steps @ ..=MOST_STEPS) => Ok(RunPlan { generations, step, steps }),
            _ => Err(Error::Invalid(format!(
                "{} generations in steps of {} are over a million steps; take longer ones",
                generations.abridged(),
                step.abridged()
            ))),
        }
    }

    /// A plan for as many generations, with no stop on the way.
    pub(super) fn direct(&self) -> Self {
        let (generations, steps) = (self.generations.clone(), self.steps.min(1));
        RunPlan { step: generations.clone(), generations, steps }
    }

    /// Runs a copy of `start`. `visit` is given it, and the generations taken, at the start and after each
    /// step. The last step can be shorter. `watch` sees this as the `part` of some larger work.
    pub(super) fn run(
        &self,
        start: &Universe,
        watch: Watch<f64>,
        part: Range<f64>,
        mut visit: impl FnMut(&Universe, &Count) -> Result<()>,
    ) -> Result<()> {
        visit(start, &Count::default())?;
        if self.steps == 0 {
            return Ok(());
        }
        let mut universe = start.try_clone()?;
        for (index, stop) in Stops::new(0, &self.generations, &self.step)?.skip(1).enumerate() {
            let done = part.start + (part.end - part.start) * index as f64 / self.steps as f64;
            check_cancelled(watch(done))?;
            let steps = start.generation() + &stop - universe.generation();
            universe.advance_with(steps, |_| watch(done))?;
            visit(&universe, &stop)?;
        }
        Ok(())
    }
}

/// A short step shares no factor with the periods 2 and 3, which would then seem to stand still. A long
/// one is a power of two, which HashLife takes many times faster.
fn usual_step(least: Count) -> Count {
    match least.to_u64() {
        Some(least @ ..=4096) => {
            (least..).find(|step| step % 2 != 0 && step % 3 != 0).unwrap_or(1).into()
        }
        _ => Count(num_bigint::BigUint::from(1u8) << (least.0 - 1u8).bits()),
    }
}
