//! Many runs at each size and mobility.

mod file;
mod point;

use std::ops::ControlFlow;

pub use point::Point;

use self::point::RunResult;
use super::lattice::Lattice;
use super::model::{Model, Movement};
use super::record::{self, CONVENTIONS, RELEASE, listed};
use super::time::Time;
use crate::base::{Error, Result, check_same, ensure, never_cancel};
use crate::jobs::batch::{self, Ranges, Worker};
use crate::jobs::transport::{self, Connection, Topic};
use crate::jobs::{Options, Settings};
use crate::platform::memory::Budget;

/// The most runs in all points together. A sweep and its file keep the outcome of each.
const MOST_RUNS: u64 = 10_000_000;

const MOST_POINTS: usize = 10_000;

/// What a [`Sweep`] runs: each size with each movement.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The species and their rates. `movements` take the place of its own movement.
    pub model: Model,
    /// The sides of square lattices.
    pub sizes: Vec<usize>,
    /// The mobilities, or the exchange rates.
    pub movements: Vec<Movement>,
    /// How long a run waits for an extinction.
    pub time: Time,
    /// It is an extinction when no more species than this are left. The default is 1. But with over
    /// three species, or two of which neither beats the other, it is the loss of any: those that are left
    /// could live side by side for ever.
    pub survivors: Option<usize>,
    /// The seeds of all the runs follow from it.
    pub seed: u64,
}

impl Plan {
    /// As in the 2007 paper: the default model, and whether one species is left at time N. The seed is 0.
    pub fn new(sizes: &[usize], mobilities: &[f64]) -> Self {
        Plan {
            model: Model::default(),
            sizes: sizes.into(),
            movements: mobilities.iter().map(|&value| Movement::Mobility(vec![value])).collect(),
            time: Time::PerSite(1.0),
            survivors: None,
            seed: 0,
        }
    }

    /// The [`survivors`](Self::survivors), or their default.
    pub fn most_survivors(&self) -> usize {
        let species = self.model.species();
        let beats = |one: usize, other: usize| self.model.beats[one].contains(&(other as u8));
        let is_at_peace = |one| (0..one).any(|other| !beats(one, other) && !beats(other, one));
        let can_coexist = species > 3 || (0..species).any(is_at_peace);
        self.survivors.unwrap_or(if can_coexist { species - 1 } else { 1 })
    }

    /// What counts as an extinction, in words.
    pub(crate) fn extinction(&self) -> String {
        let (left, species) = (self.most_survivors(), self.model.species());
        match left + 1 == species {
            true => format!("the loss of any of {species} species"),
            false => format!("at most {left} of {species} species left"),
        }
    }
}

/// The runs that have been made at each [`Point`] of a [`Plan`].
///
/// Each run has random numbers of its own, which depend on the seed, its size, its exchange rate and
/// its number. So the result depends neither on the options, nor on the other points, nor on how
/// often the sweep was stopped.
///
/// ```
/// use cellerity::Options;
/// use cellerity::ecology::{Plan, Sweep};
///
/// let mut sweep = Sweep::new(&Plan::new(&[20], &[1e-5, 1e-2]))?;
/// sweep.run(40, &Options::default())?;
/// let [sluggish, restless] = sweep.points() else { unreachable!() };
/// assert!(sluggish.interval()[1] < restless.interval()[0]);
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Sweep {
    plan: Plan,
    points: Vec<Point>,
    /// The version of Cellerity that made the latest runs.
    release: String,
    /// The most that any call has asked of each point. The first release did not store it.
    runs_asked: Option<u64>,
}

/// Sweeps are equal if they have made the same runs, however many were asked for.
impl PartialEq for Sweep {
    fn eq(&self, other: &Self) -> bool {
        (&self.plan, &self.points, &self.release) == (&other.plan, &other.points, &other.release)
    }
}

