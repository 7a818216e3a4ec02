//! The arguments that name a pattern, and reading it.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail};
use cellerity::{BUILT_IN_PATTERNS, Metadata, PatternFile, Rule};

use crate::input::Input;
use crate::message;

pub(crate) const PATTERN_HELP: &str =
    "A pattern file, - for standard input, an apgcode such as xq4_153, or a built-in name";

/// For the end of a command's help.
pub(crate) fn after_help(examples: &str) -> String {
    format!("Built-in patterns: {}\n\n{examples}", built_in_names())
}

#[derive(clap::Args)]
pub(crate) struct RuleArg {
    /// The rule and topology, in place of the file's: B36/S23, B3/S23:T100,80 (a torus),
    /// B3/S23:P100,80 (dead edges), RPS [default: the file's, or B3/S23]
    #[arg(short, long)]
    rule: Option<String>,
}

impl RuleArg {
    pub(crate) fn parse(&self) -> Result<Option<Rule>> {
        Ok(self.rule.as_deref().map(str::parse).transpose()?)
    }
}

pub(crate) fn read_file(pattern: &Path, rule: &RuleArg) -> Result<PatternFile> {
    let rule = rule.parse()?;
    read(pattern, |bytes| PatternFile::read(bytes, rule.as_ref()), |file| &file.metadata)
}

/// Errors and warnings are given the pattern's name.
pub(crate) fn read<T>(
    pattern: &Path,
    parse: impl FnOnce(Box<dyn Read>) -> cellerity::Result<T>,
    metadata: impl FnOnce(&T) -> &Metadata,
) -> Result<T> {
    let Input { name, bytes, .. } = open(pattern)?;
    let parsed = parse(bytes).with_context(|| name.clone())?;
    for warning in &metadata(&parsed).warnings {
        message::print("warning", format_args!("{name}: {warning}"));
    }
    Ok(parsed)
}

fn open(pattern: &Path) -> Result<Input> {
    let name = pattern.to_string_lossy();
    let is_a_bare_name = name != "-" && !name.contains(|c| c == '.' || std::path::is_separator(c));
    if !is_a_bare_name || pattern.exists() && !pattern.is_dir() {
        return Input::open(pattern);
    }
    let wanted = simplified(&name);
    if let Some((_, rle)) = BUILT_IN_PATTERNS.iter().find(|(known, _)| simplified(known) == wanted)
    {
        return Ok(Input::of_text(&name, rle));
    }
    let starts_like_an_apgcode = ["xs", "xp", "xq", "yl", "ov", "zz"].iter().any(|prefix| {
        name.strip_prefix(prefix)
            .is_some_and(|rest| rest.starts_with(|c: char| c == '_' || c.is_ascii_digit()))
    });
    if starts_like_an_apgcode && name.contains('_') {
        return Ok(Input::of_text("the apgcode", &name));
    }
    if pattern.is_dir() {
        bail!("cannot open {name}: it is a folder");
    }
    bail!(
        "there is no file or built-in pattern named {name:?}; the built-in ones are {}",
        built_in_names()
    )
}

/// So that `Gosper gun` and `gosper_gun` are `gosper-gun`.
fn simplified(name: &str) -> String {
    name.replace(['-', '_', ' '], "").to_lowercase()
}

fn built_in_names() -> String {
    BUILT_IN_PATTERNS.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ")
}
