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
    let objects = |objects: &[_]| (!objects.is_empty()).then(|| objects_in_words(objects, rule));
    let oscillates = identity.rotor > Some(0);
    let cells = |count| format!("{} cell{}", grouped(count), if count == 1 { "" } else { "s" });
    let rows = [
        ("kind", Some(kind(identity, rule, flag))),
        ("evidence", evidence(identity)),
        ("name", name.map(Into::into)),
        ("apgcode", identity.apgcode.clone()),
        ("rule", Some(rule.to_string())),
        ("transient", identity.transient.map(grouped)),
        ("lifespan", identity.lifespan.filter(|_| identity.transient.is_none()).map(grouped)),
        ("cells then", final_population.map(grouped)),
        ("most cells", peak),
        ("leaves", objects(&identity.leaves)),
        ("period", identity.period.map(grouped)),
        ("mod", identity.modulus.filter(|_| identity.period > Some(1)).map(grouped)),
        ("displacement", displacement.map(|[right, down]| format!("({right}, {down})"))),
        ("speed", identity.velocity.clone()),
        ("emits", objects(&identity.emits).map(|objects| objects + ", each period")),
        ("growth", identity.growth.map(|rate| format!("{} cells a generation", rounded(rate, 4)))),
        ("population", population),
        ("heat", identity.heat.map(|heat| rounded(heat, 2))),
        ("volatility", identity.volatility().filter(|_| oscillates).map(|share| rounded(share, 2))),
        ("rotor", identity.rotor.filter(|_| oscillates).map(cells)),
        ("stator", identity.stator.filter(|_| oscillates).map(cells)),
        ("smallest rule", rules(0)),
        ("largest rule", rules(1)),
    ];
    rows.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
}

/// Objects with their counts, by their names if they have any: `8 block, 1 xs14_g88m952z121`.
pub fn objects_in_words(objects: &[(String, u64)], rule: &Rule) -> String {
    let in_words = |(code, count): &(String, u64)| {
        format!("{count} {}", common_name(code, rule).unwrap_or(code))
    };
    match objects {
        [] => "nothing".into(),
        _ => objects.iter().map(in_words).collect::<Vec<_>>().join(", "),
    }
}

fn kind(identity: &Identity, rule: &Rule, flag: Option<&str>) -> String {
    let state = match identity.cut_off {
        None => return identity.describe(rule),
        Some(CutOff::TooLong) if rule.is_one_dimensional() => "no cycle found".into(),
        Some(CutOff::TooLong) => "not settled".into(),
        Some(limit) => limit.to_string().replace('_', " "),
    };
    let hint = flag.map(|flag| format!("; {flag} goes further")).unwrap_or_default();
    format!("unknown: {state} after {} generations{hint}", grouped(identity.generations_tried))
}

fn evidence(identity: &Identity) -> Option<String> {
    let grounds = match identity.kind {
        _ if identity.is_proved()? => return Some("proved".into()),
        PatternKind::Gun => "its population grows evenly",
        PatternKind::Quadratic => "its population is four times as large at twice the age",
        PatternKind::Replicator => "it makes copies, and its population goes on rising and falling",
        _ => "its population rises ever higher, and falls back as low",
    };
    Some(format!("judged, not proved: {grounds}"))
}

fn rounded(value: f64, places: usize) -> String {
    format!("{value:.places$}").trim_end_matches('0').trim_end_matches('.').into()
}
