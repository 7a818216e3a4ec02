//! The stochastic lattice and its sweeps.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;

use cellerity::ecology::{self, Lattice, Movement, Plan, Schedule, Time};
use numpy::PyArray1;
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

use crate::call::{Report, abandonable, detached, watched};
use crate::checkpoint::Checkpoint;
use crate::error::raise;
use crate::files;
use crate::grids::Grids;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::universe::Options;

/// Of selection, of reproduction, and the starting densities.
type Numbers = (Option<Vec<f64>>, Option<Vec<f64>>, Option<Vec<f64>>);

/// Whether they are mobilities or raw rates, and the numbers.
type Moving = (bool, Vec<f64>);

fn movement((is_mobility, rates): Moving) -> Movement {
    if is_mobility { Movement::Mobility(rates) } else { Movement::Exchange(rates) }
}

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Model(pub(crate) ecology::Model);

#[pymethods]
impl Model {
    /// What is given overrides `rule`, and that overrides `usual`.
    #[new]
    fn new(
        usual: Option<&Model>,
        predation: Option<&str>,
        rule: Option<&Rule>,
        table: (Option<usize>, Option<String>),
        numbers: Numbers,
        neighbours: Option<usize>,
        is_periodic: Option<bool>,
    ) -> PyResult<Self> {
        let model = usual.map(|usual| usual.0.clone()).unwrap_or_default();
        let predation = raise(predation.map(str::parse).transpose())?;
        let model = predation.into_iter().fold(model, ecology::Model::with_predation);
        let model = raise(rule.iter().try_fold(model, |model, rule| model.with_rule(&rule.0)))?;
        let mut model = raise(match table {
            (_, Some(table)) => model.with_table(&table),
            (Some(species), None) => model.with_species(species),
            (None, None) => Ok(model),
        })?;
        let (selection, reproduction, densities) = numbers;
        model.selection = selection.unwrap_or(model.selection);
        model.densities = densities.or(model.densities);
        model.reproduction = reproduction.unwrap_or(model.reproduction);
        model.neighbours = neighbours.unwrap_or(model.neighbours);
        model.is_periodic = is_periodic.unwrap_or(model.is_periodic);
        raise(model.check().map(|()| Self(model)))
    }

    /// With the predation and the rates of a saved lattice.
    fn with_saved_rates(&self, pattern: &Pattern) -> PyResult<Self> {
        raise(self.0.clone().with_saved_rates(&pattern.0).map(Self))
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

/// The end, the time between samples, the first sample's time, and the survivors.
type Scheduling = (Option<String>, Option<String>, Option<String>, Option<usize>);

fn time(text: Option<String>) -> PyResult<Option<Time>> {
    raise(text.as_deref().map(str::parse).transpose())
}

/// It belongs to one call of `run`, and so to one thread.
#[pyclass(module = "cellerity._native")]
pub(crate) struct Run(pub(crate) ecology::Run);

const _: () = assert!(align_of::<Run>() <= 8, "Python aligns its objects no further");

#[pymethods]
impl Run {
    /// What is `None` is as it was in `saved`, or else the default. With no `start`, there must be a `size`.
    #[new]
    fn new(
        py: Python,
        model: (PyRef<Model>, Option<Moving>),
        start: (Option<[usize; 2]>, Option<Start>),
        seed: Option<u64>,
        schedule: Scheduling,
        saved: Option<&Run>,
        options: &Options,
    ) -> PyResult<Self> {
        let ((model, moving), (size, start), (end, every, skip, survivors)) =
            (model, start, schedule);
        let (mut model, options) = (model.0.clone(), options.0.clone());
        let saved = saved.map(|saved| saved.0.clone());
        let before = saved.as_ref().map(ecology::Run::lattice);
        let usual = match (before, &start) {
            (Some(before), _) => before.model().clone(),
            (None, Some(Start::Pattern(pattern))) => {
                raise(model.clone().with_saved_rates(&pattern.0))?
            }
            _ => model.clone(),
        };
        model.movement = moving.map_or(usual.movement, movement);
        let seed = raise(seed.or(before.map(Lattice::seed)).map_or_else(Lattice::random_seed, Ok))?;
        let mut schedule = saved.as_ref().map_or_else(Schedule::default, ecology::Run::schedule);
        schedule.time = time(end)?.unwrap_or(schedule.time);
        schedule.every = time(every)?.or(schedule.every);
        schedule.skip = time(skip)?.unwrap_or(schedule.skip);
        schedule.survivors = survivors.or(schedule.survivors);

        let [width, height] = size.unwrap_or_default();
        let (file, grid) = match &start {
            Some(Start::Pattern(pattern)) => (Some(Arc::clone(&pattern.0)), None),
            Some(Start::States(grids)) => (None, Some(grids.0[0].clone())),
            None => (None, None),
        };
        abandonable(py, start.is_some() || width.saturating_mul(height) > 1 << 22, move |_| {
            let lattice = raise(match (file, grid) {
                (Some(file), _) => Lattice::from_pattern_file(&model, &file, size, seed, &options),
                (_, Some(grid)) => {
                    let mut states = vec![0; grid.width() * grid.height()];
                    grid.read_states(&mut states);
                    Lattice::from_states(
                        &model,
                        grid.width(),
                        grid.height(),
                        &states,
                        seed,
                        &options,
                    )
                }
                _ => Lattice::new(&model, width, height, seed, &options),
            })?;
            raise(match saved {
                Some(saved) => saved.resume(&lattice, schedule).map(Self),
                None => ecology::Run::new(lattice, schedule, &options).map(Self),
            })
        })
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf, options: &Options) -> PyResult<Self> {
        let options = options.0.clone();
        abandonable(py, true, move |call| {
            files::open(call, &path, |file| ecology::Run::read(file, &options).map(Self))
        })
    }

    fn model(&self) -> Model {
        Model(self.0.lattice().model().clone())
    }

    fn keep_frames(&mut self) -> PyResult<()> {
        raise(self.0.keep_frames())
    }

    fn end(&self) -> f64 {
        self.0.schedule().time.on(self.0.lattice().states().len())
    }

    fn next_time(&self) -> Option<f64> {
        self.0.next_time()
    }

    /// Returns whether it got there, which it has not if the checkpoint is due. `report` is given the
    /// whole units of time that are done.
    fn advance_to(
        &mut self,
        py: Python,
        time: f64,
        checkpoint: Option<&Checkpoint>,
        report: Report,
    ) -> PyResult<bool> {
        watched(py, report, |watcher| {
            let watch = |time: f64| match checkpoint.is_some_and(Checkpoint::is_due) {
                true => ControlFlow::Break(()),
                false => watcher.look(|| time as u64),
            };
            match self.0.advance_to_with(time, watch) {
                Err(cellerity::Error::Cancelled) => Ok(false),
                outcome => raise(outcome.map(|()| true)),
            }
        })
    }

    fn take_sample(&mut self) -> PyResult<bool> {
        raise(self.0.take_sample())
    }

    /// How many have been taken, and the most that there will be.
    fn sample_counts(&self) -> (usize, usize) {
        (self.0.samples().len(), self.0.most_samples())
    }

    /// Each time, and then its densities.
    fn samples<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<f64>> {
        let rows = self.0.samples().iter();
        PyArray1::from_iter(
            py,
            rows.flat_map(|(time, densities)| [time].into_iter().chain(densities)).copied(),
        )
    }

    fn frame<'py>(&self, py: Python<'py>, sample: usize) -> PyResult<Bound<'py, PyArray1<u8>>> {
        Ok(PyArray1::from_slice(py, raise(self.0.frame(sample))?.states()))
    }

