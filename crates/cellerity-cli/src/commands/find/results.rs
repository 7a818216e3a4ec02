//! What `find` prints.

use anyhow::Result;
use cellerity::find::{Finder, Goal, Outcome, Wanted};
use cellerity::{Format, Identity, Limits, Options, PatternFile, Universe, common_name};
use cellerity_player::text::{grouped, identity_rows};
use serde_json::{Value, json};

use crate::commands::identify;
use crate::output::report::{self, StyleArgs};
use crate::output::summary::Summary;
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

impl Results<'_> {
    pub(super) fn print(&self, style: &StyleArgs) -> Result<()> {
        let mut show = progress::waiting();
        let identified = |file: cellerity::Result<PatternFile>| {
            let file = file?;
            let universe = Universe::from_pattern_file(&file, self.options);
            let identity = universe.and_then(|it| it.identify_with(&Limits::default(), |_| show()));
            let warn = |error: &_| {
                message::print("warning", format_args!("cannot identify a find: {error}"))
            };
            anyhow::Ok(Identified(file, identity.inspect_err(warn).ok()))
        };
        let finds: Vec<_> = self
            .finder
            .finds()
            .zip(0..self.limit)
            .map(|(file, _)| file)
            .map(identified)
            .collect::<Result<_>>()?;
        drop(show);
        let partial = self.finder.partial().filter(|_| finds.is_empty()).transpose()?;
        let mut summary = self.summary();
        report::print(&match style {
            StyleArgs { json: true, .. } => {
                summary.add("", String::new(), "partial", partial.as_ref().map(rle).transpose()?);
                let patterns = finds.iter().map(Identified::json).collect::<Result<Vec<_>>>()?;
                summary.add("", String::new(), "patterns", patterns);
                summary.into_string(true)
            }
            StyleArgs { csv: true, .. } => {
                message::print("note", self.finder.describe());
                report::csv(rows(&finds))?
            }
            _ => summary.into_string(false) + &self.text(&finds, partial)?,
        })
    }

    fn summary(&self) -> Summary {
        let (finder, mut summary) = (self.finder, Summary::default());
        let (outcome, text, count) =
            (finder.outcome().to_string(), finder.describe(), finder.finds().len() as u64);
        summary.add("outcome", outcome.clone(), "outcome", outcome);
        summary.add("", textwrap::fill(&text, 86), "description", text);
        summary.add("", String::new(), "rule", finder.query().rule.to_string());
        if let Goal::Parent { .. } = finder.query().goal {
            summary.add("", String::new(), "garden_of_eden", finder.is_garden_of_eden());
        }
        let listed = match finder.query().wanted {
            Wanted::All if count > self.limit => {
                format!("{}, of which {} are listed", grouped(count), grouped(self.limit))
            }
            Wanted::All => grouped(count),
            _ => String::new(),
        };
        summary.add("finds", listed, "count", count);
        let work = format!("{} steps, {:.3} s", grouped(finder.steps()), self.seconds);
        summary.add("search", work, "steps", finder.steps());
        summary.add("", String::new(), "seconds", self.seconds);
        summary
    }

    fn text(&self, finds: &[Identified], partial: Option<PatternFile>) -> Result<String> {
        Ok(match (finds, partial) {
            ([], None) => String::new(),
            ([], Some(partial)) => {
                let is_over = self.finder.outcome() == Outcome::None;
                let so_far = if is_over { "" } else { " so far" };
                format!(
                    "\nThe longest partial result{so_far}, which is not a find:\n{}",
                    rle(&partial)?
                )
            }
            _ if self.finder.query().wanted == Wanted::All => {
                format!("\n{}", report::table(&rows(finds)))
            }
            ([Identified(file, identity), ..], _) => {
                let rows =
                    identity.iter().flat_map(|identity| identity_rows(identity, &file.rule, None));
                let facts = Summary::from_parts(rows.collect(), Default::default());
                format!("\n{}\n{}", facts.into_string(false), rle(file)?)
            }
        })
    }
}

impl Identified {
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

/// A table with its header. The RLE is only the rows, which any command takes in the place of a file.
fn rows(finds: &[Identified]) -> Vec<[String; 7]> {
    let row = |Identified(file, identity): &Identified| {
        let code = identity.as_ref().and_then(|identity| identity.apgcode.clone());
        let name = code.as_deref().and_then(|code| common_name(code, &file.rule));
        let kind = identity.as_ref().map(|identity| identity.kind.to_string());
        let area = file.pattern.bounding_box().unwrap_or_default();
        let [x, y] = [&area.x, &area.y].map(ToString::to_string);
        let cells = file.pattern.translated(-area.x, -area.y).to_string();
        let rle = cells.lines().skip(1).collect();
        let [kind, name, code] = [kind, name.map(Into::into), code].map(Option::unwrap_or_default);
        [file.pattern.population().to_string(), kind, name, code, x, y, rle]
    };
    let header = ["population", "kind", "name", "apgcode", "x", "y", "rle"].map(String::from);
    [header].into_iter().chain(finds.iter().map(row)).collect()
}
