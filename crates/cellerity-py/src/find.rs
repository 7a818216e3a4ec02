//! Finding patterns to order.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use cellerity::find::{Goal, Query, Template, identify_each};
use cellerity::{Error, Work};
use pyo3::exceptions::{PyBaseException, PyValueError};
use pyo3::prelude::*;

use crate::analysis::{self, Identity};
use crate::call::{Report, abandonable, detached, watched};
use crate::checkpoint::Checkpoint;
use crate::error::raise;
use crate::files;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::universe::Options;

/// A goal is known by its keys.
#[derive(FromPyObject)]
enum GoalSettings<'py> {
    #[pyo3(from_item_all)]
    Ship { speed: String, width: Option<u32>, size: Option<[u32; 2]> },
    #[pyo3(from_item_all)]
    Oscillator { period: u32, size: [u32; 2] },
    #[pyo3(from_item_all)]
    Still { cells: Option<u32>, size: Option<[u32; 2]> },
    #[pyo3(from_item_all)]
    Parent { child: PyRef<'py, Pattern>, generations: u32, margin: Option<u32> },
    #[pyo3(from_item_all)]
    Fill { template: Vec<u8>, folders: Vec<PathBuf> },
}

/// What `None` stands for is as it was for the checkpoint, or else the default.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Settings<'py> {
    goal: Option<GoalSettings<'py>>,
    rule: Option<PyRef<'py, Rule>>,
    symmetry: Option<String>,
    wanted: Option<String>,
    max_population: Option<u64>,
}

impl GoalSettings<'_> {
    /// With the rule that the goal itself names, if it does.
    fn goal(self) -> cellerity::Result<(Goal, Option<cellerity::Rule>)> {
        let goal = match self {
            Self::Ship { speed, size: Some(size), .. } => {
                Goal::ShipInBox { speed: speed.parse()?, size }
            }
            Self::Ship { speed, width, .. } => {
                Goal::Ship { speed: speed.parse()?, width: width.unwrap_or(0) }
            }
            Self::Oscillator { period, size } => Goal::Oscillator { period, size },
            Self::Still { cells, size } => Goal::StillLife { cells, size },
            Self::Parent { child, generations, margin } => {
                let query = Query::parent(&child.0, generations, margin);
                return Ok((query.goal, Some(query.rule)));
            }
            Self::Fill { template, folders } => {
                let template = Template::read(&template[..])?;
                return template.rule(&folders).map(|rule| (Goal::Fill(template), rule));
            }
        };
        Ok((goal, None))
    }
}

impl Settings<'_> {
    fn over(self, saved: Option<&Query>) -> PyResult<Query> {
        let (goal, own_rule) = raise(self.goal.map(GoalSettings::goal).transpose())?.unzip();
        let mut query =
            (saved.cloned().or_else(|| goal.clone().map(Query::new))).ok_or_else(|| {
                PyValueError::new_err("say what to find, or give a checkpoint that exists")
            })?;
        query.goal = goal.unwrap_or(query.goal);
        query.rule =
            self.rule.map(|rule| rule.0.clone()).or(own_rule.flatten()).unwrap_or(query.rule);
        query.symmetry = raise(self.symmetry.map_or(Ok(query.symmetry), |name| name.parse()))?;
        query.wanted = raise(self.wanted.map_or(Ok(query.wanted), |name| name.parse()))?;
        query.max_population = self.max_population.or(query.max_population);
        Ok(query)
    }
}

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct Finder(pub(crate) cellerity::find::Finder);

#[pymethods]
impl Finder {
    /// It has yet to run.
    #[new]
    fn new(py: Python, settings: Settings, saved: Option<&Self>) -> PyResult<Self> {
        let query = settings.over(saved.map(|saved| saved.0.query()))?;
        detached(py, || raise(cellerity::find::Finder::new(&query).map(Self)))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        abandonable(py, true, move |call| {
            files::open(call, &path, |file| cellerity::find::Finder::read(file).map(Self))
        })
    }

    #[staticmethod]
    fn parse(py: Python, json: &str) -> PyResult<Self> {
        detached(py, || raise(cellerity::find::Finder::read(json.as_bytes()).map(Self)))
    }

    fn json(&self, py: Python) -> PyResult<String> {
        detached(py, || files::to_json(|json| self.0.write(json)))
    }

    fn resumed(&self, saved: &Self) -> PyResult<Self> {
        let mut finder = self.0.clone();
        raise(finder.resume(saved.0.clone()).map(|()| Self(finder)))
    }

    /// Returns it as far as it has got, and whatever stopped it other than a limit. `report` is given its steps and
    /// its open branches.
    fn run(
        &self,
        py: Python,
        options: &Options,
        limits: (Option<usize>, Option<f64>),
        mut checkpoint: Option<&mut Checkpoint>,
        report: Report,
    ) -> (Self, Option<Py<PyBaseException>>) {
        let (mut finder, mut saved, start) = (self.0.clone(), Ok(()), Instant::now());
        let (most_finds, most_seconds) = limits;
        let outcome = watched(py, report, |watcher| {
            let outcome = finder.run_with(&options.0, |so_far| {
                saved = checkpoint
                    .iter_mut()
                    .try_for_each(|file| file.save_work_if_due(Work::Finder(so_far)));
                let is_enough = most_finds.is_some_and(|most| so_far.finds().len() >= most)
                    || most_seconds.is_some_and(|most| start.elapsed().as_secs_f64() >= most);
                match is_enough || saved.is_err() {
                    true => ControlFlow::Break(()),
                    false => watcher.look(|| (so_far.steps(), so_far.branches())),
                }
            });
            raise(if matches!(outcome, Err(Error::Cancelled)) { Ok(()) } else { outcome.map(drop) })
        });
        (Self(finder), saved.and(outcome).err().map(|failure| failure.into_value(py)))
    }

    fn outcome(&self) -> String {
        self.0.outcome().to_string()
    }

    fn description(&self) -> String {
        self.0.describe()
    }

    fn is_garden_of_eden(&self) -> bool {
        self.0.is_garden_of_eden()
    }

    fn steps(&self) -> u64 {
        self.0.steps()
    }

    fn patterns(&self, py: Python) -> PyResult<Vec<Pattern>> {
        detached(py, || self.0.finds().map(|file| Pattern::checked(raise(file)?)).collect())
    }

    fn identities(&self, py: Python) -> PyResult<Vec<Identity>> {
        watched(py, None, |watcher| {
            let finds: Vec<_> = raise(self.0.finds().collect())?;
            let options = cellerity::Options::default();
            let identities = raise(identify_each(&finds, &options, || watcher.look(|| 0)))?;
            let rule = &self.0.query().rule;
            identities.into_iter().map(|it| Ok(analysis::fields(raise(it)?, rule))).collect()
        })
    }

    fn partial(&self) -> PyResult<Option<Pattern>> {
        self.0.partial().map(|file| Pattern::checked(raise(file)?)).transpose()
    }
}
