//! `cellerity replace`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use cellerity_player::text::grouped;

use super::{FieldArgs, OutputArgs, save};
use crate::args;
use crate::args::engine::MachineArgs;
use crate::args::object::ClearanceArg;
use crate::interrupt::Interrupt;
use crate::output::{message, progress};

const EXAMPLES: &str = "\
Examples:
  cellerity replace ash.rle beehive tub -o new.rle
  cellerity replace fleet.mc lwss hwss --offset -1,0 -o heavy.mc
  cellerity replace ash.rle glider '!'              (removes the gliders)";

/// Put one object in the place of another, in the same phase and orientation
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    #[command(flatten)]
    field: FieldArgs,

    /// The object to take out, wherever `match` finds it
    old: PathBuf,

    /// The object to put in. It is run and turned as the old one has to be for each match
    new: PathBuf,

    /// How far the new object's top left corner is right of and below the old one's, as they are given
    #[arg(long, value_name = "X,Y", default_value = "0,0", value_parser = parse_offset, allow_hyphen_values = true)]
    offset: [i32; 2],

    #[command(flatten)]
    clearance: ClearanceArg,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    machine: MachineArgs,
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let (output, file) = (args.output.prepare()?, args.field.read(&args.machine)?);
    let old = args.clearance.target(&args.old, &file.rule)?;
    let new = args::object::read(&args.new, &file.rule)?;
    let (edited, count) =
        file.replaced_with(&old, &new, args.offset, &args.machine.options(), progress::waiting())?;
    save(edited, &output, interrupt)?;
    message::print("replaced", grouped(count));
    Ok(())
}

fn parse_offset(text: &str) -> Result<[i32; 2]> {
    let parse = |(x, y): (&str, &str)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]);
    text.split_once(',').and_then(parse).context("expected two whole numbers, such as -1,2")
}
