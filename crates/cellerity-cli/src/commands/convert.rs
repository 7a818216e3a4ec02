//! `cellerity convert`.

use std::path::PathBuf;

use anyhow::Result;
use cellerity::PatternReader;

use crate::args;
use crate::args::pattern::PATTERN_HELP;
use crate::args::rule::RuleArg;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::target::{FormatArg, Output};

const EXAMPLES: &str = "\
Examples:
  cellerity convert gun.cells gun.rle
  cellerity convert huge.rle huge.mc.gz
  cellerity convert pulsar - --format cells
  cellerity convert marked.rle plain.rle --rule Life
  cellerity convert ship.rle - --format apgcode

The input's format is found from its content: RLE, macrocell, plaintext, a text picture, Life 1.05
or 1.06, MCell or an apgcode, gzipped or not.";

/// Write a pattern in another format
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    #[arg(value_name = "IN", help = PATTERN_HELP)]
    pattern: PathBuf,

    /// A file ending in .rle, .mc, .cells, .txt, .lif or .apg, and perhaps .gz; - prints it
    #[arg(value_name = "OUT")]
    output: PathBuf,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    rule: RuleArg,
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let output = Output::prepare(&args.output, &args.format)?;
    let (mut file, _) = args::pattern::read(&args.pattern, &args.rule, PatternReader::read)?;
    output.make_safe(&mut file.metadata);
    output.save(interrupt, StopAt::FirstSignal, |writer, format| file.write(writer, format))
}
