//! What can happen on a lattice, and how often.

use std::fmt;
use std::str::FromStr;

use super::table;
use crate::base::decimal::short;
use crate::base::{Edges, Error, Result, Topology, ensure, excerpt};
use crate::rule::family::cyclic::ring;
use crate::rule::{Family, Rule};

/// Far beyond any use, and low enough that no sum or product of rates overflows.
const RATES: std::ops::RangeInclusive<f64> = 1e-30..=1e30;

/// What becomes of the site of a prey.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Predation {
    /// It is left empty.
    #[default]
    MayLeonard,
    /// The predator's species takes it over.
    LotkaVolterra,
}

/// `may-leonard` or `lotka-volterra`.
impl fmt::Display for Predation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(match self {
            Self::MayLeonard => "may-leonard",
            Self::LotkaVolterra => "lotka-volterra",
        })
    }
}

impl FromStr for Predation {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.to_ascii_lowercase().replace(['_', ' '], "-").as_str() {
            "may-leonard" | "ml" => Ok(Self::MayLeonard),
            "lotka-volterra" | "lv" => Ok(Self::LotkaVolterra),
            _ => {
                let text = excerpt(text);
                Err(Error::Invalid(format!(
                    "{text:?} is not a model (may-leonard, lotka-volterra)"
                )))
            }
        }
    }
}

/// How often neighbours change places: one number for all species, or one for each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Movement {
    /// M, which on N sites means an exchange rate of 2MN. With four neighbours it is the diffusion
    /// constant, if the lattice has an area of 1.
    Mobility(Vec<f64>),
    /// The raw rate ε.
    Exchange(Vec<f64>),
}

/// The species and their rates. The default is the model of the 2007 paper, at a mobility of 3e-5.
///
/// A *step* picks a site, one of its neighbours, and a reaction in proportion to the rates. The
/// picked site is the one that preys or breeds, and the step is spent even if it cannot. On N sites
/// a unit of time is N(σ + μ + ε) steps, where each rate is the highest that any species has.
///
/// Species are numbered from 0 and named from A. A list of rates has one for all species, or one
/// for each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// For each of 2 to 255 species, those that it beats.
    pub beats: Vec<Vec<u8>>,
    /// What becomes of the site of a prey.
    pub predation: Predation,
    /// σ: the rate at which an individual attacks a neighbour.
    pub selection: Vec<f64>,
    /// μ: the rate at which it breeds into a neighbouring site, if that is empty.
    pub reproduction: Vec<f64>,
    /// The rate at which it changes places with a neighbour. An empty site does so too, at the rate
    /// of that neighbour.
    pub movement: Movement,
    /// 4 or 8.
    pub neighbours: usize,
    /// Whether opposite edges meet. If not, a step that picks a neighbour beyond one does nothing.
    pub is_periodic: bool,
    /// For a random start, the chance that a site has each species; the other sites are empty. By
    /// default all species are equally likely, and under May-Leonard so is an empty site.
    pub densities: Option<Vec<f64>>,
}

impl Default for Model {
    fn default() -> Self {
        Self::new(Predation::default())
    }
}

impl Model {
    /// Three species on a torus with four neighbours: A beats B, B beats C and C beats A. Selection
    /// is at rate 1. So is reproduction, except under Lotka-Volterra, which has none.
    pub fn new(predation: Predation) -> Self {
        Model {
            beats: ring(3),
            predation,
            selection: vec![1.0],
            reproduction: vec![if predation == Predation::MayLeonard { 1.0 } else { 0.0 }],
            movement: Movement::Mobility(vec![3e-5]),
            neighbours: 4,
            is_periodic: true,
            densities: None,
        }
    }

    /// Sets the predation. If the rate of reproduction was the default of the old predation, it becomes the
    /// default of the new one.
    #[must_use]
    pub fn with_predation(self, predation: Predation) -> Self {
        let usual = Self::new(self.predation).reproduction[0];
        match self.reproduction.iter().all(|&rate| rate == usual) {
            true => Model { predation, reproduction: Self::new(predation).reproduction, ..self },
            false => Model { predation, ..self },
        }
    }

    /// Sets so many species in a ring, each of which beats the next.
    pub fn with_species(self, species: usize) -> Result<Self> {
        table::check_count(species)?;
        Ok(Model { beats: ring(species), ..self })
    }

    /// With a table as it follows `/W` in a cyclic [`Rule`]: in `1+2,2,-` species 0 beats 1 and 2,
    /// species 1 beats 2, and species 2 beats none. `B+C,C,-` says the same.
    pub fn with_table(self, table: &str) -> Result<Self> {
        Ok(Model { beats: table::parse(table)?, ..self })
    }

