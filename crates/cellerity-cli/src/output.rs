//! Saving, so that a failed or interrupted write leaves the old file whole.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use tempfile::NamedTempFile;

use crate::interrupt::Interrupt;

/// Somewhere that has been found fit to write to.
pub(crate) enum Destination {
    StandardOutput,
    /// A device or a pipe, which must be written to and never replaced.
    Stream(PathBuf),
    /// A file, which is written beside its place and then renamed.
    File(PathBuf),
}

impl Destination {
    /// Checks now that `path` can be written, so that a long run is not wasted.
    pub(crate) fn prepare(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::StandardOutput);
        }
        Self::probe(path).with_context(|| format!("cannot write {}", path.display()))
    }

    fn probe(path: &Path) -> Result<Self> {
        match fs::metadata(path) {
            Ok(found) if found.is_dir() => bail!("it is a folder"),
            Ok(found) if !found.is_file() => return Ok(Self::Stream(path.into())),
            // Renaming would get round a file's being read-only.
            Ok(_) => drop(File::options().write(true).open(path)?),
            Err(error) if error.kind() != ErrorKind::NotFound => return Err(error.into()),
            Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
                bail!("there is no such folder")
            }
            Err(_) => {}
        }
        // A link stays a link. The check above has ruled out a loop.
        let mut target = std::path::absolute(path)?;
        while let Ok(next) = fs::read_link(&target) {
            target = target.with_file_name(next);
        }
        temporary_beside(&target)?;
        Ok(Self::File(target))
    }

    pub(crate) fn save(
        &self,
        interrupt: &Interrupt,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let failed = |path: &Path| format!("cannot write {}", path.display());
        match self {
            Self::StandardOutput => {
                write(&mut io::stdout().lock()).context("cannot write to standard output")
            }
            Self::Stream(path) => {
                let opened = File::options().write(true).open(path).map_err(Into::into);
                opened.and_then(|mut stream| write(&mut stream)).with_context(|| failed(path))
            }
            Self::File(path) => interrupt
                .deferred(|| replace(path, interrupt, write))
                .with_context(|| format!("nothing was saved to {}", path.display())),
        }
    }
}

fn replace(
    path: &Path,
    interrupt: &Interrupt,
    write: impl FnOnce(&mut dyn Write) -> Result<()>,
) -> Result<()> {
    let temporary = temporary_beside(path)?;
    if let Ok(old) = fs::metadata(path) {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    write(&mut Interruptible { file: temporary.as_file(), interrupt })?;
    temporary.as_file().sync_all()?;
    temporary.persist(path).map_err(|failure| failure.error)?;
    Ok(())
}

/// Removed when dropped. Unlike most temporary files, it has the permissions of any new file.
fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(path);
    tempfile::Builder::new().prefix(".cellerity-").make_in(folder, |path| File::create_new(path))
}

struct Interruptible<'a> {
    file: &'a File,
    interrupt: &'a Interrupt,
}

impl Write for Interruptible<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.interrupt.is_requested() {
            return Err(io::Error::other("saving was stopped"));
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
