//! A rule from a Python function.

use cellerity::{Error, NeighbourhoodKind, Rule};
use numpy::{PyArray1, PyArrayMethods};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::error::raise;

/// It is called with the GIL, and returns a state or raises.
struct Function<'py> {
    callable: Bound<'py, PyAny>,
    exception: Option<PyErr>,
}

impl<'py> Function<'py> {
    fn ask(&mut self, case: PyResult<impl PyCallArgs<'py>>) -> Option<u8> {
        let answer = case.and_then(|case| self.callable.call1(case)?.extract());
        answer.map_err(|exception| self.exception = Some(exception)).ok()
    }
}

/// `by` is `cells`, `counts` or `sum`.
pub(crate) fn rule(
    callable: Bound<PyAny>,
    (states, neighbourhood, range): (usize, &str, usize),
    by: &str,
    weights: &[i32],
) -> PyResult<Rule> {
    let (py, kind) = (callable.py(), raise(neighbourhood.parse::<NeighbourhoodKind>())?);
    let mut function = Function { callable, exception: None };
    let rule = match by {
        "counts" => Rule::from_counts(states, kind, range, |own, counts| {
            function
                .ask(Ok((own, PyArray1::from_iter(py, counts.iter().map(|&count| count as i64)))))
        }),
        "sum" => {
            Rule::from_sum(states, kind, range, weights, |own, sum| function.ask(Ok((own, sum))))
        }
        _ => Rule::from_function(states, kind, range, |cells| {
            let cells = PyArray1::from_iter(py, cells.iter().map(|&state| i64::from(state)));
            match kind {
                NeighbourhoodKind::Line => function.ask(Ok((cells,))),
                _ => function.ask(cells.reshape([2 * range + 1; 2]).map(|square| (square,))),
            }
        })
        .map_err(|error| match error {
            Error::TooLarge(cause) => Error::TooLarge(cause + r#" (by="counts" or by="sum")"#),
            other => other,
        }),
    };
    function.exception.map_or_else(|| raise(rule), Err)
}
