//! The flags that choose a range of rules.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use cellerity::rulespace::RuleRange;
use cellerity::{Error, Rule, Universe};

use crate::args::analysis::parse_number;
use crate::output::progress;

#[derive(clap::Args)]
#[command(next_help_heading = "Range of rules")]
#[command(group = clap::ArgGroup::new("of_pattern").conflicts_with_all(["min", "max"]))]
pub(super) struct RangeArgs {
    /// The smallest rule, whose transitions every rule has [default: B/S]
    #[arg(long, value_name = "RULE")]
    min: Option<String>,

    /// The largest rule, which cannot have B0 [default: B12345678/S012345678]
    #[arg(long, value_name = "RULE")]
    max: Option<String>,

    /// Take the rules in which the pattern does the same as in its own
    #[arg(long, group = "of_pattern")]
    own_range: bool,

    /// Take the rules in which this other pattern does the same as in its own
    #[arg(long, value_name = "PATTERN", group = "of_pattern")]
    pub(super) range_of: Option<PathBuf>,

    /// It need only do the same for N generations [default: for ever, so it must repeat]
    #[arg(long = "match", value_name = "N", value_parser = parse_number, allow_negative_numbers = true, requires = "of_pattern", conflicts_with_all = ["min", "max"])]
    matched: Option<u64>,

    /// Which rules of the range to take [default: life-like between two Life-like rules, and otherwise
    /// isotropic, as for a pattern's range]
    #[arg(long)]
    family: Option<Family>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Family {
    LifeLike,
    Isotropic,
}

impl Family {
    fn of(range: &RuleRange) -> Self {
        if range.is_life_like() { Family::LifeLike } else { Family::Isotropic }
    }
}

impl RangeArgs {
    /// What is not given is as in `saved`. `own` is the pattern that is run, and `read` reads another.
    pub(super) fn range(
        &self,
        saved: Option<&RuleRange>,
        own: Option<&Universe>,
        read: impl FnOnce(&Path) -> Result<Universe>,
    ) -> Result<RuleRange> {
        let found = match &self.range_of {
            Some(path) => Some(self.of_pattern(&read(path)?).context("--range-of")?),
            None if self.own_range => {
                Some(self.of_pattern(own.context("--own-range needs the pattern")?)?)
            }
            None => None,
        };
        let usual = found.as_ref().or(saved).cloned().unwrap_or_default();
        let bound = |text: &Option<String>, flag: &'static str, usual: Rule| {
            text.as_deref().map_or(Ok(usual), str::parse).context(flag)
        };
        let min = bound(&self.min, "--min", usual.min())?;
        let max = bound(&self.max, "--max", usual.max())?;
        Ok(match self.family.or(saved.or(found.as_ref()).map(Family::of)) {
            Some(Family::LifeLike) => RuleRange::life_like(&min, &max),
            Some(Family::Isotropic) => RuleRange::isotropic(&min, &max),
            None => RuleRange::between(&min, &max),
        }?)
    }

    fn of_pattern(&self, universe: &Universe) -> Result<RuleRange> {
        let range = RuleRange::of_pattern_with(universe, self.matched, progress::analysing());
        range.map_err(|error| match &error {
            Error::Invalid(cause) if cause.ends_with("must agree") => {
                anyhow!("{error}, with --match")
            }
            Error::CutOff { .. } => anyhow!("{error}; give --match fewer generations"),
            _ => error.into(),
        })
    }
}
