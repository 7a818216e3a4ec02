//! `cellerity identify`.

use anyhow::Result;
use cellerity::{Identity, Limits, Rule, common_name};
use cellerity_player::text::identity_rows;
use serde_json::{Map, Value};

use crate::args;
use crate::args::analysis::{AnalysisArgs, flag};
use crate::args::random::RandomArgs;
use crate::args::row::{RowArgs, with_width_hint};
use crate::output::summary::Summary;
use crate::output::{progress, report};

const EXAMPLES: &str = "\
Examples:
  cellerity identify glider
  cellerity identify mystery.rle --json
  cellerity identify acorn --rule HighLife
  cellerity identify glider --rule :T30,20      (the cycle of a whole board)
  cellerity identify --row 1 --width 23 -r W30  (a ring's transient and period)
  cellerity identify slow.mc -g 1e6";

/// Say what a pattern is: still life, oscillator, spaceship, gun or methuselah
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
#[command(mut_arg("pattern", |pattern| pattern.required(false).required_unless_present("row")))]
pub(crate) struct Args {
    #[command(flatten)]
    analysis: AnalysisArgs,

    #[command(flatten)]
    random: RandomArgs,

    #[command(flatten)]
    row: RowArgs,
}

pub(crate) fn execute(Args { analysis, random, row }: &Args) -> Result<()> {
    let (identity, rule) = match row.line(&analysis.rule, random, &analysis.engine.options())? {
        Some(line) => {
            let limits = analysis
                .limits
                .over(Limits::default().with_generations(line.usual_identify_limit()));
            (
                line.identify_with(&limits, progress::analysing()).map_err(with_width_hint)?,
                line.rule().clone(),
            )
        }
        None => {
            let universe = analysis.universe()?;
            (
                universe.identify_with(&analysis.limits.limits(), progress::analysing())?,
                universe.rule().clone(),
            )
        }
    };
    let fields = fields(&identity, &rule);
    if analysis.style.csv {
        return report::print(&as_csv(&fields)?);
    }
    let rows = identity_rows(&identity, &rule, identity.cut_off.and_then(flag));
    report::print(&Summary::from_parts(rows, fields).into_string(analysis.style.json))
}

fn fields(identity: &Identity, rule: &Rule) -> Map<String, Value> {
    // Populations are strings in JSON, as everywhere.
    let digits = |population: Option<u64>| population.map(|population| population.to_string());
    let peak = identity.peak_population.zip(identity.peak_generation);
    let populations = identity.population_range.as_ref();
    let rules = |end: usize| identity.rule_range.as_ref().map(|rules| rules[end].to_string());
    let fields: [(_, Value); _] = [
        ("kind", identity.kind.to_string().into()),
        ("name", identity.apgcode.as_deref().and_then(|code| common_name(code, rule)).into()),
        ("apgcode", identity.apgcode.clone().into()),
        ("rule", rule.to_string().into()),
        ("lifespan", identity.lifespan.into()),
        ("final_population", digits(identity.final_population).into()),
        ("peak_population", digits(peak.map(|peak| peak.0)).into()),
        ("peak_generation", peak.map(|peak| peak.1).into()),
        ("period", identity.period.into()),
        ("displacement", identity.displacement.map(Vec::from).into()),
        ("speed", identity.speed().into()),
        ("growth", identity.growth.into()),
        ("min_population", digits(populations.map(|range| *range.start())).into()),
        ("max_population", digits(populations.map(|range| *range.end())).into()),
        ("heat", identity.heat.into()),
        ("min_rule", rules(0).into()),
        ("max_rule", rules(1).into()),
        ("cut_off", identity.cut_off.map(|limit| limit.to_string()).into()),
        ("generations_tried", identity.generations_tried.into()),
    ];
    let transient = identity.transient.map(|transient| ("transient", transient.into()));
    fields.into_iter().chain(transient).map(|(key, value)| (key.into(), value)).collect()
}

/// The JSON keys are the columns, but the displacement takes two.
fn as_csv(fields: &Map<String, Value>) -> Result<String> {
    let columns = fields.iter().flat_map(|(key, value)| match key.as_str() {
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
