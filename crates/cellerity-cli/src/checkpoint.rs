//! `--checkpoint`, for every command that has it. The policy is the library's; this adds the flags, the
//! signals and the words.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Error, Result, anyhow};
use cellerity::{Checkpoint, Warning, Work};

use crate::args::time::parse_time;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::message;
use crate::output::target::{is_same, watch_save};

#[derive(clap::Args)]
pub(crate) struct CheckpointArgs {
    /// Keep the work in this JSON file as it goes. If the file exists, go on from it, with its settings
    /// for those that are not given
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The time between checkpoints: 30, 0.5s, 10m or 2h [default: from 5 s up, by how long saving
    /// takes]
    #[arg(long, value_name = "TIME", value_parser = parse_time, requires = "checkpoint", allow_negative_numbers = true)]
    checkpoint_every: Option<Duration>,
}

impl CheckpointArgs {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.checkpoint.as_deref()
    }

    pub(crate) fn is_at(&self, path: &Path) -> bool {
        self.path().is_some_and(|own| is_same(own, path))
    }

    /// Takes the file, or with `open_parts` the folder.
    pub(crate) fn open<'a>(
        &'a self,
        open: fn(&'a Path) -> cellerity::Result<Checkpoint>,
        interrupt: &'a Interrupt,
    ) -> Result<Saver<'a>> {
        let checkpoint = self.path().map(|path| -> Result<_> {
            let checkpoint =
                open(path).with_context(|| format!("cannot write {}", path.display()))?;
            Ok(self.checkpoint_every.into_iter().fold(checkpoint, Checkpoint::with_interval))
        });
        Ok(Saver { checkpoint: checkpoint.transpose()?, interrupt })
    }
}

/// Saves a job to its checkpoint. Where it has none, that does nothing.
pub(crate) struct Saver<'a> {
    checkpoint: Option<Checkpoint>,
    interrupt: &'a Interrupt,
}

impl Saver<'_> {
    pub(crate) fn path(&self) -> Option<&Path> {
        self.checkpoint.as_ref().map(Checkpoint::path)
    }

    pub(crate) fn has_save(&self) -> Result<bool> {
        let Some(checkpoint) = &self.checkpoint else { return Ok(false) };
        checkpoint
            .has_save()
            .with_context(|| format!("cannot write {}", checkpoint.path().display()))
    }

    /// What an earlier run has left, if anything.
    pub(crate) fn read<T>(
        &self,
        read: impl FnOnce(File) -> cellerity::Result<T>,
    ) -> Result<Option<T>> {
        let has_save = self.has_save()?;
        let path = self.path().filter(|_| has_save);
        path.map(|path| self.resuming(|| Ok(read(File::open(path)?)?))).transpose()
    }

    /// Runs a step that can find that the command does not go with the checkpoint.
    pub(crate) fn resuming<T>(&self, step: impl FnOnce() -> Result<T>) -> Result<T> {
        step().with_context(|| {
            format!("cannot go on from {}", self.path().unwrap_or(Path::new("")).display())
        })
    }

    /// Keeps a copy of the old checkpoint, before a run starts afresh or under another rule.
    pub(crate) fn back_up(&self) -> Result<()> {
        let Some(checkpoint) = &self.checkpoint else { return Ok(()) };
        let name = checkpoint.path().display();
        let backup = self.interrupt.deferred(StopAt::FirstSignal, || checkpoint.back_up());
        let backup = backup.with_context(|| format!("cannot keep a copy of the old {name}"))?;
        let backup = backup.display();
        message::print(
            "note",
            format_args!(
                "starting afresh; the old {name} is kept as {backup}, and running that resumes it"
            ),
        );
        Ok(())
    }

    pub(crate) fn mark_saved(&mut self, work: Work) {
        self.checkpoint.iter_mut().for_each(|checkpoint| checkpoint.mark_saved(work));
    }

    pub(crate) fn is_due(&self) -> bool {
        self.checkpoint.as_ref().is_some_and(Checkpoint::is_due)
    }

    /// Saves if it is time to. It fails only if the job has to stop.
    pub(crate) fn save_if_due(&mut self, work: Work) -> Result<()> {
        self.write(|checkpoint, interrupt| checkpoint.save_if_due(work, watch_save(interrupt)))
    }

    pub(crate) fn save(&mut self, work: Work) -> Result<()> {
        self.write(|checkpoint, interrupt| checkpoint.save(work, watch_save(interrupt)))
    }

    fn write(
        &mut self,
        save: impl FnOnce(&mut Checkpoint, &Interrupt) -> cellerity::Result<Option<Warning>>,
    ) -> Result<()> {
        let Saver { checkpoint: Some(checkpoint), interrupt } = self else { return Ok(()) };
        // Parts are saved without a watch, so there the second signal has to end the program.
        let stop_at =
            if checkpoint.path().is_dir() { StopAt::FirstSignal } else { StopAt::SecondSignal };
        let warning = interrupt.deferred(stop_at, || save(checkpoint, interrupt));
        let warning = warning
            .with_context(|| format!("nothing was saved to {}", checkpoint.path().display()))?;
        warning.inspect(|warning| message::print("warning", warning));
        Ok(())
    }

    /// Ends a job: makes its last save, and then has `deliver` write and print its results. If neither leaves
    /// the work anywhere, it is kept in a new file named after the checkpoint, or else after `output`, and
    /// the error says where.
    pub(crate) fn finish(
        &mut self,
        work: Work,
        output: &Path,
        deliver: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let saved = self.save(work);
        let is_safe = self.checkpoint.is_some() && saved.is_ok();
        let Err(error) = saved.and(deliver()) else { return Ok(()) };
        if is_safe || crate::is_closed_pipe(&error) || self.interrupt.was_signalled_twice() {
            return Err(error);
        }
        Err(self.rescue(work, self.path().unwrap_or(output), error))
    }

    fn rescue(&self, work: Work, path: &Path, error: Error) -> Error {
        let rescue = || work.rescue(path, watch_save(self.interrupt));
        let Some(place) = self.interrupt.deferred(StopAt::SecondSignal, rescue) else {
            return error;
        };
        let way_on =
            if matches!(work, Work::Universe(_)) { "" } else { ", which --checkpoint takes" };
        anyhow!("{error:#}; the result is kept in {}{way_on}", place.display())
    }
}
