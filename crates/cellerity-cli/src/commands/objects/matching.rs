//! `cellerity match`.

use std::path::PathBuf;

use anyhow::Result;
use cellerity::Match;
use cellerity_player::text::grouped;

use super::{FieldArgs, box_columns, motion_columns};
use crate::args;
use crate::args::engine::MachineArgs;
use crate::args::object::ClearanceArg;
use crate::output::listing::{ListArgs, Listing};
use crate::output::progress;
use crate::output::summary::Summary;

const EXAMPLES: &str = "\
Examples:
  cellerity match ash.rle block
  cellerity match gemini.mc glider --limit 0       (only counts them)
  cellerity match circuit.rle eater --clearance 0 --csv
  cellerity match reaction.rle 'o$3o$obo$2bo!' --json";

/// List where an object stands clear of other cells, in any phase and orientation
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    #[command(flatten)]
    field: FieldArgs,

    /// What to look for, named as a pattern is
    object: PathBuf,

    #[command(flatten)]
    clearance: ClearanceArg,

    #[command(flatten)]
    list: ListArgs,

    #[command(flatten)]
    machine: MachineArgs,
}

pub(crate) fn execute(Args { field, object, clearance, list, machine }: &Args) -> Result<()> {
    let file = field.read(machine)?;
    let target = clearance.target(object, &file.rule)?;
    let matches = file.matches_with(&target, &machine.options(), progress::waiting())?;
    let (count, mut summary) = (matches.count().clone(), Summary::default());
    summary.add("matches", grouped(&count), "count", count.to_string());
    let row = |Match { cells, phase, transform, displacement, .. }| {
        let view = [phase.into(), serde_json::to_value(transform)?];
        Ok([&box_columns(&cells)[..], &view, &motion_columns(displacement)].concat())
    };
    list.print(Listing {
        summary,
        preface: String::new(),
        name: "matches",
        columns: &["x", "y", "width", "height", "phase", "transform", "dx", "dy"],
        rows: list.in_reading_order(matches.iter(), &count, |found| &found.cells).map(row),
        count: count.clone(),
    })
}
