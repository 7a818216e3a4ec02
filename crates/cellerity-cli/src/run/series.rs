//! The population over time, as CSV on standard output.

use std::io::{self, BufWriter, Stdout, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cellerity::{Count, Rule, Universe};

/// Rows come as the run goes, but a quick run does not pay for a write for each.
const BETWEEN_FLUSHES: Duration = Duration::from_millis(20);

pub(super) fn parse_interval(text: &str) -> Result<Count> {
    let interval = text.parse()?;
    ensure!(interval > 0, "expected a whole number from 1 up");
    Ok(interval)
}

pub(super) struct Series {
    interval: Count,
    /// A cyclic rule's colours each get a column.
    states: usize,
    output: BufWriter<Stdout>,
    last_row: Option<Count>,
    last_flush: Instant,
}

impl Series {
    pub(super) fn new(interval: Count, rule: &Rule) -> Self {
        let states = if rule.is_cyclic() { rule.states() } else { 0 };
        let output = BufWriter::new(io::stdout());
        Series { interval, states, output, last_row: None, last_flush: Instant::now() }
    }

    /// Multiples of the interval, so that a resumed run's rows carry on from the first run's.
    pub(super) fn next_after(&self, generation: &Count) -> Count {
        (generation + 1).checked_next_multiple_of(&self.interval).expect("the interval is not 0")
    }

    /// Unless this generation has its row already.
    pub(super) fn record(&mut self, universe: &Universe) -> Result<()> {
        self.write_row(universe).context("cannot write to standard output")
    }

    pub(super) fn finish(&mut self, universe: &Universe) -> Result<()> {
        self.record(universe).and_then(|()| self.flush())
    }

    fn write_row(&mut self, universe: &Universe) -> io::Result<()> {
        let (generation, is_first) = (universe.generation(), self.last_row.is_none());
        let mut text = String::new();
        match self.last_row.replace(generation.clone()) {
            Some(last) if last == *generation => return Ok(()),
            Some(_) => {}
            None => {
                text += "generation,population";
                text.extend(
                    (0..self.states).map(|state| format!(",state_{state}")).chain(["\n".into()]),
                );
            }
        }
        text += &format!("{generation},{}", universe.population());
        let counts = (self.states > 0).then(|| universe.state_counts()).flatten();
        text.extend(counts.iter().flatten().map(|count| format!(",{count}")).chain(["\n".into()]));
        // In one piece, so that a run that is killed leaves whole rows.
        self.output.write_all(text.as_bytes())?;
        if is_first || self.last_flush.elapsed() > BETWEEN_FLUSHES {
            self.last_flush = Instant::now();
            self.output.flush()?;
        }
        Ok(())
    }

    /// So that the rows are never behind a checkpoint.
    pub(super) fn flush(&mut self) -> Result<()> {
        self.output.flush().context("cannot write to standard output")
    }
}
