//! The arguments that `identify`, `census` and `search` share.

use std::path::Path;

use anyhow::Result;
use cellerity::{Count, CutOff, Limits, PatternReader, Universe};

use crate::args;
use crate::args::engine::EngineArgs;
use crate::args::rule::RuleArg;
use crate::output::report::StyleArgs;

/// How a question about a pattern is asked and answered.
#[derive(clap::Args)]
pub(crate) struct AnalysisArgs {
    #[command(flatten)]
    pub(crate) rule: RuleArg,

    #[command(flatten)]
    pub(crate) limits: LimitArgs,

    #[command(flatten)]
    pub(crate) style: StyleArgs,

    #[command(flatten)]
    pub(crate) engine: EngineArgs,
}

impl AnalysisArgs {
    pub(crate) fn universe(&self, pattern: &Path) -> Result<Universe> {
        let options = self.engine.options();
        let read = |reader: &mut PatternReader, bytes| reader.read_universe(bytes, &options);
        Ok(args::pattern::read(pattern, &self.rule, read)?.0)
    }
}

#[derive(clap::Args)]
pub(crate) struct LimitArgs {
    /// Give up on a pattern after this many generations [default: 100000]
    #[arg(short = 'g', long, alias = "generations", value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    max_generations: Option<u64>,

    /// Give up on a pattern with more cells than this [default: 100000, or four times those at the
    /// start]
    #[arg(long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    max_population: Option<u64>,
}

impl LimitArgs {
    pub(crate) fn limits(&self) -> Limits {
        self.over(Limits::default())
    }

    /// `limits`, but with those that the flags give in their place.
    pub(crate) fn over(&self, limits: Limits) -> Limits {
        let limits = self.max_generations.map_or(limits, |most| limits.with_generations(most));
        self.max_population.map_or(limits, |most| limits.with_population(most))
    }
}

/// The flag that raises a limit, if one does.
pub(crate) fn flag(limit: CutOff) -> Option<&'static str> {
    match limit {
        CutOff::TooLarge => Some("--max-population"),
        CutOff::TooLong => Some("--max-generations"),
        _ => None,
    }
}

pub(crate) fn parse_number(text: &str) -> Result<u64, String> {
    let count: Count = text.parse().map_err(|error: cellerity::Error| error.to_string())?;
    count.to_u64().filter(|&number| number <= 1 << 53).ok_or("the most is 2^53".into())
}
