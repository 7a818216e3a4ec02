//! The arguments that say which cells to start from: a pattern, a soup or a row, and a rule.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cellerity::{Line, Options, PatternReader, Row, Rule};
use cellerity::{Snapshot, Soup, Universe, named_pattern};
use cellerity_player::text::parse_size;
use clap::ArgGroup;

use crate::args;
use crate::args::pattern::PATTERN_HELP;
use crate::args::random::RandomArgs;
use crate::args::row::{RowArgs, with_width_hint};
use crate::args::rule::RuleArg;

#[derive(clap::Args)]
pub(crate) struct StartArgs {
    #[arg(conflicts_with = "soup", help = PATTERN_HELP)]
    pattern: Option<PathBuf>,

    #[command(flatten)]
    pub(crate) rule: RuleArg,

    /// Start from random cells, this many columns by this many rows
    #[arg(long, value_name = "WxH", value_parser = parse_soup, conflicts_with_all = ["row", "width", "boundary", "background", "previous"], help_heading = "Soup")]
    soup: Option<Soup>,

    #[command(flatten)]
    random: RandomArgs,

    #[command(flatten)]
    row: RowArgs,
}

/// Requires a pattern, a soup or a row, for a command that cannot do without cells.
pub(crate) fn required() -> ArgGroup {
    ArgGroup::new("start").args(["pattern", "soup", "row"]).required(true)
}

impl StartArgs {
    pub(crate) fn pattern(&self) -> Option<&Path> {
        self.pattern.as_deref()
    }

    /// Opens the pattern, or else makes a row's diagram or a soup.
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
        if let Some(line) = self.line(options)? {
            return Ok((line.diagram().map_err(with_width_hint)?, false));
        }
        let soup =
            self.random.applied_to(self.soup.clone().map_or_else(|| Soup::new(256, 256), Ok)?)?;
        Ok((Universe::from_soup(&soup, &self.rule.parse()?, options)?, false))
    }

    /// The row and its rule, if one is given.
    pub(crate) fn row(&self) -> Result<Option<(Row, Rule)>> {
        self.row.start(&self.rule, &self.random)
    }

    pub(crate) fn line(&self, options: &Options) -> Result<Option<Line>> {
        self.row.line(&self.rule, &self.random, options)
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
        self.pattern.is_none() && !self.has_soup_or_row() && !self.rule.is_given()
    }

    pub(crate) fn lacks_soup_size(&self) -> bool {
        self.random.is_given() && self.soup.is_none() && !self.row.is_given()
    }

    pub(crate) fn has_row(&self) -> bool {
        self.row.is_given()
    }

    /// Whether the cells are to be made, and not read.
    pub(crate) fn has_soup_or_row(&self) -> bool {
        self.soup.is_some() || self.random.is_given() || self.row.is_given()
    }
}

fn parse_soup(text: &str) -> Result<Soup> {
    let [width, height] = parse_size(text)?;
    Ok(Soup::new(width, height)?)
}
