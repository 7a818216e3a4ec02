//! `cellerity view`.

use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};
use cellerity::Theme;

use crate::args::player::PlayerArgs;
use crate::interrupt::Interrupt;
use crate::{args, tui};

const EXAMPLES: &str = "\
Examples:
  cellerity view gosper-gun
  cellerity view --soup 160x90 --rule 313
  cellerity view --row random --rule W110
  cellerity view gemini.mc.gz --paused

Space plays and pauses, ? lists the other keys, and q quits.";

/// Watch a pattern in the terminal
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
pub(crate) struct Args {
    /// dark or light
    #[arg(long, default_value = "dark")]
    theme: Theme,

    #[command(flatten)]
    player: PlayerArgs,
}

pub(crate) fn execute(Args { theme, player }: &Args, interrupt: &'static Interrupt) -> Result<()> {
    tui::check_terminal()?;
    let is_spoilt = player.engine.is_verbose() && io::stderr().is_terminal();
    ensure!(!is_spoilt, "--verbose would write over the cells; send it to a file with 2>");
    tui::show(player.document()?, player.paused, *theme, interrupt)
}
