//! `cellerity info`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use cellerity::{Count, Metadata, Pattern, PatternFile, PatternReader};

use crate::args;
use crate::args::pattern::PATTERN_HELP;
use crate::args::rule::RuleArg;
use crate::output::report;
use crate::output::summary::{Summary, json_line};

const EXAMPLES: &str = "\
Examples:
  cellerity info gun.rle
  cellerity info caterpillar.mc.gz --json
  cellerity info xq4_6frc
  cellerity info --names";

/// Show a pattern's rule, generation, population, box and comments
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    #[arg(help = PATTERN_HELP, required_unless_present = "names")]
    pattern: Option<PathBuf>,

    /// List the built-in patterns
    #[arg(long, conflicts_with_all = ["pattern", "rule"])]
    names: bool,

    #[command(flatten)]
    rule: RuleArg,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn execute(args: &Args) -> Result<()> {
    let Some(path) = &args.pattern else { return report::print(&names(args.json)) };
    let (file, format) = args::pattern::read(path, &args.rule, PatternReader::read)?;
    let PatternFile { pattern, rule, generation, .. } = &file;
    let mut summary = Summary::new(rule, generation, &file.population(), pattern.bounding_box());
    if rule.states() > 2 || rule.is_cyclic() {
        summary.add_state_counts(rule, &state_counts(&file));
    }
    let Metadata { name, author, comments, .. } = file.metadata;
    let format =
        format.map(|format| if path.is_dir() { "parts".into() } else { format.to_string() });
    for (label, text) in [("format", format), ("name", name), ("author", author)] {
        summary.add(label, text.clone().unwrap_or_default(), label, text);
    }
    summary.add("comments", comments.join("\n"), "comments", comments);
    Ok(io::stdout().write_all(summary.into_string(args.json).as_bytes())?)
}

/// Each built-in name, with its apgcode if it is an object.
fn names(as_json: bool) -> String {
    if as_json {
        return json_line(&Pattern::names().collect());
    }
    let width = Pattern::names().map(|(name, _)| name.len()).max().unwrap_or(0);
    let line = |(name, code): (&str, Option<&str>)| match code {
        Some(code) => format!("{name:width$}  {code}\n"),
        None => format!("{name}\n"),
    };
    Pattern::names().map(line).collect()
}

/// Every colour of a cyclic rule, and otherwise up to the highest state that occurs.
fn state_counts(PatternFile { pattern, rule, .. }: &PatternFile) -> Vec<Option<Count>> {
    let mut counts = vec![Some(Count::default()); if rule.is_cyclic() { rule.states() } else { 1 }];
    for (state, count) in pattern.population_by_state() {
        counts.resize(counts.len().max(usize::from(state) + 1), Some(Count::default()));
        counts[usize::from(state)] = Some(count);
    }
    // A side is at most 2 x 10^9, so the product fits.
    let area = rule.topology().area();
    let cells = area.and_then(|area| Some(area.width.to_u64()? * area.height.to_u64()?));
    counts[0] = cells.and_then(|cells| Count::from(cells).checked_sub(&pattern.population()));
    counts
}
