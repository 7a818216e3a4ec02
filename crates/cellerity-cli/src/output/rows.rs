//! Rows of CSV on standard output, as a run goes.

use std::io::{self, BufWriter, ErrorKind, Stdout, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};

/// Rows come as the run goes, but a quick run does not pay for a write for each.
const BETWEEN_FLUSHES: Duration = Duration::from_millis(20);

/// If they cannot be written, as when `head` has had enough, a run that has files to save goes on
/// without them.
pub(crate) struct Rows {
    output: io::Result<BufWriter<Stdout>>,
    last_flush: Option<Instant>,
}

impl Rows {
    pub(crate) fn new() -> Self {
        Rows { output: Ok(BufWriter::new(io::stdout())), last_flush: None }
    }

    pub(crate) fn have_failed(&self) -> bool {
        self.output.is_err()
    }

    /// Writes a row in one piece, so that a run that is killed leaves whole rows.
    pub(crate) fn print(&mut self, row: &str) {
        self.attempt(|output| output.write_all(row.as_bytes()));
        if self.last_flush.is_none_or(|time| time.elapsed() > BETWEEN_FLUSHES) {
            self.flush();
        }
    }

    pub(crate) fn flush(&mut self) {
        self.last_flush = Some(Instant::now());
        self.attempt(Write::flush);
    }

    fn attempt(&mut self, write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>) {
        if let Ok(Err(error)) = self.output.as_mut().map(write) {
            self.output = Err(error);
        }
    }

    /// A closed pipe is no failure.
    pub(crate) fn finish(mut self) -> Result<()> {
        self.flush();
        match self.output {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            output => output.map(drop).context("cannot write to standard output"),
        }
    }
}
