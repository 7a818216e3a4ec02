//! Some patterns under many rules.

use std::ops::ControlFlow;
use std::path::PathBuf;

use cellerity::rulespace::{Outcome, Plan, Record, RuleRange};
use cellerity::{Symmetry, Work};
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;

use crate::call::{Report, abandonable, detached, watched};
use crate::checkpoint::Checkpoint;
use crate::error::raise;
use crate::files;
use crate::pattern::Pattern;
use crate::rows::RowIterator;
use crate::rule::Rule;
use crate::universe::Options;

/// What `None` stands for is as it was for the checkpoint, or else the default.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub(crate) struct Settings<'py> {
    patterns: Option<Vec<PyRef<'py, Pattern>>>,
    /// How many, and their symmetry.
    soups: Option<(u64, String)>,
    min: Option<PyRef<'py, Rule>>,
    max: Option<PyRef<'py, Rule>>,
    is_life_like: Option<bool>,
    sample: Option<u64>,
    seed: Option<String>,
    generations: Option<u64>,
    max_population: Option<u64>,
    only: Option<Vec<String>>,
}

impl Settings<'_> {
    fn over(self, saved: Option<&Plan>) -> cellerity::Result<Plan> {
        let mut plan = saved.cloned().unwrap_or_else(|| Plan::new([], RuleRange::default()));
        plan.seed = self.seed.unwrap_or(plan.seed);
        if let Some(patterns) = self.patterns {
            plan.patterns = patterns.iter().map(|it| it.0.pattern.clone()).collect();
        } else if let Some((soups, symmetry)) = self.soups {
            let symmetry: Symmetry = symmetry.parse()?;
            plan.patterns =
                (0..soups).map(|at| symmetry.soup(&format!("{}{at}", plan.seed))).collect();
        }
        let min = self.min.map_or(plan.range.min(), |rule| rule.0.clone());
        let max = self.max.map_or(plan.range.max(), |rule| rule.0.clone());
        plan.range = match self.is_life_like.or(saved.map(|saved| saved.range.is_life_like())) {
            Some(true) => RuleRange::life_like(&min, &max),
            Some(false) => RuleRange::isotropic(&min, &max),
            None => RuleRange::between(&min, &max),
        }?;
        plan.sample = self.sample.or(plan.sample);
        plan.generations = self.generations.unwrap_or(plan.generations);
        plan.max_population = self.max_population.unwrap_or(plan.max_population);
        if let Some(only) = self.only {
            plan.only =
                only.iter().map(|name| name.parse::<Outcome>()).collect::<Result<_, _>>()?;
        }
        Ok(plan)
    }
}

#[pyclass(module = "cellerity._native", frozen)]
pub(crate) struct RuleSpace(pub(crate) cellerity::rulespace::RuleSpace);

#[pymethods]
impl RuleSpace {
    /// It has no runs yet.
    #[new]
    fn new(settings: Settings, saved: Option<&Self>) -> PyResult<Self> {
        let plan = raise(settings.over(saved.map(|saved| saved.0.plan())))?;
        raise(cellerity::rulespace::RuleSpace::new(&plan).map(Self))
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        abandonable(py, true, move |call| {
            files::open(call, &path, |file| cellerity::rulespace::RuleSpace::read(file).map(Self))
        })
    }

    #[staticmethod]
    fn parse(py: Python, json: &str) -> PyResult<Self> {
        detached(py, || raise(cellerity::rulespace::RuleSpace::read(json.as_bytes()).map(Self)))
    }

    fn json(&self, py: Python) -> PyResult<String> {
        detached(py, || files::to_json(|json| self.0.write(json)))
    }

    fn resumed(&self, saved: &Self) -> PyResult<Self> {
        let mut space = self.0.clone();
        raise(space.resume(saved.0.clone()).map(|()| Self(space)))
    }

    /// Returns it with the runs that were finished, and whatever stopped it. `report` is given their number.
    fn run(
        &self,
        py: Python,
        options: &Options,
        mut checkpoint: Option<&mut Checkpoint>,
        report: Report,
    ) -> (Self, Option<Py<PyBaseException>>) {
        let (mut space, mut saved) = (self.0.clone(), Ok(()));
        let outcome = watched(py, report, |watcher| {
            raise(space.run_with(&options.0, |so_far| {
                saved = checkpoint
                    .iter_mut()
                    .try_for_each(|file| file.save_work_if_due(Work::RuleSpace(so_far)));
                if saved.is_ok() { watcher.look(|| so_far.runs()) } else { ControlFlow::Break(()) }
            }))
        });
        (Self(space), saved.and(outcome).err().map(|failure| failure.into_value(py)))
    }

    fn total(&self) -> u64 {
        self.0.runs() + self.0.missing()
    }

    fn counts(&self) -> Vec<(String, u64)> {
        self.0.counts().map(|(outcome, count)| (outcome.to_string(), count)).collect()
    }

    fn rows(&self, py: Python) -> RowIterator {
        let row = |row: Record| {
            let [right, down] = [0, 1].map(|axis| row.displacement.map(|shift| shift[axis]));
            let Record { rule, pattern, outcome, generation, period, is_alone, population, .. } =
                row;
            (
                rule,
                pattern,
                outcome.to_string(),
                generation,
                period,
                right,
                down,
                is_alone,
                population,
            )
        };
        RowIterator::new(py.detach(|| self.0.rows().collect::<Vec<_>>()).into_iter().map(row))
    }

    fn save_csv(this: Py<Self>, py: Python, path: PathBuf) -> PyResult<()> {
        abandonable(py, true, move |call| {
            files::save_results(call, &path, |_| false, |output| this.get().0.write_csv(output))
        })
    }
}

/// The smallest and the largest rule in which the cells do the same, for so many generations or for ever.
#[pyfunction]
pub(crate) fn rule_range(
    py: Python,
    cells: &Pattern,
    generations: Option<u64>,
) -> PyResult<(Rule, Rule)> {
    let range = watched(py, None, |watcher| {
        let universe =
            raise(cellerity::Universe::from_pattern_file(&cells.0, &Default::default()))?;
        raise(RuleRange::of_pattern_with(&universe, generations, |tried| watcher.look(|| tried)))
    })?;
    Ok((Rule(range.min()), Rule(range.max())))
}
