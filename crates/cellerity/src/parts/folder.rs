//! Putting a new save in the place of the last.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::sync::OnceLock;

use super::index::{self, INDEX, cells_number, has_index};
use super::{Contents, Index};
use crate::error::{Result, excerpt};
use crate::file::Destination;
use crate::format::Metadata;
use crate::number::Count;
use crate::rule::Rule;

const LOCK: &str = "lock";

#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    /// Held from the first save on, or from the start if there has been one, so that two runs cannot
    /// take turns at replacing each other.
    lock: OnceLock<File>,
}

impl Folder {
    /// Fails unless `path` can be made, or holds nothing but a save.
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let folder = Folder { path: path::absolute(path)?, lock: OnceLock::new() };
        if !path.exists() {
            return Destination::new(path.components().as_path()).map(|_| folder);
        } else if !path.is_dir() {
            return Err(io::Error::new(
                ErrorKind::NotADirectory,
                "it is a file, and parts need a folder",
            )
            .into());
        }
        for entry in fs::read_dir(path)? {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if name == LOCK {
                folder.lock()?;
            } else if name != INDEX && !name.starts_with('.') && cells_number(&name).is_none() {
                let cause = format!("the folder holds other things, such as {:?}", excerpt(&name));
                return Err(io::Error::new(ErrorKind::DirectoryNotEmpty, cause).into());
            }
        }
        Destination::new(path.join(INDEX)).map(|_| folder)
    }

    /// Some cluster file systems have no locks, and then this has to do without.
    fn lock(&self) -> io::Result<()> {
        if self.lock.get().is_none() {
            let file = File::create(self.path.join(LOCK))?;
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(io::Error::new(ErrorKind::ResourceBusy, "another run is saving to it"));
            }
            _ = self.lock.set(file);
        }
        Ok(())
    }

    /// `write_parts` writes one part for each of `heights`. If anything fails, the last save is whole.
    pub(crate) fn save(
        &self,
        (rule, generation, metadata): (Rule, Count, Metadata),
        heights: Vec<usize>,
        write_parts: impl FnOnce(&Contents) -> Result<()>,
    ) -> Result<()> {
        let contents =
            index::contents(&self.path, RandomState::new().hash_one(()), &rule, heights)?;
        let index = Index { rule, generation, metadata, contents };
        if !self.path.is_dir() {
            fs::create_dir(&self.path)?;
        }
        self.lock()?;
        // What a killed job has left half written could take the room that this save needs.
        self.tidy();
        let cells = Path::new(&index.contents.folder);
        fs::create_dir(cells)?;
        let outcome = write_parts(&index.contents).and_then(|()| {
            index.contents.check_lengths()?;
            sync(cells);
            index.write(&self.path)
        });
        sync(&self.path);
        self.tidy();
        outcome
    }

    /// Removes the cells that the index does not name. One that cannot be read may name any.
    fn tidy(&self) {
        let kept = has_index(&self.path).then(|| Index::parse(&self.path)).transpose();
        let Ok(kept) = kept.map(|index| index.map(|index| index.contents.number)) else { return };
        for entry in fs::read_dir(&self.path).into_iter().flatten().flatten() {
            if cells_number(&entry.file_name().to_string_lossy())
                .is_some_and(|number| Some(number) != kept)
            {
                _ = fs::remove_dir_all(entry.path());
            }
        }
    }
}

/// So that after a power cut the names in it are not behind what follows. Not every system can.
fn sync(folder: &Path) {
    _ = File::open(folder).and_then(|folder| folder.sync_all());
}
