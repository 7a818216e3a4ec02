//! A search as JSON. docs/find.md describes the keys.

use std::io::{Read, Write};

use data_encoding::BASE64;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::method::{MethodKind, Pass};
use super::tasks::{Queue, Task};
use super::verify::Verifier;
use super::{Finder, Query};
use crate::analysis::orbit::RunContext;
use crate::base::{Error, Result, ensure};
use crate::cells::Pattern;
use crate::cells::list::{self, Cell};
use crate::format::json;
use crate::jobs::Options;

json::header!("cellerity-find", 1);

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a search for a pattern")]
struct Stored {
    format: FormatName,
    version: Version,
    query: Value,
    narrower_by: u32,
    method: MethodKind,
    pass: Pass,
    garden_of_eden: bool,
    steps: u64,
    tasks_done: u64,
    finds: Vec<Pattern>,
    partial: Option<(u32, Pattern)>,
    /// Each in base 64: its cost, its depth and its data, as little-endian words.
    tasks: Vec<String>,
    checksum: u32,
}

impl Stored {
    /// Tasks mean something only with their own query, and without one of them a search would wrongly end in `none`.
    fn checksum(&self) -> u32 {
        let Stored { query, narrower_by, method, pass, garden_of_eden, finds, .. } = self;
        let mut terms =
            serde_json::json!([query, narrower_by, method, pass, garden_of_eden, finds.len()]);
        terms.sort_all_objects();
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(terms.to_string().as_bytes());
        self.tasks.iter().for_each(|task| hasher.update(task.as_bytes()));
        hasher.finalize()
    }
}

impl Finder {
    /// Writes JSON that [`read`](Self::read) takes back whole. Use a [`Checkpoint`](crate::Checkpoint) to replace a
    /// file safely.
    pub fn write(&self, output: impl Write) -> Result<()> {
        let partial = self.partial.as_ref();
        let partial = partial.map(|(depth, cells)| list::to_pattern(cells).map(|it| (*depth, it)));
        let mut stored = Stored {
            format: FormatName,
            version: Version::LATEST,
            query: serde_json::to_value(&self.query).map_err(std::io::Error::from)?,
            narrower_by: self.narrower_by,
            method: self.method,
            pass: self.pass,
            garden_of_eden: self.is_garden_of_eden,
            steps: self.steps,
            tasks_done: self.tasks_done,
            finds: self
                .finds
                .values()
                .map(|cells| list::to_pattern(cells))
                .collect::<Result<_>>()?,
            partial: partial.transpose()?,
            tasks: self.running.iter().chain(self.queue.iter()).map(encoded).collect(),
            checksum: 0,
        };
        stored.checksum = stored.checksum();
        json::write(&stored, output)
    }

    /// Reads what [`write`](Self::write) wrote, gzipped or not. Its finds are run again.
    pub fn read(input: impl Read) -> Result<Self> {
        let stored: Stored = json::read(input, "search")?;
        ensure!(stored.checksum == stored.checksum(), "it has been edited or damaged");
        let query =
            Query::deserialize(stored.query).map_err(|why| Error::Invalid(why.to_string()))?;
        let fresh = Finder::new(&query)?;
        let partial = stored.partial.map(|(depth, front)| cells_of(&front).map(|it| (depth, it)));
        let mut finder = Finder {
            narrower_by: stored.narrower_by,
            method: stored.method,
            pass: stored.pass,
            queue: Queue::default(),
            tasks_done: stored.tasks_done,
            steps: stored.steps,
            partial: partial.transpose()?,
            is_garden_of_eden: stored.garden_of_eden,
            ..fresh.clone()
        };
        for text in stored.tasks {
            finder.queue.push(decoded(&text).ok_or_else(|| damaged("tasks"))?);
        }
        let context = RunContext::new(&query.rule, &Options::default(), None)?;
        let verifier = Verifier { query: &query, turns: &fresh.turns, context };
        for find in &stored.finds {
            finder.keep(verifier.verify(cells_of(find)?)?.ok_or_else(|| damaged("finds"))?);
        }
        Ok(finder)
    }
}

fn cells_of(pattern: &Pattern) -> Result<Vec<Cell>> {
    let is_small = pattern.population() <= 1 << 24;
    is_small.then(|| list::of(pattern)).flatten().ok_or_else(|| damaged("patterns"))
}

fn damaged(what: &str) -> Error {
    Error::Invalid(format!("one of its {what} is damaged"))
}

fn encoded(task: &Task) -> String {
    let words = [&task.cost, &task.depth].into_iter().chain(&task.data);
    BASE64.encode(&words.flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>())
}

fn decoded(text: &str) -> Option<Task> {
    let bytes = BASE64.decode(text.as_bytes()).ok()?;
    let mut words = bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
    Some(Task { cost: words.next()?, depth: words.next()?, data: words.collect() })
}
