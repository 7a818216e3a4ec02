//! Files: replacing one atomically, locking one, and temporary ones. Where there is no file system,
//! each call fails with an error.

#[cfg(feature = "files")]
mod atomic;
#[cfg(feature = "files")]
mod locked;

use std::fs::TryLockError;
pub(crate) use std::fs::{self, DirEntry, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

#[cfg(feature = "files")]
pub(crate) use {atomic::AtomicFile, locked::LockedFile, tempfile::Builder as Temporary};

pub(crate) fn is_file(path: impl AsRef<Path>) -> bool {
    path.as_ref().is_file()
}

pub(crate) fn is_folder(path: &Path) -> bool {
    path.is_dir()
}

fn in_use() -> io::Error {
    io::Error::new(ErrorKind::ResourceBusy, "another run is saving to it")
}

/// Makes a file, and locks it until it is dropped. Some cluster file systems have no locks,
/// and then this has to do without.
pub(crate) fn lock(path: &Path) -> io::Result<File> {
    let file = File::create(path)?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err(in_use());
    }
    Ok(file)
}

/// For a file that is never written again, a hard link is as good as a copy, and takes no room.
pub(crate) fn link_or_copy(from: &Path, to: &Path) -> io::Result<()> {
    fs::hard_link(from, to).or_else(|_| {
        let mut copy = File::create_new(to)?;
        io::copy(&mut File::open(from)?, &mut copy)?;
        copy.sync_all()
    })
}

/// Writes a folder's list of names to disk, so that a power cut keeps them. Not every system can.
pub(crate) fn sync(folder: &Path) -> io::Result<()> {
    use ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder).and_then(|folder| folder.sync_all()) {
        Err(error) if matches!(error.kind(), InvalidInput | PermissionDenied | Unsupported) => {
            Ok(())
        }
        outcome => outcome,
    }
}

/// The first of `path.suffix`, `path.2.suffix` and so on that does not exist.
pub(crate) fn unused_name(path: &Path, suffix: &str) -> PathBuf {
    let numbered = |number| {
        let mut name = path.as_os_str().to_owned();
        name.push(if number == 1 { format!(".{suffix}") } else { format!(".{number}.{suffix}") });
        PathBuf::from(name)
    };
    (1u64..).map(numbered).find(|name| name.symlink_metadata().is_err()).expect("a name is free")
}
