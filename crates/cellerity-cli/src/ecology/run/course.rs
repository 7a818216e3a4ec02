//! Taking a lattice from stop to stop.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use cellerity::Error;
use cellerity::ecology::{Lattice, Time, sample_times};

use super::Args;
use super::outputs::Outputs;
use super::series::Series;

use crate::interrupt::{Interrupt, StopAt};
use crate::{message, progress};

/// A *sample* is a stop for a row, a point and a frame. There is one wherever the run ends.
pub(super) struct Course<'a> {
    lattice: Lattice,
    series: Series,
    outputs: &'a Outputs,
    interrupt: &'a Interrupt,
    show: Box<dyn FnMut(f64)>,
    survivors: Option<usize>,
    /// The times still to come, the next one last.
    samples: Vec<f64>,
    /// The same; `None` if they are those of the samples.
    snapshots: Option<Vec<f64>>,
    /// A snapshot that cannot be saved is the last to be tried, but the run goes on.
    saving: Result<()>,
}

impl<'a> Course<'a> {
    pub(super) fn new(
        args: &Args,
        lattice: Lattice,
        outputs: &'a Outputs,
        interrupt: &'a Interrupt,
    ) -> Result<Self> {
        let units = |time: &Time| time.on(lattice.states().len());
        let (first, end, prints_rows) =
            (units(&args.skip), units(&args.time), args.output.style.csv);
        lattice.check_time(end)?;
        let mut snapshots: Vec<_> = args.at.iter().map(units).collect();
        snapshots.sort_by(|one, other| other.total_cmp(one));

        ensure!(snapshots.first() <= Some(&end), "--at has a time after the end at --time {end}");
        let species = lattice.model().species();
        ensure!(
            args.survivors.is_none_or(|survivors| (1..species).contains(&survivors)),
            "of {species} species, --survivors must be from 1 to {}",
            species - 1
        );
        let mut samples =
            sample_times(first, end, args.every.as_ref().map(units), args.survivors.is_some())?;
        // They are kept until the end, so that a file is replaced whole.
        ensure!(
            samples.len() * species <= 1 << 24,
            "so many samples of {species} species need a longer --every"
        );
        samples.reverse();
        Ok(Course {
            series: Series::new(&lattice, prints_rows),
            // Rows on the same terminal show the progress themselves, and the bar would garble them.
            show: match prints_rows && io::stdout().is_terminal() {
                true => Box::new(drop),
                false => Box::new(progress::living(end)),
            },
            saving: Ok(()),
            survivors: args.survivors,
            snapshots: Some(snapshots).filter(|times| !times.is_empty()),
            lattice,
            outputs,
            interrupt,
            samples,
        })
    }

    /// Goes on to the next sample, unless the run is over.
    pub(super) fn next_sample(&mut self) -> Result<Option<&Lattice>> {
        let Some(sample) = self.samples.pop() else { return Ok(None) };
        while let Some(&time) = self.snapshots.as_ref().and_then(|times| times.last())
            && time <= sample
        {
            self.advance_to(time)?;
            if self.lattice.time() != time {
                break;
            }
            self.take_snapshot();
            self.snapshots.as_mut().and_then(Vec::pop);
        }
        self.advance_to(sample)?;
        if self.is_cut_short() {
            self.samples.clear();
        }
        if self.snapshots.is_none() {
            self.take_snapshot();
        }
        self.series.add(&self.lattice)?;
        Ok(Some(&self.lattice))
    }

    fn take_snapshot(&mut self) {
        if self.saving.is_ok() {
            self.saving = self.outputs.save_snapshots(&self.lattice, self.interrupt);
        }
    }

    fn is_cut_short(&self) -> bool {
        self.interrupt.was_pressed() || Some(self.lattice.survivors()) <= self.survivors
    }

    fn advance_to(&mut self, time: f64) -> Result<()> {
        if self.is_cut_short() {
            return Ok(());
        }
        let watch = |time| {
            (self.show)(time);
            if self.interrupt.was_pressed() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let advance = || self.lattice.advance_to_with(time, self.survivors, watch);
        match self.interrupt.deferred(StopAt::FirstPress, advance) {
            Ok(()) | Err(Error::Cancelled) => Ok(()),
            Err(error) => Err(error.into()),
        }
    }

    /// Takes the samples that are left. Also returns whether the snapshots were saved.
    pub(super) fn finish(mut self) -> Result<(Lattice, Series, Result<()>)> {
        let interrupt = self.interrupt;
        interrupt.deferred(StopAt::FirstPress, || {
            while self.next_sample()?.is_some() {}
            self.series.flush()
        })?;
        if let Some(time) = self.snapshots.and_then(|mut times| times.pop()) {
            message::print("note", format_args!("the run ended before its snapshot at {time}"));
        }
        Ok((self.lattice, self.series, self.saving))
    }
}
