//! Saving a long run as it goes. A checkpoint is a pattern file or parts, replaced atomically.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use cellerity::{Count, Format, Universe};

use super::keep::Keep;
use super::rescue;
use crate::interrupt::Interrupt;
use crate::message;
use crate::output::Output;
use crate::start_args::StartArgs;
use crate::time_arg::parse_time;

const USUAL_INTERVAL: Duration = Duration::from_secs(60);

#[derive(clap::Args)]
pub(super) struct CheckpointArgs {
    /// Save the run to this .mc or .rle file, or .parts folder, as it goes; resume by running that
    /// with --until
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The time between checkpoints: 30, 0.5s, 10m or 2h [default: a minute, or ten times as long
    /// as saving takes]
    #[arg(long, value_name = "TIME", value_parser = parse_time, requires = "checkpoint", allow_negative_numbers = true)]
    checkpoint_every: Option<Duration>,
}

impl CheckpointArgs {
    pub(super) fn prepare(&self, start: &StartArgs) -> Result<Option<Checkpoint>> {
        let Some(path) = &self.checkpoint else { return Ok(None) };
        let output = Keep::prepare(path, None)?;
        let holds_all = |file: &Output| {
            file.is_atomic() && matches!(file.format(), Format::Rle | Format::Macrocell)
        };
        ensure!(
            output.file().is_none_or(holds_all),
            "cannot write {}: a checkpoint has to be a .mc or .rle file, which hold all that a run \
             needs, or a .parts folder",
            path.display()
        );
        let has_save = output.has_save()?;
        let is_resumed = has_save && start.pattern().is_some_and(|pattern| is_same(pattern, path));
        Ok(Some(Checkpoint {
            is_up_to_date: is_resumed && output.file().is_none() && !start.rule.is_given(),
            output,
            has_another_run: has_save && !is_resumed,
            interval: self.checkpoint_every,
            saved: None,
            due: Instant::now(),
        }))
    }
}

fn is_same(one: &Path, other: &Path) -> bool {
    matches!([one, other].map(fs::canonicalize), [Ok(one), Ok(other)] if one == other)
}

pub(super) struct Checkpoint {
    output: Keep,
    /// Whether the file exists, and this run does not start from it.
    has_another_run: bool,
    /// Whether it is parts that hold the start already. They can take minutes to write.
    is_up_to_date: bool,
    interval: Option<Duration>,
    /// The generation in the file.
    saved: Option<Count>,
    due: Instant,
}

impl Checkpoint {
    /// Whether `output` is the same folder of parts, which cannot be taken twice.
    pub(super) fn covers(&self, output: &Path) -> bool {
        self.output.file().is_none() && is_same(self.output.path(), output)
    }

    /// Saves the first generation, so that the file is this run's from now on. Repeating a command,
    /// where resuming was meant, must not destroy what the file held.
    pub(super) fn start(&mut self, universe: &Universe, interrupt: &Interrupt) -> Result<()> {
        self.output.check(universe)?;
        if self.is_up_to_date {
            self.saved = Some(universe.generation().clone());
            self.due = Instant::now() + self.interval.unwrap_or(USUAL_INTERVAL);
        } else if self.has_another_run {
            let backup = self.output.back_up()?;
            let (name, backup_name) = (self.output.path().display(), backup.display());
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
        if self.saved.as_ref() == Some(universe.generation()) {
            return Ok(());
        }
        let start = Instant::now();
        let outcome = self.output.save(universe, interrupt, false).or_else(|error| {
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
