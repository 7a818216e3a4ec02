//! `cellerity canonical`.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::{OutputArgs, read, save};
use crate::args;
use crate::args::engine::MachineArgs;
use crate::args::pattern::PATTERN_HELP;
use crate::args::rule::RuleArg;
use crate::interrupt::Interrupt;
use crate::output::summary::json_line;
use crate::output::{progress, report};

const EXAMPLES: &str = "\
Examples:
  cellerity canonical mine.rle -o standard.rle
  cellerity canonical mine.rle theirs.mc       (are they the same?)
  cellerity canonical finds/*.rle --json       (which are?)";

/// Give a pattern's one form, or tell which patterns differ only in place, orientation or phase
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    #[arg(value_name = "PATTERN", help = PATTERN_HELP, required = true)]
    patterns: Vec<PathBuf>,

    #[command(flatten)]
    rule: RuleArg,

    /// Print which of several patterns are the same as one JSON object
    #[arg(long, conflicts_with_all = ["output", "format"])]
    json: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    machine: MachineArgs,
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let form = |pattern: &PathBuf| {
        let file = read(pattern, &args.rule, &args.machine)?;
        let form = file.canonical_with(&args.machine.options(), progress::waiting());
        form.with_context(|| pattern.display().to_string())
    };
    if let ([pattern], false) = (&args.patterns[..], args.json) {
        let output = args.output.prepare()?;
        return save(form(pattern)?, &output, interrupt);
    }
    ensure!(
        args.output.output.is_none() && args.output.format.format.is_none(),
        "only the form of one pattern can be saved; several are compared"
    );
    let (mut indices, mut groups) = (HashMap::new(), Vec::<Vec<String>>::new());
    for pattern in &args.patterns {
        let form = form(pattern)?;
        let index =
            *indices.entry((form.pattern, form.rule, form.generation)).or_insert(groups.len());
        groups.resize(groups.len().max(index + 1), Vec::new());
        groups[index].push(pattern.display().to_string());
    }
    if args.json {
        return report::print(&json_line(&json!({ "same": groups.len() == 1, "groups": groups })));
    }
    let verdict = match groups.len() {
        1 => "they are the same".into(),
        forms if forms == args.patterns.len() => "they are different".into(),
        forms => format!("they have {forms} different forms"),
    };
    let mut rows = vec![["form", "pattern"].map(String::from)];
    for (form, group) in (1u64..).zip(groups) {
        rows.extend(group.into_iter().map(|name| [form.to_string(), name]));
    }
    report::print(&format!("{verdict}\n\n{}", report::table(&rows)))
}
