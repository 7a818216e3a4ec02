//! A run as JSON. docs/ecology.md describes the keys.

use std::io::{Read, Write};

use serde::{Deserialize, Serialize, Serializer};

use super::packed::{self, Packed};
use super::{Run, Schedule};
use crate::base::{Error, Result, excerpt};
use crate::ecology::lattice::Lattice;
use crate::ecology::model::Model;
use crate::ecology::process::Process;
use crate::ecology::random::{Random, Row};
use crate::ecology::record::{Given, RELEASE, Rates, StoredModel};
use crate::format::json::{self, on_one_line};
use crate::jobs::Options;

json::header!("cellerity-lattice", 1);

/// A time, and the densities then.
type Sample = (f64, Vec<f64>);

/// The large parts are borrowed for writing.
#[derive(Serialize, Deserialize)]
#[serde(expecting = "the checkpoint of a lattice")]
#[serde(bound(serialize = "Samples: Serialize, States: Serialize, Frames: Serialize"))]
struct Stored<Samples, States, Frames> {
    format: FormatName,
    version: Version,
    cellerity: String,
    seed: String,
    model: StoredModel,
    width: usize,
    height: usize,
    mobility: Rates,
    exchange: Rates,
    given: Given,
    schedule: StoredSchedule,
    time: f64,
    steps: String,
    #[serde(serialize_with = "on_one_line")]
    extinction_times: Vec<Option<f64>>,
    random: StoredRandom,
    #[serde(serialize_with = "on_one_line")]
    samples: Samples,
    states: States,
    frames: Frames,
}

#[derive(Serialize, Deserialize)]
struct StoredSchedule {
    time: String,
    #[serde(deserialize_with = "Option::deserialize")]
    every: Option<String>,
    skip: String,
    #[serde(deserialize_with = "Option::deserialize")]
    survivors: Option<usize>,
}

#[derive(Serialize, Deserialize)]
struct StoredRandom {
    stream: String,
    throws: String,
    #[serde(serialize_with = "on_one_line")]
    state: Vec<Row>,
}

/// States that are packed while they are written.
struct Packing<'a>(&'a [u8]);

impl Serialize for Packing<'_> {
    fn serialize<S: Serializer>(&self, output: S) -> std::result::Result<S::Ok, S::Error> {
        output.collect_seq(packed::pieces(self.0))
    }
}

impl Run {
    /// Writes JSON from which [`read`](Self::read) goes on.
    pub fn write(&self, output: impl Write) -> Result<()> {
        let (lattice, samples) = (&self.lattice, self.scheduled_samples());
        let Schedule { time, every, skip, survivors } = self.schedule;
        let stored = Stored {
            format: FormatName,
            version: Version::LATEST,
            cellerity: RELEASE.into(),
            seed: lattice.seed.to_string(),
            model: StoredModel::new(lattice.model(), lattice.starting_densities.clone()),
            width: lattice.width(),
            height: lattice.height(),
            mobility: Rates::new(lattice.mobility()),
            exchange: Rates::new(lattice.exchange()),
            given: Given::of(&lattice.model().movement),
            schedule: StoredSchedule {
                time: time.to_string(),
                every: every.map(|every| every.to_string()),
                skip: skip.to_string(),
                survivors,
            },
            time: lattice.time(),
            steps: lattice.steps().to_string(),
            extinction_times: lattice.extinction_times().into(),
            random: StoredRandom {
                stream: lattice.stream.to_string(),
                throws: lattice.random.drawn.to_string(),
                state: lattice.random.state(),
            },
            samples: &self.samples[..samples],
            states: Packing(lattice.states()),
            frames: self.frames.as_ref().map(|frames| &frames[..samples]),
        };
        json::write(&stored, output)
    }

    /// Reads what [`write`](Self::write) wrote, gzipped or not.
    pub fn read(input: impl Read, options: &Options) -> Result<Self> {
        let stored: Stored<Vec<Sample>, Packed, Option<Vec<Packed>>> =
            json::read(input, "run of a lattice")?;
        let Stored { random, schedule, time, extinction_times, samples, states, frames, .. } =
            stored;
        let movement = stored.given.movement(&stored.mobility, &stored.exchange);
        let model = Model { movement, ..stored.model.into_model()? };
        let process = Process::new(&model, [stored.width, stored.height])?;
        let (seed, fill) = (number(&stored.seed)?, |own: &mut _| states.unpack(own));
        let mut lattice = Lattice::with_states(process, seed, model.densities, options, fill)?;

        let (stream, throws, steps) =
            (number(&random.stream)?, number(&random.throws)?, number(&stored.steps)?);
        let random = Random::from_state(stream, throws, &random.state).filter(|_| throws < 1 << 63);
        let is_gone = lattice.counts()[1..].iter().map(|&count| count == 0);
        check(is_gone.eq(extinction_times.iter().map(Option::is_some)), "extinction_times")?;
        let due = time * lattice.process.steps_per_time;
        check(time >= 0.0 && (due - steps as f64).abs() <= 1.0 + due * 1e-12, "steps")?;
        let is_fit = |(at, densities): &Sample| {
            (0.0..=time).contains(at)
                && densities.len() == extinction_times.len()
                && densities.iter().all(|density| (0.0..=1.0).contains(density))
        };
        let is_in_order = samples.is_sorted_by(|one, next| one.0 < next.0);
        check(samples.iter().all(is_fit) && is_in_order, "samples")?;
        check(frames.as_ref().is_none_or(|frames| frames.len() == samples.len()), "frames")?;
        let random = random.ok_or_else(|| damage("random"))?;
        lattice.restore(stream, random, (steps, time), extinction_times);

        let schedule = Schedule {
            time: schedule.time.parse()?,
            every: schedule.every.as_deref().map(str::parse).transpose()?,
            skip: schedule.skip.parse()?,
            survivors: schedule.survivors,
        };
        let frame_bytes = frames.iter().flatten().map(Packed::bytes).sum();
        Ok(Run { samples, frames, frame_bytes, ..Run::new(lattice, schedule, options)? })
    }
}

fn number(text: &str) -> Result<u64> {
    text.parse().map_err(|_| Error::Invalid(format!("{:?} is not a whole number", excerpt(text))))
}

fn check(holds: bool, key: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(damage(key)) }
}

fn damage(key: &str) -> Error {
    Error::Invalid(format!("its {key:?} does not go with the rest"))
}
