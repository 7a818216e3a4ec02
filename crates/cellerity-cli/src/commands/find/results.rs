//! What `find` prints.

use anyhow::Result;
use cellerity::find::{Finder, Goal, Outcome, Wanted, identify_each};
use cellerity::{Format, Identity, Options, PatternFile, common_name};
use cellerity_player::text::{grouped, identity_rows};
use serde_json::{Value, json};

use crate::commands::identify;
use crate::output::report::{self, StyleArgs};
use crate::output::summary::{Summary, json_items};
use crate::output::{message, progress};

pub(super) struct Results<'a> {
    pub(super) finder: &'a Finder,
    pub(super) seconds: f64,
    /// The most finds to list.
    pub(super) limit: u64,
    pub(super) options: &'a Options,
}

/// A find, with what `identify` says of it unless that has failed.
struct Identified(PatternFile, Option<Identity>);

/// So many finds are held at once. In text each such part is a table of its own.
const PART: usize = 1000;

const COLUMNS: [&str; 7] = ["population", "kind", "name", "apgcode", "x", "y", "rle"];

impl Results<'_> {
    pub(super) fn print(&self, style: &StyleArgs) -> Result<()> {
        let mut finds = self.finder.finds().zip(0..self.limit).map(|(file, _)| file);
        let partial =
            self.finder.partial().filter(|_| self.finder.finds().len() == 0).transpose()?;
        let (mut summary, header) = (self.summary(), || COLUMNS.map(String::from));
        report::print(&match style {
            StyleArgs { json: true, .. } => {
                summary.add("", String::new(), "partial", partial.as_ref().map(rle).transpose()?);
                summary.into_open_json("patterns")
            }
            StyleArgs { csv: true, .. } => {
                message::print("note", self.description());
                report::csv([header()])?
            }
            _ => {
                summary.into_string(false)
                    + &partial.map_or(Ok(String::new()), |it| self.front(&it))?
            }
        })?;
        for index in 0.. {
            let part = self.identified(finds.by_ref().take(PART))?;
            let rows = part.iter().map(Identified::row);
            report::print(&match style {
                _ if part.is_empty() => break,
                // A find takes far more memory as a `Value` than as text.
                StyleArgs { json: true, .. } => (part.iter().zip(index * PART..))
                    .map(|(find, place)| Ok(json_items(json!([find.json()?]), place == 0)))
                    .collect::<Result<_>>()?,
                StyleArgs { csv: true, .. } => report::csv(rows)?,
                _ if self.finder.query().wanted != Wanted::All => part[0].text()?,
                _ => format!(
                    "\n{}",
                    report::table(&Vec::from_iter([header()].into_iter().chain(rows)))
                ),
            })?;
        }
        report::print(if style.json { "]}\n" } else { "" })
    }

    fn identified(
        &self,
        finds: impl Iterator<Item = cellerity::Result<PatternFile>>,
    ) -> Result<Vec<Identified>> {
        let files = finds.collect::<cellerity::Result<Vec<_>>>()?;
        let identities = identify_each(&files, self.options, progress::waiting())?;
        let warn =
            |error: &_| message::print("warning", format_args!("cannot identify a find: {error}"));
        let identities = identities.into_iter().map(|identity| identity.inspect_err(warn).ok());
        Ok(files.into_iter().zip(identities).map(|(file, it)| Identified(file, it)).collect())
    }

    fn description(&self) -> String {
        let (text, count) = (self.finder.describe(), self.finder.finds().len() as u64);
        match count > self.limit {
            true => format!(
                "{text} The list has only {} of the {} finds.",
                grouped(self.limit),
                grouped(count)
            ),
            false => text,
        }
    }

    fn summary(&self) -> Summary {
        let (finder, mut summary) = (self.finder, Summary::default());
        let (outcome, text, count) =
            (finder.outcome().to_string(), self.description(), finder.finds().len() as u64);
        summary.add("outcome", outcome.clone(), "outcome", outcome);
        summary.add("", textwrap::fill(&text, 86), "description", text);
        summary.add("", String::new(), "rule", finder.query().rule.to_string());
        if let Goal::Parent { .. } = finder.query().goal {
            summary.add("", String::new(), "garden_of_eden", finder.is_garden_of_eden());
        }
        let listed =
            if finder.query().wanted == Wanted::All { grouped(count) } else { String::new() };
        summary.add("finds", listed, "count", count);
        let work = format!("{} steps, {:.3} s", grouped(finder.steps()), self.seconds);
        summary.add("search", work, "steps", finder.steps());
        summary.add("", String::new(), "seconds", self.seconds);
        summary
    }

    fn front(&self, partial: &PatternFile) -> Result<String> {
        let so_far = if self.finder.outcome() == Outcome::None { "" } else { " so far" };
        Ok(format!("\nThe longest partial result{so_far}, which is not a find:\n{}", rle(partial)?))
    }
}

impl Identified {
    fn text(&self) -> Result<String> {
        let Identified(file, identity) = self;
        let rows = identity.iter().flat_map(|identity| identity_rows(identity, &file.rule, None));
        let facts = Summary::from_parts(rows.collect(), Default::default());
        Ok(format!("\n{}\n{}", facts.into_string(false), rle(file)?))
    }

    /// The RLE is only the rows, which any command takes in the place of a file.
    fn row(&self) -> [String; 7] {
        let Identified(file, identity) = self;
        let code = identity.as_ref().and_then(|identity| identity.apgcode.clone());
        let name = code.as_deref().and_then(|code| common_name(code, &file.rule));
        let kind = identity.as_ref().map(|identity| identity.kind.to_string());
        let area = file.pattern.bounding_box().unwrap_or_default();
        let [x, y] = [&area.x, &area.y].map(ToString::to_string);
        let rle = file.pattern.translated(-area.x, -area.y).to_string().lines().skip(1).collect();
        let [kind, name, code] = [kind, name.map(Into::into), code].map(Option::unwrap_or_default);
        [file.pattern.population().to_string(), kind, name, code, x, y, rle]
    }

    fn json(&self) -> Result<Value> {
        let Identified(file, identity) = self;
        let identity = identity.as_ref().map(|it| identify::fields(it, &file.rule, false, false));
        let population = file.pattern.population().to_string();
        Ok(json!({ "rle": rle(file)?, "population": population, "identify": identity }))
    }
}

/// It says where the cells are, unless that is (0, 0).
fn rle(file: &PatternFile) -> Result<String> {
    let mut text = Vec::new();
    file.write(&mut text, Format::Rle)?;
    Ok(String::from_utf8(text)?.trim_start_matches("#CXRLE Pos=0,0\n").into())
}
