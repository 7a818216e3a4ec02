//! A sweep as JSON. docs/ecology.md describes the keys.

use std::io::{Read, Write};

use serde::{Deserialize, Serialize};

use super::{MOST_RUNS, Plan, Point, Sweep};
use crate::base::{Error, Result, ensure, excerpt};
use crate::ecology::model::Movement;
use crate::ecology::record::{CONVENTIONS, Conventions, Given, Rates, StoredModel};
use crate::format::json::{self, on_one_line};
use crate::jobs::batch::Ranges;

json::header!("cellerity-sweep", 1);

/// What is not read back follows from the rest.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "the results of a sweep")]
struct Stored {
    format: FormatName,
    version: Version,
    cellerity: String,
    seed: String,
    model: StoredModel,
    #[serde(skip_deserializing)]
    conventions: Conventions,
    time: String,
    survivors: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    runs_asked: Option<u64>,
    #[serde(skip_deserializing)]
    confidence: f64,
    points: Vec<StoredPoint>,
}

#[derive(Serialize, Deserialize)]
struct StoredPoint {
    size: usize,
    mobility: Rates,
    exchange: Rates,
    given: Given,
    #[serde(skip_deserializing)]
    time: f64,
    #[serde(skip_deserializing)]
    steps_per_time: f64,
    runs: u64,
    extinctions: u64,
    #[serde(skip_deserializing)]
    extinction_probability: Option<f64>,
    #[serde(skip_deserializing, serialize_with = "on_one_line")]
    interval: [f64; 2],
    #[serde(serialize_with = "on_one_line")]
    survivals: Vec<u64>,
    first_seed: String,
    /// The numbers of the runs: from the first of each pair, up to the second.
    #[serde(serialize_with = "on_one_line")]
    finished: Vec<[u64; 2]>,
    #[serde(serialize_with = "on_one_line")]
    extinction_times: Vec<Option<f64>>,
}

impl Sweep {
    /// Writes JSON that [`read`](Self::read) takes back whole. Use a
    /// [`Destination`](crate::Destination) to replace a file safely.
    pub fn write(&self, output: impl Write) -> Result<()> {
        let stored = Stored {
            format: FormatName,
            version: Version::LATEST,
            cellerity: self.release.clone(),
            seed: self.plan.seed.to_string(),
            model: StoredModel::new(self.model(), Some(self.model().starting_densities())),
            conventions: CONVENTIONS,
            time: self.plan.time.to_string(),
            survivors: self.plan.most_survivors(),
            runs_asked: self.runs_asked,
            confidence: 0.95,
            points: self.points.iter().map(StoredPoint::new).collect(),
        };
        json::write(&stored, output)
    }

    /// Reads what [`write`](Self::write) or `cellerity ecology sweep --json` wrote, gzipped or not.
    pub fn read(input: impl Read) -> Result<Self> {
        let Stored { cellerity, seed, model, time, survivors, runs_asked, points, .. } =
            json::read(input, "sweep")?;
        let no_seed = |_| Error::Invalid(format!("{:?} is not a seed", excerpt(&seed)));
        let by_size = || points.chunk_by(|one, other| one.size == other.size);
        let mut sweep = Sweep::new(&Plan {
            model: model.into_model()?,
            sizes: by_size().map(|points| points[0].size).collect(),
            movements: by_size().take(1).flatten().map(StoredPoint::movement).collect(),
            time: time.parse()?,
            survivors: Some(survivors),
            seed: seed.parse().map_err(no_seed)?,
        })?;
        let is_plain = cellerity.chars().all(|c| c.is_ascii_alphanumeric() || ".-+".contains(c));
        ensure!(is_plain && cellerity.len() <= 40, "{:?} is not a version", excerpt(&cellerity));
        (sweep.release, sweep.runs_asked) = (cellerity, runs_asked);
        ensure!(
            sweep.points.len() == points.len(),
            "its sizes do not all have the same mobilities"
        );
        for (index, (point, stored)) in sweep.points.iter_mut().zip(points).enumerate() {
            let fault = |cause| Error::Invalid(format!("in point {}, {cause}", index + 1));
            stored.fill(point).map_err(fault)?;
        }
        Ok(sweep)
    }
}

impl StoredPoint {
    fn new(point: &Point) -> Self {
        let mut finished = Ranges::default();
        point.extinction_times().for_each(|(run, _)| finished.insert(run..run + 1));
        StoredPoint {
            size: point.size(),
            mobility: Rates::new(point.mobility()),
            exchange: Rates::new(point.exchange()),
            given: Given::of(&point.model().movement),
            time: point.time(),
            steps_per_time: point.steps_per_time(),
            runs: point.runs(),
            extinctions: point.extinctions(),
            extinction_probability: point.extinction_probability(),
            interval: point.interval(),
            survivals: point.survivals().into(),
            first_seed: point.first_seed().to_string(),
            finished: finished.iter().map(|runs| [runs.start, runs.end]).collect(),
            extinction_times: point.extinction_times().map(|(_, time)| time).collect(),
        }
    }

    fn movement(&self) -> Movement {
        self.given.movement(&self.mobility, &self.exchange)
    }

    /// Gives its runs to a point that has none, or says why they cannot be that point's.
    fn fill(self, point: &mut Point) -> Result<()> {
        let blank = StoredPoint::new(point);
        ensure!(
            (self.size, &self.mobility, &self.exchange, &self.first_seed)
                == (blank.size, &blank.mobility, &blank.exchange, &blank.first_seed),
            "the size, the mobility, the exchange rate and the seeds do not go together"
        );
        let ends = self.finished.as_flattened();
        let is_in_order = ends.is_sorted() && ends.last() <= Some(&MOST_RUNS);
        ensure!(is_in_order, "\"finished\" is out of order, or out of range");
        let runs = self.finished.iter().flat_map(|&[first, end]| first..end);
        ensure!(
            [runs.clone().count(), self.extinction_times.len()] == [self.runs as usize; 2],
            "\"runs\", \"finished\" and \"extinction_times\" disagree on how many runs there are"
        );
        // The last step can be up to half a step late.
        let times = 0.0..=point.time() + 1.0 / point.steps_per_time();
        let are_in_time = self.extinction_times.iter().flatten().all(|time| times.contains(time));
        ensure!(are_in_time, "an extinction time is outside the time of a run");
        let are_runs = self.survivals.len() == blank.survivals.len()
            && self.survivals.iter().all(|&count| count <= self.runs);
        ensure!(are_runs, "\"survivals\" does not have a number of runs for each species");
        point.extinction_times = runs.zip(self.extinction_times).collect();
        point.survivals = self.survivals;
        let agree = point.extinctions() == self.extinctions;
        ensure!(agree, "\"extinctions\" and \"extinction_times\" disagree");
        Ok(())
    }
}
