//! What a search, a rule space and a sweep share: results that add up, job by job.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::Instant;

use anyhow::{Result, anyhow};
use cellerity::{Error, Work};
use cellerity_player::text::grouped;

use crate::checkpoint::Saver;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::message;

pub(crate) trait Results {
    /// What its jobs are called.
    const JOBS: &str;
    /// A name for its file, should it need one.
    const NAME: &str;

    fn jobs_done(&self) -> u64;
    fn as_work(&self) -> Work<'_>;
}

/// `work` adds to the results, and shows them to the function that it is given. Unless it fails at
/// once, `report` is given them, the jobs that were added and their seconds, even after Ctrl-C.
pub(crate) fn run<T: Results>(
    mut results: T,
    mut saver: Saver,
    interrupt: &Interrupt,
    mut show: impl FnMut(u64),
    work: impl FnOnce(&mut T, &mut dyn FnMut(&T) -> ControlFlow<()>) -> cellerity::Result<()>,
    report: impl FnOnce(&T, u64, f64) -> Result<()>,
) -> Result<()> {
    let (before, start) = (results.jobs_done(), Instant::now());
    if let (Some(path), true) = (saver.path(), saver.has_save()?) {
        message::print(
            "note",
            format_args!("{} has {} of the {}", path.display(), grouped(before), T::JOBS),
        );
    }
    interrupt.deferred(StopAt::FirstSignal, || {
        let mut is_taken = false;
        let outcome = work(&mut results, &mut |results| {
            show(results.jobs_done());
            // The last save meets the same error, and reports it.
            is_taken = is_taken || saver.save_if_due(results.as_work()).is_err();
            if is_taken { ControlFlow::Break(()) } else { interrupt.flow() }
        });
        drop(show);
        let (seconds, added) = (start.elapsed().as_secs_f64(), results.jobs_done() - before);
        if added == 0 && !matches!(outcome, Ok(()) | Err(Error::Cancelled)) {
            return Ok(outcome?);
        }
        let finished = saver
            .finish(results.as_work(), Path::new(T::NAME), || report(&results, added, seconds));

        let Err(error) = outcome else { return finished };
        let mut story = format!("stopped after {} {}", grouped(results.jobs_done()), T::JOBS);
        if !matches!(error, Error::Cancelled) {
            story += &format!(": {error}");
        }
        match finished {
            Err(error) if !crate::is_closed_pipe(&error) => story += &format!("; {error:#}"),
            _ if saver.path().is_some() => {
                story += "; they are saved, and the same command goes on"
            }
            _ if matches!(error, Error::Explodes(_)) => {
                story += "; with --checkpoint, a second try goes on regardless"
            }
            _ => {}
        }
        Err(anyhow!(story))
    })
}
