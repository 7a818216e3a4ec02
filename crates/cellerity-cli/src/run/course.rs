//! A run, with its stops on the way for rows of CSV and for checkpoints.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::Result;
use cellerity::{Count, Universe};

use super::checkpoint::Checkpoint;
use super::series::Series;
use crate::interrupt::Interrupt;
use crate::progress::Progress;

pub(super) struct Course<'a> {
    pub(super) universe: Universe,
    pub(super) series: Option<Series>,
    pub(super) checkpoint: Option<Checkpoint>,
    pub(super) interrupt: &'a Interrupt,
    pub(super) stepping: Duration,
}

impl Course<'_> {
    pub(super) fn run_until(&mut self, last: &Count) -> Result<()> {
        let mut progress = Progress::new(&self.universe, last, self.series.is_some());
        let outcome = self.run_in_stages(last, &mut progress);
        // The row of the generation at which it stopped early.
        let closed = self.series.as_mut().map_or(Ok(()), |series| series.finish(&self.universe));
        outcome.and(closed)
    }

    fn run_in_stages(&mut self, last: &Count, progress: &mut Progress) -> Result<()> {
        self.record()?;
        while self.universe.generation() < last {
            let next =
                self.series.as_ref().map(|series| series.next_after(self.universe.generation()));
            let stop = next.filter(|next| next < last).unwrap_or_else(|| last.clone());
            self.advance_to(&stop, progress)?;
            self.record()?;
        }
        Ok(())
    }

    fn advance_to(&mut self, stop: &Count, progress: &mut Progress) -> Result<()> {
        let Course { universe, series, checkpoint, interrupt, stepping } = self;
        while let Some(steps) = stop.checked_sub(universe.generation()).filter(|steps| *steps > 0) {
            if interrupt.is_requested() {
                return Err(cellerity::Error::Cancelled.into());
            }
            if let Some(checkpoint) =
                checkpoint.as_mut().filter(|file| file.is_due(universe.generation()))
            {
                series.as_mut().map_or(Ok(()), Series::flush)?;
                progress.hide();
                checkpoint.save_on_the_way(universe, interrupt);
            }
            let start = Instant::now();
            let outcome = universe.advance_with(steps, |generation| {
                progress.reached(generation);
                match interrupt.is_requested()
                    || checkpoint.as_ref().is_some_and(|file| file.is_due(generation))
                {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
            *stepping += start.elapsed();
            outcome.or_else(|error| {
                if matches!(error, cellerity::Error::Cancelled) { Ok(()) } else { Err(error) }
            })?;
        }
        Ok(())
    }

    fn record(&mut self) -> Result<()> {
        self.series.as_mut().map_or(Ok(()), |series| series.record(&self.universe))
    }
}
