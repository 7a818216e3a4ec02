//! The `cellerity` command. It is a library so that the Python package can hold it too, and that
//! is the only use for which it is meant.
//!
//! | Module | Job |
//! |---|---|
//! | `interrupt`, `output` | signals; messages, tables, JSON, CSV and files |
//! | `args`, `checkpoint` | the flags that several commands share |
//! | `player_thread` | the thread that drives a player of `cellerity-player` |
//! | `serve`, `tui` | the web server; the terminal viewer |
//! | `commands` | a file or a folder for each command |
//!
//! A module uses only those in its own row and above, and of the library only its public API.

mod args;
mod checkpoint;
mod commands;
mod interrupt;
mod output;
mod player_thread;
mod serve;
mod tui;

use std::ffi::OsString;
use std::io::{self, ErrorKind};

use anyhow::Result;
use cellerity::Cluster;
use clap::Parser;

use crate::commands::{Command, execute};
use crate::interrupt::Interrupt;
use crate::output::message;

/// A fast, exact cellular-automaton engine
#[derive(Parser)]
#[command(name = "cellerity", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

/// Runs the command with these arguments, and ends the process.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ! {
    let mut parsed = Some(Cli::try_parse_from(["cellerity".into()].into_iter().chain(arguments)));
    let interrupt = Interrupt::install();
    let outcome = Cluster::run(|cluster| {
        interrupt.listen();
        let parsed = parsed.take().expect("this is called once");
        let outcome =
            parsed.map_err(Into::into).and_then(|cli| execute(cli.command, interrupt, cluster));
        // Here, since a launcher may end this rank as soon as another has ended.
        conclude(outcome, interrupt)
    });
    std::process::exit(match outcome {
        Ok(status) => status.unwrap_or(0),
        // --help and --version need no other rank.
        Err(error) => {
            let usage = parsed.and_then(Result::err);
            conclude(Err(usage.map_or(error.into(), Into::into)), interrupt)
        }
    })
}

/// Says what went wrong, if anything did, and returns the exit status.
fn conclude(outcome: Result<()>, interrupt: &Interrupt) -> i32 {
    let Err(error) = outcome else { return 0 };
    // That includes --help and --version.
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        let _ = usage.print();
        usage.exit_code()
    } else if is_closed_pipe(&error) {
        0
    } else if interrupt.was_signalled() {
        message::print("interrupted", format_args!("{error:#}"));
        interrupt.exit_status()
    } else {
        message::print("error", format_args!("{error:#}"));
        1
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let io_error = match error.downcast_ref() {
        Some(cellerity::Error::Io(error)) => Some(error),
        _ => error.downcast_ref::<io::Error>(),
    };
    io_error.is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
