//! Keeping what was drawn when the server stops, and offering it at the next start.
//!
//! Each drawing is a macrocell file in a folder that only its user can read. It stays until it is discarded.

use std::collections::BTreeMap;
use std::fs::{self, DirBuilder, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result, anyhow};
use cellerity::{Destination, Format, Options, PatternFile, Snapshot, Work};
use etcetera::BaseStrategy;
use serde_json::{Value, json};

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

    /// Those that are not open, with the time at which each was kept.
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

    pub(super) fn latest(&self) -> Option<PathBuf> {
        self.waiting().into_iter().max().map(|(_, path)| path)
    }

    /// The latest, for a page; null if there is none.
    pub(super) fn offer(&self) -> Value {
        self.waiting().into_iter().max().map_or(Value::Null, |(time, path)| {
            let since = time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
            json!({ "name": path.file_name().map(|name| name.to_string_lossy()), "time": since.as_millis() as u64 })
        })
    }

    /// A page's text is never taken as a path.
    pub(super) fn find(&self, name: &str) -> Result<PathBuf> {
        let mut paths = self.waiting().into_iter().map(|(_, path)| path);
        paths
            .find(|path| path.file_name().is_some_and(|own| own == name))
            .context("that drawing is no longer kept")
    }

    pub(super) fn note_restored(&self, scene: u64, path: PathBuf) {
        self.restored().insert(scene, path);
    }

    /// Returns its file. If that fails, the error says where else it is kept.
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

pub(super) fn read(path: &Path, options: &Options) -> Result<Snapshot> {
    let read =
        || Snapshot::from_pattern_file(&PatternFile::read(File::open(path)?, None)?, options);
    read().with_context(|| path.display().to_string())
}

fn make_private(folder: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder)
}
