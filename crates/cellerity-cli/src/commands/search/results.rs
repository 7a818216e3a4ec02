//! Printing what a search has found.

use anyhow::Result;
use cellerity::{CutOff, Search, common_name};
use cellerity_player::text::{grouped, search_rows};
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
    let mut summary = Summary::default();
    let mut add = |label, text| summary.add(label, text, label, Value::Null);
    search_rows(search).into_iter().for_each(|(label, text)| add(label, text));
    if let Some((soups, seconds)) = run.filter(|run| run.0 > 0) {
        add(
            "time",
            format!("{seconds:.3} s, {}", progress::soups_a_second(soups as f64 / seconds)),
        );
    }
    let soup = |text: &String| search.soup_name(text);

    let mut lives = vec![["lifespan", "longest-lived soups"].map(String::from)];
    lives.extend(
        search.longest_lived().iter().map(|(text, lifespan)| [grouped(*lifespan), soup(text)]),
    );
    let mut cut_off = vec![["soups", "cut off by", "first soups"].map(String::from)];
    cut_off.extend(search.cut_off().map(|(limit, soups, samples)| {
        let samples: Vec<_> = samples.iter().take(3).map(soup).collect();
        [grouped(soups), cause(limit).into(), samples.join(" ")]
    }));
    let tables = [objects_table(search), report::table(&lives), report::table(&cut_off)];
    let filled = tables.into_iter().filter(|table| !table.trim().is_empty());
    filled.fold(summary.into_string(false), |text, table| text + "\n" + &table)
}

/// One table, so that its columns line up, with a heading before each group.
fn objects_table(search: &Search) -> String {
    let groups = search.groups();
    let mut rows = vec![["count", "name", "apgcode", "first soup"].map(String::from)];
    rows.extend(groups.iter().flat_map(|(_, objects)| objects).map(|(code, count)| {
        let (name, sample) = name_and_sample(search, code);
        [grouped(*count), name, code.clone(), sample]
    }));
    let table = report::table(&rows);
    let mut lines = table.split_inclusive('\n');
    let mut text: String = lines.by_ref().take(1).collect();
    for (heading, objects) in &groups {
        text += &format!("\n{heading}\n");
        text.extend(lines.by_ref().take(objects.len()));
    }
    text
}

fn name_and_sample(search: &Search, code: &str) -> (String, String) {
    let sample = search.samples(code).first().map(|text| search.soup_name(text));
    (common_name(code, search.rule()).unwrap_or_default().into(), sample.unwrap_or_default())
}

fn cause(limit: CutOff) -> &'static str {
    flag(limit).unwrap_or("their width")
}
