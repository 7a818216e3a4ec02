//! The densities over time.

use std::io::{self, BufWriter, Stdout, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use cellerity::ecology::Lattice;

use crate::ecology::densities_csv;

/// Rows come as the run goes, but a quick run does not pay for a write for each.
const BETWEEN_FLUSHES: Duration = Duration::from_millis(20);

pub(super) struct Series {
    header: String,
    /// It stands once, in the first row.
    record: String,
    sites: f64,
    /// Each time, with the density of each species.
    pub(super) samples: Vec<(f64, Vec<f64>)>,
    /// Where the rows go as they come, and when they last did.
    output: Option<(BufWriter<Stdout>, Instant)>,
}

impl Series {
    pub(super) fn new(lattice: &Lattice, is_printed: bool) -> Self {
        Series {
            header: densities_csv::header(lattice.model()),
            record: densities_csv::record(lattice),
            sites: lattice.states().len() as f64,
            samples: Vec::new(),
            output: is_printed.then(|| (BufWriter::new(io::stdout()), Instant::now())),
        }
    }

    /// Unless this time has its sample already.
    pub(super) fn add(&mut self, lattice: &Lattice) -> Result<()> {
        if self.samples.last().is_some_and(|&(time, _)| time >= lattice.time()) {
            return Ok(());
        }
        self.samples.push((lattice.time(), lattice.densities()));
        let Some(row) = self.output.is_some().then(|| self.row(self.samples.len() - 1)) else {
            return Ok(());
        };
        let (output, flushed) = self.output.as_mut().expect("there is a row for it");
        output.write_all(row.as_bytes()).context("cannot write to standard output")?;
        if self.samples.len() == 1 || flushed.elapsed() > BETWEEN_FLUSHES {
            self.flush()
        } else {
            Ok(())
        }
    }

    pub(super) fn flush(&mut self) -> Result<()> {
        let Some((output, flushed)) = &mut self.output else { return Ok(()) };
        *flushed = Instant::now();
        output.flush().context("cannot write to standard output")
    }

    pub(super) fn write(&self, output: &mut dyn Write) -> io::Result<()> {
        let mut output = BufWriter::new(output);
        (0..self.samples.len())
            .try_for_each(|index| output.write_all(self.row(index).as_bytes()))?;
        output.flush()
    }

    /// The first comes with the header.
    fn row(&self, index: usize) -> String {
        let (time, densities) = &self.samples[index];
        let (header, record) = if index == 0 { (&*self.header, &*self.record) } else { ("", "") };
        format!("{header}{}", densities_csv::row(*time, densities, self.sites, record))
    }
}
