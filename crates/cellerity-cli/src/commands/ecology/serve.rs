//! `cellerity ecology serve`.

use anyhow::Result;

use super::LatticeEngineArgs;
use super::live::Experiment;
use super::model_args::CONVENTIONS;
use super::start_args::StartArgs;
use crate::interrupt::Interrupt;
use crate::serve::{self, ListenArgs};

const EXAMPLES: &str = "\
Examples:
  cellerity ecology serve
  cellerity ecology serve --size 500 --mobility 3e-6
  cellerity ecology serve --rule RPSLS --model lotka-volterra --paused

It prints its address, which holds a secret and works only from this machine, and runs until Ctrl-C.";

/// Watch a lattice in the browser, with a slider for mobility
#[derive(clap::Args)]
#[command(after_help = format!("{CONVENTIONS}\n\n{EXAMPLES}"))]
#[command(mut_arg("seed", |seed| seed.help("A whole number; it gives the same run on every machine [default: 0]")))]
#[command(mut_arg("threads", |threads| threads.hide(true)))]
pub(super) struct Args {
    #[command(flatten)]
    listen: ListenArgs,

    /// Wait for Play
    #[arg(long)]
    paused: bool,

    #[command(flatten)]
    start: StartArgs,

    #[command(flatten)]
    engine: LatticeEngineArgs,
}

pub(super) fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let experiment = Experiment::from_args(&args.start, args.engine.options())?;
    serve::execute_with_lattice(&args.listen, experiment, !args.paused, interrupt)
}
