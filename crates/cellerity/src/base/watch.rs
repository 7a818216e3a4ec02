//! The function through which the caller of a long job sees its progress and can cancel it.

use std::ops::ControlFlow;

use super::{Error, Result};

/// Is told how far the job has got, and cancels it by breaking.
pub(crate) type Watch<'a, Progress> = &'a mut dyn FnMut(Progress) -> ControlFlow<()>;

/// The watch of a caller who gave none.
pub(crate) fn never_cancel<Progress>(_: Progress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Turns the answer of a watch into [`Error::Cancelled`].
pub(crate) fn check_cancelled(answer: ControlFlow<()>) -> Result<()> {
    answer.continue_value().ok_or(Error::Cancelled)
}