impl Sweep {
    /// A sweep with no runs yet.
    pub fn new(plan: &Plan) -> Result<Self> {
        let count = plan.sizes.len().saturating_mul(plan.movements.len());
        ensure!(
            (1..=MOST_POINTS).contains(&count),
            "a sweep has from 1 to {MOST_POINTS} pairs of a size and a mobility, not {count}"
        );
        let mut points = Vec::<Point>::new();
        for &size in &plan.sizes {
            for movement in &plan.movements {
                let point = Point::new(plan, size, movement)?;
                let is_new = !points.iter().any(|other| other.is_at(&point));
                ensure!(is_new, "{} is given twice", point.name());
                points.push(point);
            }
        }
        let (species, survivors) = (plan.model.species(), plan.most_survivors());
        ensure!(
            (1..species).contains(&survivors),
            "of {species} species, an extinction leaves from 1 to {} survivors, not {survivors}",
            species - 1
        );
        let plan = Plan { survivors: Some(survivors), ..plan.clone() };
        Ok(Sweep { plan, points, release: RELEASE.into(), runs_asked: None })
    }

    /// Makes those of each point's first `runs` runs that are missing. After an error, the sweep
    /// holds the runs that were finished.
    pub fn run(&mut self, runs: u64, options: &Options) -> Result<()> {
        self.run_with(runs, options, |_| never_cancel(()))
    }

    /// Like [`run`](Self::run), but `watch` is shown the sweep after each run, and at least some twenty times
    /// a second, on this thread. It can [`write`](Self::write) a checkpoint, and can cancel.
    pub fn run_with(
        &mut self,
        runs: u64,
        options: &Options,
        mut watch: impl FnMut(&Sweep) -> ControlFlow<()>,
    ) -> Result<()> {
        // The points take turns, so all fill up together, and the pace so far tells the time left.
        let count = self.points.len() as u64;
        let most = MOST_RUNS / count;
        ensure!(
            runs <= most,
            "a sweep has at most ten million runs in all, so here {most} for each point"
        );
        self.runs_asked = self.runs_asked.max(Some(runs));
        let mut jobs = Ranges::default();
        for job in 0..runs * count {
            let (point, run) = self.place(job);
            if !self.points[point].has(run) {
                jobs.insert(job..job + 1);
            }
        }
        let (blank, threads) = (Sweep::new(&self.plan)?, self.threads(options)?);
        let others = match options.connection.as_deref() {
            Some(connection) => Some((connection, Topic::Sweep, blank.remote_task(options)?)),
            None => None,
        };
        let thread = |worker: &Worker<RunResult>| blank.work(worker, options);
        batch::distribute(jobs, threads, others, thread, |done| {
            if let Some((jobs, outcome)) = done {
                let (point, run) = self.place(jobs.start);
                self.points[point].add(run, outcome);
                RELEASE.clone_into(&mut self.release);
            }
            watch(self)
        })
    }

    /// A job's point, and its run there.
    fn place(&self, job: u64) -> (usize, u64) {
        let count = self.points.len() as u64;
        ((job % count) as usize, job / count)
    }

    /// All that one thread does.
    fn work(&self, worker: &Worker<RunResult>, options: &Options) -> Result<()> {
        // One at a time, since a run can take thousands of times as long as the last.
        worker.work(1, |jobs| {
            let (point, run) = self.place(jobs.start);
            self.points[point]
                .make(run, self.plan.most_survivors(), options, || worker.is_stopped())
        })
    }

    /// What another rank has to know: this sweep's file, and the options.
    fn remote_task(&self, options: &Options) -> Result<(String, Settings)> {
        let mut file = Vec::new();
        self.write(&mut file)?;
        Ok((String::from_utf8_lossy(&file).into_owned(), Settings::of(options)))
    }

    pub(crate) fn assist(connection: &Connection, message: &[u8]) {
        let (file, settings): (String, Settings) = transport::decode(message);
        batch::assist(connection, |workers| {
            let (blank, options) = (Sweep::read(file.as_bytes())?, settings.options(connection));
            let thread = |worker: &Worker<RunResult>| blank.work(worker, &options);
            workers.distribute(blank.threads(&options)?, thread, |_| ())
        });
    }

    /// How many threads to use: no more than have room for a lattice each.
    fn threads(&self, options: &Options) -> Result<usize> {
        let largest = self.plan.sizes.iter().fold(1, |largest, size| largest.max(size * size));
        let (each, budget) = (Lattice::bytes_needed(largest), Budget::new(options.memory));
        let wanted = options.thread_limit() as u128;
        budget.check(each)?;
        Ok((budget.limit_at(each * wanted) / each).min(wanted) as usize)
    }

