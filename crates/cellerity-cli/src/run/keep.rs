//! Where a run's cells are kept: in a pattern file, or in a folder of parts.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cellerity::{Destination, Format, Parts, Universe};

use super::rescue;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::{Output, names_parts};

pub(super) enum Keep {
    File(Output),
    Parts(Parts, PathBuf),
}

impl Keep {
    /// With no format, the extension tells.
    pub(super) fn prepare(path: &Path, format: Option<Format>) -> Result<Self> {
        ensure!(
            !path.parent().is_some_and(names_parts),
            "cannot write {}: a .parts folder holds nothing but its own save",
            path.display()
        );
        if !names_parts(path) || format.is_some() {
            return Output::prepare_as(path, format).map(Self::File);
        }
        let parts = Parts::new(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self::Parts(parts, path.components().collect()))
    }

    pub(super) fn file(&self) -> Option<&Output> {
        if let Self::File(output) = self { Some(output) } else { None }
    }

    pub(super) fn has_save(&self) -> Result<bool> {
        match self {
            Self::File(output) => output.path().try_exists().map_err(Into::into),
            Self::Parts(parts, _) => parts.has_save(),
        }
        .with_context(|| format!("cannot write {}", self.path().display()))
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
            // The save does not watch for Ctrl-C, so it outlasts one press and the next ends the program.
            Self::Parts(parts, path) => interrupt
                .deferred(StopAt::FirstPress, || parts.save(universe))
                .with_context(|| format!("nothing was saved to {}", path.display())),
        }
    }

    pub(super) fn path(&self) -> &Path {
        match self {
            Self::File(output) => output.path(),
            Self::Parts(_, path) => path,
        }
    }

    /// Keeps what is there under a new name, and returns that.
    pub(super) fn back_up(&self) -> Result<PathBuf> {
        let path = self.path();
        let is_a_link_to_parts = path.is_symlink() && self.file().is_none();
        let place = if is_a_link_to_parts { fs::canonicalize(path)? } else { path.into() };
        let backup = rescue::unused_name(&place, "bak");
        let copy = |output: &mut dyn io::Write| Ok(io::copy(&mut File::open(path)?, output)?);
        match self {
            Self::File(_) => {
                Destination::new(&backup).and_then(|backup| backup.save(copy)).map(drop)
            }
            Self::Parts(parts, _) => parts.copy_to(&backup),
        }
        .with_context(|| {
            format!("cannot keep the old {} as {}", path.display(), backup.display())
        })?;
        Ok(backup)
    }
}
