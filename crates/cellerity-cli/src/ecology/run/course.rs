//! Taking a lattice from stop to stop.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use cellerity::Error;
use cellerity::ecology::{Lattice, Time};

use super::Args;
use super::outputs::Outputs;
use super::series::Series;
use crate::ecology::text::to_digits;
use crate::interrupt::{Interrupt, StopAt};
use crate::progress;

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
        ensure!(first <= end, "--skip is {first}, which is after the end at --time {end}");
        ensure!(snapshots.first() <= Some(&end), "--at has a time after the end at --time {end}");
        let species = lattice.model().species();
        ensure!(
            args.survivors.is_none_or(|survivors| (1..species).contains(&survivors)),
            "of {species} species, --survivors must be from 1 to {}",
            species - 1
        );
        let every = args.every.as_ref().map_or_else(|| usual_interval(end - first), units);
        ensure!(every > 0.0, "--every must be over 0");
        // They are kept until the end, so that a file is replaced whole.
        let most = (4_000_000 / (species + 1)) as f64;
        let count = ((end - first) / every).ceil();
        ensure!(count <= most, "--every {every} gives over {most} rows; take a longer one");
        let mut samples: Vec<_> = (0..count as u64)
            .map(|index| to_digits(first + index as f64 * every, 14).max(first))
            .filter(|&time| time < end)
            .chain([end])
            .collect();
        samples.reverse();
        Ok(Course {
            series: Series::new(&lattice, prints_rows),
            // Rows on the same terminal show the progress themselves, and the bar would garble them.
            show: match prints_rows && io::stdout().is_terminal() {
                true => Box::new(drop),
                false => Box::new(progress::living(end)),
            },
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
        while let Some(time) = self.snapshots.as_mut().and_then(|at| at.pop_if(|at| *at <= sample))
        {
            self.advance_to(time)?;
            if self.lattice.time() == time {
                self.outputs.save_snapshots(&self.lattice, self.interrupt)?;
            }
        }
        self.advance_to(sample)?;
        if self.is_cut_short() {
            self.samples.clear();
        }
        if self.snapshots.is_none() {
            self.outputs.save_snapshots(&self.lattice, self.interrupt)?;
        }
        self.series.add(&self.lattice)?;
        Ok(Some(&self.lattice))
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

    /// Takes the samples that are left.
    pub(super) fn finish(mut self) -> Result<(Lattice, Series)> {
        let interrupt = self.interrupt;
        interrupt.deferred(StopAt::FirstPress, || {
            while self.next_sample()?.is_some() {}
            self.series.flush()
        })?;
        Ok((self.lattice, self.series))
    }
}

/// The least of 1, 2, 5, 10... and their tenths that gives at most 200 intervals.
fn usual_interval(span: f64) -> f64 {
    let round = (-9..).flat_map(|power| [1, 2, 5].map(|digit| format!("{digit}e{power}")));
    round.flat_map(|text| text.parse()).find(|interval| 200.0 * interval >= span).unwrap_or(span)
}
