//! All that makes a lattice, as settings that are typed and shown as the flags take them.

use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use cellerity::ecology::{Lattice, Model, Movement, Parameter, Reactions};
use cellerity::{Options, Topology};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::text::{exact, parse_densities, parse_rates, parse_size, rates, shortest};

/// A frame has a byte for each site, and so is at most 1 MiB.
const LONGEST_SIDE: usize = 1024;

/// The side of a lattice that is given no size.
pub const USUAL_SIDE: usize = 200;

/// One setting of an experiment, named after its flag in `cellerity ecology run`.
#[derive(Clone, Deserialize)]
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
    /// A parameter of a model of reactions, by its name.
    Parameter(String),
    /// Likewise one that the starting densities depend on.
    Start(String),
    /// `may-leonard`, `lotka-volterra`, or the name of a model that is built in. It is never a file's.
    Model,
    /// The text of a model file.
    Reactions,
    /// The side, or `WxH`.
    Size,
    /// The number of species in a ring.
    Species,
    /// The table of what each species beats.
    Beats,
    /// 4 or 8, or 2 for a ring.
    Neighbours,
    /// `wrap` or `dead`.
    Boundary,
    /// Each species' share of a random start, or nothing for the usual shares.
    Densities,
    /// The state of the middle site at a random start, or nothing.
    Single,
    /// The seed of the random numbers.
    Seed,
}

/// Reads its name, or its kind and a parameter, as in `parameter:birth`.
impl FromStr for Setting {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let value = name.split_once(':').map_or(json!(name), |(kind, name)| json!({ kind: name }));
        Self::deserialize(value).ok().with_context(|| format!("there is no setting {name:?}"))
    }
}

