//! Where `-o` saves a run's cells: in a pattern file, or in a folder of parts.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cellerity::{Format, Parts, Rule, Universe};

use crate::interrupt::{Interrupt, StopAt};
use crate::output::target::{Output, names_parts, note_partial, partial_name};

pub(super) enum ResultFile {
    Pattern(Output),
    Parts(Parts, PathBuf),
}

impl ResultFile {
    /// Checks that `path` can be written. With no format, the extension tells.
    pub(super) fn prepare(path: &Path, format: Option<Format>) -> Result<Self> {
        check_outside_parts(path)?;
        if !names_parts(path) || format.is_some() {
            return Output::prepare_as(path, format).map(Self::Pattern);
        }
        let parts = Parts::new(path).with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self::Parts(parts, path.components().collect()))
    }

    pub(super) fn pattern(&self) -> Option<&Output> {
        if let Self::Pattern(output) = self { Some(output) } else { None }
    }

    pub(super) fn path(&self) -> &Path {
        match self {
            Self::Pattern(output) => output.path(),
            Self::Parts(_, path) => path,
        }
    }

    /// Checks now that whatever `rule` leads to can be written.
    pub(super) fn check(&self, rule: &Rule) -> Result<()> {
        match self {
            Self::Pattern(output) => output.check_rule(rule),
            Self::Parts(_, path) => check_suits_parts(path, rule),
        }
    }

    pub(super) fn save(&self, universe: &Universe, interrupt: &Interrupt) -> Result<()> {
        match self {
            Self::Pattern(output) => {
                output.save(interrupt, StopAt::SecondSignal, |writer, format| {
                    universe.write(writer, format)
                })
            }
            // The save does not watch for Ctrl-C, so it outlasts one signal and the next ends the program.
            Self::Parts(parts, path) => interrupt
                .deferred(StopAt::FirstSignal, || parts.save(universe))
                .with_context(|| format!("nothing was saved to {}", path.display())),
        }
    }

    /// Saves a run that has stopped short. The file may hold a finished one, and is not replaced.
    pub(super) fn save_unfinished(&self, universe: &Universe, interrupt: &Interrupt) -> Result<()> {
        let is_taken = match self {
            Self::Pattern(output) => output.is_atomic() && output.path().exists(),
            Self::Parts(parts, _) => parts.has_save().unwrap_or(true),
        };
        if !is_taken {
            return self.save(universe, interrupt);
        }
        let partial = partial_name(self.path());
        Self::prepare(&partial, self.pattern().map(Output::format))?.save(universe, interrupt)?;
        note_partial(self.path(), &partial);
        Ok(())
    }
}

pub(super) fn check_outside_parts(path: &Path) -> Result<()> {
    ensure!(
        !path.parent().is_some_and(names_parts),
        "cannot write {}: a .parts folder holds nothing but its own save",
        path.display()
    );
    Ok(())
}

pub(super) fn check_suits_parts(path: &Path, rule: &Rule) -> Result<()> {
    ensure!(
        rule.topology().area().is_some(),
        "cannot write {}: parts hold only a bounded board, and {rule} has none",
        path.display()
    );
    Ok(())
}
