//! The progress of one call to advance. An engine reports each slice of generations here, so after a
//! cancellation or an error the cells are whole and their generation is known.

use std::ops::ControlFlow;
use std::time::Duration;

use num_bigint::BigUint;

use crate::base::{Count, Error, Result};
use crate::platform::Instant;

/// A part of a run, by the clock.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    /// From its first report after this long, an engine sees the run as finished.
    pub(super) seconds: f64,
    /// See [`Run::is_overdue`].
    pub(super) most_seconds: f64,
}

impl Slice {
    pub(super) fn of(seconds: f64) -> Self {
        Slice { seconds, most_seconds: seconds }
    }
}

/// Counts generations as an engine takes them, and lets the caller watch and cancel.
pub(crate) struct Run<'a> {
    generation: &'a mut Count,
    remaining: Count,
    watch: &'a mut dyn FnMut(&Count) -> ControlFlow<()>,
    pause: Option<Instant>,
    deadline: Option<Instant>,
    is_paused: bool,
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        generation: &'a mut Count,
        steps: Count,
        watch: &'a mut dyn FnMut(&Count) -> ControlFlow<()>,
    ) -> Self {
        Run { generation, remaining: steps, watch, pause: None, deadline: None, is_paused: false }
    }

    pub(super) fn generation(&self) -> &Count {
        self.generation
    }

    /// The parity of the generation, on which the step of a rule with two phases depends.
    pub(super) fn phase(&self) -> usize {
        self.generation.0.bit(0).into()
    }

    pub(super) fn remaining(&self) -> &Count {
        &self.remaining
    }

    /// Calls `advance` for a slice of the run.
    pub(super) fn for_slice<T>(&mut self, slice: Slice, advance: impl FnOnce(&mut Self) -> T) -> T {
        let start = Instant::now();
        let after = |seconds| start.checked_add(Duration::try_from_secs_f64(seconds).ok()?);
        (self.pause, self.deadline) = (after(slice.seconds), after(slice.most_seconds));
        let outcome = advance(self);
        (self.pause, self.deadline, self.is_paused) = (None, None, false);
        outcome
    }

    /// Whether an engine that can go on with a step later should leave it unfinished.
    pub(super) fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|time| Instant::now() >= time)
    }

    /// How many generations to take next, up to `limit`; `None` when the run is finished.
    pub(super) fn next_steps(&self, limit: u64) -> Option<u64> {
        Some(self.remaining.at_most(limit)).filter(|&steps| steps > 0 && !self.is_paused)
    }

    /// How many generations to take next, up to 2^`exponent`; `None` when the run is finished.
    pub(super) fn next_long_steps(&self, exponent: u64) -> Option<BigUint> {
        self.next_steps(1).map(|_| match self.remaining.0.bits() > exponent {
            true => BigUint::from(1u8) << exponent,
            false => self.remaining.0.clone(),
        })
    }

    /// Records `steps` generations taken. Fails if the caller wants no more.
    pub(super) fn record(&mut self, steps: impl Into<Count>) -> Result<()> {
        let Count(steps) = steps.into();
        self.generation.0 += &steps;
        self.remaining.0 -= steps;
        self.is_paused = self.pause.is_some_and(|time| Instant::now() >= time);
        self.check_in()
    }

    /// Reports the generation reached, in the course of a long step too. Fails if the caller wants
    /// no more.
    pub(super) fn check_in(&mut self) -> Result<()> {
        match self.watch() {
            ControlFlow::Break(()) if self.remaining != 0 => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }

    pub(super) fn watch(&mut self) -> ControlFlow<()> {
        (self.watch)(self.generation)
    }

    /// Takes back `steps` generations that were recorded, and whose cells have been lost.
    #[cfg(feature = "gpu")]
    pub(super) fn go_back(&mut self, steps: u64) {
        self.generation.0 -= steps;
        self.remaining.0 += steps;
    }

    /// The whole periods that remain.
    pub(super) fn periods_left(&self, period: u64) -> Count {
        &self.remaining / period
    }

    pub(super) fn skip(&mut self, periods: Count, period: u64) {
        if periods != 0 {
            // A wish to cancel is heard at the next report, if there is anything left to do.
            let _ = self.record(periods * period);
        }
    }
}