    fn size(&self) -> (usize, usize) {
        (self.0.lattice().width(), self.0.lattice().height())
    }

    fn states<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<u8>> {
        PyArray1::from_slice(py, self.0.lattice().states())
    }

    fn pattern(&self, py: Python) -> PyResult<Pattern> {
        detached(py, || raise(self.0.lattice().pattern_file().map(|file| Pattern(file.into()))))
    }

    fn summary(&self) -> PyResult<String> {
        files::to_json(|json| self.0.lattice().write_summary(json))
    }
}

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Sweep(pub(crate) ecology::Sweep);

#[pymethods]
impl Sweep {
    /// What is `None` is as it was in `saved`, or else the default.
    #[new]
    fn new(
        model: &Model,
        points: (Vec<usize>, Vec<Moving>),
        settings: (Option<String>, Option<usize>, Option<u64>),
        saved: Option<&Sweep>,
    ) -> PyResult<Self> {
        let ((sizes, movements), (end, survivors, seed)) = (points, settings);
        let mut plan = saved.map_or_else(|| Plan::new(&[], &[]), |saved| saved.0.plan().clone());
        (plan.sizes, plan.movements) = (sizes, movements.into_iter().map(movement).collect());
        plan.model = model.0.clone();
        plan.time = time(end)?.unwrap_or(plan.time);
        plan.survivors = survivors.or(plan.survivors);
        plan.seed = seed.unwrap_or(plan.seed);
        raise(ecology::Sweep::new(&plan).map(Self))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        abandonable(py, true, move |call| {
            files::open(call, &path, |file| ecology::Sweep::read(file).map(Self))
        })
    }

    #[staticmethod]
    fn parse(py: Python, json: &str) -> PyResult<Self> {
        detached(py, || raise(ecology::Sweep::read(json.as_bytes()).map(Self)))
    }

    fn save(this: Py<Self>, py: Python, path: PathBuf) -> PyResult<()> {
        abandonable(py, true, move |call| {
            let sweep = &this.get().0;
            let includes = |old| ecology::Sweep::read(old).is_ok_and(|old| sweep.includes(&old));
            files::save_results(call, &path, includes, |output| sweep.write(output))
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

    fn resumed(&self, saved: &Self, runs: u64) -> PyResult<Self> {
        let mut sum = self.0.clone();
        raise(sum.resume(&saved.0, runs).map(|()| Self(sum)))
    }

    fn model(&self) -> Model {
        Model(self.0.plan().model.clone())
    }

    fn runs_asked(&self) -> u64 {
        self.0.runs_asked()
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