impl Setting {
    pub(super) fn is_a_rate(&self) -> bool {
        matches!(
            self,
            Self::Mobility
                | Self::Exchange
                | Self::Selection
                | Self::Reproduction
                | Self::Parameter(_)
        )
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Settings {
    pub(super) model: Model,
    pub(super) size: [usize; 2],
    pub(super) seed: u64,
    /// A pattern file's, until a setting calls for a random start.
    pub(super) given_states: Option<Arc<[u8]>>,
}

impl Default for Settings {
    fn default() -> Self {
        Settings { model: Model::default(), size: [USUAL_SIDE; 2], seed: 0, given_states: None }
    }
}

impl Settings {
    /// The settings of a random start that has the model, size and seed of `lattice`.
    pub(super) fn of(lattice: &Lattice) -> Self {
        let (model, size) = (lattice.model().clone(), [lattice.width(), lattice.height()]);
        Settings { model, size, seed: lattice.seed(), given_states: None }
    }

    pub(super) fn check_size(&self) -> Result<()> {
        let [width, height] = &self.size;
        ensure!(
            [width, height].into_iter().all(|side| (1..=LONGEST_SIDE).contains(side)),
            "the viewer cannot show {width} x {height}: each side must be from 1 to \
             {LONGEST_SIDE}, or to 32000 in cellerity ecology run"
        );
        Ok(())
    }

    pub(super) fn lattice(&self, options: &Options) -> Result<Lattice> {
        let Settings { model, size: [width, height], seed, given_states } = self;
        self.check_size()?;
        Ok(match given_states {
            Some(states) => Lattice::from_states(model, *width, *height, states, *seed, options),
            None => Lattice::new(model, *width, *height, *seed, options),
        }?)
    }

    /// Whether the settings suit each other is found only when a lattice is made.
    pub(super) fn with(&self, setting: &Setting, text: &str) -> Result<Self> {
        let Settings { mut model, mut size, mut seed, given_states } = self.clone();
        // A mistake in a model is given the line that it is on.
        let (whole_text, text) = (text, text.trim());
        let list = || parse_rates(text);
        let count = || text.parse().ok().context("expected a whole number");
        match setting {
            // Setting these resets others.
            Setting::Model if text == name(&model) => {}
            Setting::Species if count()? == model.species() => {}
            Setting::Neighbours if count()? == model.neighbours => {}
            Setting::Mobility => model.set_each("mobility", &list()?)?,
            Setting::Exchange => model.set_each("exchange", &list()?)?,
            Setting::Selection => model.set_each("selection", &list()?)?,
            Setting::Reproduction => model.set_each("reproduction", &list()?)?,
            Setting::Parameter(name) | Setting::Start(name) => model.set_each(name, &list()?)?,
            Setting::Model => {
                model = replaced(model, |model| match text.parse() {
                    Ok(predation) => {
                        let mut model = model.with_predation(predation);
                        model.reproduction = Model::new(predation).reproduction;
                        Ok(model)
                    }
                    Err(_) => Ok(model.with_reactions(Reactions::built_in(text)?)),
                })?
            }
            Setting::Reactions => {
                model = replaced(model, |model| Ok(model.with_reactions(whole_text.parse()?)))?
            }
            Setting::Size if text.parse::<usize>().is_ok() => size = model.shape(count()?),
            Setting::Size => size = parse_size(text)?,
            Setting::Species => model = model.with_species(count()?)?,
            Setting::Beats => model = model.with_table(text)?,
            Setting::Neighbours => {
                model.neighbours = count()?;
                if [&model, &self.model].iter().any(|model| model.neighbours == 2) {
                    size = model.shape(size[0]);
                }
            }
            Setting::Boundary => model.is_periodic = Topology::boundary_wraps(text)?,
            Setting::Densities if text.is_empty() => model.densities = None,
            Setting::Densities => model.densities = Some(parse_densities(text)?),
            Setting::Single if text.is_empty() => model.single = None,
            Setting::Single => model = model.with_single(text)?,
            Setting::Seed => {
                seed = text.parse().ok().context("a seed is a whole number from 0 to 2^64 - 1")?;
            }
        }
        if (&model, size, seed) == (&self.model, self.size, self.seed) {
            return Ok(self.clone());
        }
        let has_other_species = model.species() != self.model.species();
        if has_other_species && model.reactions.is_none() {
            fit_lists_to_species(&mut model);
        }
        let is_random = has_other_species
            || size != self.size
            || model.densities.is_some()
            || model.single.is_some()
            || matches!(setting, Setting::Start(_));
        model.neighbours = model.neighbours_on(size);
        Ok(Settings { model, size, seed, given_states: given_states.filter(|_| !is_random) })
    }

    /// The text of each [`Setting`]. Mobility and exchange follow from each other, as `lattice` says.
    pub(super) fn texts(&self, lattice: &Lattice) -> Value {
        let Settings { model, size: [width, height], seed, .. } = self;
        let is_shaped = model.shape(*width) == [*width, *height];

        let mut texts = json!({
            "mobility": rates(lattice.mobility()),
            "exchange": rates(lattice.exchange()),
            "selection": rates(&model.selection),
            "reproduction": rates(&model.reproduction),
            "model": name(model),
            "reactions": model.reactions.as_ref().map(Reactions::to_string).unwrap_or_default(),
            "size": if is_shaped { width.to_string() } else { format!("{width}x{height}") },
            "species": model.species().to_string(),
            "beats": table(lattice.model()),
            "neighbours": model.neighbours.to_string(),
            "boundary": if model.is_periodic { "wrap" } else { "dead" },
            "densities": model.densities.as_deref().map(rates).unwrap_or_default(),
            "single": model.single_name().unwrap_or_default(),
            "seed": seed.to_string(),
        });
        for parameter in model.parameters().iter().filter(|_| model.reactions.is_some()) {
            texts[self.setting_of(parameter)] = exact(parameter.value).into();
        }
        texts
    }

    /// The names and texts that make these settings from the default ones, in order.
    pub(super) fn link(&self, lattice: &Lattice) -> Result<Vec<(String, String)>> {
        const FIRST: [&str; 10] = [
            "model",
            "reactions",
            "neighbours",
            "size",
            "species",
            "beats",
            "boundary",
            "densities",
            "single",
            "seed",
        ];
        let texts = self.texts(lattice);
        let rates = match (&self.model.reactions, &self.model.movement) {
            (Some(_), _) => {
                self.model.parameters().iter().map(|one| self.setting_of(one)).collect()
            }
            (None, Movement::Exchange(_)) => {
                ["selection", "reproduction", "exchange"].map(String::from).into()
            }
            (None, _) => Vec::from(["selection", "reproduction", "mobility"].map(String::from)),
        };
        let (mut reached, mut link) = (Settings::default(), Vec::new());
        for key in FIRST.map(String::from).into_iter().chain(rates) {
            let text = texts[&key].as_str().unwrap_or_default();
            let is_needless = match &*key {
                "reactions" => !name(&self.model).is_empty(),
                "species" | "beats" => self.model.reactions.is_some(),
                _ => text.is_empty(),
            };
            let next = if is_needless { continue } else { reached.with(&key.parse()?, text)? };
            if std::mem::replace(&mut reached, next) != reached {
                link.push((key, text.into()));
            }
        }
        Ok(link)
    }

    /// Those that have a slider of the usual kind. Rock-Paper-Scissors has one of its own for its movement.
    pub(super) fn parameters(&self) -> Value {
        let mut parameters = self.model.parameters();
        parameters.retain(|one| {
            self.model.reactions.is_some() || !matches!(&*one.name, "mobility" | "exchange")
        });
        let described = |one: &Parameter| json!({ "name": one.name, "setting": self.setting_of(one), "value": one.value, "range": one.range });
        parameters.iter().map(described).collect()
    }

    fn setting_of(&self, Parameter { name, sets_start, .. }: &Parameter) -> String {
        match self.model.reactions {
            Some(_) => format!("{}:{name}", if *sets_start { "start" } else { "parameter" }),
            None => name.clone(),
        }
    }
}

/// The new species take the old ones' rates in turn. A start that does not suit them gives way to the usual one.
fn fit_lists_to_species(model: &mut Model) {
    let species = model.species();
    let mut lists = vec![&mut model.selection, &mut model.reproduction];
    if let Movement::Mobility(list) | Movement::Exchange(list) = &mut model.movement {
        lists.push(list);
    }
    for list in lists {
        *list = shortest(&Vec::from_iter(list.iter().copied().cycle().take(species))).into();
    }
    let suits = |shares: &Vec<f64>| shares.len() == 1 && shares[0] * species as f64 <= 1.0;
    model.densities = model.densities.take().map(|shares| shortest(&shares).into()).filter(suits);
    model.single = model.single.filter(|&state| usize::from(state) <= species);
}

/// The new model keeps the start and the maps of the old one, as far as they suit it.
fn replaced(old: Model, replace: impl FnOnce(Model) -> Result<Model>) -> Result<Model> {
    let (names, mut model) = (old.state_names(), replace(old)?);
    if model.state_names() != names {
        (model.densities, model.single) = (None, None);
    }
    let parameters = model.parameters();
    model.maps.retain(|name, _| parameters.iter().any(|parameter| parameter.name == *name));
    Ok(model)
}

/// It is empty for a model that is not built in. The values of the parameters do not count.
fn name(model: &Model) -> String {
    let Some(own) = &model.reactions else { return model.predation.to_string() };
    let is_alike =
        |other: Reactions| other.states() == own.states() && other.lines().eq(own.lines());
    let found = Reactions::BUILT_IN.iter().find(|(_, file)| file.parse().is_ok_and(is_alike));
    found.map_or("", |(name, _)| name).into()
}

fn table(model: &Model) -> String {
    let names = model.names();
    let entry = |prey: &Vec<u8>| {
        let prey: Vec<_> = prey.iter().map(|&prey| names[usize::from(prey)].as_str()).collect();
        if prey.is_empty() { "-".into() } else { prey.join("+") }
    };
    model.beats.iter().map(entry).collect::<Vec<_>>().join(",")
}
