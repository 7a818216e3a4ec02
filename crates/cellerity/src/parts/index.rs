//! The index, and putting a new save in the place of the last.

use std::fs::{self, File, TryLockError};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, ErrorKind};
use std::path::{self, Path};

use serde::{Deserialize, Deserializer, Serialize};

use super::Contents;
use crate::error::{Error, Result, excerpt};
use crate::file::Destination;
use crate::format::{Metadata, json};
use crate::number::Count;
use crate::rule::Rule;

const INDEX: &str = "index.json";
const LOCK: &str = "lock";
const CELLS: &str = "cells-";
const FORMAT: &str = "cellerity-parts";
const VERSION: u64 = 1;

pub(crate) struct Index {
    pub(crate) rule: Rule,
    pub(crate) generation: Count,
    pub(crate) metadata: Metadata,
    pub(crate) contents: Contents,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(deserialize_with = "format_name")]
    format: String,
    #[serde(deserialize_with = "version")]
    version: u64,
    rule: String,
    generation: String,
    name: Option<String>,
    author: Option<String>,
    comments: Vec<String>,
    cells: String,
    rows: Vec<u32>,
}

fn format_name<'de, D: Deserializer<'de>>(input: D) -> std::result::Result<String, D::Error> {
    json::format_name(input, FORMAT)
}

fn version<'de, D: Deserializer<'de>>(input: D) -> std::result::Result<u64, D::Error> {
    json::version(input, VERSION)
}

pub(crate) fn has_index(folder: &Path) -> bool {
    folder.join(INDEX).is_file()
}

fn cells_name(number: u64) -> String {
    format!("{CELLS}{number:016x}")
}

fn cells_number(name: &str) -> Option<u64> {
    let number = u64::from_str_radix(name.strip_prefix(CELLS)?, 16).ok()?;
    (cells_name(number) == name).then_some(number)
}

fn contents(folder: &Path, number: u64, rule: &Rule, heights: Vec<usize>) -> Result<Contents> {
    let Some((width, height)) = rule.topology().area().map(|area| area.size()) else {
        let rule = excerpt(&rule.to_string());
        return Err(Error::Invalid(format!(
            "parts hold only a bounded board, and {rule} has none"
        )));
    };
    let rows: u64 = heights.iter().map(|&rows| rows as u64).sum();
    if rows != height as u64 {
        return Err(Error::Invalid(format!(
            "its parts have {rows} rows, but its rule's board has {height}"
        )));
    }
    let folder = path::absolute(folder)?.join(cells_name(number)).into();
    Ok(Contents { folder, number, width, states: rule.states(), heights })
}

impl Index {
    pub(crate) fn read(folder: &Path) -> Result<Self> {
        if folder.is_dir() && !has_index(folder) {
            let cause = format!("it is a folder, with no {INDEX} of a saved board");
            return Err(io::Error::new(ErrorKind::IsADirectory, cause).into());
        }
        let index = Self::parse(folder, File::open(folder.join(INDEX))?)
            .map_err(|error| io::Error::new(ErrorKind::InvalidData, format!("{INDEX}: {error}")))?;
        index.contents.check_lengths().map(|()| index)
    }

    fn parse(folder: &Path, file: File) -> Result<Self> {
        let Stored { rule, generation, name, author, comments, cells, rows, .. } =
            json::read(file, "run")?;
        let no_folder =
            || Error::Invalid(format!("{:?} is not a folder of cells", excerpt(&cells)));
        let (number, rule) =
            (cells_number(&cells).ok_or_else(no_folder)?, Rule::from_source(&rule)?);
        let contents =
            contents(folder, number, &rule, rows.iter().map(|&rows| rows as usize).collect())?;
        Ok(Index {
            rule,
            generation: generation.parse()?,
            metadata: Metadata { name, author, comments },
            contents,
        })
    }
}

/// Fails unless `folder` can be made, or holds nothing but a save.
pub(crate) fn check_folder(folder: &Path) -> Result<()> {
    if !folder.exists() {
        return Destination::new(folder.components().as_path()).map(drop);
    } else if !folder.is_dir() {
        return Err(io::Error::new(
            ErrorKind::NotADirectory,
            "it is a file, and parts need a folder",
        )
        .into());
    }
    for entry in fs::read_dir(folder)? {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if ![INDEX, LOCK].contains(&&name[..])
            && !name.starts_with('.')
            && cells_number(&name).is_none()
        {
            let cause = format!("the folder holds other things, such as {:?}", excerpt(&name));
            return Err(io::Error::new(ErrorKind::DirectoryNotEmpty, cause).into());
        }
    }
    Destination::new(folder.join(INDEX)).map(drop)
}

/// `write_parts` writes one part for each of `heights`. If anything fails, the last save is whole.
pub(crate) fn save(
    folder: &Path,
    (rule, generation, metadata): (&Rule, &Count, &Metadata),
    heights: Vec<usize>,
    write_parts: impl FnOnce(&Contents) -> Result<()>,
) -> Result<()> {
    let contents = contents(folder, RandomState::new().hash_one(()), rule, heights)?;
    let Metadata { name, author, comments } = metadata.clone();
    let stored = Stored {
        format: FORMAT.into(),
        version: VERSION,
        rule: rule.source(),
        generation: generation.to_string(),
        name,
        author,
        comments,
        cells: cells_name(contents.number),
        rows: contents.heights.iter().map(|&rows| rows as u32).collect(),
    };
    if !folder.is_dir() {
        fs::create_dir(folder)?;
    }
    // Some cluster file systems have no locks, and then this has to do without.
    let lock = File::create(folder.join(LOCK))?;
    if let Err(TryLockError::WouldBlock) = lock.try_lock() {
        return Err(
            io::Error::new(ErrorKind::ResourceBusy, "another program is saving to it").into()
        );
    }
    let cells = Path::new(&contents.folder);
    fs::create_dir(cells)?;
    let outcome = write_parts(&contents).and_then(|()| contents.check_lengths()).and_then(|()| {
        sync(cells);
        Destination::new(folder.join(INDEX))?.save(|output| json::write(&stored, output))
    });
    if outcome.is_err() {
        _ = fs::remove_dir_all(cells);
        return outcome;
    }
    sync(folder);
    // The last save, and any that a killed job left half written.
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if cells_number(&entry.file_name().to_string_lossy())
            .is_some_and(|other| other != contents.number)
        {
            _ = fs::remove_dir_all(entry.path());
        }
    }
    Ok(())
}

/// So that after a power cut the names in it are not behind what follows. Not every system can.
fn sync(folder: &Path) {
    _ = File::open(folder).and_then(|folder| folder.sync_all());
}
