//! The arguments that say which cells to start from: a pattern or a soup, and a rule.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cellerity::{Options, PatternReader, Snapshot, Soup, Universe, named_pattern};
use cellerity_player::text::parse_size;
use clap::ArgGroup;

use crate::args;
use crate::args::pattern::PATTERN_HELP;
use crate::args::rule::RuleArg;

#[derive(clap::Args)]
pub(crate) struct StartArgs {
    #[arg(conflicts_with_all = ["soup", "density", "seed"], help = PATTERN_HELP)]
    pattern: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) rule: RuleArg,

    /// Start from random cells, this many columns by this many rows
    #[arg(long, value_name = "WxH", value_parser = parse_soup, help_heading = "Soup")]
    soup: Option<Soup>,

    /// The share of cells that are not in state 0 [default: all states equally likely]
    #[arg(long, value_parser = parse_density, allow_negative_numbers = true, help_heading = "Soup")]
    density: Option<f64>,

    /// A seed gives the same soup on every machine [default: 0]
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Soup")]
    seed: Option<u64>,
}

/// Requires a pattern or a soup, for a command that cannot do without cells.
pub(crate) fn required() -> ArgGroup {
    ArgGroup::new("start").args(["pattern", "soup"]).required(true)
}

impl StartArgs {
    pub(crate) fn pattern(&self) -> Option<&Path> {
        self.pattern.as_deref()
    }

    /// Opens the pattern, or makes a soup if there is none.
    pub(crate) fn universe(&self, options: &Options) -> Result<Universe> {
        Ok(self.universe_from(self.pattern(), options)?.0)
    }

    /// Opens `pattern`, or else makes a soup. Also returns whether `--rule` has changed the pattern's rule.
    pub(crate) fn universe_from(
        &self,
        pattern: Option<&Path>,
        options: &Options,
    ) -> Result<(Universe, bool)> {
        if let Some(pattern) = pattern {
            let is_built_in = named_pattern(&pattern.to_string_lossy()).is_some();
            // Under another rule they are read as any pattern is, which is slower.
            if pattern.is_dir() && !is_built_in && !self.rule.is_given() {
                let universe = Universe::from_parts(pattern, options);
                return Ok((universe.with_context(|| pattern.display().to_string())?, false));
            }
            let read = |reader: &mut PatternReader, bytes| {
                Ok((reader.read_universe(bytes, options)?, reader.has_changed_rule()))
            };
            return Ok(args::pattern::read(pattern, &self.rule, read)?.0);
        }
        let soup = self.soup.clone().map_or_else(|| Soup::new(256, 256), Ok)?;
        let mut soup = soup.with_seed(self.seed.unwrap_or(0));
        if let Some(density) = self.density {
            soup = soup.with_density(density)?;
        }
        Ok((Universe::from_soup(&soup, &self.rule.parse()?, options)?, false))
    }

    /// A pattern, even if its rule cannot be run. `None` if there is none.
    pub(crate) fn pattern_to_look_at(&self, options: &Options) -> Result<Option<Snapshot>> {
        let read = |reader: &mut PatternReader, bytes| {
            Snapshot::from_pattern_file(&reader.read(bytes)?, options)
        };
        self.pattern()
            .map(|pattern| Ok(args::pattern::read(pattern, &self.rule, read)?.0))
            .transpose()
    }

    /// Whether none of these arguments was given, but perhaps a folder of rules.
    pub(crate) fn is_empty(&self) -> bool {
        self.pattern.is_none() && !self.has_soup() && !self.rule.is_given()
    }

    pub(crate) fn lacks_soup_size(&self) -> bool {
        self.has_soup() && self.soup.is_none()
    }

    pub(crate) fn has_soup(&self) -> bool {
        self.soup.is_some() || self.density.is_some() || self.seed.is_some()
    }
}

fn parse_soup(text: &str) -> Result<Soup> {
    let [width, height] = parse_size(text)?;
    Ok(Soup::new(width, height)?)
}

fn parse_density(text: &str) -> Result<f64> {
    let density = text.parse().ok().filter(|density| (0.0..=1.0).contains(density));
    density.context("expected a number from 0 to 1, such as 0.35")
}
