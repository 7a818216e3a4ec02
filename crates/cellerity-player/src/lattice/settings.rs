//! All that makes a lattice, as settings that are typed and shown as the flags take them.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cellerity::Options;
use cellerity::ecology::{Lattice, Model, Movement};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::text::{parse_densities, parse_rates, parse_size, rates, shortest};

/// A frame has a byte for each site, and so is at most 1 MiB.
const LONGEST_SIDE: usize = 1024;

/// One setting of an experiment, named after its flag in `cellerity ecology run`.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Setting {
    /// The mobility M, from which the exchange rate follows.
    Mobility,
    /// The rate at which neighbours change places.
    Exchange,
    /// The rate at which an individual attacks a neighbour.
    Selection,
    /// The rate at which an individual breeds into an empty site.
    Reproduction,
    /// `may-leonard` or `lotka-volterra`.
    Model,
    /// The side, or `WxH`.
    Size,
    /// The number of species in a ring.
    Species,
    /// The table of what each species beats.
    Beats,
    /// 4 or 8.
    Neighbours,
    /// `periodic` or `closed`.
    Boundary,
    /// Each species' share of a random start, or nothing for the usual shares.
    Densities,
    /// The seed of the random numbers.
    Seed,
}

impl Setting {
    pub(super) fn is_a_rate(self) -> bool {
        matches!(self, Self::Mobility | Self::Exchange | Self::Selection | Self::Reproduction)
    }
}

#[derive(Clone)]
pub(super) struct Settings {
    pub(super) model: Model,
    pub(super) size: [usize; 2],
    pub(super) seed: u64,
    /// A pattern file's, until a setting calls for a random start.
    pub(super) given_states: Option<Arc<[u8]>>,
}

impl Settings {
    /// The settings of a random start that has the model, size and seed of `lattice`.
    pub(super) fn of(lattice: &Lattice) -> Self {
        let (model, size) = (lattice.model().clone(), [lattice.width(), lattice.height()]);
        Settings { model, size, seed: lattice.seed(), given_states: None }
    }

    pub(super) fn lattice(&self, options: &Options) -> Result<Lattice> {
        let Settings { model, size: [width, height], seed, given_states } = self;
        ensure!(
            [width, height].into_iter().all(|side| (1..=LONGEST_SIDE).contains(side)),
            "the viewer cannot show {width} x {height}: each side must be from 1 to \
             {LONGEST_SIDE}, or to 32000 in cellerity ecology run"
        );
        Ok(match given_states {
            Some(states) => Lattice::from_states(model, *width, *height, states, *seed, options),
            None => Lattice::new(model, *width, *height, *seed, options),
        }?)
    }

    /// Whether the settings suit each other is found only when a lattice is made.
    pub(super) fn with(&self, setting: Setting, text: &str) -> Result<Self> {
        let Settings { mut model, mut size, mut seed, given_states } = self.clone();
        let text = text.trim();
        let list = || parse_rates(text);
        let count = || text.parse().ok().context("expected a whole number");
        match setting {
            Setting::Mobility => model.movement = Movement::Mobility(list()?),
            Setting::Exchange => model.movement = Movement::Exchange(list()?),
            Setting::Selection => model.selection = list()?,
            Setting::Reproduction => model.reproduction = list()?,
            Setting::Model => {
                let usual = Model::new(text.parse()?);
                (model.predation, model.reproduction) = (usual.predation, usual.reproduction);
            }
            Setting::Size => size = parse_size(text)?,
            Setting::Species => model = model.with_species(count()?)?,
            Setting::Beats => model = model.with_table(text)?,
            Setting::Neighbours => model.neighbours = count()?,
            Setting::Boundary => {
                ensure!(matches!(text, "periodic" | "closed"), "expected periodic or closed");
                model.is_periodic = text == "periodic";
            }
            Setting::Densities if text.is_empty() => model.densities = None,
            Setting::Densities => model.densities = Some(parse_densities(text)?),
            Setting::Seed => {
                seed = text.parse().ok().context("a seed is a whole number from 0 to 2^64 - 1")?;
            }
        }
        let has_other_species = model.species() != self.model.species();
        if has_other_species {
            // A rate that all the old species had is that of the new ones too.
            for list in [&mut model.selection, &mut model.reproduction] {
                *list = shortest(list).into();
            }
        }
        let is_random = has_other_species || size != self.size || model.densities.is_some();
        Ok(Settings { model, size, seed, given_states: given_states.filter(|_| !is_random) })
    }

    /// The text of each [`Setting`]. Mobility and exchange follow from each other, as `lattice` says.
    pub(super) fn texts(&self, lattice: &Lattice) -> Value {
        let Settings { model, size: [width, height], seed, .. } = self;
        json!({
            "mobility": rates(lattice.mobility()),
            "exchange": rates(lattice.exchange()),
            "selection": rates(&model.selection),
            "reproduction": rates(&model.reproduction),
            "model": model.predation.to_string(),
            "size": if width == height { width.to_string() } else { format!("{width}x{height}") },
            "species": model.species().to_string(),
            "beats": table(lattice.model()),
            "neighbours": model.neighbours.to_string(),
            "boundary": if model.is_periodic { "periodic" } else { "closed" },
            "densities": model.densities.as_deref().map(rates).unwrap_or_default(),
            "seed": seed.to_string(),
        })
    }
}

fn table(model: &Model) -> String {
    let names = model.names();
    let entry = |prey: &Vec<u8>| {
        let prey: Vec<_> = prey.iter().map(|&prey| names[usize::from(prey)].as_str()).collect();
        if prey.is_empty() { "-".into() } else { prey.join("+") }
    };
    model.beats.iter().map(entry).collect::<Vec<_>>().join(",")
}
