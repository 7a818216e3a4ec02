//! The account of one call to advance.

use std::ops::ControlFlow;

use num_bigint::BigUint;

use crate::error::{Error, Result};
use crate::number::Count;

/// Counts generations as an engine takes them, and lets the caller watch and cancel.
pub(crate) struct Run<'a> {
    generation: &'a mut Count,
    remaining: Count,
    watch: &'a mut dyn FnMut(&Count) -> ControlFlow<()>,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        generation: &'a mut Count,
        steps: Count,
        watch: &'a mut dyn FnMut(&Count) -> ControlFlow<()>,
    ) -> Self {
        Run { generation, remaining: steps, watch }
    }

    /// How many generations to take next, up to `limit`; `None` when the run is finished.
    pub(crate) fn next_steps(&self, limit: u64) -> Option<u64> {
        Some(self.remaining.at_most(limit)).filter(|&steps| steps > 0)
    }

    /// Records `steps` generations taken. Fails if the caller wants no more.
    pub(crate) fn record(&mut self, steps: u64) -> Result<()> {
        self.generation.0 += steps;
        self.remaining.0 -= steps;
        match (self.watch)(self.generation) {
            ControlFlow::Break(()) if self.remaining != 0 => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    /// Passes over as many whole periods as remain, and returns their number.
    pub(crate) fn skip_periods(&mut self, period: u64) -> Count {
        let periods = &self.remaining.0 / period;
        self.generation.0 += &periods * period;
        self.remaining.0 %= period;
        if periods != BigUint::ZERO {
            // A wish to cancel is heard at the next report, if there is anything left to do.
            let _ = (self.watch)(self.generation);
        }
        Count(periods)
    }
}
