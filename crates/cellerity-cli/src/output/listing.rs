//! Answers that can be too long to list. They are counted, and printed as they are found.

use anyhow::Result;
use cellerity::{Count, Pattern, Rule};
use cellerity_player::text::grouped;
use serde_json::{Map, Value};

use crate::args::analysis::parse_number;
use crate::output::message;
use crate::output::report::{self, StyleArgs};
use crate::output::summary::{Summary, json_items};

const USUAL_IN_TEXT: u64 = 200;
const USUAL_FOR_PROGRAMS: u64 = 100_000;

/// So many rows are held at once. In text each such part is a table of its own.
const PART: usize = 10_000;

#[derive(clap::Args)]
pub(crate) struct ListArgs {
    #[command(flatten)]
    pub(crate) style: StyleArgs,

    /// List at most so many; all are counted [default: 200, or 100000 in JSON and CSV]
    #[arg(long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    limit: Option<u64>,

    /// List them all, as they are found
    #[arg(long, conflicts_with = "limit")]
    all: bool,
}

/// What is to be listed.
pub(crate) struct Listing<'a, Rows> {
    /// The facts about them all.
    pub(crate) summary: Summary,
    /// Text that goes between the summary and the list.
    pub(crate) preface: String,
    /// What they are called, which is also their key in JSON.
    pub(crate) name: &'a str,
    pub(crate) count: Count,
    pub(crate) columns: &'a [&'a str],
    /// A value for each column.
    pub(crate) rows: Rows,
}

impl ListArgs {
    fn is_text(&self) -> bool {
        !self.style.json && !self.style.csv
    }

    fn most(&self) -> u64 {
        let usual = if self.is_text() { USUAL_IN_TEXT } else { USUAL_FOR_PROGRAMS };
        if self.all { u64::MAX } else { self.limit.unwrap_or(usual) }
    }

    /// The things to list. Unless there are too many to hold, they are put in the reading order of their `cells`.
    pub(crate) fn in_reading_order<T>(
        &self,
        mut things: impl Iterator<Item = T>,
        count: &Count,
        cells: impl Fn(&T) -> &Pattern,
    ) -> impl Iterator<Item = T> {
        let mut sorted = Vec::new();
        if *count <= USUAL_FOR_PROGRAMS && self.most() > 0 {
            sorted.extend(&mut things);
            sorted.sort_by_cached_key(|thing| {
                cells(thing).bounding_box().map(|area| (area.y, area.x))
            });
        }
        sorted.into_iter().chain(things)
    }

    /// The cells as RLE. In text that is only the rows, which any command takes in the place of a file.
    pub(crate) fn rle(&self, cells: &Pattern, rule: &Rule) -> Value {
        let corner = cells.bounding_box().unwrap_or_default();
        let text = cells.translated(-corner.x, -corner.y).to_string();
        let (size, rows) = text.split_once('\n').unwrap_or_default();
        match self.style.json {
            true => format!("{size}, rule = {rule}\n{rows}\n").into(),
            false => rows.replace('\n', "").into(),
        }
    }

    pub(crate) fn print(
        &self,
        listing: Listing<impl Iterator<Item = Result<Vec<Value>>>>,
    ) -> Result<()> {
        let Listing { mut summary, preface, name, count, columns, rows } = listing;
        let listed = count.to_u64().unwrap_or(u64::MAX).min(self.most());
        let (mut rows, header) = ((0..listed).zip(rows).map(|(_, row)| row), || {
            columns.iter().map(|&it| it.to_owned()).collect::<Vec<_>>()
        });
        summary.add("", String::new(), "complete", count == listed);
        report::print(&match self.style {
            StyleArgs { json: true, .. } => summary.into_open_json(name),
            StyleArgs { csv: true, .. } => report::csv([header()])?,
            _ => summary.into_string(false) + &preface,
        })?;
        for index in 0.. {
            let part: Vec<_> = rows.by_ref().take(PART).collect::<Result<_>>()?;
            let cells = |row: &Vec<Value>| row.iter().map(report::cell).collect::<Vec<_>>();
            report::print(&match self.style {
                _ if part.is_empty() => break,
                StyleArgs { json: true, .. } => {
                    let objects = part
                        .into_iter()
                        .map(|row| header().into_iter().zip(row).collect::<Map<_, _>>());
                    json_items(objects.collect(), index == 0)
                }
                StyleArgs { csv: true, .. } => report::csv(part.iter().map(cells))?,
                _ => {
                    let rows: Vec<_> =
                        [header()].into_iter().chain(part.iter().map(cells)).collect();
                    format!("\n{}", report::table(&rows))
                }
            })?;
        }
        report::print(if self.style.json { "]}\n" } else { "" })?;
        if count != listed && self.limit.is_none() {
            let (listed, count) = (grouped(listed), grouped(count));
            message::print(
                "note",
                format_args!("{listed} of the {count} {name} are listed; --all lists them all"),
            );
        }
        Ok(())
    }
}
