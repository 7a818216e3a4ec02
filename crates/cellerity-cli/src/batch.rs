//! What a search and a sweep share: results that add up, job by job, and the file that keeps them.

use std::io::{Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, anyhow, ensure};
use cellerity::{Destination, Error};

use crate::input::Input;
use crate::interrupt::{Interrupt, StopAt};
use crate::message;
use crate::report::number;
use crate::time_arg::parse_time;

pub(crate) trait Results: Sized {
    /// What its jobs are called.
    const JOBS: &str;

    fn jobs_done(&self) -> u64;
    fn from_bytes(input: impl Read) -> cellerity::Result<Self>;
    fn to_bytes(&self, output: impl Write) -> cellerity::Result<()>;

    fn open(path: &Path) -> Result<Self> {
        let Input { name, bytes, .. } = Input::open(path)?;
        Self::from_bytes(bytes).context(name)
    }
}

#[derive(clap::Args)]
pub(crate) struct CheckpointArgs {
    /// Keep the results in this JSON file as they come; if it exists, go on from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The time between checkpoints: 30, 0.5s, 10m or 2h [default: 5 s, or 20 times as long as saving
    /// takes]
    #[arg(long, value_name = "TIME", value_parser = parse_time, requires = "checkpoint", allow_negative_numbers = true)]
    checkpoint_every: Option<Duration>,
}

impl CheckpointArgs {
    pub(crate) fn path(&self) -> Option<&PathBuf> {
        self.checkpoint.as_ref()
    }

    /// If the checkpoint exists, `resume` adds what it has to `results`.
    pub(crate) fn start<T: Results>(
        &self,
        mut results: T,
        resume: impl FnOnce(&mut T, &T) -> Result<()>,
    ) -> Result<Batch<T>> {
        let file = self.checkpoint.as_deref().map(ResultsFile::prepare).transpose()?;
        if let Some(path) = self.checkpoint.as_deref().filter(|path| path.exists()) {
            resume(&mut results, &T::open(path)?)
                .with_context(|| format!("cannot go on from {}", path.display()))?;
            let (name, done) = (path.display(), number(results.jobs_done()));
            message::print("note", format_args!("{name} has {done} of the {}", T::JOBS));
        }
        Ok(Batch { results, file, interval: self.checkpoint_every })
    }
}

pub(crate) struct Batch<T> {
    pub(crate) results: T,
    file: Option<ResultsFile>,
    interval: Option<Duration>,
}

impl<T: Results> Batch<T> {
    /// `work` adds to the results, and shows them to the function that it is given. Unless it fails at
    /// once, `report` is given them, the jobs that were added and their seconds, even after Ctrl-C.
    pub(crate) fn run(
        self,
        interrupt: &Interrupt,
        mut show: impl FnMut(u64),
        work: impl FnOnce(&mut T, &mut dyn FnMut(&T) -> ControlFlow<()>) -> cellerity::Result<()>,
        report: impl FnOnce(&T, u64, f64) -> Result<()>,
    ) -> Result<()> {
        let Batch { mut results, mut file, interval } = self;
        let (before, start) = (results.jobs_done(), Instant::now());
        let (outcome, seconds, has_news, saved) = interrupt.deferred(StopAt::FirstPress, || {
            let outcome = work(&mut results, &mut |results| {
                show(results.jobs_done());
                if let Some(file) = &mut file {
                    file.save_if_due(results, interval);
                }
                match interrupt.is_requested() || file.as_ref().is_some_and(ResultsFile::is_taken) {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            });
            let seconds = start.elapsed().as_secs_f64();
            let has_news =
                matches!(outcome, Ok(()) | Err(Error::Cancelled)) || results.jobs_done() > before;
            let saved = file.as_mut().filter(|_| has_news).map(|file| file.save(&results));
            (outcome, seconds, has_news, saved)
        });
        drop(show);
        if !has_news {
            return Ok(outcome?);
        }
        let reported = report(&results, results.jobs_done() - before, seconds);

        let Err(error) = outcome else { return saved.unwrap_or(Ok(())).and(reported) };
        let mut story = format!("stopped after {} {}", number(results.jobs_done()), T::JOBS);
        if !matches!(error, Error::Cancelled) {
            story += &format!(": {error}");
        }
        match saved {
            Some(Ok(())) => story += "; they are saved, and the same command goes on",
            Some(Err(error)) => story += &format!("; {error:#}"),
            None if matches!(error, Error::Explodes(_)) => {
                story += "; with --checkpoint, a second try goes on regardless"
            }
            None => {}
        }
        Err(anyhow!(story))
    }
}

/// A file's length, and when it was written.
type Stamp = (u64, SystemTime);

fn stamp(path: &Path) -> Option<Stamp> {
    let facts = path.metadata().ok()?;
    Some((facts.len(), facts.modified().ok()?))
}

/// A file that has been found fit to replace atomically.
pub(crate) struct ResultsFile {
    destination: Destination,
    path: PathBuf,
    /// As it was found, or as the last save left it.
    stamp: Option<Stamp>,
    /// When the last save ended, how long it took, and how many jobs were done.
    saved: Option<(Instant, Duration, u64)>,
}

impl ResultsFile {
    pub(crate) fn prepare(path: &Path) -> Result<Self> {
        let failure = format!("cannot write {}", path.display());
        let destination = Destination::new(path).context(failure.clone())?;
        ensure!(destination.is_atomic() && path != "-", "{failure}: it has to be an ordinary file");
        Ok(ResultsFile { destination, path: path.into(), stamp: stamp(path), saved: None })
    }

    /// Whether something else, such as the same command started twice, has written to it.
    fn is_taken(&self) -> bool {
        stamp(&self.path).is_some_and(|now| Some(now) != self.stamp)
    }

    pub(crate) fn save(&mut self, results: &impl Results) -> Result<()> {
        let failure = format!("cannot write {}", self.path.display());
        ensure!(!self.is_taken(), "{failure}: another program has changed it meanwhile");
        self.destination.save(|output| results.to_bytes(output)).context(failure)?;
        self.stamp = stamp(&self.path);
        Ok(())
    }

    /// A disk that is full for a while is no reason to end a long batch.
    fn save_if_due(&mut self, results: &impl Results, interval: Option<Duration>) {
        const USUAL_INTERVAL: Duration = Duration::from_secs(5);
        let is_due = self.saved.is_none_or(|(end, took, jobs)| {
            jobs != results.jobs_done()
                && end.elapsed() >= interval.unwrap_or(USUAL_INTERVAL.max(20 * took))
        });
        if is_due && !self.is_taken() {
            let start = Instant::now();
            if let Err(error) = self.save(results) {
                message::print("warning", format_args!("{error:#}"));
            }
            self.saved = Some((Instant::now(), start.elapsed(), results.jobs_done()));
        }
    }
}
