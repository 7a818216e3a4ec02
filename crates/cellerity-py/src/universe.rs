//! Cells in an engine.

use std::path::PathBuf;
use std::sync::{Arc, RwLock, TryLockError, TryLockResult};

use cellerity::{Count, PatternFile, Soup};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::analysis::{self, Census, Identity, Limits};
use crate::call::{Report, Watch, abandonable, detached, watched, watched_and_abandonable};
use crate::error::raise;
use crate::files::{self, Override};
use crate::grids::Grids;
use crate::number::{Area, Int, area, rect};
use crate::pattern::{Pattern, is_small};
use crate::rule::Rule;

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Options(pub(crate) cellerity::Options);

#[pymethods]
impl Options {
    #[new]
    fn new(engine: &str, threads: Option<usize>, memory: Option<u64>) -> PyResult<Self> {
        let options = cellerity::Options::default().with_engine(raise(engine.parse())?);
        let options = options.with_threads(threads.unwrap_or(0));
        Ok(Self(memory.into_iter().fold(options, cellerity::Options::with_memory)))
    }
}

/// The lock is never waited for: its holder may be further up this stack, or lost in a `fork`.
#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Universe(Arc<RwLock<cellerity::Universe>>);

fn unless_busy<Guard>(attempt: TryLockResult<Guard>) -> PyResult<Guard> {
    attempt.map_err(|failure| {
        PyRuntimeError::new_err(match failure {
            TryLockError::WouldBlock => "the universe is busy with a call that has not ended",
            TryLockError::Poisoned(_) => "the universe was left broken by an earlier error",
        })
    })
}

impl Universe {
    fn holding(universe: cellerity::Universe) -> Self {
        Self(Arc::new(RwLock::new(universe)))
    }

    fn glance<T: Send>(&self, py: Python, at: fn(&cellerity::Universe) -> T) -> PyResult<T> {
        detached(py, || Ok(at(&*unless_busy(self.0.try_read())?)))
    }

    /// For work that visits every cell, and changes none.
    fn study<T: Send + 'static>(
        &self,
        py: Python,
        report: Report,
        work: impl FnOnce(&cellerity::Universe, Watch) -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let extent =
            |it: &cellerity::Universe| it.rule().topology().area().or_else(|| it.bounding_box());
        let (extent, universe) = (self.glance(py, extent)?, Arc::clone(&self.0));
        watched_and_abandonable(py, !is_small(extent.as_ref()), report, move |watch| {
            work(&*unless_busy(universe.try_read())?, watch)
        })
    }
}

#[pymethods]
impl Universe {
    #[new]
    fn new(py: Python, pattern: &Pattern, options: &Options) -> PyResult<Self> {
        let (file, options) = (Arc::clone(&pattern.0), options.0.clone());
        abandonable(py, pattern.is_large(), move |_| {
            raise(cellerity::Universe::from_pattern_file(&file, &options).map(Self::holding))
        })
    }

    /// With the warnings.
    #[staticmethod]
    fn load(
        py: Python,
        name: PathBuf,
        rule: Option<Override>,
        folders: Vec<PathBuf>,
        options: &Options,
    ) -> PyResult<(Self, Vec<String>)> {
        let options = options.0.clone();
        abandonable(py, true, move |leash| {
            files::read_named(leash, &name, rule, folders, |reader, input| {
                reader.read_universe(input, &options).map(Self::holding)
            })
        })
    }

    #[staticmethod]
    fn soup(
        py: Python,
        size: (u64, u64),
        seed: u64,
        density: Option<f64>,
        rule: &Rule,
        options: &Options,
    ) -> PyResult<Self> {
        let soup = raise(Soup::new(size.0, size.1))?.with_seed(seed);
        let soup = raise(density.into_iter().try_fold(soup, Soup::with_density))?;
        let (rule, options) = (rule.0.clone(), options.0.clone());
        abandonable(py, size.0 * size.1 > 1 << 20, move |_| {
            raise(cellerity::Universe::from_soup(&soup, &rule, &options).map(Self::holding))
        })
    }

    /// `report` is given the generations taken in this call.
    fn advance(&self, py: Python, generations: Int<Count>, report: Report) -> PyResult<()> {
        watched(py, report, |watcher| {
            let mut universe = unless_busy(self.0.try_write())?;
            let start = universe.generation().clone();
            raise(universe.advance_with(generations.0, |reached| {
                watcher.look(|| reached.checked_sub(&start).map(Int))
            }))
        })
    }

    fn rule(&self, py: Python) -> PyResult<Rule> {
        self.glance(py, |universe| Rule(universe.rule().clone()))
    }

    fn generation(&self, py: Python) -> PyResult<Int<Count>> {
        self.glance(py, |universe| Int(universe.generation().clone()))
    }

    fn engine(&self, py: Python) -> PyResult<String> {
        self.glance(py, |universe| universe.engine_kind().to_string())
    }

    fn population(&self, py: Python) -> PyResult<Int<Count>> {
        self.glance(py, |universe| Int(universe.population()))
    }

    fn state_counts(&self, py: Python) -> PyResult<Option<Vec<Int<Count>>>> {
        self.glance(py, |universe| Some(universe.state_counts()?.into_iter().map(Int).collect()))
    }

    fn bounding_box(&self, py: Python) -> PyResult<Option<Area>> {
        self.glance(py, |universe| universe.bounding_box().map(area))
    }

    fn pattern(&self, py: Python) -> PyResult<Pattern> {
        self.study(py, None, |universe, _| {
            let mut file = PatternFile::new(raise(universe.pattern())?, universe.rule().clone());
            (file.generation, file.metadata) =
                (universe.generation().clone(), universe.metadata().clone());
            Pattern::checked(file)
        })
    }

    fn set_pattern(&self, py: Python, pattern: &Pattern) -> PyResult<()> {
        detached(py, || raise(unless_busy(self.0.try_write())?.set_pattern(&pattern.0.pattern)))
    }

    fn grid(&self, py: Python, area: Area) -> PyResult<Grids> {
        self.study(py, None, |universe, _| Ok(Grids(vec![raise(universe.cells(&rect(area)))?])))
    }

    /// Returns the warnings.
    fn save(&self, py: Python, path: PathBuf, format: Option<String>) -> PyResult<Vec<String>> {
        let universe = Arc::clone(&self.0);
        abandonable(py, true, move |leash| {
            let universe = unless_busy(universe.try_read())?;
            files::save_pattern(leash, &path, format, |output, format| {
                universe.write(output, format)
            })
        })
    }

    fn identify(&self, py: Python, limits: Limits, report: Report) -> PyResult<Identity> {
        self.study(py, report, |universe, watch| analysis::identify(universe, limits, watch))
    }

    fn census(&self, py: Python, limits: Limits, report: Report) -> PyResult<Census> {
        self.study(py, report, |universe, watch| analysis::census(universe, limits, watch))
    }
}
