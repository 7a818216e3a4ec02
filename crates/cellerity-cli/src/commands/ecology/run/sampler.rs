//! Running a lattice from one sample to the next, with its snapshots and checkpoints on the way.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use cellerity::ecology::Run;
use cellerity::{Error, Work};

use super::outputs::Outputs;
use super::{Args, series};
use crate::checkpoint::Saver;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::rows::Rows;
use crate::output::{message, progress};

/// A *sample* is a stop for a row, a point and a frame. There is one wherever the run ends.
pub(super) struct Sampler<'a> {
    pub(super) run: Run,
    pub(super) saver: Saver<'a>,
    pub(super) rows: Option<Rows>,
    /// A snapshot that cannot be saved is the last to be tried, but the run goes on.
    pub(super) saving: Result<()>,
    /// Why it has stopped short, if it has.
    pub(super) outcome: Result<()>,
    outputs: &'a Outputs,
    interrupt: &'a Interrupt,
    show: Box<dyn FnMut(f64)>,
    /// The times still to come, the next one last. `None` if they are those of the samples.
    snapshots: Option<Vec<f64>>,
}

impl<'a> Sampler<'a> {
    pub(super) fn new(
        args: &Args,
        run: Run,
        saver: Saver<'a>,
        outputs: &'a Outputs,
        interrupt: &'a Interrupt,
    ) -> Result<Self> {
        let (lattice, prints_rows) = (run.lattice(), args.output.style.csv);
        let sites = lattice.states().len();
        let end = run.schedule().time.on(sites);
        let mut snapshots: Vec<_> = args.at.iter().map(|time| time.on(sites)).collect();
        snapshots.sort_by(|one, other| other.total_cmp(one));
        ensure!(snapshots.first() <= Some(&end), "--at has a time after the end at --time {end}");
        let is_past = |time: &mut f64| lattice.check_time(*time).is_err();
        for time in snapshots.extract_if(.., is_past) {
            if !outputs.has_saved_snapshot(time) {
                message::print("note", format_args!("the run is past its snapshot at {time}"));
            }
        }

        let mut rows = prints_rows.then(Rows::new);
        if let Some(rows) = &mut rows {
            (0..run.samples().len()).for_each(|sample| rows.print(&series::row(&run, sample)));
        }
        Ok(Sampler {
            // Rows on the same terminal show the progress themselves, and the bar would garble them.
            show: match prints_rows && io::stdout().is_terminal() {
                true => Box::new(drop),
                false => Box::new(progress::running_lattice(end)),
            },
            snapshots: Some(snapshots).filter(|_| !args.at.is_empty()),
            saving: Ok(()),
            outcome: Ok(()),
            run,
            saver,
            rows,
            outputs,
            interrupt,
        })
    }

    /// Goes on to the next sample, unless the run is over. Returns whether there was one.
    pub(super) fn next_sample(&mut self) -> bool {
        let is_unwanted = self.rows.as_ref().is_some_and(Rows::have_failed)
            && self.outputs.is_empty()
            && self.saver.path().is_none();
        let Some(time) = self.run.next_time().filter(|_| self.outcome.is_ok() && !is_unwanted)
        else {
            return false;
        };
        self.outcome = self.go_to_sample(time);
        if self.snapshots.is_none() {
            self.take_snapshot();
        }
        let is_new = self.run.take_sample().unwrap_or_else(|error| {
            self.outcome = Err(error.into());
            false
        });
        if let Some(rows) = self.rows.as_mut().filter(|_| is_new) {
            rows.print(&series::row(&self.run, self.run.samples().len() - 1));
        }
        is_new
    }

    fn go_to_sample(&mut self, sample: f64) -> Result<()> {
        while let Some(&time) = self.snapshots.as_ref().and_then(|times| times.last())
            && time <= sample
        {
            self.advance_to(time)?;
            if self.run.lattice().time() != time {
                break;
            }
            self.take_snapshot();
            self.snapshots.as_mut().and_then(Vec::pop);
        }
        self.advance_to(sample)
    }

    fn take_snapshot(&mut self) {
        if self.saving.is_ok() {
            self.saving = self.outputs.save_snapshots(self.run.lattice(), self.interrupt);
        }
    }

    fn advance_to(&mut self, time: f64) -> Result<()> {
        let Sampler { run, saver, interrupt, show, .. } = self;
        while !interrupt.was_signalled() {
            saver.save_if_due(Work::Run(run))?;
            let watch = |time| {
                show(time);
                if saver.is_due() { ControlFlow::Break(()) } else { interrupt.flow() }
            };
            match interrupt.deferred(StopAt::FirstSignal, || run.advance_to_with(time, watch)) {
                Err(Error::Cancelled) => {}
                outcome => return Ok(outcome?),
            }
        }
        Err(Error::Cancelled.into())
    }

    /// Takes the samples that are left.
    pub(super) fn finish(&mut self) {
        while self.next_sample() {}
        self.show = Box::new(drop);
        if let Some(time) = self.snapshots.as_ref().and_then(|times| times.last()) {
            message::print("note", format_args!("the run ended before its snapshot at {time}"));
        }
    }
}
