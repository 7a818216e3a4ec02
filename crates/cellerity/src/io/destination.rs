//! Saving, so that a failed or interrupted write leaves the old file whole.

use std::io::{self, BufWriter, Write};
use std::ops::ControlFlow;
use std::path::Path;

use crate::base::{Result, never_cancel};
use crate::format::{Packer, is_gzip};
use crate::platform::files::{AtomicFile, File};

/// A path that has been found fit to write to. Make it before a long run, and save to it after.
///
/// A file is written beside its place and then renamed, so it is replaced whole or not at all. A
/// symbolic link stays a link, and a device or a pipe is written to directly. If the name ends in
/// `.gz`, what is saved is gzipped. A file that is the [`Checkpoint`](crate::Checkpoint) of a running job
/// is refused.
///
/// ```no_run
/// use cellerity::{Destination, Format, Options, Universe};
///
/// let destination = Destination::new("later.mc.gz")?;
/// let mut universe = Universe::read(std::fs::File::open("gun.rle")?, None, &Options::default())?;
/// universe.advance(10_000)?;
/// destination.save(|output| universe.write(output, Format::Macrocell))?;
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Destination {
    file: AtomicFile,
    is_gzip: bool,
}

impl Destination {
    /// Checks that `path` can be written, and leaves it as it is.
    pub fn new(path: impl AsRef<Path>) -> Result<Self> {
        Ok(Destination { file: AtomicFile::new(path.as_ref())?, is_gzip: is_gzip(path.as_ref()) })
    }

    /// Whether a failed [`save`](Self::save) changes nothing. That is so for a file, and not for a
    /// device or a pipe.
    pub fn is_atomic(&self) -> bool {
        !self.file.is_stream
    }

    /// Saves what `write` writes, unless that fails. It can be called again and again.
    pub fn save<T>(&self, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
        self.save_with(write, never_cancel)
    }

    /// Saves as [`save`](Self::save) does, and tells `watch` how many bytes have been written. If
    /// `watch` breaks, the save fails.
    pub fn save_with<T>(
        &self,
        write: impl FnOnce(&mut dyn Write) -> Result<T>,
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<T> {
        self.file.save(|file| fill(file, self.is_gzip, write, watch))
    }
}

pub(super) fn fill<T>(
    mut file: &File,
    is_gzip: bool,
    write: impl FnOnce(&mut dyn Write) -> Result<T>,
    watch: impl FnMut(u64) -> ControlFlow<()>,
) -> Result<T> {
    if !is_gzip {
        return write(&mut Watched { output: &mut file, bytes: 0, watch });
    }
    let mut encoder = Packer::new(BufWriter::new(file));
    let outcome = write(&mut Watched { output: &mut encoder, bytes: 0, watch })?;
    encoder.finish()?;
    Ok(outcome)
}

struct Watched<'a, F> {
    output: &'a mut dyn Write,
    bytes: u64,
    watch: F,
}

impl<F: FnMut(u64) -> ControlFlow<()>> Write for Watched<'_, F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if (self.watch)(self.bytes).is_break() {
            return Err(io::Error::other("saving was stopped"));
        }
        self.output.write(bytes).inspect(|&written| self.bytes += written as u64)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
