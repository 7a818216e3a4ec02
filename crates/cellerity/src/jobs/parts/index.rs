//! The file that says what was saved, and where.

use std::io::{self, ErrorKind};
use std::path::{self, Path};

use serde::{Deserialize, Serialize};

use super::Contents;
use crate::base::{Count, Error, Result, ensure, excerpt};
use crate::cells::Metadata;
use crate::format::json;
use crate::platform::files::{AtomicFile, File, fs, is_file, is_folder};
use crate::rule::Rule;

pub(super) const INDEX: &str = "index.json";
const CELLS: &str = "cells-";

json::header!("cellerity-parts", 1);

pub(crate) struct Index {
    pub(crate) rule: Rule,
    pub(crate) generation: Count,
    pub(crate) metadata: Metadata,
    pub(crate) contents: Contents,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    format: FormatName,
    version: Version,
    rule: String,
    generation: String,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    cells: String,
    rows: Vec<u32>,
}

pub(crate) fn has_index(folder: &Path) -> bool {
    is_file(folder.join(INDEX))
}

/// Whether `file` lies in a folder of parts, as its index.
pub(crate) fn is_index(file: &Path) -> bool {
    file.ends_with(INDEX) && Index::parse(&file.with_file_name(".")).is_ok()
}

pub(super) fn cells_name(number: u64) -> String {
    format!("{CELLS}{number:016x}")
}

pub(super) fn cells_number(name: &str) -> Option<u64> {
    let number = u64::from_str_radix(name.strip_prefix(CELLS)?, 16).ok()?;
    (cells_name(number) == name).then_some(number)
}

pub(super) fn contents(
    folder: &Path,
    number: u64,
    rule: &Rule,
    heights: Vec<usize>,
) -> Result<Contents> {
    let Some((width, height)) = rule.topology().area().map(|area| area.size()) else {
        let rule = excerpt(&rule.to_string());
        return Err(Error::Invalid(format!(
            "parts hold only a bounded board, and {rule} has none"
        )));
    };
    let rows: u64 = heights.iter().map(|&rows| rows as u64).sum();
    ensure!(rows == height as u64, "its parts have {rows} rows, but its rule's board has {height}");
    let folder = path::absolute(folder)?.join(cells_name(number)).into();
    Ok(Contents { folder, number, width, states: rule.states(), heights })
}

impl Index {
    /// Calls `open` with the folder's index. A run that is still going deletes the old cells at its next
    /// save, so if `open` fails and the index has changed, it is called again with the new one.
    pub(crate) fn open<T>(folder: &Path, mut open: impl FnMut(Self) -> Result<T>) -> Result<T> {
        const MOST_TRIES: usize = 10;
        let (mut index, mut tries) = (Self::read(folder)?, 1);
        loop {
            let tried = index.contents.number;
            let error = match index.contents.check_lengths().and_then(|()| open(index)) {
                Err(error) if tries < MOST_TRIES => error,
                outcome => return outcome,
            };
            index =
                Self::read(folder).ok().filter(|new| new.contents.number != tried).ok_or(error)?;
            tries += 1;
        }
    }

    fn read(folder: &Path) -> Result<Self> {
        fs::metadata(folder)?;
        if !has_index(folder) {
            let what = if is_folder(folder) { "a folder" } else { "a file" };
            let cause = format!("it is {what}, with no {INDEX} of a saved board in it");
            return Err(io::Error::new(ErrorKind::InvalidInput, cause).into());
        }
        let damage = |error| io::Error::new(ErrorKind::InvalidData, format!("{INDEX}: {error}"));
        Ok(Self::parse(folder).map_err(damage)?)
    }

    pub(super) fn parse(folder: &Path) -> Result<Self> {
        let Stored { rule, generation, name, author, comments, cells, rows, .. } =
            json::read(File::open(folder.join(INDEX))?, "run")?;
        let no_folder =
            || Error::Invalid(format!("{:?} is not a folder of cells", excerpt(&cells)));
        let number = cells_number(&cells).ok_or_else(no_folder)?;
        let (rule, metadata) = (Rule::from_source(&rule)?, Metadata { name, author, comments });
        let heights = rows.iter().map(|&rows| rows as usize).collect();
        let contents = contents(folder, number, &rule, heights)?;
        Ok(Index { rule, generation: generation.parse()?, metadata, contents })
    }

    /// Replaces the folder's index atomically.
    pub(super) fn write(&self, folder: &Path) -> Result<()> {
        let Metadata { name, author, comments } = self.metadata.clone();
        let stored = Stored {
            format: FormatName,
            version: Version::LATEST,
            rule: self.rule.source(),
            generation: self.generation.to_string(),
            name,
            author,
            comments,
            cells: cells_name(self.contents.number),
            rows: self.contents.heights.iter().map(|&rows| rows as u32).collect(),
        };
        AtomicFile::new(&folder.join(INDEX))?.save(|file| json::write(&stored, file))
    }
}
