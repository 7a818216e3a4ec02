//! The results of a search, on disk.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Result, ensure};
use cellerity::{Destination, Search};

use crate::input::Input;
use crate::message;

pub(super) fn read(path: &Path) -> Result<Search> {
    let Input { name, bytes, .. } = Input::open(path)?;
    Search::read(bytes).context(name)
}

/// A file's length, and when it was written.
type Stamp = (u64, SystemTime);

fn stamp(path: &Path) -> Option<Stamp> {
    let facts = path.metadata().ok()?;
    Some((facts.len(), facts.modified().ok()?))
}

/// A file that has been found fit to replace atomically.
pub(super) struct SearchFile {
    destination: Destination,
    path: PathBuf,
    /// As it was found, or as the last save left it.
    stamp: Option<Stamp>,
    /// When the last save ended, how long it took, and how many soups there were.
    saved: Option<(Instant, Duration, u64)>,
}

impl SearchFile {
    pub(super) fn prepare(path: &Path) -> Result<Self> {
        let failure = format!("cannot write {}", path.display());
        let destination = Destination::new(path).context(failure.clone())?;
        ensure!(destination.is_atomic() && path != "-", "{failure}: it has to be an ordinary file");
        Ok(SearchFile { destination, path: path.into(), stamp: stamp(path), saved: None })
    }

    /// Whether something else, such as a second search, has written to it.
    pub(super) fn is_taken(&self) -> bool {
        stamp(&self.path).is_some_and(|now| Some(now) != self.stamp)
    }

    pub(super) fn save(&mut self, search: &Search) -> Result<()> {
        let failure = format!("cannot write {}", self.path.display());
        ensure!(!self.is_taken(), "{failure}: another program has changed it meanwhile");
        self.destination.save(|output| search.write(output)).context(failure)?;
        self.stamp = stamp(&self.path);
        Ok(())
    }

    /// A disk that is full for a while is no reason to end a long search.
    pub(super) fn save_if_due(&mut self, search: &Search, interval: Option<Duration>) {
        const USUAL_INTERVAL: Duration = Duration::from_secs(5);
        let is_due = self.saved.is_none_or(|(end, took, soups)| {
            soups != search.soups()
                && end.elapsed() >= interval.unwrap_or(USUAL_INTERVAL.max(20 * took))
        });
        if is_due && !self.is_taken() {
            let start = Instant::now();
            if let Err(error) = self.save(search) {
                message::print("warning", format_args!("{error:#}"));
            }
            self.saved = Some((Instant::now(), start.elapsed(), search.soups()));
        }
    }
}
