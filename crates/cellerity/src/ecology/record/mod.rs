//! What every result says of how it was made, in words. `stored` has it as JSON, and `summary` adds a run's end.

pub(super) mod digits;
mod stored;
mod summary;

use std::fmt;

use serde::Serialize;

pub(super) use self::stored::{Given, Rates, StoredModel};
use super::lattice::Lattice;
use super::model::{Model, Predation, beats};
use super::process::Process;
use crate::base::decimal::{exact, short};

pub(super) const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// What the words of a result mean. It is plain ASCII, which any file can hold.
#[derive(Default, Serialize)]
#[serde(untagged)]
pub(super) enum Conventions {
    #[default]
    Unread,
    Cyclic {
        step: &'static str,
        mobility: &'static str,
        time: &'static str,
    },
    Reactions {
        rates: &'static str,
        time: &'static str,
    },
}

impl Conventions {
    pub(super) fn of(model: &Model) -> Self {
        match model.reactions {
            None => Self::Cyclic {
                step: "a step picks a site, a neighbour and a reaction, and the picked site acts",
                mobility: "exchange = 2 * mobility * N, on N sites",
                time: "a unit of time is N * (selection + reproduction + exchange) steps, at the highest rates",
            },
            Some(_) => Self::Reactions {
                rates: "a pair's rate is for its first site, and is shared evenly among that site's neighbours",
                time: "time is continuous, and a rate is for one unit of it",
            },
        }
    }
}

impl fmt::Display for Conventions {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lines = match *self {
            Self::Unread => Vec::new(),
            Self::Cyclic { step, mobility, time } => vec![step, mobility, time],
            Self::Reactions { rates, time } => vec![rates, time],
        };
        write!(formatter, "conventions: {}", lines.join(";\n  "))
    }
}

/// A list of rates as the command line takes it.
pub(super) fn listed(rates: &[f64]) -> String {
    Rates::new(rates).iter().flat_map(Rates::list).map(exact).collect::<Vec<_>>().join(":")
}

