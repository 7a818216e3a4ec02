//! The stochastic lattice and its sweeps.

use std::path::PathBuf;
use std::sync::Arc;

use cellerity::ecology::{self, Movement, Plan, Time};
use numpy::PyArray1;
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

use crate::call::{Report, abandonable, detached, watched};
use crate::error::raise;
use crate::files;
use crate::grids::Grids;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::universe::Options;

/// Of selection, of reproduction, and the starting densities.
type Numbers = (Vec<f64>, Option<Vec<f64>>, Option<Vec<f64>>);

/// Whether they are mobilities or raw rates, and the numbers.
type Moving = (bool, Vec<f64>);

fn movement((is_mobility, rates): Moving) -> Movement {
    if is_mobility { Movement::Mobility(rates) } else { Movement::Exchange(rates) }
}

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Model(pub(crate) ecology::Model);

#[pymethods]
impl Model {
    /// What is given overrides `rule`.
    #[new]
    fn new(
        predation: &str,
        rule: Option<&Rule>,
        table: (Option<usize>, Option<String>),
        numbers: Numbers,
        neighbours: Option<usize>,
        is_periodic: Option<bool>,
    ) -> PyResult<Self> {
        let model = ecology::Model::new(raise(predation.parse())?);
        let model = raise(rule.iter().try_fold(model, |model, rule| model.with_rule(&rule.0)))?;
        let mut model = raise(match table {
            (_, Some(table)) => model.with_table(&table),
            (Some(species), None) => model.with_species(species),
            (None, None) => Ok(model),
        })?;
        let reproduction;
        (model.selection, reproduction, model.densities) = numbers;
        model.reproduction = reproduction.unwrap_or(model.reproduction);
        model.neighbours = neighbours.unwrap_or(model.neighbours);
        model.is_periodic = is_periodic.unwrap_or(model.is_periodic);
        raise(model.check().map(|()| Self(model)))
    }

    fn species(&self) -> usize {
        self.0.species()
    }
}

#[derive(FromPyObject)]
enum Start<'py> {
    Pattern(PyRef<'py, Pattern>),
    States(PyRef<'py, Grids>),
}

/// It belongs to one call of `run`, and so to one thread.
#[pyclass(module = "cellerity._native")]
pub(crate) struct Lattice(ecology::Lattice);

const _: () = assert!(align_of::<Lattice>() <= 8, "Python aligns its objects no further");

#[pymethods]
impl Lattice {
    /// With no `start`, there must be a `size`.
    #[new]
    fn new(
        py: Python,
        model: &Model,
        moving: Option<Moving>,
        size: Option<[usize; 2]>,
        start: Option<Start>,
        seed: u64,
        options: &Options,
    ) -> PyResult<Self> {
        let (mut model, options) = (model.0.clone(), options.0.clone());
        model.movement = moving.map_or(model.movement, movement);
        let [width, height] = size.unwrap_or_default();
        let lattice = match start {
            None => abandonable(py, width.saturating_mul(height) > 1 << 22, move |_| {
                raise(ecology::Lattice::new(&model, width, height, seed, &options))
            }),
            Some(Start::Pattern(pattern)) => {
                let file = Arc::clone(&pattern.0);
                abandonable(py, true, move |_| {
                    raise(ecology::Lattice::from_pattern_file(&model, &file, size, seed, &options))
                })
            }
            Some(Start::States(grids)) => {
                let grid = &grids.0[0];
                detached(py, || {
                    let (width, height) = (grid.width(), grid.height());
                    let mut states = vec![0; width * height];
                    grid.read_states(&mut states);
                    raise(ecology::Lattice::from_states(
                        &model, width, height, &states, seed, &options,
                    ))
                })
            }
        };
        lattice.map(Self)
    }

    /// The units in a time such as `10N`. It fails if the lattice cannot run that long.
    fn units(&self, time: &str) -> PyResult<f64> {
        let units = raise(time.parse::<Time>())?.on(self.0.states().len());
        raise(self.0.check_time(units).map(|()| units))
    }

    #[staticmethod]
    fn sample_times(
        first: f64,
        end: f64,
        every: Option<f64>,
        may_end_early: bool,
    ) -> PyResult<Vec<f64>> {
        raise(ecology::sample_times(first, end, every, may_end_early))
    }

    /// `report` is given the whole units of time that are done.
    fn advance_to(
        &mut self,
        py: Python,
        time: f64,
        survivors: Option<usize>,
        report: Report,
    ) -> PyResult<()> {
        watched(py, report, |watcher| {
            raise(self.0.advance_to_with(time, survivors, |time| watcher.look(|| time as u64)))
        })
    }

    fn size(&self) -> (usize, usize) {
        (self.0.width(), self.0.height())
    }

    fn time(&self) -> f64 {
        self.0.time()
    }

    fn survivors(&self) -> usize {
        self.0.survivors()
    }

    fn densities(&self) -> Vec<f64> {
        self.0.densities()
    }

    fn states<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        PyArray1::from_slice(py, self.0.states())
    }

    fn pattern(&self, py: Python) -> PyResult<Pattern> {
        detached(py, || raise(self.0.pattern_file().map(|file| Pattern(file.into()))))
    }

    fn summary(&self) -> PyResult<String> {
        files::to_json(|json| self.0.write_summary(json))
    }
}

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Sweep(pub(crate) ecology::Sweep);

