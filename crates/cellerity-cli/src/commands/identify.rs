//! `cellerity identify`.

use anyhow::Result;
use cellerity::{CutOff, Identity, PatternKind, Rule, common_name};
use serde_json::Value;

use crate::args;
use crate::args::analysis::{AnalysisArgs, flag};
use crate::output::progress;
use crate::output::report::{self, number};
use crate::output::summary::Summary;

const EXAMPLES: &str = "\
Examples:
  cellerity identify glider
  cellerity identify mystery.rle --json
  cellerity identify acorn --rule HighLife
  cellerity identify glider --rule :T30,20      (the cycle of a whole board)
  cellerity identify slow.mc -g 1e6";

/// Say what a pattern is: still life, oscillator, spaceship, gun or methuselah
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    #[command(flatten)]
    inquiry: AnalysisArgs,
}

pub(crate) fn execute(Args { inquiry }: &Args) -> Result<()> {
    let universe = inquiry.universe()?;
    let identity = universe.identify_with(&inquiry.limits.limits(), progress::trying())?;
    let summary = summary(&identity, universe.rule(), true);
    report::print(&match inquiry.style.csv {
        true => as_csv(&summary)?,
        false => summary.into_string(inquiry.style.json),
    })
}

pub(crate) fn summary(identity: &Identity, rule: &Rule, names_flags: bool) -> Summary {
    let Identity { period, displacement, heat, growth, lifespan, .. } = *identity;
    let peak = identity.peak_population.zip(identity.peak_generation);
    let name = identity.apgcode.as_deref().and_then(|code| common_name(code, rule));
    let [fewest, most] = [0, 1].map(|end| {
        identity.population_range.as_ref().map(|range| *[range.start(), range.end()][end])
    });
    let [smallest, largest] =
        [0, 1].map(|end| identity.rule_range.as_ref().map(|rules| rules[end].to_string()));
    // Populations are strings in JSON, as everywhere.
    let digits = |population: Option<u64>| population.map(|population| population.to_string());

    let mut summary = Summary::default();
    let mut add = |label, text: Option<String>, key, value: Value| {
        summary.add(label, text.unwrap_or_default(), key, value)
    };
    add("kind", Some(kind(identity, names_flags)), "kind", identity.kind.to_string().into());
    add("name", name.map(Into::into), "name", name.into());
    add("apgcode", identity.apgcode.clone(), "apgcode", identity.apgcode.clone().into());
    add("rule", Some(rule.to_string()), "rule", rule.to_string().into());
    add("lifespan", lifespan.map(number), "lifespan", lifespan.into());
    let at_the_end = identity.final_population.filter(|_| identity.kind != PatternKind::Dies);
    add(
        "cells then",
        at_the_end.map(number),
        "final_population",
        digits(identity.final_population).into(),
    );
    let text = peak.map(|(cells, generation)| {
        format!("{}, in generation {}", number(cells), number(generation))
    });
    add("most cells", text, "peak_population", digits(peak.map(|peak| peak.0)).into());
    add("", None, "peak_generation", peak.map(|peak| peak.1).into());
    add("period", period.map(number), "period", period.into());
    let text =
        displacement.filter(|&by| by != [0; 2]).map(|[right, down]| format!("({right}, {down})"));
    add("displacement", text, "displacement", displacement.map(Vec::from).into());
    add("speed", identity.speed(), "speed", identity.speed().into());
    add(
        "growth",
        growth.map(|rate| format!("{} cells a generation", rounded(rate, 4))),
        "growth",
        growth.into(),
    );
    let text = fewest.zip(most).map(|(fewest, most)| match fewest == most {
        true => number(most),
        false => format!("{} to {}", number(fewest), number(most)),
    });
    add("population", text, "min_population", digits(fewest).into());
    add("", None, "max_population", digits(most).into());
    add("heat", heat.map(|heat| rounded(heat, 2)), "heat", heat.into());
    add("smallest rule", smallest.clone(), "min_rule", smallest.into());
    add("largest rule", largest.clone(), "max_rule", largest.into());
    add("", None, "cut_off", identity.cut_off.map(|limit| limit.to_string()).into());
    add("", None, "generations_tried", identity.generations_tried.into());
    summary
}

fn kind(identity: &Identity, names_flags: bool) -> String {
    match (identity.kind, identity.cut_off) {
        (_, Some(limit)) => {
            let state = match limit {
                CutOff::TooLong => "not settled".into(),
                limit => limit.to_string().replace('_', " "),
            };
            let hint = flag(limit)
                .filter(|_| names_flags)
                .map(|flag| format!("; {flag} goes further"))
                .unwrap_or_default();
            format!(
                "unknown: {state} after {} generations{hint}",
                number(identity.generations_tried)
            )
        }
        (PatternKind::Gun, _) if identity.speed().is_some() => "puffer or rake".into(),
        (PatternKind::Gun, _) if identity.displacement.is_none() => "linear growth".into(),
        (PatternKind::Methuselah, _) if identity.lifespan == Some(0) => {
            "objects that move apart".into()
        }
        (PatternKind::Methuselah, _) if identity.period.is_some() => "settles into a cycle".into(),
        (kind, _) => kind.to_string().replace('_', " "),
    }
}

fn rounded(value: f64, places: usize) -> String {
    format!("{value:.places$}").trim_end_matches('0').trim_end_matches('.').into()
}

/// The JSON keys are the columns, but the displacement takes two.
fn as_csv(summary: &Summary) -> Result<String> {
    let columns = summary.fields().iter().flat_map(|(key, value)| match key.as_str() {
        "displacement" => vec![("dx", &value[0]), ("dy", &value[1])],
        key => vec![(key, value)],
    });
    let text = |value: &Value| match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        number => number.to_string(),
    };
    let (header, row): (Vec<_>, Vec<_>) =
        columns.map(|(key, value)| (key.to_owned(), text(value))).unzip();
    report::csv([header, row])
}
