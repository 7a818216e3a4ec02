//! `cellerity ecology`: the stochastic lattice.
//!
//! `run`, `sweep`, `serve` and `model` are its commands, and the other modules are the flags and the text that
//! they share. The lattice itself is `cellerity::ecology`.

mod model;
mod model_args;
mod run;
mod serve;
mod start_args;
mod sweep;
mod text;
mod values;

use anyhow::Result;
use cellerity::{Cluster, EngineKind, Options};

use crate::args::engine::{HEADING, MachineArgs};
use crate::interrupt::Interrupt;

/// Reactions on a stochastic lattice: Rock-Paper-Scissors, epidemics, or a model of your own
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Run(Box<run::Args>),
    Sweep(Box<sweep::Args>),
    Serve(Box<serve::Args>),
    Model(model::Args),
}

impl Args {
    pub(crate) fn is_a_sweep(&self) -> bool {
        matches!(self.command, Command::Sweep(_))
    }
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt, cluster: Option<&Cluster>) -> Result<()> {
    match &args.command {
        Command::Run(args) => run::execute(args, interrupt),
        Command::Sweep(args) => sweep::execute(args, interrupt, cluster),
        Command::Serve(args) => serve::execute(args, interrupt),
        Command::Model(args) => model::execute(args),
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = HEADING)]
struct LatticeEngineArgs {
    /// auto, or reference (slow and plain, for checking)
    #[arg(long, default_value = "auto", value_parser = parse_engine)]
    engine: EngineKind,

    #[command(flatten)]
    machine: MachineArgs,
}

impl LatticeEngineArgs {
    fn options(&self) -> Options {
        self.machine.options().with_engine(self.engine)
    }
}

fn parse_engine(text: &str) -> Result<EngineKind, &'static str> {
    let is_known = |kind: &_| matches!(kind, EngineKind::Auto | EngineKind::Reference);
    text.parse().ok().filter(is_known).ok_or("a lattice is run by auto or reference")
}
