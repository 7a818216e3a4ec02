//! `cellerity identify`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cellerity::{Identity, Limits, Rule, common_name};
use cellerity_player::text::{identity_rows, objects_in_words};
use serde_json::{Map, Value};

use crate::args;
use crate::args::analysis::{AnalysisArgs, flag};
use crate::args::pattern::PATTERN_HELP;
use crate::args::random::RandomArgs;
use crate::args::row::{RowArgs, with_width_hint};
use crate::output::report::StyleArgs;
use crate::output::summary::Summary;
use crate::output::{message, progress, report};

const EXAMPLES: &str = "\
Examples:
  cellerity identify glider
  cellerity identify mystery.rle --json
  cellerity identify '3o$bo!'
  cellerity identify finds/*.rle --csv
  cellerity identify acorn --rule HighLife
  cellerity identify glider --rule :T30,20      (the cycle of a whole board)
  cellerity identify --row 1 --width 23 -r W30  (a ring's transient and period)
  cellerity identify slow.mc -g 1e6";

/// Say what a pattern is: an oscillator, a spaceship, a gun, a methuselah and so on
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    #[arg(help = PATTERN_HELP, required_unless_present = "row")]
    pattern: Vec<PathBuf>,

    #[command(flatten)]
    analysis: AnalysisArgs,

    #[command(flatten)]
    random: RandomArgs,

    #[command(flatten)]
    row: RowArgs,
}

pub(crate) fn execute(Args { pattern: patterns, analysis, random, row }: &Args) -> Result<()> {
    if let Some(line) = row.line(&analysis.rule, random, &analysis.engine.options())? {
        let limits =
            analysis.limits.over(Limits::default().with_generations(line.usual_identify_limit()));
        let identity =
            line.identify_with(&limits, progress::analysing()).map_err(with_width_hint)?;
        return print(&identity, line.rule(), None, true, &analysis.style);
    }
    let identify = |pattern: &Path, name: Option<&str>| {
        let universe = analysis.universe(pattern)?;
        let identity = universe.identify_with(&analysis.limits.limits(), progress::analysing());
        let identity = match name {
            Some(name) => identity.with_context(|| name.to_owned())?,
            None => identity?,
        };
        anyhow::Ok((identity, universe.rule().clone()))
    };
    if let [pattern] = &patterns[..] {
        let (identity, rule) = identify(pattern, None)?;
        return print(&identity, &rule, None, true, &analysis.style);
    }
    // One bad file among thousands does not stop the others.
    let mut identified = 0;
    for pattern in patterns {
        let name = pattern.display().to_string();
        match identify(pattern, Some(&name)) {
            Ok((identity, rule)) => {
                print(&identity, &rule, Some(&name), identified == 0, &analysis.style)?;
                identified += 1;
            }
            Err(error) => message::print("error", format_args!("{error:#}")),
        }
    }
    let all = patterns.len();
    ensure!(
        identified == all,
        "{} of the {all} patterns could not be identified",
        all - identified
    );
    Ok(())
}

/// `name` is that of the pattern, if it is one of several.
fn print(
    identity: &Identity,
    rule: &Rule,
    name: Option<&str>,
    is_first: bool,
    style: &StyleArgs,
) -> Result<()> {
    let mut fields: Map<_, _> = name.iter().map(|&name| ("pattern".into(), name.into())).collect();
    fields.extend(self::fields(identity, rule, style.csv, name.is_some()));
    if style.csv {
        let (header, row): (Vec<_>, Vec<_>) = columns(&fields).unzip();
        return report::print(&report::csv(is_first.then_some(header).into_iter().chain([row]))?);
    }
    let mut rows = identity_rows(identity, rule, identity.cut_off.and_then(flag));
    rows.splice(..0, name.map(|name| ("pattern", name.to_owned())));
    let gap = if is_first || style.json { "" } else { "\n" };
    report::print(&(gap.to_owned() + &Summary::from_parts(rows, fields).into_string(style.json)))
}

/// Lists of objects are `in_words`, or else map apgcodes to counts. Among `several` patterns, all have the same keys.
pub(super) fn fields(
    identity: &Identity,
    rule: &Rule,
    in_words: bool,
    several: bool,
) -> Map<String, Value> {
    // Populations are strings in JSON, as everywhere.
    let digits = |population: Option<u64>| population.map(|population| population.to_string());
    let peak = identity.peak_population.zip(identity.peak_generation);
    let populations = identity.population_range.as_ref();
    let rules = |end: usize| identity.rule_range.as_ref().map(|rules| rules[end].to_string());
    let objects = |objects: &[(String, u64)]| match objects {
        [] => Value::Null,
        _ if in_words => objects_in_words(objects, rule).into(),
        _ => objects.iter().map(|(code, count)| (code.clone(), *count)).collect(),
    };
    let last = identity.becomes.as_deref();
    let last_code = last.and_then(|last| last.apgcode.as_deref());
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
    let transient =
        (several || identity.transient.is_some()).then(|| ("transient", identity.transient.into()));
    // These come last, so that the columns before them keep their places.
    let more: [(_, Value); _] = [
        ("description", identity.describe(rule).into()),
        ("proved", identity.is_proved().into()),
        ("velocity", identity.velocity.clone().into()),
        ("mod", identity.modulus.into()),
        ("volatility", identity.volatility().into()),
        ("rotor", identity.rotor.into()),
        ("stator", identity.stator.into()),
        ("emits", objects(&identity.emits)),
        ("leaves", objects(&identity.leaves)),
        ("final_kind", last.map(|last| last.kind.to_string()).into()),
        ("final_period", last.and_then(|last| last.period).into()),
        ("final_apgcode", last_code.into()),
        ("final_name", last_code.and_then(|code| common_name(code, rule)).into()),
    ];
    let all = fields.into_iter().chain(transient).chain(more);
    all.map(|(key, value)| (key.into(), value)).collect()
}

/// The JSON keys are the columns, but the displacement takes two.
fn columns(fields: &Map<String, Value>) -> impl Iterator<Item = (String, String)> {
    let columns = fields.iter().flat_map(|(key, value)| match key.as_str() {
        "displacement" => vec![("dx", &value[0]), ("dy", &value[1])],
        key => vec![(key, value)],
    });
    columns.map(|(key, value)| (key.to_owned(), report::cell(value)))
}
