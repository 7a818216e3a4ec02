//! `cellerity rewind`.

use anyhow::{Result, anyhow};
use cellerity::{Count, Error};

use super::{FieldArgs, OutputArgs, save};
use crate::args;
use crate::args::engine::MachineArgs;
use crate::interrupt::Interrupt;
use crate::output::progress;

const EXAMPLES: &str = "\
Examples:
  cellerity rewind synthesis.rle -g 100 -o earlier.rle
  cellerity rewind glider -g 1e12

The result is run, and is refused unless it leads to the pattern.";

/// Take a pattern's gliders, other ships and oscillators back in time
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    #[command(flatten)]
    field: FieldArgs,

    /// How far back: 100, 1e6 or 2^40
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    generations: Count,

    /// Do not run the result. Cells that are in no object stay as they are
    #[arg(long)]
    no_check: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    machine: MachineArgs,
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let (output, file) = (args.output.prepare()?, args.field.read(&args.machine)?);
    let earlier = file.rewound_with(
        &args.generations,
        !args.no_check,
        &args.machine.options(),
        progress::waiting(),
    );
    let earlier = earlier.map_err(|error| match &error {
        Error::Invalid(cause) if cause.contains("would not lead to it") => {
            anyhow!("{error}; --no-check gives it anyway")
        }
        _ => error.into(),
    })?;
    save(earlier, &output, interrupt)
}
