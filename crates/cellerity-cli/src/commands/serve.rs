//! `cellerity serve`.

use anyhow::Result;
use cellerity::Options;
use cellerity_player::lattice::Experiment;

use crate::args;
use crate::args::listen::ListenArgs;
use crate::args::player::PlayerArgs;
use crate::interrupt::Interrupt;
use crate::output::message;
use crate::serve::{LIFE_PATH, Server};

const EXAMPLES: &str = "\
Examples:
  cellerity serve
  cellerity serve gemini.mc.gz
  cellerity serve --soup 16384 --rule :T16384
  cellerity serve --row 1 --rule W30
  cellerity serve acorn --port 8000 --no-open --paused

It prints its address, which holds a secret and works only from this machine, and runs until Ctrl-C.
What was drawn is then kept, and offered at the next start.";

/// Play with a pattern in the browser
#[derive(clap::Parser)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    #[command(flatten)]
    listen: ListenArgs,

    #[command(flatten)]
    pub(super) player: PlayerArgs,
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let listener = args.listen.listen()?;
    let server = Server::start(&args.player, Experiment::usual(Options::default())?, false)?;
    if let Some(path) = server.latest_drawing() {
        message::print(
            "note",
            format_args!("the page offers an earlier drawing, {}", path.display()),
        );
    }
    server.run(listener, LIFE_PATH, !args.listen.no_open, interrupt)
}
