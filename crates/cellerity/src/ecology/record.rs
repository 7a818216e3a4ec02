//! What every result says of how it was made, in words and in JSON. docs/ecology.md has the keys.

use std::fmt;
use std::io::Write;

use serde::{Deserialize, Serialize};

use super::lattice::Lattice;
use super::model::{Model, Movement, Predation};
use super::process::Process;
use super::run::Run;
use super::table;
use crate::base::Result;
use crate::base::decimal::{exact, short};
use crate::format::json::{self, on_one_line};

pub(super) const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// What the words of a result mean. It is plain ASCII, which any file can hold.
pub(super) const CONVENTIONS: Conventions = Conventions {
    step: "a step picks a site, a neighbour and a reaction, and the picked site acts",
    mobility: "exchange = 2 * mobility * N, on N sites",
    time: "a unit of time is N * (selection + reproduction + exchange) steps, at the highest rates",
};

#[derive(Default, Serialize)]
pub(super) struct Conventions {
    step: &'static str,
    mobility: &'static str,
    time: &'static str,
}

impl fmt::Display for Conventions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "conventions: {};\n  {};\n  {}", self.step, self.mobility, self.time)
    }
}

/// A model without its movement, which differs between the points of a sweep.
#[derive(Serialize, Deserialize)]
pub(super) struct StoredModel {
    predation: String,
    #[serde(serialize_with = "on_one_line")]
    beats: Vec<Vec<u8>>,
    #[serde(serialize_with = "on_one_line")]
    selection: Vec<f64>,
    #[serde(serialize_with = "on_one_line")]
    reproduction: Vec<f64>,
    neighbours: usize,
    periodic: bool,
    #[serde(serialize_with = "on_one_line", deserialize_with = "Option::deserialize")]
    starting_densities: Option<Vec<f64>>,
}

impl StoredModel {
    pub(super) fn new(model: &Model, starting_densities: Option<Vec<f64>>) -> Self {
        StoredModel {
            predation: model.predation.to_string(),
            beats: model.beats.clone(),
            selection: model.selection.clone(),
            reproduction: model.reproduction.clone(),
            neighbours: model.neighbours,
            periodic: model.is_periodic,
            starting_densities,
        }
    }

    pub(super) fn into_model(self) -> Result<Model> {
        Ok(Model {
            beats: self.beats,
            selection: self.selection,
            reproduction: self.reproduction,
            neighbours: self.neighbours,
            is_periodic: self.periodic,
            densities: self.starting_densities,
            ..Model::new(self.predation.parse()?)
        })
    }
}

/// A rate for each species, which is stored as one number if all species have the same.
#[derive(PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number, or a list with one for each species")]
pub(super) enum Rates {
    Same(f64),
    Each(#[serde(serialize_with = "on_one_line")] Vec<f64>),
}

impl Rates {
    pub(super) fn new(list: &[f64]) -> Self {
        match list.iter().all(|&rate| rate == list[0]) {
            true => Self::Same(list[0]),
            false => Self::Each(list.into()),
        }
    }

    pub(super) fn list(&self) -> Vec<f64> {
        match self {
            Self::Same(rate) => vec![*rate],
            Self::Each(list) => list.clone(),
        }
    }
}

/// Whether a run was asked for by its mobility or by its exchange rate. The other follows from it.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Given {
    Mobility,
    Exchange,
}

impl Given {
    pub(super) fn of(movement: &Movement) -> Self {
        match movement {
            Movement::Mobility(_) => Self::Mobility,
            Movement::Exchange(_) => Self::Exchange,
        }
    }

    pub(super) fn movement(self, mobility: &Rates, exchange: &Rates) -> Movement {
        match self {
            Self::Mobility => Movement::Mobility(mobility.list()),
            Self::Exchange => Movement::Exchange(exchange.list()),
        }
    }
}

/// A list of rates as the command line takes it.
pub(super) fn listed(rates: &[f64]) -> String {
    Rates::new(rates).list().into_iter().map(exact).collect::<Vec<_>>().join(":")
}

/// What a run and a sweep must share with their checkpoints, by name.
pub(super) fn terms(model: &Model, seed: u64) -> Vec<(&'static str, String)> {
    vec![
        ("seed", seed.to_string()),
        ("model", model.predation.to_string()),
        ("table", table::spell(&model.beats, 0)),
        ("selection rate", listed(&model.selection)),
        ("reproduction rate", listed(&model.reproduction)),
        ("number of neighbours", model.neighbours.to_string()),
        ("boundary", if model.is_periodic { "periodic" } else { "closed" }.into()),
    ]
}

