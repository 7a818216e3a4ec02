//! Cells in an engine.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use cellerity::{Coordinate, Count, Soup};
use pyo3::prelude::*;

use crate::analysis::{self, Census, Identity, Limits};
use crate::call::{Report, Watch, abandonable, detached, watched_and_abandonable};
use crate::drawing::Drawing;
use crate::error::raise;
use crate::files::{self, Override};
use crate::grids::Grids;
use crate::number::{Area, Int, area, rect};
use crate::pattern::{Pattern, is_small};
use crate::rule::Rule;
use crate::shared::{Access, Shared};

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Options(pub(crate) cellerity::Options);

#[pymethods]
impl Options {
    #[new]
    fn new(engine: &str, threads: Option<usize>, memory: Option<u64>) -> PyResult<Self> {
        let options = cellerity::Options::default().with_engine(raise(engine.parse())?);
        let options = options
            .with_threads(threads.unwrap_or(0))
            .with_warnings(|warning| crate::warnings::add(warning));
        Ok(Self(memory.into_iter().fold(options, cellerity::Options::with_memory)))
    }
}

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Universe {
    shared: Shared<cellerity::Universe>,
    /// Whether a few generations are over so soon that a thread for them would cost more.
    is_light: AtomicBool,
}

impl Universe {
    pub(crate) fn holding(universe: cellerity::Universe, is_light: bool) -> Self {
        Self { shared: Shared::new(universe), is_light: is_light.into() }
    }

    fn glance<T: Send>(
        &self,
        py: Python,
        at: impl FnOnce(&cellerity::Universe) -> T + Send,
    ) -> PyResult<T> {
        self.shared.lend(py, Access::Read, |loan| detached(py, || Ok(at(&*loan.read()?))))
    }

    /// For work that visits every cell, and changes none.
    fn study<T: Send + 'static>(
        &self,
        py: Python,
        report: Report,
        work: impl FnOnce(&cellerity::Universe, Watch) -> PyResult<T> + Send + 'static,
    ) -> PyResult<T> {
        let is_large = self.glance(py, |universe| {
            !is_small(
                universe.rule().topology().area().or_else(|| universe.bounding_box()).as_ref(),
            )
        })?;
        self.shared.lend(py, Access::Read, |loan| {
            watched_and_abandonable(py, is_large, report, move |watch| work(&*loan.read()?, watch))
        })
    }

    /// Whether it could take long to visit all that the engine holds. Unlike the cells' box, this is known at once.
    fn holds_much(&self, py: Python) -> PyResult<bool> {
        self.glance(py, |universe| universe.memory_bytes() > 1 << 20)
    }

    /// An edit that is abandoned is still made.
    fn edit(
        &self,
        py: Python,
        may_be_long: bool,
        edit: impl FnOnce(&mut cellerity::Universe) -> cellerity::Result<()> + Send + 'static,
    ) -> PyResult<()> {
        self.is_light.store(!may_be_long, Ordering::Relaxed);
        self.shared.lend(py, Access::Write, |loan| {
            abandonable(py, may_be_long, move |_| raise(edit(&mut *loan.write()?)))
        })
    }
}

#[pymethods]
impl Universe {
    #[new]
    fn new(py: Python, pattern: &Pattern, options: &Options) -> PyResult<Self> {
        let (file, options) = (Arc::clone(&pattern.0), options.0.clone());
        let is_large = pattern.is_large();
        abandonable(py, is_large, move |_| {
            let universe = raise(cellerity::Universe::from_pattern_file(&file, &options))?;
            Ok(Self::holding(universe, !is_large))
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
        abandonable(py, true, move |call| {
            files::read_named(call, &name, rule, folders, |reader, input| {
                Ok(Self::holding(reader.read_universe(input, &options)?, false))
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
            Ok(Self::holding(raise(cellerity::Universe::from_soup(&soup, &rule, &options))?, false))
        })
    }

    /// `report` is given the thousandths done.
    fn draw(&self, py: Python, drawing: &Drawing, report: Report) -> PyResult<Vec<u8>> {
        let drawing = drawing.clone();
        self.shared.lend(py, Access::Read, |loan| {
            watched_and_abandonable(py, true, report, move |watch| {
                drawing.draw(&*loan.read()?, watch)
            })
        })
    }

    /// `report` is given the generations taken in this call.
    fn advance(&self, py: Python, generations: Int<Count>, report: Report) -> PyResult<()> {
        // `auto` does not report while it moves the cells to another engine.
        let may_fall_silent = generations.0 > 1000 || !self.is_light.load(Ordering::Relaxed);
        let began = Instant::now();
        let outcome = self.shared.lend(py, Access::Write, |loan| {
            watched_and_abandonable(py, may_fall_silent, report, move |watch| {
                let mut universe = loan.write()?;
                let start = universe.generation().clone();
                raise(universe.advance_with(generations.0, |reached| {
                    watch(&reached.checked_sub(&start).unwrap_or_default())
                }))
            })
        });
        self.is_light.store(began.elapsed() < Duration::from_millis(1), Ordering::Relaxed);
        outcome
    }

    /// `report` is given the generations undone in this call.
    fn run_backwards(&self, py: Python, generations: Int<Count>, report: Report) -> PyResult<()> {
        self.shared.lend(py, Access::Write, |loan| {
            watched_and_abandonable(py, true, report, move |watch| {
                raise(loan.write()?.run_backwards_with(generations.0, watch))
            })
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
        self.study(py, None, |universe, _| Pattern::checked(raise(universe.pattern_file())?))
    }

    fn set_pattern(&self, py: Python, pattern: &Pattern) -> PyResult<()> {
        let cells = pattern.0.pattern.clone();
        self.edit(py, pattern.is_large(), move |universe| universe.set_pattern(&cells))
    }

    fn cell(&self, py: Python, x: Int<Coordinate>, y: Int<Coordinate>) -> PyResult<u8> {
        self.glance(py, |universe| universe.cell(x.0, y.0))
    }

    fn set_cell(
        &self,
        py: Python,
        x: Int<Coordinate>,
        y: Int<Coordinate>,
        state: u8,
    ) -> PyResult<()> {
        self.edit(py, self.holds_much(py)?, move |universe| universe.set_cell(x.0, y.0, state))
    }

    fn grid(&self, py: Python, area: Area) -> PyResult<Grids> {
        let area = rect(area);
        let is_large = !is_small(Some(&area)) || self.holds_much(py)?;
        self.shared.lend(py, Access::Read, |loan| {
            abandonable(py, is_large, move |_| Ok(Grids(vec![raise(loan.read()?.cells(&area))?])))
        })
    }

    /// Returns the warnings.
    fn save(&self, py: Python, path: PathBuf, format: Option<String>) -> PyResult<Vec<String>> {
        self.shared.lend(py, Access::Read, |loan| {
            abandonable(py, true, move |call| {
                let universe = loan.read()?;
                files::save_pattern(call, &path, format, |output, format| {
                    universe.write(output, format)
                })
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
