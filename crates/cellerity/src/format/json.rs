//! The JSON files in which long jobs keep their results. Each starts with its format and version.

use std::io::{BufReader, BufWriter, Read, Write};

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer, ser};

use super::text_of;
use crate::base::{Error, Result};

/// Defines `FormatName` and `Version`, the types of a file's first two fields. They read only the given name and
/// the versions up to the given one, so the wrong kind of file is refused before its other keys are read.
macro_rules! header {
    ($name:literal, $latest:literal) => {
        #[derive(Clone, serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "String", into = "String")]
        struct FormatName;

        impl From<FormatName> for String {
            fn from(_: FormatName) -> String {
                $name.into()
            }
        }

        impl TryFrom<String> for FormatName {
            type Error = String;

            fn try_from(found: String) -> std::result::Result<Self, String> {
                (found == $name)
                    .then_some(FormatName)
                    .ok_or(format!("the format is not {:?}", $name))
            }
        }

        #[derive(serde::Serialize, serde::Deserialize)]
        #[serde(try_from = "u64")]
        struct Version(u64);

        impl Version {
            const LATEST: Version = Version($latest);
        }

        impl TryFrom<u64> for Version {
            type Error = String;

            fn try_from(found: u64) -> std::result::Result<Self, String> {
                $crate::format::json::check_version(found, $latest).map(Version)
            }
        }
    };
}
pub(crate) use header;

pub(crate) fn check_version(found: u64, latest: u64) -> std::result::Result<u64, String> {
    let known = if latest == 1 { "version 1".into() } else { format!("versions 1 to {latest}") };
    match (1..=latest).contains(&found) {
        true => Ok(found),
        false => Err(format!(
            "this is version {found} of the format, and this release reads only {known}"
        )),
    }
}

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

/// Reads a file, gzipped or not. `job` is what error messages call the work that wrote it.
pub(crate) fn read<T: DeserializeOwned>(input: impl Read, job: &str) -> Result<T> {
    serde_json::from_reader(BufReader::new(text_of(input)?)).map_err(|error| located(error, job))
}

/// The job that wrote a file: what follows `cellerity-` in its format's name. Only the start of the file is
/// read, so the rest may be damaged.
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
    let (line, column, message) = (error.line() as u64, error.column() as u64, error.to_string());
    let escaped = |c: char| if c.is_control() { c.escape_default().collect() } else { vec![c] };
    let cause = match message.trim_end_matches(&format!(" at line {line} column {column}")) {
        _ if error.is_eof() => format!("the results of the {job} are cut off"),
        cause if error.is_syntax() => format!("this is not the JSON that a {job} writes: {cause}"),
        cause => cause.chars().take(200).flat_map(escaped).collect(),
    };
    Error::Format { line: line.max(1), column: column.max(1), text: String::new(), cause }
}
