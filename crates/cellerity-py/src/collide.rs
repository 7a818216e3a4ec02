//! Every collision of some objects.

use std::sync::Arc;

use cellerity::PatternFile;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;

use crate::analysis::{Limits, Object, named};
use crate::call::{Report, detached, watched};
use crate::error::raise;
use crate::pattern::Pattern;
use crate::universe::Options;

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Collisions(cellerity::Collisions);

#[pymethods]
impl Collisions {
    /// None of them has been run. `third` comes with the generations within which it arrives.
    #[new]
    fn new(
        first: &Pattern,
        second: &Pattern,
        third: Option<(PyRef<Pattern>, u64)>,
        limits: Limits,
    ) -> PyResult<Self> {
        let two = raise(cellerity::Collisions::new(&first.0, &second.0, &limits.get()))?;
        let Some((third, within)) = third else { return Ok(Self(two)) };
        raise(two.with_third(&third.0, within).map(Self))
    }

    fn objects_of(&self, py: Python, object: &Pattern) -> PyResult<Vec<(String, u64)>> {
        detached(py, || raise(self.0.objects_of(&object.0)))
    }

    /// `report` is given how many have been run, and how many there are.
    fn run(&self, py: Python, options: &Options, report: Report) -> PyResult<Self> {
        let mut all = self.0.clone();
        watched(py, report, |watcher| {
            raise(all.run_with(&options.0, |all| watcher.look(|| (all.tried(), all.total()))))
        })?;
        Ok(Self(all))
    }

    fn total(&self) -> u64 {
        self.0.total()
    }

    /// The numbers of those that make these objects.
    fn making(&self, py: Python, wanted: Vec<(String, u64)>, clean: bool) -> Vec<u64> {
        let kept = self.0.iter().filter(|collision| collision.makes(&wanted, clean));
        py.detach(|| kept.map(|collision| collision.number()).collect())
    }

    /// Its cells, its objects, and the limit that it has reached.
    fn get(&self, number: u64) -> PyResult<(Pattern, Vec<Object>, Option<String>)> {
        let collision = self.0.get(number).ok_or_else(|| PyIndexError::new_err(number))?;
        let file = PatternFile::new(raise(collision.cells())?, self.0.rule().clone());
        let objects = named(collision.objects().to_vec(), self.0.rule());
        Ok((Pattern(Arc::new(file)), objects, collision.cut_off().map(|limit| limit.to_string())))
    }
}
