//! `cellerity census`.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use cellerity::{Census, Count, Error, Rule, common_name};
use cellerity_player::text::grouped;
use serde_json::{Map, Value};

use crate::args;
use crate::args::analysis::AnalysisArgs;
use crate::args::pattern::PATTERN_HELP;
use crate::output::progress;
use crate::output::report;
use crate::output::summary::Summary;

const EXAMPLES: &str = "\
Examples:
  cellerity census acorn
  cellerity census soup:C1:k_test7 --json
  cellerity census soup:C1:k_test7 --rule :T40,40
  cellerity census reaction.rle --rule HighLife --csv";

/// Run a pattern until it settles, and count the objects that are left
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    #[arg(help = PATTERN_HELP)]
    pattern: PathBuf,

    #[command(flatten)]
    analysis: AnalysisArgs,
}

pub(crate) fn execute(Args { pattern, analysis }: &Args) -> Result<()> {
    let universe = analysis.universe(pattern)?;
    let census = universe.census_with(&analysis.limits.limits(), progress::analysing());
    let Census { objects, lifespan, final_population, .. } = census.map_err(with_hint)?;
    let rule = universe.rule();
    let name = |code| common_name(code, rule).unwrap_or_default().to_owned();
    if analysis.style.csv {
        let rows =
            objects.iter().map(|(code, count)| [code.clone(), name(code), count.to_string()]);
        let header = ["apgcode", "name", "count"].map(String::from);
        return report::print(&report::csv([header].into_iter().chain(rows))?);
    }

    let mut summary = Summary::default();
    summary.add("rule", rule.to_string(), "rule", rule.to_string());
    summary.add(
        "lifespan",
        lifespan.map_or("it grows for ever".into(), grouped),
        "lifespan",
        lifespan,
    );
    let (text, digits) = final_population.map(|cells| (grouped(cells), cells.to_string())).unzip();
    summary.add("cells then", text.unwrap_or_default(), "final_population", digits);
    let counts: Map<_, _> =
        objects.iter().map(|(code, count)| (code.clone(), (*count).into())).collect();
    summary.add(
        "objects",
        grouped(objects.iter().map(|object| object.1).sum::<u64>()),
        "objects",
        counts,
    );
    summary.add("", String::new(), "names", names(&objects, rule));
    let table = if analysis.style.json { String::new() } else { table(&objects, rule) };
    report::print(&(summary.into_string(analysis.style.json) + &table))
}

/// The objects as a table after an empty line, if there are any.
pub(crate) fn table<N: Clone + Into<Count>>(objects: &[(String, N)], rule: &Rule) -> String {
    let mut rows = vec![["count", "name", "apgcode"].map(String::from)];
    rows.extend(objects.iter().map(|(code, count)| {
        [grouped(count.clone()), common_name(code, rule).unwrap_or_default().into(), code.clone()]
    }));
    if objects.is_empty() { String::new() } else { format!("\n{}", report::table(&rows)) }
}

/// Maps the apgcode of each object that has a common name to that name.
pub(crate) fn names<N>(objects: &[(String, N)], rule: &Rule) -> Map<String, Value> {
    objects
        .iter()
        .filter_map(|(code, _)| Some((code.clone(), common_name(code, rule)?.into())))
        .collect()
}

fn with_hint(error: Error) -> anyhow::Error {
    match &error {
        Error::CutOff { limit, .. } => match args::analysis::flag(*limit) {
            Some(flag) => anyhow!("{error}; {flag} raises it"),
            None => error.into(),
        },
        _ => error.into(),
    }
}
