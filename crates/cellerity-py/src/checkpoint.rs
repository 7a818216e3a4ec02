//! The file in which a search, a rule space, a sweep or a lattice is kept as it goes.

use std::ops::ControlFlow;
use std::path::PathBuf;

use cellerity::Work;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;

use crate::call::detached;
use crate::ecology::{Run, Sweep};
use crate::error::raise_about;
use crate::find::Finder;
use crate::rulespace::RuleSpace;
use crate::search::Search;
use crate::warnings;

#[derive(FromPyObject)]
enum Job<'py> {
    Search(PyRef<'py, Search>),
    Finder(PyRef<'py, Finder>),
    RuleSpace(PyRef<'py, RuleSpace>),
    Sweep(PyRef<'py, Sweep>),
    Run(PyRef<'py, Run>),
}

impl Job<'_> {
    fn work(&self) -> Work<'_> {
        match self {
            Self::Search(search) => Work::Search(&search.0),
            Self::Finder(finder) => Work::Finder(&finder.0),
            Self::RuleSpace(space) => Work::RuleSpace(&space.0),
            Self::Sweep(sweep) => Work::Sweep(&sweep.0),
            Self::Run(run) => Work::Run(&run.0),
        }
    }
}

/// It belongs to one call, and so to one thread. `None` once it is closed.
#[pyclass(module = "cellerity._native")]
pub(crate) struct Checkpoint(Option<cellerity::Checkpoint>);

fn go_on(_: u64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

impl Checkpoint {
    fn open(&mut self) -> PyResult<&mut cellerity::Checkpoint> {
        self.0.as_mut().ok_or_else(|| PyValueError::new_err("the checkpoint is closed"))
    }

    pub(crate) fn save_work_if_due(&mut self, work: Work) -> PyResult<()> {
        let checkpoint = self.open()?;
        let saved = checkpoint.save_if_due(work, go_on);
        raise(checkpoint.path(), saved).map(|warning| warning.into_iter().for_each(warnings::add))
    }

    pub(crate) fn is_due(&self) -> bool {
        self.0.as_ref().is_some_and(cellerity::Checkpoint::is_due)
    }
}

/// A file that another job has is a `RuntimeError`.
fn raise<T>(path: &std::path::Path, outcome: cellerity::Result<T>) -> PyResult<T> {
    match outcome {
        Err(cellerity::Error::Io(error)) if error.kind() == std::io::ErrorKind::ResourceBusy => {
            Err(PyRuntimeError::new_err(format!("{path:?}: {error}")))
        }
        outcome => raise_about(Some(path), outcome),
    }
}

#[pymethods]
impl Checkpoint {
    #[new]
    fn new(path: PathBuf) -> PyResult<Self> {
        raise(&path, cellerity::Checkpoint::open(&path)).map(|checkpoint| Self(Some(checkpoint)))
    }

    fn has_save(&mut self) -> PyResult<bool> {
        let checkpoint = self.open()?;
        raise(checkpoint.path(), checkpoint.has_save())
    }

    fn save_if_due(&mut self, py: Python, job: Job) -> PyResult<()> {
        let work = job.work();
        detached(py, || self.save_work_if_due(work))
    }

    /// The last save. If it fails, a warning says where the work is kept.
    fn finish(&mut self, py: Python, job: Job) -> PyResult<()> {
        let (checkpoint, work) = (self.open()?, job.work());
        detached(py, || {
            let (saved, path) = (checkpoint.save(work, go_on), checkpoint.path());
            if let Some(place) = saved.is_err().then(|| work.rescue(path, go_on)).flatten() {
                warnings::add(format!(
                    "nothing was saved to {path:?}; the result is kept in {place:?}"
                ));
            }
            raise(path, saved).map(drop)
        })
    }

    fn close(&mut self) {
        self.0 = None;
    }
}
