//! Replacing a file whole or not at all: it is written beside its place, and then renamed.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::in_use;
use crate::base::Result;

/// A path that has been found fit to write to.
#[derive(Clone, Debug)]
pub(crate) struct AtomicFile {
    /// The file itself, past any symbolic links.
    pub(super) path: PathBuf,
    /// Whether it is a device or a pipe, which has to be written to directly.
    pub(crate) is_stream: bool,
}

impl AtomicFile {
    /// Checks that `path` can be written, and leaves it as it is.
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let refusal = |kind, cause| Err(io::Error::new(kind, cause).into());
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => {
                return refusal(ErrorKind::IsADirectory, "it is a folder");
            }
            Ok(found) if !found.is_file() || is_open_already(path) => {
                return Ok(AtomicFile { path: path.into(), is_stream: true });
            }
            // Renaming would get round a file's being read-only.
            Ok(_) => _ = File::options().write(true).open(path)?,
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
            Err(_) if names_a_folder(path) => {
                return refusal(ErrorKind::NotFound, "there is no such folder");
            }
            Err(_) => {}
        }
        // The check above has ruled out a loop of links.
        let mut target = std::path::absolute(path)?;
        while let Ok(next) = fs::read_link(&target) {
            target = target.with_file_name(next);
        }
        check_not_in_use(&target)?;
        temporary_beside(&target)?;
        Ok(AtomicFile { path: target, is_stream: false })
    }

    /// Saves what `fill` writes, unless that fails.
    pub(crate) fn save<T>(&self, fill: impl FnOnce(&File) -> Result<T>) -> Result<T> {
        if self.is_stream {
            return fill(&File::options().append(true).open(&self.path)?);
        }
        let (temporary, outcome) = self.write_beside(fill)?;
        check_not_in_use(&self.path)?;
        temporary.persist(&self.path).map_err(|failure| failure.error)?;
        Ok(outcome)
    }

    /// Returns a new file that is on disk, and has only to be renamed.
    pub(super) fn write_beside<T>(
        &self,
        fill: impl FnOnce(&File) -> Result<T>,
    ) -> Result<(NamedTempFile, T)> {
        let temporary = temporary_beside(&self.path)?;
        if let Ok(old) = fs::metadata(&self.path) {
            temporary.as_file().set_permissions(old.permissions())?;
        }
        let outcome = fill(temporary.as_file())?;
        temporary.as_file().sync_all()?;
        Ok((temporary, outcome))
    }
}

/// A job keeps its checkpoint locked.
fn check_not_in_use(path: &Path) -> io::Result<()> {
    match File::open(path).map(|file| file.try_lock_shared()) {
        Ok(Err(TryLockError::WouldBlock)) => Err(in_use()),
        _ => Ok(()),
    }
}

/// Such a path may lead to a file that the shell has redirected to, and that has other output in it.
fn is_open_already(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"].iter().any(|start| path.starts_with(start))
}

/// `Path` overlooks a final `/` or `/.`.
fn names_a_folder(path: &Path) -> bool {
    let text = path.as_os_str().as_encoded_bytes();
    path.file_name().is_none_or(|name| !text.ends_with(name.as_encoded_bytes()))
}

/// Removed when dropped. Unlike most temporary files, it has the permissions of any new file.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    tempfile::Builder::new().prefix(".cellerity-").make_in(folder, |path| File::create_new(path))
}
