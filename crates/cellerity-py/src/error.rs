//! The library's errors as exceptions.

use std::io;
use std::path::Path;

use cellerity::Error;
use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::{PyErr, PyResult, import_exception};

import_exception!(cellerity._errors, FormatError);
import_exception!(cellerity._errors, LimitError);
import_exception!(cellerity._errors, RuleError);

pub(crate) fn raise<T>(outcome: cellerity::Result<T>) -> PyResult<T> {
    raise_about(None, outcome)
}

/// `file` is the one that was being read or written.
pub(crate) fn raise_about<T>(file: Option<&Path>, outcome: cellerity::Result<T>) -> PyResult<T> {
    outcome.map_err(|error| exception(error, file))
}

fn exception(error: Error, file: Option<&Path>) -> PyErr {
    let message = file.map_or(error.to_string(), |file| format!("{file:?}: {error}"));
    let file = file.map(|file| file.as_os_str().to_owned());
    match error {
        Error::Rule { .. } | Error::RuleFile { .. } => RuleError::new_err(message),
        Error::Format { line, column, .. } => FormatError::new_err((message, file, line, column)),
        Error::RuleNeeded(_) => RuleError::new_err(message),
        Error::Invalid(_) | Error::Unsupported { .. } | Error::TooLarge(_) => {
            PyValueError::new_err(message)
        }
        Error::OutOfMemory { .. } => PyMemoryError::new_err(message),
        Error::CutOff { .. } | Error::Explodes(_) => LimitError::new_err(message),
        // A gzip stream has no lines.
        Error::Io(error) if error.kind() == io::ErrorKind::InvalidData => {
            FormatError::new_err((message, file))
        }
        Error::Io(error) => match error.raw_os_error().filter(|_| cfg!(unix)) {
            // Python chooses the subclass by the number, and words the rest in its usual way.
            Some(number) => {
                let cause = error.to_string().replace(&format!(" (os error {number})"), "");
                PyOSError::new_err((number, cause, file))
            }
            None => io::Error::new(error.kind(), message).into(),
        },
        _ => PyRuntimeError::new_err(message),
    }
}
