//! What a pattern is, in words.

use cellerity::{CutOff, Identity, PatternKind, Rule, common_name};

use super::grouped;

/// A label and its text for each fact that is known. If the identification was cut off, `flag` is
/// named as the way to go further.
pub fn identity_rows(
    identity: &Identity,
    rule: &Rule,
    flag: Option<&str>,
) -> Vec<(&'static str, String)> {
    let name = identity.apgcode.as_deref().and_then(|code| common_name(code, rule));
    let final_population = identity.final_population.filter(|_| identity.kind != PatternKind::Dies);
    let peak = identity.peak_population.zip(identity.peak_generation).map(|(cells, generation)| {
        format!("{}, in generation {}", grouped(cells), grouped(generation))
    });
    let displacement = identity.displacement.filter(|&by| by != [0; 2]);
    let population =
        identity.population_range.as_ref().map(|range| match (*range.start(), *range.end()) {
            (fewest, most) if fewest == most => grouped(most),
            (fewest, most) => format!("{} to {}", grouped(fewest), grouped(most)),
        });
    let rules = |end: usize| identity.rule_range.as_ref().map(|rules| rules[end].to_string());
    let rows = [
        ("kind", Some(kind(identity, rule, flag))),
        ("name", name.map(Into::into)),
        ("apgcode", identity.apgcode.clone()),
        ("rule", Some(rule.to_string())),
        ("transient", identity.transient.map(grouped)),
        ("lifespan", identity.lifespan.filter(|_| identity.transient.is_none()).map(grouped)),
        ("cells then", final_population.map(grouped)),
        ("most cells", peak),
        ("period", identity.period.map(grouped)),
        ("displacement", displacement.map(|[right, down]| format!("({right}, {down})"))),
        ("speed", identity.speed()),
        ("growth", identity.growth.map(|rate| format!("{} cells a generation", rounded(rate, 4)))),
        ("population", population),
        ("heat", identity.heat.map(|heat| rounded(heat, 2))),
        ("smallest rule", rules(0)),
        ("largest rule", rules(1)),
    ];
    rows.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

fn kind(identity: &Identity, rule: &Rule, flag: Option<&str>) -> String {
    match (identity.kind, identity.cut_off) {
        (_, Some(limit)) => {
            let state = match limit {
                CutOff::TooLong if rule.is_one_dimensional() => "no cycle found".into(),
                CutOff::TooLong => "not settled".into(),
                limit => limit.to_string().replace('_', " "),
            };
            let hint = flag.map(|flag| format!("; {flag} goes further")).unwrap_or_default();
            format!(
                "unknown: {state} after {} generations{hint}",
                grouped(identity.generations_tried)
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
