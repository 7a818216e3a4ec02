//! The engines' warnings. They can come on any thread, and wait here for a caller who has the GIL.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;

static WAITING: Mutex<Vec<String>> = Mutex::new(Vec::new());

fn waiting() -> MutexGuard<'static, Vec<String>> {
    WAITING.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn add(warning: impl ToString) {
    waiting().push(warning.to_string());
}

/// It fails if the user has made warnings errors.
pub(crate) fn deliver(py: Python) -> PyResult<()> {
    // The lock may have been left taken by a `fork`, and whoever has it delivers later.
    let messages =
        WAITING.try_lock().map(|mut waiting| std::mem::take(&mut *waiting)).unwrap_or_default();
    messages.into_iter().try_for_each(|message| {
        py.import("cellerity._errors")?.call_method1("warn_of_run", (message,)).map(drop)
    })
}