    /// Adds the runs of another sweep, such as a checkpoint. It is an error, and nothing changes, if
    /// that one has runs at a point which this lacks, a run which this has, or otherwise another plan.
    pub fn merge(&mut self, other: &Sweep) -> Result<()> {
        check_same(self.terms(), other.terms())?;
        let mut points = self.points.clone();
        for theirs in other.points.iter().filter(|point| point.runs() > 0) {
            let ours = points.iter_mut().find(|ours| ours.is_at(theirs));
            let lacking = || format!("it has {}, which is not asked for", theirs.name());
            ours.ok_or_else(|| Error::Invalid(lacking()))?.merge(theirs)?;
        }
        if self.runs() == 0 {
            self.release.clone_from(&other.release);
        }
        self.points = points;
        Ok(())
    }

    /// For a sweep that has no runs yet, and is to have `runs` at each point: takes those of its checkpoint.
    /// Besides what [`merge`](Self::merge) refuses, it is an error if that has runs beyond them.
    pub fn resume(&mut self, saved: &Sweep, runs: u64) -> Result<()> {
        let reached = saved.runs_reached();
        ensure!(
            reached <= runs,
            "it has more runs than the {runs} that are asked for; ask for {reached} or more"
        );
        self.merge(saved)
    }

    /// Whether `other` has the same plan, and no run that this one lacks.
    pub fn includes(&self, other: &Sweep) -> bool {
        let is_held = |theirs: &Point| {
            let ours = self.points.iter().find(|ours| ours.is_at(theirs));
            theirs.extinction_times().all(|(run, _)| ours.is_some_and(|ours| ours.has(run)))
        };
        self.terms() == other.terms() && other.points.iter().all(is_held)
    }

    /// How many runs each point is meant to have: the most that it has been asked for, or else the usual 100.
    pub fn runs_asked(&self) -> u64 {
        self.runs_asked.unwrap_or(100)
    }

    /// One past the highest number of any run.
    fn runs_reached(&self) -> u64 {
        let lasts = self.points.iter().filter_map(|point| point.extinction_times.last_key_value());
        lasts.map(|(run, _)| run + 1).max().unwrap_or(0)
    }

    /// All that its points have in common, by name.
    fn terms(&self) -> Vec<(&'static str, String)> {
        let (model, plan) = (self.model(), &self.plan);
        let mut terms = record::terms(model, plan.seed);
        terms.extend([
            ("starting density", listed(&model.starting_densities())),
            ("time", plan.time.to_string()),
            ("number of survivors", plan.most_survivors().to_string()),
        ]);
        terms
    }

    /// The model, with an entry for each species in its lists.
    fn model(&self) -> &Model {
        self.points[0].model()
    }

    /// The sizes, the movements and all else that it was made with.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Each movement at the first size, then each at the second, and so on.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// How many runs have been made, at all points together.
    pub fn runs(&self) -> u64 {
        self.points.iter().map(Point::runs).sum()
    }

    /// How many runs [`run`](Self::run) would add.
    pub fn missing(&self, runs: u64) -> u64 {
        self.points.iter().map(|point| point.missing(runs)).fold(0, u64::saturating_add)
    }

    /// What its points have in common, in a few lines of ASCII: the model, the conventions, the seed
    /// and the version that made the runs. The wording may change.
    pub fn describe(&self) -> String {
        let (Plan { time, seed, .. }, extinction) = (&self.plan, self.plan.extinction());
        let unfinished = match self.runs_asked.map_or(0, |runs| self.missing(runs)) {
            0 => String::new(),
            runs => format!(
                "unfinished: {runs} runs are missing, and long ones are likelier to be among them\n"
            ),
        };
        let (model, release) = (record::describe_model(self.model()), &self.release);
        let densities = listed(&self.model().starting_densities());
        format!(
            "{unfinished}{model}\nstart: densities {densities}\nextinction: {extinction} by time {time}\n\
             {CONVENTIONS}\nseed: {seed}, in Cellerity {release}"
        )
    }
}