/// The words for edges that do not meet, and for those that do.
pub(super) type BoundaryNames = [&'static str; 2];
pub(super) const IN_TEXT: BoundaryNames = ["dead", "wrap"];
/// Programs read the `record` column, so it keeps the first release's words.
pub(super) const IN_CSV: BoundaryNames = ["closed", "periodic"];

pub(super) fn or_none(items: impl IntoIterator<Item = impl ToString>) -> String {
    let texts: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if texts.is_empty() { "none".into() } else { texts.join(", ") }
}

/// What a run and a sweep must share with their checkpoints, by name. That leaves out the `varied` parameters.
pub(super) fn terms(model: &Model, seed: u64, varied: &[&str]) -> Vec<(&'static str, String)> {
    let fixed =
        |name, rates: &[f64]| if varied.contains(&name) { String::new() } else { listed(rates) };
    let mut terms = vec![("seed", seed.to_string())];
    if let Some(reactions) = &model.reactions {
        terms.push(("model", format!("one of the states {}", reactions.states().join(" "))));
        let values = reactions.parameters().iter().filter(|one| !varied.contains(&&*one.name));
        let values = values.map(|one| format!("{} = {}", one.name, exact(one.value)));
        for (what, how_many, items) in [
            (
                "reaction",
                "number of reactions",
                reactions.lines().map(Into::into).collect::<Vec<_>>(),
            ),
            ("wildcard", "number of wildcards", reactions.wildcard_lines().collect()),
            ("parameter", "number of parameters", values.collect()),
        ] {
            terms.push((how_many, items.len().to_string()));
            terms.extend(items.into_iter().map(|item| (what, item)));
        }
    } else {
        terms.extend([
            ("model", model.predation.to_string()),
            ("table", beats::spell(&model.beats, 0)),
            ("selection rate", fixed("selection", &model.selection)),
            ("reproduction rate", fixed("reproduction", &model.reproduction)),
        ]);
    }
    terms.extend([
        ("number of neighbours", model.neighbours.to_string()),
        ("boundary", IN_TEXT[usize::from(model.is_periodic)].into()),
        ("middle site", model.single_name().unwrap_or("like the others".into())),
        ("set of walls", or_none(&model.walls)),
        (
            "list of maps",
            or_none(model.maps.iter().map(|(name, map)| format!("{name} times {map}"))),
        ),
    ]);
    terms
}

/// The lines that a run and a sweep have in common. [`Model::with_saved_rates`] reads `model:`, `rates:` and
/// `edges:` back from saved lattices, so their form must never change. The values of `varied` parameters
/// are left out.
pub(super) fn describe_model(model: &Model, varied: &[&str], names: BoundaryNames) -> String {
    let (boundary, neighbours) = (names[usize::from(model.is_periodic)], model.neighbours);
    // Beside a model's name, `dead` alone would seem to be said of its species.
    let noun = if names == IN_TEXT && model.reactions.is_none() { " edges" } else { "" };
    let edges = format!("{boundary}{noun}, {neighbours} neighbours");
    if let Some(reactions) = &model.reactions {
        let line = |line: &str| match line.split_once(" = ") {
            Some((name, _)) if varied.contains(&name) => format!("model: {name} is varied\n"),
            _ => format!("model: {line}\n"),
        };
        return reactions.to_string().lines().map(line).collect::<String>() + "edges: " + &edges;
    }
    let predation = match model.predation {
        Predation::MayLeonard => "May-Leonard",
        Predation::LotkaVolterra => "Lotka-Volterra",
    };
    let wins = model.beats.iter().enumerate().map(|(predator, prey)| {
        let prey: Vec<_> = prey.iter().map(|&prey| beats::name(prey.into())).collect();
        let prey = if prey.is_empty() { "none".into() } else { prey.join("+") };
        format!("{} beats {prey}", beats::name(predator))
    });
    let wins = wins.collect::<Vec<_>>().join(", ");
    let rate = |name, rates| if varied.contains(&name) { "varied".into() } else { listed(rates) };
    let (selection, reproduction) =
        (rate("selection", &model.selection), rate("reproduction", &model.reproduction));
    format!(
        "model: {predation}, {edges}\nspecies: {wins}\n\
         rates: selection {selection}, reproduction {reproduction}"
    )
}

/// A line for the walls and for each map, each after a line break. Saved lattices are read by these labels too.
pub(super) fn describe_habitat(model: &Model) -> String {
    let walls = model.walls.iter().map(|walls| format!("\nwalls: {walls}"));
    walls.chain(model.maps.iter().map(|(name, map)| format!("\nmap: {name} times {map}"))).collect()
}

/// A random start.
pub(super) fn describe_start(model: &Model, densities: &str) -> String {
    let single = model.single_name().map(|name| format!(" with {name} in the middle"));
    format!("densities {densities}{}", single.unwrap_or_default())
}

impl Lattice {
    /// How the run is made, in a few lines: the model, its raw rates, the conventions, the seed and this
    /// release. The wording may change.
    pub fn describe(&self) -> String {
        self.describe_with(IN_TEXT)
    }

    /// What [`describe`](Self::describe) says, for the `record` column of a CSV file. There the boundary is
    /// `periodic` or `closed`.
    pub fn record(&self) -> String {
        self.describe_with(IN_CSV)
    }

    fn describe_with(&self, names: BoundaryNames) -> String {
        let Process { model, mobility, exchange, steps_per_time, size: [width, height], .. } =
            &*self.process;
        let start = match &self.starting_densities {
            Some(densities) => describe_start(model, &listed(densities)),
            None => "given states".into(),
        };
        let since = self.model_changed_at().map(short);
        let [rates, steps] = match model.reactions {
            Some(_) => [
                since
                    .map(|time| format!("\nrates: as above since time {time}"))
                    .unwrap_or_default(),
                String::new(),
            ],
            None => {
                let since =
                    since.map(|time| format!(", all since time {time}")).unwrap_or_default();
                [
                    format!(
                        ", exchange {} (mobility {}){since}",
                        listed(exchange),
                        listed(mobility)
                    ),
                    format!(", {} steps to a unit of time", exact(*steps_per_time)),
                ]
            }
        };
        let (habitat, conventions, seed) =
            (describe_habitat(model), Conventions::of(model), self.seed);
        format!(
            "{}{rates}\nlattice: {width} x {height} from {start}{steps}{habitat}\n\
             {conventions}\nseed: {seed}, in Cellerity {RELEASE}",
            describe_model(model, &[], names)
        )
    }

    fn model_changed_at(&self) -> Option<f64> {
        let (ticks, time) = self.epoch;
        (ticks > 0).then_some(time)
    }
}