#[pymethods]
impl Sweep {
    #[new]
    fn new(
        model: &Model,
        sizes: Vec<usize>,
        movements: Vec<Moving>,
        time: &str,
        survivors: usize,
        seed: u64,
    ) -> PyResult<Self> {
        let mut plan = Plan::new(&sizes, &[]);
        (plan.model, plan.movements) =
            (model.0.clone(), movements.into_iter().map(movement).collect());
        (plan.time, plan.survivors, plan.seed) = (raise(time.parse())?, survivors, seed);
        raise(ecology::Sweep::new(&plan).map(Self))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        abandonable(py, true, move |leash| {
            files::open(leash, &path, |file| ecology::Sweep::read(file).map(Self))
        })
    }

    #[staticmethod]
    fn parse(py: Python, json: &str) -> PyResult<Self> {
        detached(py, || raise(ecology::Sweep::read(json.as_bytes()).map(Self)))
    }

    fn save(this: Py<Self>, py: Python, path: PathBuf) -> PyResult<()> {
        abandonable(py, true, move |leash| {
            files::save(leash, &path, |output| this.get().0.write(output))
        })
    }

    fn json(&self, py: Python) -> PyResult<String> {
        detached(py, || files::to_json(|json| self.0.write(json)))
    }

    /// Returns the sweep with the runs that were finished, and whatever stopped it. `report` is given
    /// the sweep so far.
    fn run(
        &self,
        py: Python,
        runs: u64,
        options: &Options,
        report: Report,
    ) -> (Self, Option<Py<PyBaseException>>) {
        let mut sweep = self.0.clone();
        let outcome = watched(py, report, |watcher| {
            let watch = |so_far: &ecology::Sweep| watcher.look(|| Self(so_far.clone()));
            raise(sweep.run_with(runs, &options.0, watch))
        });
        (Self(sweep), outcome.err().map(|failure| failure.into_value(py)))
    }

    fn merged(&self, other: &Self) -> PyResult<Self> {
        let mut sum = self.0.clone();
        raise(sum.merge(&other.0).map(|()| Self(sum)))
    }

    /// How many sizes there are, and how many movements.
    fn shape(&self) -> (usize, usize) {
        (self.0.plan().sizes.len(), self.0.plan().movements.len())
    }

    fn runs(&self) -> u64 {
        self.0.runs()
    }

    fn missing(&self, runs: u64) -> u64 {
        self.0.missing(runs)
    }

    fn describe(&self) -> String {
        self.0.describe()
    }
}
