//! `cellerity split`.

use anyhow::Result;
use cellerity::{Piece, common_name};
use cellerity_player::text::grouped;
use serde_json::Map;

use super::{FieldArgs, box_columns, motion_columns};
use crate::args;
use crate::args::engine::MachineArgs;
use crate::commands::census;
use crate::output::listing::{ListArgs, Listing};
use crate::output::summary::Summary;
use crate::output::{message, progress};

const EXAMPLES: &str = "\
Examples:
  cellerity split ash.rle
  cellerity split huge.mc --limit 0     (only counts them)
  cellerity split collection.rle --csv

An object comes back within 256 generations when it is alone. The other pieces are active clumps.";

/// Take a pattern apart into its objects, as it is now
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    #[command(flatten)]
    field: FieldArgs,

    #[command(flatten)]
    list: ListArgs,

    #[command(flatten)]
    machine: MachineArgs,
}

pub(crate) fn execute(Args { field, list, machine }: &Args) -> Result<()> {
    let file = field.read(machine)?;
    let split = file.split_with(&machine.options(), progress::waiting())?;
    let (count, rest, rule) = (split.count(), split.rest().population(), &file.rule);
    let mut summary = Summary::default();
    summary.add("rule", rule.to_string(), "rule", rule.to_string());
    summary.add("pieces", grouped(&count), "count", count.to_string());
    summary.add("active", grouped(split.active()), "active", split.active().to_string());
    let objects =
        split.objects().iter().map(|(code, count)| (code.clone(), count.to_string().into()));
    summary.add("", String::new(), "objects", objects.collect::<Map<_, _>>());
    summary.add("", String::new(), "names", census::names(split.objects(), rule));
    summary.add("", String::new(), "rest", rest.to_string());
    if rest != 0 {
        let cause = "they are in clumps that are too large to list, or that go round the torus";
        message::print("warning", format_args!("{} cells are in no piece: {cause}", grouped(rest)));
    }
    let row = |Piece { cells, apgcode, period, displacement, .. }| {
        let name = apgcode.as_deref().and_then(|code| common_name(code, rule));
        let what = [name.into(), apgcode.as_deref().into(), period.into()];
        let rle = [list.rle(&cells, rule)];
        Ok([&box_columns(&cells)[..], &what, &motion_columns(displacement), &rle].concat())
    };
    list.print(Listing {
        summary,
        preface: census::table(split.objects(), rule),
        name: "pieces",
        columns: &["x", "y", "width", "height", "name", "apgcode", "period", "dx", "dy", "rle"],
        rows: list.in_reading_order(split.iter(), &count, |piece| &piece.cells).map(row),
        count: count.clone(),
    })
}
