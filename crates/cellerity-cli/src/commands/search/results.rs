//! Printing what a search has found.

use anyhow::Result;
use cellerity::{CutOff, Search, common_name};
use cellerity_player::text::grouped;
use serde_json::Value;

use crate::args::analysis::flag;
use crate::commands::census;
use crate::output::report::{self, StyleArgs};
use crate::output::summary::{Summary, json_line};
use crate::output::{message, progress};

/// `run` is the soups that this run added, and its seconds.
pub(super) fn print(search: &Search, run: Option<(u64, f64)>, style: &StyleArgs) -> Result<()> {
    let printed = report::print(&match style {
        StyleArgs { json: true, .. } => as_json(search, run)?,
        StyleArgs { csv: true, .. } => as_csv(search)?,
        _ => as_text(search, run),
    });
    for (limit, soups, _) in search.cut_off() {
        let (soups, flag) = (grouped(soups), cause(limit));
        message::print(
            "warning",
            format_args!(
                "soups that were cut off by {flag}, and whose objects are not counted: {soups}"
            ),
        );
    }
    printed
}

fn as_json(search: &Search, run: Option<(u64, f64)>) -> Result<String> {
    let mut stored = Vec::new();
    search.write(&mut stored)?;
    let mut results: Value = serde_json::from_slice(&stored)?;
    results["names"] = census::names(&search.objects(), search.rule()).into();
    results["seconds"] = run.map(|(_, seconds)| seconds).into();
    Ok(json_line(&results))
}

fn as_csv(search: &Search) -> Result<String> {
    let rows = search.objects().into_iter().map(|(code, count)| {
        let (name, sample) = name_and_sample(search, &code);
        [code, name, count.to_string(), sample]
    });
    report::csv([["apgcode", "name", "count", "sample"].map(String::from)].into_iter().chain(rows))
}

fn as_text(search: &Search, run: Option<(u64, f64)>) -> String {
    let (objects, mut summary) = (search.objects(), Summary::default());
    let mut add = |label, text| summary.add(label, text, label, Value::Null);
    add("rule", search.rule().to_string());
    add("symmetry", search.symmetry().to_string());
    add("soups", grouped(search.soups()));
    let total = objects.iter().fold(0, |total: u64, object| total.saturating_add(object.1));
    add("objects", format!("{}, of {} kinds", grouped(total), grouped(objects.len() as u64)));
    if let Some((soups, seconds)) = run.filter(|run| run.0 > 0) {
        add(
            "time",
            format!("{seconds:.3} s, {}", progress::soups_a_second(soups as f64 / seconds)),
        );
    }
    let soup = |text: &String| search.soup_name(text);

    let mut found = vec![["count", "name", "apgcode", "first soup"].map(String::from)];
    found.extend(objects.into_iter().map(|(code, count)| {
        let (name, sample) = name_and_sample(search, &code);
        [grouped(count), name, code, sample]
    }));
    let mut lives = vec![["lifespan", "longest-lived soups"].map(String::from)];
    lives.extend(
        search.longest_lived().iter().map(|(text, lifespan)| [grouped(*lifespan), soup(text)]),
    );
    let mut cut_off = vec![["soups", "cut off by", "first soups"].map(String::from)];
    cut_off.extend(search.cut_off().map(|(limit, soups, samples)| {
        let samples: Vec<_> = samples.iter().take(3).map(soup).collect();
        [grouped(soups), cause(limit).into(), samples.join(" ")]
    }));
    let tables = [report::table(&found), report::table(&lives), report::table(&cut_off)];
    let filled = tables.into_iter().filter(|table| !table.trim().is_empty());
    filled.fold(summary.into_string(false), |text, table| text + "\n" + &table)
}

fn name_and_sample(search: &Search, code: &str) -> (String, String) {
    let sample = search.samples(code).first().map(|text| search.soup_name(text));
    (common_name(code, search.rule()).unwrap_or_default().into(), sample.unwrap_or_default())
}

fn cause(limit: CutOff) -> &'static str {
    flag(limit).unwrap_or("their width")
}
