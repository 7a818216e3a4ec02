//! The arguments that name a pattern, and reading it.

use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow};
use cellerity::{
    Error, Format, PatternReader, built_in_names, named_pattern, open_pattern, pattern_folder,
};

use crate::args::input::Input;
use crate::args::rule::RuleArg;
use crate::output::message;

pub(crate) const PATTERN_HELP: &str = "A pattern file or a zip archive, bundle.zip/name.rle for one of its patterns, - for standard \
     input, an apgcode such as xq4_153, a built-in name, a search's soup such as soup:C1:k_test7, or RLE in single quotes";

const ALL_NAMES: &str = "`cellerity info --names` lists them all";

/// The end of a command's help: the built-in patterns, and then its examples.
pub(crate) fn after_help(examples: &str) -> String {
    let names: Vec<_> = built_in_names().collect();
    format!(
        "Built-in patterns: {}, and the objects that a census names, such as long-boat. {ALL_NAMES}.\n\n{examples}",
        names.join(", ")
    )
}

/// Reads a pattern, and returns its format too. Errors and warnings are given the pattern's name.
pub(crate) fn read<T>(
    pattern: &Path,
    rule: &RuleArg,
    parse: impl FnOnce(&mut PatternReader, Box<dyn Read>) -> cellerity::Result<T>,
) -> Result<(T, Option<Format>)> {
    read_with(pattern, rule.reader(pattern_folder(pattern))?, parse)
}

/// Reads a pattern with a reader that no `--rule` has set up, and reports as [`read`] does.
pub(crate) fn read_with<T>(
    pattern: &Path,
    mut reader: PatternReader,
    parse: impl FnOnce(&mut PatternReader, Box<dyn Read>) -> cellerity::Result<T>,
) -> Result<(T, Option<Format>)> {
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
        Error::Format { cause, .. } if cause.contains("states but no rule") => {
            anyhow!("{error}; give its rule, such as --rule LifeHistory")
        }
        Error::Format { cause, .. } | Error::Invalid(cause)
            if cause.contains("larger than its board") =>
        {
            anyhow!("{error}; --rule :T0,0 takes the board away, and :TWIDTH,HEIGHT gives another")
        }
        Error::RuleNeeded(_) => anyhow!("{error} with --rule"),
        _ => error.into(),
    }
}

fn open(pattern: &Path) -> Result<Input> {
    let name = pattern.to_string_lossy().into_owned();
    if name == "-" {
        return Input::open(pattern);
    }
    let has_rows =
        name.contains('$') && name.chars().all(|c| c.is_ascii_digit() || "bo$".contains(c));
    let is_typed = has_rows || name.trim_end().ends_with('!') || name.contains('\n');
    if is_typed && !name.starts_with("soup:") && pattern.symlink_metadata().is_err() {
        // Alone, that would be a comment.
        let bytes =
            Box::new(Cursor::new(if name == "!" { "x = 0, y = 0\n!".into() } else { name }));
        return Ok(Input { name: "the typed pattern".into(), bytes, is_terminal: false });
    }
    let bytes = open_pattern(pattern).map_err(|error| match error.to_string() {
        cause if cause.contains("built-in pattern named") => anyhow!("{cause} ({ALL_NAMES})"),
        _ => error.into(),
    });
    let bytes = bytes.with_context(|| format!("cannot open {name}"))?;
    let is_an_apgcode = named_pattern(&name) == Some(&name) && !pattern.is_file();
    let name = if is_an_apgcode { "the apgcode".into() } else { name };
    Ok(Input { name, bytes, is_terminal: false })
}
