//! Reading and writing.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cellerity::{Checkpoint, Destination, Format, PatternReader, Warning};
use pyo3::prelude::*;

use crate::call::{Abandonable, CallState, abandonable};
use crate::error::{raise, raise_about};
use crate::pattern::Pattern;
use crate::rule::Rule;

/// What takes the place of a file's rule.
#[derive(FromPyObject)]
pub(crate) enum Override {
    Text(String),
    Rule(Py<Rule>),
}

fn reader(rule: Option<Override>, folders: Vec<PathBuf>) -> PyResult<PatternReader> {
    let reader = folders.into_iter().fold(PatternReader::new(), PatternReader::with_rule_folder);
    match rule {
        Some(Override::Text(text)) => raise(reader.with_rule_text(&text)),
        Some(Override::Rule(rule)) => Ok(reader.with_rule(rule.get().0.clone())),
        None => Ok(reader),
    }
}

/// Opens a pattern by its name, and returns what `read` makes of it, with the warnings.
pub(crate) fn read_named<T>(
    call: &CallState,
    name: &Path,
    rule: Option<Override>,
    folders: Vec<PathBuf>,
    read: impl FnOnce(&mut PatternReader, Abandonable<Box<dyn io::Read + Send>>) -> cellerity::Result<T>,
) -> PyResult<(T, Vec<String>)> {
    let mut reader = reader(rule, folders)?;
    let outcome = cellerity::open_pattern(name).and_then(|input| read(&mut reader, call.on(input)));
    Ok((raise_about(Some(name), outcome)?, worded(Some(name), reader.warnings())))
}

#[pyfunction]
pub(crate) fn load(
    py: Python,
    name: PathBuf,
    rule: Option<Override>,
    folders: Vec<PathBuf>,
) -> PyResult<(Pattern, Vec<String>)> {
    abandonable(py, true, move |call| {
        let (file, warnings) =
            read_named(call, &name, rule, folders, |reader, input| reader.read(input))?;
        Ok((Pattern::checked(file)?, warnings))
    })
}

#[pyfunction]
pub(crate) fn parse(
    py: Python,
    bytes: Vec<u8>,
    name: Option<PathBuf>,
    rule: Option<Override>,
    folders: Vec<PathBuf>,
) -> PyResult<(Pattern, Vec<String>)> {
    abandonable(py, bytes.len() > 1000, move |call| {
        let mut reader = reader(rule, folders)?;
        let file = raise_about(name.as_deref(), reader.read(call.on(&bytes[..])))?;
        Ok((Pattern::checked(file)?, worded(name.as_deref(), reader.warnings())))
    })
}

#[pyfunction]
pub(crate) fn pattern_folder(name: PathBuf) -> Option<OsString> {
    cellerity::pattern_folder(&name).map(Into::into)
}

#[pyfunction]
pub(crate) fn pattern_names() -> Vec<&'static str> {
    cellerity::Pattern::names().map(|(name, _)| name).collect()
}

/// What `read` makes of a file that is not a pattern.
pub(crate) fn open<T>(
    call: &CallState,
    path: &Path,
    read: impl FnOnce(Abandonable<File>) -> cellerity::Result<T>,
) -> PyResult<T> {
    let file = File::open(path).map_err(Into::into);
    raise_about(Some(path), file.and_then(|file| read(call.on(file))))
}

pub(crate) fn to_json(
    write: impl FnOnce(&mut Vec<u8>) -> cellerity::Result<()>,
) -> PyResult<String> {
    let mut json = Vec::new();
    raise(write(&mut json)).map(|()| String::from_utf8_lossy(&json).into())
}

/// Replaces the file whole, or not at all.
pub(crate) fn save<T>(
    call: &CallState,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> cellerity::Result<T>,
) -> PyResult<T> {
    save_results(call, path, |_| false, write)
}

/// Saves to a file. A job's results there can be replaced only if `is_included` finds them among the new ones.
pub(crate) fn save_results<T>(
    call: &CallState,
    path: &Path,
    is_included: impl FnOnce(File) -> bool,
    write: impl FnOnce(&mut dyn Write) -> cellerity::Result<T>,
) -> PyResult<T> {
    let outcome = Destination::new(path).and_then(|destination| {
        Checkpoint::check_replaceable(path, is_included)?;
        destination.save(|output| write(&mut call.on(output)))
    });
    raise_about(Some(path), outcome)
}

/// Without a `format`, the path's extension gives it. Returns the warnings.
pub(crate) fn save_pattern(
    call: &CallState,
    path: &Path,
    format: Option<String>,
    write: impl FnOnce(&mut dyn Write, Format) -> cellerity::Result<Vec<Warning>>,
) -> PyResult<Vec<String>> {
    let format = raise(format.map_or_else(|| Format::from_path(path), |name| name.parse()))?;
    Ok(worded(Some(path), &save(call, path, |output| write(output, format))?))
}

pub(crate) fn to_text(
    call: &CallState,
    write: impl FnOnce(&mut dyn Write) -> cellerity::Result<Vec<Warning>>,
) -> PyResult<(String, Vec<String>)> {
    let mut text = Buffer::default();
    let warnings = raise(write(&mut call.on(&mut text)))?;
    Ok((String::from_utf8(text.0).map_err(io::Error::other)?, worded(None, &warnings)))
}

/// A plain vector would end the process if it could not grow.
#[derive(Default)]
pub(crate) struct Buffer(pub(crate) Vec<u8>);

impl Write for Buffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.try_reserve(bytes.len())?;
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn worded(file: Option<&Path>, warnings: &[Warning]) -> Vec<String> {
    let prefix = file.map_or(String::new(), |file| format!("{file:?}: "));
    warnings.iter().map(|warning| format!("{prefix}{warning}")).collect()
}