    /// With the table and the neighbours of a cyclic rule such as `RPSLS`, and the edges of its board
    /// if it has one. Each colour is a species, except a colour 0 that neither beats nor is beaten.
    pub fn with_rule(self, rule: &Rule) -> Result<Self> {
        let name = excerpt(&rule.to_string());
        let refusal = |cause: &str| Error::Invalid(format!("{name} {cause}"));
        let cyclic = match rule.family() {
            Ok(Family::Cyclic(cyclic)) if !cyclic.is_excitable => cyclic,
            _ => return Err(refusal("has no table of who beats whom, as RPS and RPSLS do")),
        };
        let near = cyclic.neighbourhood.cells();
        let neighbours = near.clone().count();
        let is_known = cyclic.neighbourhood.reach() == [1, 1]
            && !rule.is_hexagonal()
            && (neighbours == 8 || neighbours == 4 && near.clone().all(|n| n.right * n.down == 0));
        ensure!(
            is_known && cyclic.threshold == 1,
            "{name} does not suit a lattice, which needs range 1, threshold 1, and NN or NM"
        );
        let is_periodic = match rule.topology().bounds() {
            Some(bounds) => bounds.edges == Edges::Wrapped,
            None if rule.topology() == Topology::UNBOUNDED => self.is_periodic,
            None => return Err(refusal("is neither on a plain torus nor on a bounded plane")),
        };
        let first = usize::from(cyclic.has_empty_sites());
        let prey = |colour| cyclic.prey_of(colour).map(|prey| (prey - first) as u8).collect();
        let beats: Vec<_> = (first..cyclic.colours()).map(prey).collect();
        table::check(&beats)?;
        Ok(Model { beats, neighbours, is_periodic, ..self })
    }

    /// How many species there are.
    pub fn species(&self) -> usize {
        self.beats.len()
    }

    /// Each species' letter, as in an RLE file: `A` to `X`, and then `pA` and so on.
    pub fn names(&self) -> Vec<String> {
        (0..self.species()).map(table::name).collect()
    }

    /// Fails if something is out of range. Making a lattice does so too.
    pub fn check(&self) -> Result<()> {
        table::check(&self.beats)?;
        let count = self.neighbours;
        ensure!(count == 4 || count == 8, "a site has 4 or 8 neighbours, not {count}");
        let movement = match &self.movement {
            Movement::Mobility(rates) => ("mobility", rates),
            Movement::Exchange(rates) => ("exchange rate", rates),
        };
        let all = [
            ("selection rate", &self.selection),
            ("reproduction rate", &self.reproduction),
            movement,
        ];
        for (what, rates) in all {
            self.check_list(what, rates)?;
            for &rate in rates.iter().filter(|&&rate| rate != 0.0) {
                let range = if rate < 0.0 { "0 or more" } else { "0, or from 1e-30 to 1e30" };
                ensure!(RATES.contains(&rate), "the {what} must be {range}, not {}", short(rate));
            }
        }
        let can_happen = all.iter().flat_map(|(_, rates)| *rates).any(|&rate| rate != 0.0);
        ensure!(can_happen, "all the rates are 0, so nothing could happen");
        self.check_densities()
    }

    fn check_densities(&self) -> Result<()> {
        // Thirds that are written as decimals can add up to a little more than 1.
        const ROUNDING: f64 = 1e-9;
        let Some(densities) = &self.densities else { return Ok(()) };
        self.check_list("density", densities)?;
        for &density in densities {
            let is_a_share = (0.0..=1.0).contains(&density);
            ensure!(is_a_share, "a density must be from 0 to 1, not {}", short(density));
        }
        let (species, sum) = (self.species(), self.for_each_species(densities).iter().sum());
        ensure!(
            sum <= 1.0 + ROUNDING,
            "the densities of the {species} species add up to {}, which is more than 1",
            short(sum)
        );
        Ok(())
    }

    fn check_list(&self, what: &str, list: &[f64]) -> Result<()> {
        let (species, given) = (self.species(), list.len());
        let fits = given == 1 || given == species;
        ensure!(fits, "give one {what}, or one for each of the {species} species, not {given}");
        Ok(())
    }

    /// A list of rates that has passed the check, with an entry for each species.
    pub(super) fn for_each_species(&self, list: &[f64]) -> Vec<f64> {
        // Adding 0 turns -0 into 0, whose bits a sweep's seeds depend on.
        list.iter().cycle().take(self.species()).map(|value| value + 0.0).collect()
    }

    pub(super) fn starting_densities(&self) -> Vec<f64> {
        let kinds = self.species() + usize::from(self.predation == Predation::MayLeonard);
        self.for_each_species(self.densities.as_deref().unwrap_or(&[1.0 / kinds as f64]))
    }
}
