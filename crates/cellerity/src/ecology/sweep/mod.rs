//! Many runs at each size, and each value of some parameters.

mod columns;
mod estimate;
mod file;
mod outcome;
mod plan;
mod point;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

pub use self::estimate::Estimate;
use self::outcome::Outcome;
pub use self::plan::Plan;
use self::plan::TIME;
pub use self::point::Point;
use super::lattice::Lattice;
use super::measure::Measure;
use super::model::Model;
use super::record::{self, Conventions, RELEASE, listed};
use crate::base::{Error, Result, check_same, ensure, never_cancel};
use crate::jobs::batch::{self, Ranges, Worker};
use crate::jobs::transport::{self, Connection, Topic};
use crate::jobs::{Options, Settings};
use crate::platform::memory::Budget;

/// The most runs in all points together. A sweep and its file keep the outcome of each.
const MOST_RUNS: u64 = 10_000_000;

/// The most values of quantities in all runs together.
const MOST_VALUES: u64 = 40_000_000;

const MOST_POINTS: usize = 10_000;

/// The runs that have been made at each [`Point`] of a [`Plan`].
///
/// Each run has random numbers of its own, which depend on the seed, its point and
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
        let mut plan = plan.tidied()?;
        let count = plan.points();
        ensure!(count > 0, "a sweep needs a size");
        ensure!(
            count <= MOST_POINTS,
            "a sweep has at most {MOST_POINTS} points, and its sizes and values make more"
        );
        let of_measure = |&measure: &Measure| {
            measure.quantities(&plan.model).into_iter().map(move |name| (name, measure))
        };
        let quantities = plan.measures.iter().flat_map(of_measure).collect();
        let (mut points, mut places) = (Vec::new(), BTreeSet::new());
        for number in 0..count {
            let point = Point::new(&plan, number, &quantities)?;
            ensure!(places.insert(point.place.clone()), "{} is given twice", point.name());
            points.push(point);
        }
        plan.check()?;
        plan.survivors = Some(plan.most_survivors());
        let sweep = Sweep { plan, points, release: RELEASE.into(), runs_asked: None };
        sweep.check_columns().map(|()| sweep)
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
        let quantities = self.points[0].quantities.len() as u64;
        let most = MOST_VALUES / count / quantities.max(1);
        ensure!(
            runs <= most,
            "a sweep keeps at most 40 million values, so with {quantities} for a run it has {most} runs for each point"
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
        let thread = |worker: &Worker<Outcome>| blank.work(worker, options);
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
    fn work(&self, worker: &Worker<Outcome>, options: &Options) -> Result<()> {
        // One at a time, since a run can take thousands of times as long as the last.
        worker.work(1, |jobs| {
            let (point, run) = self.place(jobs.start);
            Outcome::of(&self.plan, &self.points[point], run, options, || worker.is_stopped())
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
            let thread = |worker: &Worker<Outcome>| blank.work(worker, &options);
            workers.distribute(blank.threads(&options)?, thread, |_| ())
        });
    }

    /// How many threads to use: no more than have room for a lattice each.
    fn threads(&self, options: &Options) -> Result<usize> {
        let (Plan { model, measures, .. }, budget) = (&self.plan, Budget::new(options.memory));
        let size = model.shape(self.plan.sizes.iter().copied().fold(1, usize::max));
        let sites = size[0] * size[1];
        let rates = 8
            * (sites * model.reactions.as_ref().map_or(3, |reactions| reactions.each().len()))
                as u128;
        let each = Lattice::bytes_needed(sites)
            + if model.maps.is_empty() { 0 } else { rates }
            + Lattice::bytes_to_measure(measures, size, model.is_periodic);
        let wanted = options.thread_limit() as u128;
        budget.check(each)?;
        Ok((budget.limit_at(each * wanted) / each).min(wanted) as usize)
    }

    /// Adds the runs of another sweep, such as a checkpoint. It is an error, and nothing changes, if
    /// that one has runs at a point which this lacks, a run which this has, or otherwise another plan.
    pub fn merge(&mut self, other: &Sweep) -> Result<()> {
        check_same(self.terms(), other.terms())?;
        let (mut points, numbers) = (self.points.clone(), self.numbers());
        for theirs in other.points.iter().filter(|point| point.runs() > 0) {
            let ours = numbers.get(&*theirs.place).map(|&number| &mut points[number]);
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
        let numbers = self.numbers();
        let is_held = |theirs: &Point| {
            let ours = numbers.get(&*theirs.place).map(|&number| &self.points[number]);
            theirs.extinction_times().all(|(run, _)| ours.is_some_and(|ours| ours.has(run)))
        };
        self.terms() == other.terms() && other.points.iter().all(is_held)
    }

    /// The number of the point at each place.
    fn numbers(&self) -> BTreeMap<&[u64], usize> {
        self.points.iter().map(|point| &*point.place).zip(0..).collect()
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
        let mut varied = plan.varied_names();
        varied.sort_unstable();
        let mut terms = vec![("list of varied parameters", record::or_none(&varied))];
        terms.extend(record::terms(model, plan.seed, &varied));
        terms.extend([
            ("starting density", self.starting_densities()),
            ("time", if plan.varies(TIME) { String::new() } else { plan.time.to_string() }),
            ("number of survivors", plan.most_survivors().to_string()),
            ("list of measures", record::or_none(&plan.measures)),
            ("time to skip", plan.skip.map_or("half the time".into(), |skip| skip.to_string())),
        ]);
        terms
    }

    /// Their formulas, if the model's own apply. Those can differ from point to point.
    fn starting_densities(&self) -> String {
        let model = self.model();
        let reactions = model
            .reactions
            .as_ref()
            .filter(|_| model.densities.is_none() && model.single.is_none());
        let formulas =
            reactions.map(|reactions| reactions.density_formulas()).filter(|text| !text.is_empty());
        formulas.unwrap_or_else(|| listed(&model.starting_densities(1)))
    }

    /// The model, with an entry for each species in its lists.
    fn model(&self) -> &Model {
        self.points[0].model()
    }

    /// The sizes, the movements and all else that it was made with.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// Those of the first size, then those of the second, and so on. See [`axes`](Self::axes).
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

    /// What its points have in common, in a few lines: the model, the conventions, the seed
    /// and the version that made the runs. The wording may change.
    pub fn describe(&self) -> String {
        self.describe_with(record::IN_TEXT)
    }

    /// What [`describe`](Self::describe) says, in the words of [`Lattice::record`].
    pub fn record(&self) -> String {
        self.describe_with(record::IN_CSV)
    }

    fn describe_with(&self, names: record::BoundaryNames) -> String {
        let (Plan { skip, seed, .. }, extinction) = (&self.plan, self.plan.extinction());
        let unfinished = match self.runs_asked.map_or(0, |runs| self.missing(runs)) {
            0 => String::new(),
            runs => format!(
                "unfinished: {runs} runs are missing, and long ones are likelier to be among them\n"
            ),
        };
        let (model, release) = (self.model(), &self.release);
        let times = self.points.iter().flat_map(Point::extinction_times);
        let at_once = match times.filter(|&(_, time)| time == Some(0.0)).count() {
            runs if runs > 0 && model.reactions.is_some() => {
                format!("; {runs} runs had that from their start")
            }
            _ => String::new(),
        };
        let start = record::describe_start(model, &self.starting_densities());
        let (habitat, conventions) = (record::describe_habitat(model), Conventions::of(model));
        let mean = match (self.plan.measures.contains(&Measure::Mean), skip) {
            (false, _) => String::new(),
            (true, None) => "\nmean: over the second half of the time".into(),
            (true, Some(skip)) => format!("\nmean: from time {skip} on"),
        };
        format!(
            "{unfinished}{}\nstart: {start}{habitat}\nextinction: {extinction} by {}{at_once}{mean}\n\
             {conventions}\nseed: {seed}, in Cellerity {release}",
            record::describe_model(model, &self.plan.varied_names(), names),
            self.plan.duration()
        )
    }
}
