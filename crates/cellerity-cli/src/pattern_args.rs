//! The arguments that name a pattern, and reading it.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};
use cellerity::{
    Error, Format, PatternFile, PatternReader, Rule, Symmetry, built_in_names, named_pattern,
};

use crate::input::Input;
use crate::message;
use crate::rule_args::RuleArg;

pub(crate) const PATTERN_HELP: &str = "A pattern file, - for standard input, an apgcode such as xq4_153, a built-in name, or a \
     search's soup such as soup:C1:k_test7";

/// What [`read`] takes for a search's soup.
pub(crate) fn soup_name(symmetry: Symmetry, text: &str) -> String {
    format!("soup:{symmetry}:{text}")
}

/// For the end of a command's help.
pub(crate) fn after_help(examples: &str) -> String {
    format!("Built-in patterns: {}\n\n{examples}", names())
}

/// Errors and warnings are given the pattern's name. Also returns the format that was read.
pub(crate) fn read<T>(
    pattern: &Path,
    rule: &RuleArg,
    parse: impl FnOnce(&mut PatternReader, Box<dyn Read>) -> cellerity::Result<T>,
) -> Result<(T, Option<Format>)> {
    let mut reader = rule.reader(pattern.parent().filter(|_| pattern.is_file()))?;
    let Input { name, bytes, .. } = open(pattern)?;
    let parsed = parse(&mut reader, bytes).map_err(with_hint).with_context(|| name.clone())?;
    for warning in reader.warnings() {
        message::print("warning", format_args!("{name}: {warning}"));
    }
    Ok((parsed, reader.format()))
}

fn with_hint(error: Error) -> anyhow::Error {
    match &error {
        Error::Format { cause, .. } if cause.contains("no rule file named") => {
            anyhow!("{error}; --rules-dir says where rule files are")
        }
        _ => error.into(),
    }
}

fn open(pattern: &Path) -> Result<Input> {
    let name = pattern.to_string_lossy();
    if name == "-" || pattern.exists() && !pattern.is_dir() {
        return Input::open(pattern);
    } else if let Some(text) = named_pattern(&name) {
        return Ok(Input::of_text(if text == name { "the apgcode" } else { &name }, text));
    } else if let Some(soup) = name.strip_prefix("soup:") {
        return Ok(Input::of_text(&name, &soup_as_rle(soup)?));
    } else if pattern.is_dir() {
        bail!("cannot open {name}: it is a folder");
    } else if name.contains(|c| c == '.' || std::path::is_separator(c)) {
        return Input::open(pattern);
    }
    bail!("there is no file or built-in pattern named {name:?}; the built-in ones are {}", names())
}

fn soup_as_rle(name: &str) -> Result<String> {
    let (symmetry, text) = name
        .split_once(':')
        .context("a soup is named soup:SYMMETRY:TEXT, as in soup:C1:k_test7")?;
    let mut rle = Vec::new();
    PatternFile::new(symmetry.parse::<Symmetry>()?.soup(text), Rule::life())
        .write(&mut rle, Format::Rle)?;
    Ok(String::from_utf8(rle)?)
}

fn names() -> String {
    built_in_names().collect::<Vec<_>>().join(", ")
}