/// The lines that a run and a sweep have in common. [`Model::with_saved_rates`] reads `model:` and
/// `rates:` back from saved lattices, so their form must never change.
pub(super) fn describe_model(model: &Model) -> String {
    let predation = match model.predation {
        Predation::MayLeonard => "May-Leonard",
        Predation::LotkaVolterra => "Lotka-Volterra",
    };
    let wins = model.beats.iter().enumerate().map(|(predator, prey)| {
        let prey: Vec<_> = prey.iter().map(|&prey| table::name(prey.into())).collect();
        let prey = if prey.is_empty() { "none".into() } else { prey.join("+") };
        format!("{} beats {prey}", table::name(predator))
    });
    let (neighbours, wins) = (model.neighbours, wins.collect::<Vec<_>>().join(", "));
    let boundary = if model.is_periodic { "periodic" } else { "closed" };
    let (selection, reproduction) = (listed(&model.selection), listed(&model.reproduction));
    format!(
        "model: {predation}, {boundary}, {neighbours} neighbours\nspecies: {wins}\n\
         rates: selection {selection}, reproduction {reproduction}"
    )
}

#[derive(Serialize)]
struct Unfinished {
    time_asked: f64,
}

#[derive(Serialize)]
struct StoredRun<'a> {
    cellerity: &'static str,
    seed: String,
    model: StoredModel,
    conventions: Conventions,
    width: usize,
    height: usize,
    mobility: Rates,
    exchange: Rates,
    steps_per_time: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    model_changed_at: Option<f64>,
    time: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished: Option<Unfinished>,
    steps: String,
    #[serde(serialize_with = "on_one_line")]
    species: Vec<String>,
    #[serde(serialize_with = "on_one_line")]
    densities: Vec<f64>,
    #[serde(serialize_with = "on_one_line")]
    extinction_times: &'a [Option<f64>],
}

impl Lattice {
    /// How the run is made, in a few lines of ASCII: the model, its raw rates, the conventions, the
    /// seed and this release. The wording may change.
    pub fn describe(&self) -> String {
        let Process { model, mobility, exchange, steps_per_time, .. } = &self.process;
        let start = match &self.starting_densities {
            Some(densities) => format!("densities {}", listed(densities)),
            None => "given states".into(),
        };
        let since = |time| format!(", all since time {}", short(time));
        let change = self.model_changed_at().map(since).unwrap_or_default();
        let (model, exchange, mobility) =
            (describe_model(model), listed(exchange), listed(mobility));
        let ([width, height], steps) = (self.process.size(), exact(*steps_per_time));
        format!(
            "{model}, exchange {exchange} (mobility {mobility}){change}\n\
             lattice: {width} x {height} from {start}, {steps} steps to a unit of time\n\
             {CONVENTIONS}\nseed: {}, in Cellerity {RELEASE}",
            self.seed
        )
    }

    /// Writes what [`describe`](Self::describe) says as JSON, with the time, the densities and the extinction
    /// times.
    pub fn write_summary(&self, output: impl Write) -> Result<()> {
        self.write_summary_as(None, output)
    }

    fn write_summary_as(&self, unfinished: Option<Unfinished>, output: impl Write) -> Result<()> {
        let Process { model, mobility, exchange, steps_per_time, .. } = &self.process;
        let run = StoredRun {
            cellerity: RELEASE,
            seed: self.seed.to_string(),
            model: StoredModel::new(model, self.starting_densities.clone()),
            conventions: CONVENTIONS,
            width: self.width(),
            height: self.height(),
            mobility: Rates::new(mobility),
            exchange: Rates::new(exchange),
            steps_per_time: *steps_per_time,
            model_changed_at: self.model_changed_at(),
            time: self.time(),
            unfinished,
            steps: self.steps().to_string(),
            species: model.names(),
            densities: self.densities(),
            extinction_times: self.extinction_times(),
        };
        json::write(&run, output)
    }

    fn model_changed_at(&self) -> Option<f64> {
        let (steps, time) = self.epoch;
        (steps > 0).then_some(time)
    }
}

impl Run {
    /// As [`Lattice::write_summary`], but a run that has stopped short says so.
    pub fn write_summary(&self, output: impl Write) -> Result<()> {
        let time_asked = self.schedule().time.on(self.lattice().states().len());
        self.lattice().write_summary_as(self.next_time().map(|_| Unfinished { time_asked }), output)
    }
}
