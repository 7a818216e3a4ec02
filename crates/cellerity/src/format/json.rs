//! The JSON files in which long jobs keep their results. Each starts with its format and version.

use std::io::{BufReader, BufWriter, Read, Write};

use serde::de::{self, DeserializeOwned};
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::text_of;
use crate::base::{Error, Result};

pub(crate) fn write(value: &impl Serialize, output: impl Write) -> Result<()> {
    let mut output = BufWriter::new(output);
    serde_json::to_writer_pretty(&mut output, value).map_err(std::io::Error::from)?;
    writeln!(output)?;
    Ok(output.flush()?)
}

/// For `serialize_with`: keeps a list on one line.
pub(crate) fn on_one_line<S: Serializer>(
    value: &impl Serialize,
    output: S,
) -> std::result::Result<S::Ok, S::Error> {
    serde_json::value::to_raw_value(value).map_err(ser::Error::custom)?.serialize(output)
}

/// It can be gzipped. `job` is what errors call its writer.
pub(crate) fn read<T: DeserializeOwned>(input: impl Read, job: &str) -> Result<T> {
    serde_json::from_reader(BufReader::new(text_of(input)?)).map_err(|error| located(error, job))
}

/// What follows `cellerity-` in the format's name. Only the start is read, so the rest can be damaged.
pub(crate) fn job_in(input: impl Read) -> Option<String> {
    let mut start = Vec::new();
    _ = text_of(input).ok()?.take(1 << 16).read_to_end(&mut start);
    let start = String::from_utf8_lossy(start.trim_ascii_start().strip_prefix(b"{")?);
    let value = start.split_once("\"format\"")?.1.trim_start().strip_prefix(':')?.trim_start();
    let job = value.strip_prefix("\"cellerity-")?.chars().take_while(char::is_ascii_lowercase);
    Some(job.take(20).collect())
}

fn located(error: serde_json::Error, job: &str) -> Error {
    if error.is_io() {
        return Error::Io(error.into());
    }
    let (line, column, message) = (error.line(), error.column(), error.to_string());
    let cause = match message.trim_end_matches(&format!(" at line {line} column {column}")) {
        _ if error.is_eof() => format!("the results of the {job} are cut off"),
        cause if error.is_syntax() => format!("this is not the JSON that a {job} writes: {cause}"),
        cause => cause
            .chars()
            .take(200)
            .flat_map(|c| if c.is_control() { c.escape_default().collect() } else { vec![c] })
            .collect(),
    };
    Error::Format {
        line: line.max(1) as u64,
        column: column.max(1) as u64,
        text: String::new(),
        cause,
    }
}

pub(crate) fn format_name<'de, D: Deserializer<'de>>(
    input: D,
    known: &str,
) -> std::result::Result<String, D::Error> {
    let name = String::deserialize(input)?;
    (name == known)
        .then_some(name)
        .ok_or_else(|| de::Error::custom(format!("the format is not {known:?}")))
}

pub(crate) fn version<'de, D: Deserializer<'de>>(
    input: D,
    known: u64,
) -> std::result::Result<u64, D::Error> {
    match u64::deserialize(input)? {
        version if version == known => Ok(version),
        other => Err(de::Error::custom(format!(
            "this is version {other} of the format, and this release reads only version {known}"
        ))),
    }
}
