//! A run, with its stops on the way for rows of CSV and for checkpoints.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use cellerity::{Count, Error, Stops, Universe, Work};

use super::series::Series;
use crate::checkpoint::Saver;
use crate::interrupt::Interrupt;
use crate::output::message;
use crate::output::progress::Progress;

pub(super) struct Runner<'a> {
    pub(super) universe: Universe,
    pub(super) series: Option<Series>,
    pub(super) saver: Saver<'a>,
    /// Whether anything but the rows is wanted of the run.
    pub(super) has_files: bool,
    pub(super) interrupt: &'a Interrupt,
    /// The time spent in the engine.
    pub(super) stepping: Duration,
}

impl Runner<'_> {
    pub(super) fn run_until(&mut self, last: &Count) -> Result<()> {
        let mut progress = Progress::new(&self.universe, last, self.series.is_some());
        let first = self.universe.generation();
        let stops = self.series.as_ref().map(|series| Stops::new(first, last, &series.interval));
        let mut later_rows = stops.transpose()?.into_iter().flatten().skip(1);
        self.record();
        while self.universe.generation() < last {
            let have_rows_failed = self.series.iter().any(|series| series.rows.have_failed());
            if have_rows_failed && !self.has_files {
                break;
            }
            let next_row = later_rows.next().filter(|_| !have_rows_failed);
            let stop = next_row.unwrap_or_else(|| last.clone());
            let outcome = self.advance_to(&stop, &mut progress);
            // The generation at which it stops early has a row too.
            self.record();
            outcome?;
        }
        Ok(())
    }

    pub(super) fn run_backwards(&mut self, steps: &Count) -> Result<()> {
        let (start, first) = (Instant::now(), self.universe.generation().clone());
        let mut progress = Progress::new(&self.universe, &(&first + steps), false);
        let outcome = self.universe.run_backwards_with(steps, |undone| {
            progress.reached(&(&first + undone));
            self.interrupt.flow()
        });
        self.stepping += start.elapsed();
        outcome?;
        progress.hide();
        if *steps > first {
            let parity = if *self.universe.generation() == 0 {
                "0, since it is even"
            } else {
                "1, since it is odd"
            };
            message::print(
                "note",
                format!("the generation reached is before 0, and is given as {parity}"),
            );
        }
        Ok(())
    }

    fn advance_to(&mut self, stop: &Count, progress: &mut Progress) -> Result<()> {
        let Runner { universe, series, saver, interrupt, stepping, .. } = self;
        while let Some(steps) = stop.checked_sub(universe.generation()).filter(|steps| *steps > 0) {
            if interrupt.is_requested() {
                return Err(Error::Cancelled.into());
            }
            if saver.is_due() {
                // So that the rows are never behind a checkpoint.
                series.iter_mut().for_each(|series| series.rows.flush());
                progress.hide();
                saver.save_if_due(Work::Universe(universe))?;
            }
            let (start, first) = (Instant::now(), universe.generation().clone());
            let outcome = universe.advance_with(steps, |generation| {
                progress.reached(generation);
                // One of HashLife's long steps would only be begun again.
                match *generation != first && saver.is_due() {
                    true => ControlFlow::Break(()),
                    false => interrupt.flow(),
                }
            });
            *stepping += start.elapsed();
            outcome.or_else(
                |error| if matches!(error, Error::Cancelled) { Ok(()) } else { Err(error) },
            )?;
        }
        Ok(())
    }

    fn record(&mut self) {
        self.series.iter_mut().for_each(|series| series.record(&self.universe));
    }
}
