//! A run, with its stops on the way for rows of CSV and for checkpoints.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use cellerity::{Count, Error, Universe, Work};

use super::series::Series;
use crate::checkpoint::Saver;
use crate::interrupt::Interrupt;
use crate::output::progress::Progress;

pub(super) struct Course<'a> {
    pub(super) universe: Universe,
    pub(super) series: Option<Series>,
    pub(super) saver: Saver<'a>,
    /// Whether anything but the rows is wanted of the run.
    pub(super) has_files: bool,
    pub(super) interrupt: &'a Interrupt,
    pub(super) stepping: Duration,
}

impl Course<'_> {
    pub(super) fn run_until(&mut self, last: &Count) -> Result<()> {
        let mut progress = Progress::new(&self.universe, last, self.series.is_some());
        self.record();
        while self.universe.generation() < last {
            let series = self.series.as_ref().filter(|series| !series.rows.have_failed());
            if self.series.is_some() && series.is_none() && !self.has_files {
                break;
            }
            let next = series.map(|series| series.next_after(self.universe.generation()));
            let stop = next.filter(|next| next < last).unwrap_or_else(|| last.clone());
            let outcome = self.advance_to(&stop, &mut progress);
            // The generation at which it stops early has a row too.
            self.record();
            outcome?;
        }
        Ok(())
    }

    fn advance_to(&mut self, stop: &Count, progress: &mut Progress) -> Result<()> {
        let Course { universe, series, saver, interrupt, stepping, .. } = self;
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
