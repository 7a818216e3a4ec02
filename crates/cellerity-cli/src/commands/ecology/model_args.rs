//! The flags that say what can happen on a lattice.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cellerity::ecology::{Model, RateMap, Walls};
use cellerity::{Rule, Topology};

use super::values::{Rates, parse_densities, parse_map, parse_rates, parse_setting};

pub(super) const CONVENTIONS: &str = "\
A step picks a site, a neighbour and a reaction in proportion to the rates; the picked site is the
one that preys or breeds. On N sites, a mobility M means an exchange rate of 2MN, and a unit of time
is N (selection + reproduction + exchange) steps. For a rate for each species, write 1:0.5:1.

In a model of reactions, time is continuous, and only what is written happens. A pair's rate is for
its first site, and is shared evenly among that site's neighbours.";

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub(super) struct ModelArgs {
    /// may-leonard (a prey's site is left empty), lotka-volterra (it is taken over), a model file, or one
    /// that `cellerity ecology model` lists. It brings its own values of its parameters [default: may-leonard]
    #[arg(long, alias = "predation", value_name = "NAME|FILE")]
    model: Option<PathBuf>,

    /// The states of a model of your own, with the background first: 0,A
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        conflicts_with = "model",
        requires = "reaction"
    )]
    states: Vec<String>,

    /// A reaction among those states, or one more for a --model: 'A 0 -> A A : 1.7' or 'A -> 0 : death'. It can be
    /// given again
    #[arg(long, value_name = "TEXT")]
    reaction: Vec<String>,

    /// The value of a parameter: birth=1.7. It can be given again
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_setting)]
    set: Vec<(String, Vec<f64>)>,

    /// σ: the rate at which an individual attacks a neighbour [default: 1]
    #[arg(long, visible_alias = "sigma", value_name = "RATE", value_parser = parse_rates, allow_hyphen_values = true)]
    selection: Option<Rates>,

    /// μ: the rate at which it breeds into an empty site [default: 1; under lotka-volterra, 0]
    #[arg(long, visible_alias = "mu", value_name = "RATE", value_parser = parse_rates, allow_hyphen_values = true)]
    reproduction: Option<Rates>,

    /// So many species in a ring: A beats B, B beats C, and the last beats A [default: 3]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    species: Option<usize>,

    /// What each species beats, as in a cyclic rule: 1+2,2,- or B+C,C,- (A beats B and C, B beats C,
    /// and C beats none)
    #[arg(long, value_name = "TABLE", allow_hyphen_values = true)]
    beats: Option<String>,

    /// Take the table, the neighbours and any board from a cyclic rule: RPSLS, R1/T1/C4/NM
    #[arg(short, long, conflicts_with = "beats")]
    rule: Option<Rule>,

    /// 4 or 8 [default: 4]
    #[arg(long, alias = "neighbors", value_name = "N", allow_negative_numbers = true)]
    neighbours: Option<usize>,

    /// wrap if opposite edges meet, or dead if nothing is beyond them [default: wrap]
    #[arg(long = "boundary", value_name = "BOUNDARY", value_parser = Topology::boundary_wraps)]
    wraps: Option<bool>,

    /// Put the sites in a ring, where each has 2 neighbours. The size is then its length
    #[arg(long, conflicts_with = "neighbours")]
    ring: bool,

    /// The sites that take no part: the dark pixels of a PNG, or the ones of an array (.npy or .csv)
    #[arg(long, value_name = "FILE")]
    walls: Option<PathBuf>,

    /// Multiply a parameter by a factor for each site: a PNG from black (0) to white (1), or an array. It can
    /// be given again
    #[arg(long, value_name = "NAME=FILE", value_parser = parse_map)]
    map: Vec<(String, PathBuf)>,

    /// Each species' share of the sites in a random start; the rest are empty, or in the first state [default:
    /// those of the model, or all alike, and except under lotka-volterra as many empty]
    #[arg(long, alias = "density", value_name = "SHARES", value_parser = parse_densities, allow_hyphen_values = true)]
    densities: Option<Rates>,

    /// Start the middle site in this state, and by default all others in the first
    #[arg(long, value_name = "STATE")]
    single: Option<String>,
}

