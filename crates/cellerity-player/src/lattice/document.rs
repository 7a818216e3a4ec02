//! An experiment with its undo.

use anyhow::Result;

use super::{Experiment, Setting};
use crate::undo::UndoStack;

/// An [`Experiment`] whose changes can be undone. Undoing one also takes back the time that has passed since.
pub struct Document {
    pub(super) now: Experiment,
    pub(super) undo: UndoStack<Experiment>,
}

/// What a viewer is shown of a document.
pub struct Moment {
    /// The present.
    pub experiment: Experiment,
    pub(super) can_undo: bool,
    pub(super) can_redo: bool,
}

impl Document {
    /// One that has nothing to undo.
    pub fn new(experiment: Experiment) -> Self {
        Document { now: experiment, undo: UndoStack::default() }
    }

    /// Goes back to time 0, with the present rates.
    pub(super) fn restart(&mut self) -> Result<()> {
        self.replace(self.now.restarted()?, false);
        Ok(())
    }

    /// A setting that has that value already changes nothing.
    pub(super) fn set(&mut self, setting: &Setting, text: &str, continues: bool) -> Result<()> {
        if let Some(next) = self.now.with(setting, text)? {
            self.replace(next, continues);
        }
        Ok(())
    }

    /// A change that `continues` is undone with the last.
    pub(super) fn replace(&mut self, next: Experiment, continues: bool) {
        if !continues || self.undo.can_redo() || !self.undo.can_undo() {
            self.undo.remember(&self.now);
        }
        self.now = next;
    }

    pub(super) fn moment_of(&self, experiment: Experiment) -> Moment {
        Moment { experiment, can_undo: self.undo.can_undo(), can_redo: self.undo.can_redo() }
    }
}
