//! The runs at one size and mobility.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::Plan;
use crate::base::random::hash;
use crate::base::{Error, Result};
use crate::ecology::lattice::Lattice;
use crate::ecology::model::{Model, Movement};
use crate::ecology::process::Process;
use crate::ecology::random::{self, KeyUse};
use crate::ecology::record::listed;
use crate::ecology::time;
use crate::jobs::Options;

/// How a run ended.
#[derive(Serialize, Deserialize)]
pub(super) struct RunResult {
    extinction_time: Option<f64>,
    /// Whether each species was still there.
    is_left: Vec<bool>,
}

/// The runs of a [`Sweep`](super::Sweep) at one size and mobility.
#[derive(Clone)]
pub struct Point {
    process: Process,
    time: f64,
    first_seed: u64,
    /// For each finished run, by its number, the time of its extinction if it had one.
    pub(super) extinction_times: BTreeMap<u64, Option<f64>>,
    pub(super) survivals: Vec<u64>,
}

impl Point {
    pub(super) fn new(plan: &Plan, size: usize, movement: &Movement) -> Result<Self> {
        let model = Model { movement: movement.clone(), ..plan.model.clone() };
        let process = Process::new(&model, [size; 2])?;
        let time = plan.time.on(process.sites());
        time::in_steps(time, process.steps_per_time)?;
        let place = process.exchange.iter().map(|rate| rate.to_bits()).chain([size as u64]);
        Ok(Point {
            // Short enough for a spreadsheet to keep all its digits.
            first_seed: place.fold(random::key(plan.seed, KeyUse::Sweep), hash) >> 15,
            extinction_times: BTreeMap::new(),
            survivals: vec![0; model.species()],
            process,
            time,
        })
    }

    pub(super) fn name(&self) -> String {
        format!("size {} at mobility {}", self.size(), listed(self.mobility()))
    }

    pub(super) fn is_at(&self, other: &Point) -> bool {
        self.size() == other.size() && self.exchange() == other.exchange()
    }

    pub(super) fn has(&self, run: u64) -> bool {
        self.extinction_times.contains_key(&run)
    }

    pub(super) fn missing(&self, runs: u64) -> u64 {
        runs - (self.runs() - self.extinction_times.range(runs..).count() as u64)
    }

    pub(super) fn make(
        &self,
        run: u64,
        survivors: usize,
        options: &Options,
        is_stopped: impl Fn() -> bool,
    ) -> Result<RunResult> {
        let mut lattice = Lattice::at_random(self.process.clone(), self.first_seed + run, options)?;
        lattice.advance_to_with(self.time, Some(survivors), |_| match is_stopped() {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        })?;
        Ok(RunResult {
            extinction_time: (lattice.survivors() <= survivors).then(|| lattice.time()),
            is_left: lattice.extinction_times().iter().map(Option::is_none).collect(),
        })
    }

    pub(super) fn add(&mut self, run: u64, outcome: RunResult) {
        self.extinction_times.insert(run, outcome.extinction_time);
        for (count, is_left) in self.survivals.iter_mut().zip(outcome.is_left) {
            *count += u64::from(is_left);
        }
    }

    pub(super) fn merge(&mut self, other: &Point) -> Result<()> {
        if let Some(run) = other.extinction_times.keys().find(|&&run| self.has(run)) {
            let name = self.name();
            return Err(Error::Invalid(format!("run {run} of {name} would be counted twice")));
        }
        self.extinction_times.extend(&other.extinction_times);
        self.survivals.iter_mut().zip(&other.survivals).for_each(|(ours, theirs)| *ours += theirs);
        Ok(())
    }

    /// The model of its runs.
    pub fn model(&self) -> &Model {
        &self.process.model
    }

    /// The side of the lattice.
    pub fn size(&self) -> usize {
        self.process.size()[0]
    }

    /// The mobility of each species.
    pub fn mobility(&self) -> &[f64] {
        &self.process.mobility
    }

    /// The raw exchange rate of each species.
    pub fn exchange(&self) -> &[f64] {
        &self.process.exchange
    }

    /// How long a run waits for an extinction.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The steps in a unit of time.
    pub fn steps_per_time(&self) -> f64 {
        self.process.steps_per_time
    }

    /// Run `k` is a [`Lattice`] with this seed plus `k`.
    pub fn first_seed(&self) -> u64 {
        self.first_seed
    }

    /// How many runs have been made.
    pub fn runs(&self) -> u64 {
        self.extinction_times.len() as u64
    }

    /// The number of each run, in order, with the time of its extinction if it had one.
    pub fn extinction_times(&self) -> impl Iterator<Item = (u64, Option<f64>)> {
        self.extinction_times.iter().map(|(&run, &time)| (run, time))
    }

    /// How many runs ended in an extinction.
    pub fn extinctions(&self) -> u64 {
        self.extinction_times.values().flatten().count() as u64
    }

    /// The share of the runs that ended in an extinction, if there are any runs.
    pub fn extinction_probability(&self) -> Option<f64> {
        (self.runs() > 0).then(|| self.extinctions() as f64 / self.runs() as f64)
    }

    /// Wilson's 95% confidence interval for the probability.
    pub fn interval(&self) -> [f64; 2] {
        wilson(self.extinctions(), self.runs())
    }

    /// For each species, the runs at whose end it was left.
    pub fn survivals(&self) -> &[u64] {
        &self.survivals
    }
}

/// Unlike the usual "plus or minus", it keeps its confidence near 0 and 1.
fn wilson(hits: u64, tries: u64) -> [f64; 2] {
    const Z: f64 = 1.959_963_984_540_054;
    let [hit, missed, all] = [hits, tries - hits, tries].map(|count| count as f64);
    let (middle, reach) = (hit + Z * Z / 2.0, Z * (hit * missed / all + Z * Z / 4.0).sqrt());
    [
        if hits == 0 { 0.0 } else { (middle - reach) / (all + Z * Z) },
        if hits == tries { 1.0 } else { (middle + reach) / (all + Z * Z) },
    ]
}

/// The rest of a point comes from the plan of its sweep.
impl PartialEq for Point {
    fn eq(&self, other: &Self) -> bool {
        self.is_at(other)
            && (self.first_seed, &self.survivals, &self.extinction_times)
                == (other.first_seed, &other.survivals, &other.extinction_times)
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Point({}: {} of {})", self.name(), self.extinctions(), self.runs())
    }
}

#[cfg(test)]
mod tests {
    use super::wilson;

    /// The examples of Newcombe, Statistics in Medicine 17 (1998), and no tries at all.
    #[test]
    fn the_interval_is_wilsons() {
        for (hits, tries, known) in [
            (81, 263, [0.2553, 0.3662]),
            (15, 148, [0.0624, 0.1605]),
            (0, 20, [0.0, 0.1611]),
            (1, 29, [0.0061, 0.1718]),
            (0, 0, [0.0, 1.0]),
        ] {
            assert_eq!(wilson(hits, tries).map(|end| (end * 1e4).round() / 1e4), known);
        }
    }
}
