//! A file that one job replaces again and again, and that no other can take meanwhile.
//!
//! Each new version is locked before it is renamed into place, so there is no lock file to leave
//! behind. Where locks do not work, a second writer is still noticed at the next save.

use std::fs::{File, Metadata, TryLockError};
use std::io::{self, ErrorKind};
use std::path::Path;

use super::{AtomicFile, in_use};
use crate::base::{Error, Result, ensure};

#[derive(Debug)]
pub(crate) struct LockedFile {
    destination: AtomicFile,
    /// The version that was found, or last saved.
    version: Option<Version>,
}

impl LockedFile {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let destination = AtomicFile::new(path)?;
        ensure!(!destination.is_stream && path != "-", "it has to be an ordinary file");
        let version = match File::options().read(true).write(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            file => Some(Version::lock(file?)?),
        };
        let file = LockedFile { destination, version };
        // Its owner may have replaced it, and so let go of that version, since it was opened.
        file.check().map(|()| file).map_err(|_| in_use().into())
    }

    pub(crate) fn has_version(&self) -> bool {
        self.version.is_some()
    }

    /// Fails if another program has written to it. One that has been deleted is simply written again.
    pub(crate) fn check(&self) -> Result<()> {
        let known = self.version.as_ref().map(|version| version.stamp);
        let is_changed =
            self.destination.path.metadata().is_ok_and(|now| Some(stamp(&now)) != known);
        if is_changed { Err(changed()) } else { Ok(()) }
    }

    pub(crate) fn save(&mut self, fill: impl FnOnce(&File) -> Result<()>) -> Result<()> {
        let (temporary, ()) = self.destination.write_beside(fill)?;
        let (version, path) =
            (Version::lock(temporary.as_file().try_clone()?)?, &self.destination.path);
        self.check()?;
        let renamed = match self.version {
            Some(_) => temporary.persist(path),
            // Of two jobs that start together, only one must get the name.
            None => match temporary.persist_noclobber(path) {
                Err(failure) if failure.error.kind() == ErrorKind::AlreadyExists => {
                    return Err(changed());
                }
                // Not every file system can tell.
                outcome => outcome.or_else(|failure| failure.file.persist(path)),
            },
        };
        renamed.map_err(|failure| failure.error)?;
        self.version = Some(version);
        Ok(())
    }
}

fn changed() -> Error {
    io::Error::new(ErrorKind::ResourceBusy, "another program has changed it meanwhile").into()
}

#[derive(Debug)]
struct Version {
    file: File,
    stamp: Stamp,
}

impl Version {
    fn lock(file: File) -> io::Result<Self> {
        // On Windows a lock would keep readers out too.
        if cfg!(unix) && matches!(file.try_lock(), Err(TryLockError::WouldBlock)) {
            return Err(in_use());
        }
        Ok(Version { stamp: stamp(&file.metadata()?), file })
    }
}

/// The child of a `fork` could otherwise keep the lock.
impl Drop for Version {
    fn drop(&mut self) {
        _ = self.file.unlock();
    }
}

/// A file's length, and what else tells it from another in its place.
type Stamp = (u64, u128);

fn stamp(facts: &Metadata) -> Stamp {
    #[cfg(unix)]
    let identity = std::os::unix::fs::MetadataExt::ino(facts).into();
    #[cfg(not(unix))]
    let identity = (facts.modified().ok())
        .and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok())
        .map_or(0, |since| since.as_nanos());
    (facts.len(), identity)
}
