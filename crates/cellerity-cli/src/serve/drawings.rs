//! Keeping what was drawn when the server stops, and offering it at the next start.
//!
//! Each drawing is a macrocell file in a folder that only its user can read. It stays until it is discarded.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};
use cellerity::{Destination, Format, Snapshot, Work};
use etcetera::BaseStrategy;

use crate::interrupt::Interrupt;
use crate::output::target::watch_save;

pub(super) struct Drawings {
    folder: PathBuf,
    /// The file that each scene was restored from.
    restored: Mutex<BTreeMap<u64, PathBuf>>,
}

impl Drawings {
    pub(super) fn new() -> Self {
        let system = etcetera::choose_base_strategy();
        let state = system.map(|system| system.state_dir().unwrap_or_else(|| system.data_dir()));
        Drawings {
            folder: state.unwrap_or_default().join("cellerity/drawings"),
            restored: Mutex::default(),
        }
    }

    fn restored(&self) -> MutexGuard<'_, BTreeMap<u64, PathBuf>> {
        self.restored.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The drawings that are not open, with the time at which each was kept.
    fn waiting(&self) -> Vec<(SystemTime, PathBuf)> {
        let (entries, restored) =
            (fs::read_dir(&self.folder).into_iter().flatten().flatten(), self.restored());
        let found = entries
            .filter_map(|entry| Some((entry.metadata().ok()?.modified().ok()?, entry.path())));
        found
            .filter(|(_, path)| path.extension().is_some_and(|name| name == "mc"))
            .filter(|(_, path)| !restored.values().any(|open| open == path))
            .collect()
    }

    /// The newest that is not open, with the time at which it was kept.
    pub(super) fn latest(&self) -> Option<(SystemTime, PathBuf)> {
        self.waiting().into_iter().max()
    }

    /// Looks a name up among the folder's files, since a page's text must never be taken as a path.
    pub(super) fn find(&self, name: &str) -> Result<PathBuf> {
        let mut paths = self.waiting().into_iter().map(|(_, path)| path);
        paths
            .find(|path| path.file_name().is_some_and(|own| own == name))
            .context("that drawing is no longer kept")
    }

    /// `name` is one that [`find`](Self::find) has taken.
    pub(super) fn note_restored(&self, name: &str, scene: u64) {
        self.restored().insert(scene, self.folder.join(name));
    }

    /// Saves a drawing, and returns its file. If that fails, the error says where else it is kept.
    pub(super) fn keep(
        &self,
        scene: u64,
        cells: &Snapshot,
        interrupt: &Interrupt,
    ) -> Result<PathBuf> {
        // Another server can have restored the same file, so that is never written to.
        let seconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        let path = self.folder.join(format!("drawing-{seconds}-{}-{scene}.mc", std::process::id()));
        let save = || {
            make_private(&self.folder)?;
            let write = |output: &mut dyn io::Write| cells.write(output, Format::Macrocell);
            Destination::new(&path)?.save_with(write, watch_save(interrupt))
        };
        let Err(error) = save() else {
            _ = self.restored().get(&scene).map(fs::remove_file);
            return Ok(path);
        };
        let elsewhere = Work::Universe(cells).rescue(Path::new("drawing"), watch_save(interrupt));
        let sequel = elsewhere
            .map(|place| format!("; it is kept in {}", place.display()))
            .unwrap_or_default();
        Err(anyhow!("cannot keep what was drawn in {}: {error}{sequel}", self.folder.display()))
    }
}

fn make_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
