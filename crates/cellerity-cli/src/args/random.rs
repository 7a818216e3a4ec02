//! The arguments that say which random cells a soup or a row has.

use anyhow::{Context, Result};
use cellerity::Soup;

#[derive(clap::Args)]
pub(crate) struct RandomArgs {
    /// The share of cells that are not in state 0 [default: all states equally likely]
    #[arg(long, value_parser = parse_density, allow_negative_numbers = true, conflicts_with = "pattern", help_heading = "Soup")]
    density: Option<f64>,

    /// A seed gives the same soup on every machine [default: 0]
    #[arg(
        long,
        value_name = "N",
        allow_negative_numbers = true,
        conflicts_with = "pattern",
        help_heading = "Soup"
    )]
    seed: Option<u64>,
}

impl RandomArgs {
    pub(crate) fn is_given(&self) -> bool {
        self.density.is_some() || self.seed.is_some()
    }

    pub(crate) fn applied_to(&self, soup: Soup) -> Result<Soup> {
        let soup = soup.with_seed(self.seed.unwrap_or(0));
        Ok(self.density.into_iter().try_fold(soup, Soup::with_density)?)
    }
}

fn parse_density(text: &str) -> Result<f64> {
    let density = text.parse().ok().filter(|density| (0.0..=1.0).contains(density));
    density.context("expected a number from 0 to 1, such as 0.35")
}
