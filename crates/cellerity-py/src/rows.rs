//! Tuples that are made as Python asks for them.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyTuple;

type Next = dyn for<'py> FnMut(Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> + Send;

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct RowIterator(Mutex<Box<Next>>);

impl RowIterator {
    pub(crate) fn new<T>(mut rows: impl Iterator<Item = T> + Send + 'static) -> Self
    where
        T: for<'py> IntoPyObject<'py, Output = Bound<'py, PyTuple>, Error = PyErr>,
    {
        RowIterator(Mutex::new(Box::new(move |py| {
            rows.next().map(|row| row.into_pyobject(py)).transpose()
        })))
    }
}

#[pymethods]
impl RowIterator {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        // `list` never asks.
        py.check_signals()?;
        self.0.lock().unwrap_or_else(PoisonError::into_inner)(py)
    }
}
