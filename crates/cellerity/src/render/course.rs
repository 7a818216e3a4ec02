//! A run with a stop every so many generations, for a frame or a point.

use std::ops::{ControlFlow, Range};

use crate::error::{Error, Result};
use crate::number::Count;
use crate::universe::Universe;

const MOST_STEPS: u64 = 1_000_000;

/// Told the share of the work that is done.
pub(super) type Watch<'a> = &'a mut dyn FnMut(f64) -> ControlFlow<()>;

pub(super) struct Course {
    pub(super) generations: Count,
    pub(super) step: Count,
    steps: u64,
}

impl Course {
    /// With no `step`, it takes at most `usual_steps`. A step must not be 0.
    pub(super) fn new(generations: Count, step: Option<Count>, usual_steps: u64) -> Result<Self> {
        let rounded_up = |by: &Count| Count((&generations.0 + &by.0 - 1u8) / &by.0);
        let step = step.unwrap_or_else(|| usual_step(rounded_up(&usual_steps.into())));
        match rounded_up(&step).to_u64() {
            Some(steps @ ..=MOST_STEPS) => Ok(Course { generations, step, steps }),
            _ => Err(Error::Invalid(format!(
                "{} generations in steps of {} are over a million steps; take longer ones",
                generations.abridged(),
                step.abridged()
            ))),
        }
    }

    /// The same generations with no stop on the way.
    pub(super) fn direct(&self) -> Self {
        let (generations, steps) = (self.generations.clone(), self.steps.min(1));
        Course { step: generations.clone(), generations, steps }
    }

    /// Runs a copy of `start`. `visit` is given it, and the generations taken, at the start and after each
    /// step. The last step can be shorter. `watch` sees this as the `part` of some larger work.
    pub(super) fn run(
        &self,
        start: &Universe,
        watch: Watch,
        part: Range<f64>,
        mut visit: impl FnMut(&Universe, &Count) -> Result<()>,
    ) -> Result<()> {
        let mut taken = Count::default();
        visit(start, &taken)?;
        if self.steps == 0 {
            return Ok(());
        }
        let mut universe = start.fork()?;
        for index in 0..self.steps {
            let done = part.start + (part.end - part.start) * index as f64 / self.steps as f64;
            if watch(done).is_break() {
                return Err(Error::Cancelled);
            }
            let step = Count(&self.generations.0 - &taken.0).min(self.step.clone());
            taken = &taken + &step;
            universe.advance_with(step, |_| watch(done))?;
            visit(&universe, &taken)?;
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
