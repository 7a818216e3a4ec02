//! Lists of results, for people or for spreadsheets.

use std::io::{self, Write};

use anyhow::Result;
use serde_json::Value;

use crate::output::message;

#[derive(clap::Args)]
pub(crate) struct StyleArgs {
    /// Print one JSON object
    #[arg(long)]
    pub(crate) json: bool,

    /// Print CSV, with a header
    #[arg(long, conflicts_with = "json")]
    pub(crate) csv: bool,
}

pub(crate) fn print(text: &str) -> Result<()> {
    Ok(io::stdout().write_all(text.as_bytes())?)
}

/// A value of JSON as it stands in a table or in CSV.
pub(crate) fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}

/// The first row is the header. The first column is set to the right, and an empty one is left out.
pub(crate) fn table(rows: &[impl AsRef<[String]>]) -> String {
    let rows: Vec<_> = rows.iter().map(AsRef::as_ref).collect();
    // One long apgcode should not push every row off the screen.
    const WIDEST: usize = 32;
    let width = |column: usize| {
        let lengths = rows.iter().map(|row| row[column].chars().count());
        let is_used = rows[1..].iter().any(|row| !row[column].is_empty());
        lengths.filter(|&length| length <= WIDEST).max().filter(|_| is_used)
    };
    let widths: Vec<_> = (0..rows[0].len()).map(width).collect();
    let line = |row: &&[String]| {
        let cells = row.iter().zip(widths.iter().copied()).enumerate().filter_map(
            |(column, (text, width))| {
                let (text, width) = (message::escaped(text), width?);
                Some(if column == 0 {
                    format!("{text:>width$}")
                } else {
                    format!("{text:<width$}")
                })
            },
        );
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// Text that a spreadsheet would take for a formula gets an apostrophe before it.
pub(crate) fn csv(
    rows: impl IntoIterator<Item = impl IntoIterator<Item = String>>,
) -> Result<String> {
    let harmless = |text: String| {
        let is_a_formula =
            text.starts_with(['=', '+', '-', '@']) && !text.parse().is_ok_and(f64::is_finite);
        format!("{}{}", if is_a_formula { "'" } else { "" }, message::escaped(&text))
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.into_iter().map(harmless))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}
