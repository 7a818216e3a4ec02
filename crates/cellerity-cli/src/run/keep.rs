//! Where a run's cells are kept: in a pattern file, or in a folder of parts.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cellerity::{Destination, Format, Parts, Universe};

use super::rescue;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::Output;

pub(super) enum Keep {
    File(Output),
    Parts(Parts, PathBuf),
}

impl Keep {
    /// With no format, the extension tells.
    pub(super) fn prepare(path: &Path, format: Option<Format>) -> Result<Self> {
        let is_parts = path.extension().is_some_and(|name| name.eq_ignore_ascii_case("parts"));
        if !is_parts || format.is_some() {
            return Output::prepare_as(path, format).map(Self::File);
        }
        let parts = Parts::new(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self::Parts(parts, path.components().collect()))
    }

    pub(super) fn file(&self) -> Option<&Output> {
        if let Self::File(output) = self { Some(output) } else { None }
    }

    /// Checks now that whatever `universe` leads to can be written.
    pub(super) fn check(&self, universe: &Universe) -> Result<()> {
        let rule = universe.rule();
        match self {
            Self::File(output) => output.check_rule(rule)?,
            Self::Parts(_, path) => ensure!(
                rule.topology().area().is_some(),
                "cannot write {}: parts hold only a bounded board, and {rule} has none",
                path.display()
            ),
        }
        Ok(())
    }

    /// The warnings are about other programs, so a checkpoint does without them.
    pub(super) fn save(
        &self,
        universe: &Universe,
        interrupt: &Interrupt,
        warns: bool,
    ) -> Result<()> {
        match self {
            Self::File(output) => output.save(interrupt, StopAt::SecondPress, |writer, format| {
                universe
                    .write(writer, format)
                    .map(|warnings| if warns { warnings } else { Vec::new() })
            }),
            Self::Parts(parts, path) => parts
                .save(universe)
                .with_context(|| format!("nothing was saved to {}", path.display())),
        }
    }

    pub(super) fn path(&self) -> &Path {
        match self {
            Self::File(output) => output.path(),
            Self::Parts(_, path) => path,
        }
    }

    /// Keeps what is there under a new name, and returns that. Parts are too large to copy.
    pub(super) fn back_up(&self) -> Result<PathBuf> {
        let (path, backup) = (self.path(), rescue::unused_name(self.path(), "bak"));
        let copy = |output: &mut dyn io::Write| Ok(io::copy(&mut File::open(path)?, output)?);
        match self {
            Self::File(_) => {
                Destination::new(&backup).and_then(|backup| backup.save(copy)).map(drop)
            }
            Self::Parts(..) => fs::rename(path, &backup).map_err(Into::into),
        }
        .with_context(|| {
            format!("cannot keep the old {} as {}", path.display(), backup.display())
        })?;
        Ok(backup)
    }
}
