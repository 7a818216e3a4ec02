//! The flags that say what can happen on a lattice.

use anyhow::{Context, Result, ensure};
use cellerity::Rule;
use cellerity::ecology::{Model, Predation};
use cellerity_player::text;

pub(super) const CONVENTIONS: &str = "\
A step picks a site, a neighbour and a reaction in proportion to the rates; the picked site is the
one that preys or breeds. On N sites, a mobility M means an exchange rate of 2MN, and a unit of time
is N (selection + reproduction + exchange) steps. For a rate for each species, write 1:0.5:1.";

/// One number, or one for each species.
#[derive(Clone)]
pub(super) struct Rates(pub(super) Vec<f64>);

pub(super) fn parse_rates(list: &str) -> Result<Rates> {
    text::parse_rates(list).map(Rates)
}

fn parse_densities(list: &str) -> Result<Rates> {
    text::parse_densities(list).map(Rates)
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Boundary {
    Periodic,
    Closed,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Model")]
pub(super) struct ModelArgs {
    /// may-leonard (a prey's site is left empty) or lotka-volterra (it is taken over) [default: may-leonard]
    #[arg(long, alias = "predation")]
    model: Option<Predation>,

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

    /// Whether opposite edges meet [default: periodic]
    #[arg(long)]
    boundary: Option<Boundary>,

    /// Each species' share of the sites in a random start; the rest are empty [default: all alike, and
    /// under may-leonard as many empty]
    #[arg(long, alias = "density", value_name = "SHARES", value_parser = parse_densities, allow_hyphen_values = true)]
    densities: Option<Rates>,
}

impl ModelArgs {
    pub(super) fn rule(&self) -> Option<&Rule> {
        self.rule.as_ref()
    }

    /// Flags override `--rule`, that overrides the rule of a file, and all of them override `model`.
    pub(super) fn over(&self, mut model: Model, of_file: Option<&Rule>) -> Result<Model> {
        let of_file = of_file.filter(|rule| rule.is_cyclic());
        model = self.model.into_iter().fold(model, Model::with_predation);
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
        let given = |rates: &Option<Rates>| rates.clone().map(|rates| rates.0);
        model.selection = given(&self.selection).unwrap_or(model.selection);
        model.reproduction = given(&self.reproduction).unwrap_or(model.reproduction);
        model.densities = given(&self.densities).or(model.densities);
        model.neighbours = self.neighbours.unwrap_or(model.neighbours);
        model.is_periodic =
            self.boundary.map_or(model.is_periodic, |kind| kind == Boundary::Periodic);
        Ok(model)
    }
}