impl ModelArgs {
    pub(super) fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref()
    }

    /// The parameters that these flags give values.
    pub(super) fn settings(&self) -> impl Iterator<Item = (&str, &[f64])> {
        let flags = [("selection", &self.selection), ("reproduction", &self.reproduction)];
        let flags = flags.into_iter().filter_map(|(name, rates)| Some((name, &*rates.as_ref()?.0)));
        flags.chain(self.set.iter().map(|(name, values)| (&**name, &**values)))
    }

    /// Flags override `--rule`, that overrides the rule of a file, and all of them override `model`. `others` are
    /// the parameters that the command's own flags give values, each with its first.
    pub(super) fn over(
        &self,
        mut model: Model,
        of_file: Option<&Rule>,
        others: &[(&str, f64)],
    ) -> Result<Model> {
        let mut parameters = Vec::<(String, f64)>::new();
        for (name, value) in
            self.settings().map(|(name, values)| (name, values[0])).chain(others.iter().copied())
        {
            ensure!(parameters.iter().all(|(known, _)| known != name), "{name} is given twice");
            parameters.push((name.into(), value));
        }
        if let Some(name) = &self.model {
            model = model
                .with_name(name)
                .with_context(|| format!("cannot read the model {}", name.display()))?;
        }
        model = self.with_table(
            model.with_more_reactions(&self.states, &parameters, &self.reaction)?,
            of_file,
        )?;
        self.settings().try_for_each(|(name, values)| model.set_each(name, values))?;
        model.densities = self.densities.clone().map(|rates| rates.0).or(model.densities);
        model.neighbours = if self.ring { 2 } else { self.neighbours.unwrap_or(model.neighbours) };
        model.is_periodic = self.wraps.unwrap_or(model.is_periodic);
        model.walls =
            self.walls.as_deref().map(|path| read(path, Walls::read)).transpose()?.or(model.walls);
        for (index, (name, path)) in self.map.iter().enumerate() {
            ensure!(
                self.map[..index].iter().all(|(other, _)| other != name),
                "{name} is given two maps"
            );
            model.maps.insert(name.clone(), read(path, RateMap::read)?);
        }
        let model = self.single.iter().try_fold(model, |model, state| model.with_single(state))?;
        self.settings().try_for_each(|(name, _)| model.check_matters(name))?;
        Ok(model)
    }

    /// Fails if the lattice has turned out to be a ring, and these flags say otherwise.
    pub(super) fn check_neighbours(&self, neighbours: usize) -> Result<()> {
        let is_as_asked = self.neighbours.is_none_or(|asked| asked == neighbours);
        ensure!(is_as_asked, "a lattice of one row is a ring here, so a site has 2 neighbours");
        Ok(())
    }

    fn with_table(&self, mut model: Model, of_file: Option<&Rule>) -> Result<Model> {
        if let Some(rule) = self.rule() {
            model = model.with_rule(rule)?;
        } else if let Some(rule) = of_file {
            model = model.with_rule(rule).context("the file's rule needs a --rule in its place")?;
        }
        match (&self.beats, self.species) {
            (Some(table), _) => model = model.with_table(table)?,
            (None, Some(species))
                if self.rule().or(of_file).is_none() && species != model.species() =>
            {
                model = model.with_species(species)?
            }
            _ => {}
        }
        if let Some(species) = self.species {
            let listed = model.species();
            ensure!(
                listed == species,
                "the table has {listed} species, and --species says {species}"
            );
        }
        Ok(model)
    }
}

pub(super) fn read<T>(path: &Path, read: impl FnOnce(File) -> cellerity::Result<T>) -> Result<T> {
    let outcome = File::open(path).map_err(Into::into).and_then(read);
    outcome.with_context(|| format!("cannot read {}", path.display()))
}
