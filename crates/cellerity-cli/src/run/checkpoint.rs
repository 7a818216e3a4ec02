//! Saving a long run as it goes. A checkpoint is an ordinary pattern file, replaced atomically.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use cellerity::{Count, Destination, Format, Universe};

use super::rescue;
use crate::interrupt::Interrupt;
use crate::message;
use crate::output::Output;
use crate::time_arg::parse_time;

#[derive(clap::Args)]
pub(super) struct CheckpointArgs {
    /// Save the run to this .mc or .rle file as it goes; resume by running that file with --until
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The time between checkpoints: 30, 0.5s, 10m or 2h [default: a minute, or ten times as long
    /// as saving takes]
    #[arg(long, value_name = "TIME", value_parser = parse_time, requires = "checkpoint", allow_negative_numbers = true)]
    checkpoint_every: Option<Duration>,
}

impl CheckpointArgs {
    /// `pattern` is where the run starts from.
    pub(super) fn prepare(&self, pattern: Option<&Path>) -> Result<Option<Checkpoint>> {
        let Some(path) = &self.checkpoint else { return Ok(None) };
        let output = Output::prepare_as(path, None)?;
        ensure!(
            output.is_atomic() && matches!(output.format(), Format::Rle | Format::Macrocell),
            "cannot write {}: a checkpoint has to be a .mc or .rle file, which hold all that a run needs",
            path.display()
        );
        let old = fs::canonicalize(path).ok();
        let is_resumed = old == pattern.and_then(|pattern| fs::canonicalize(pattern).ok());
        Ok(Some(Checkpoint {
            output,
            other_run: old.filter(|_| !is_resumed).map(|_| path.clone()),
            interval: self.checkpoint_every,
            saved: None,
            due: Instant::now(),
        }))
    }
}

pub(super) struct Checkpoint {
    output: Output,
    /// The file, if it exists and this run does not start from it.
    other_run: Option<PathBuf>,
    interval: Option<Duration>,
    /// The generation in the file.
    saved: Option<Count>,
    due: Instant,
}

impl Checkpoint {
    /// Saves the first generation, so that the file is this run's from now on. Repeating a command,
    /// where resuming was meant, must not destroy what the file held.
    pub(super) fn start(&mut self, universe: &Universe, interrupt: &Interrupt) -> Result<()> {
        if let Some(path) = &self.other_run {
            let backup = rescue::unused_name(path, "bak");
            let (name, backup_name) = (path.display(), backup.display());
            let copy = |output: &mut dyn io::Write| Ok(io::copy(&mut File::open(path)?, output)?);
            (Destination::new(&backup).and_then(|backup| backup.save(copy)))
                .with_context(|| format!("cannot keep the old {name} as {backup_name}"))?;
            message::print(
                "note",
                format_args!(
                    "starting afresh; the old {name} is kept as {backup_name}, and running that resumes it"
                ),
            );
        }
        self.save(universe, interrupt)
    }

    pub(super) fn is_due(&self, generation: &Count) -> bool {
        self.saved.as_ref() != Some(generation) && Instant::now() >= self.due
    }

    /// A disk that is full for a while is no reason to end a long run.
    pub(super) fn save_on_the_way(&mut self, universe: &Universe, interrupt: &Interrupt) {
        match self.save(universe, interrupt) {
            Err(error) if !interrupt.is_requested() => {
                message::print("warning", format_args!("{error:#}"))
            }
            _ => {}
        }
    }

    pub(super) fn save(&mut self, universe: &Universe, interrupt: &Interrupt) -> Result<()> {
        const USUAL_INTERVAL: Duration = Duration::from_secs(60);
        if self.saved.as_ref() == Some(universe.generation()) {
            return Ok(());
        }
        let start = Instant::now();
        let outcome = rescue::save_quietly(&self.output, universe, interrupt).or_else(|error| {
            let Some(output) = rescue::save_as_macrocell(&self.output, &error, universe, interrupt)
            else {
                return Err(error);
            };
            let [old, new] = [&self.output, &output].map(|output| output.path().display());
            message::print(
                "warning",
                format_args!("the pattern has outgrown {old}; the checkpoint is now {new}"),
            );
            self.output = output;
            Ok(())
        });
        self.due =
            Instant::now() + self.interval.unwrap_or(USUAL_INTERVAL.max(10 * start.elapsed()));
        outcome.map(|()| self.saved = Some(universe.generation().clone()))
    }
}
