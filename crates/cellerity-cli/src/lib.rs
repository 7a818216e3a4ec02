//! The `cellerity` command. It is a library so that the Python package can hold it too, and that
//! is the only use for which it is meant.

mod batch;
mod census;
mod convert;
mod ecology;
mod engine_args;
mod identify;
mod info;
mod input;
mod inquiry;
mod interrupt;
mod judge;
mod message;
mod numbers;
mod output;
mod pattern_args;
mod player;
mod progress;
mod render;
mod report;
mod rule_args;
mod rules;
mod run;
mod search;
mod serve;
mod start_args;
mod summary;
mod time_arg;
mod view;

use std::ffi::OsString;
use std::io::{self, ErrorKind};

use clap::{Parser, Subcommand};

use crate::interrupt::Interrupt;

/// A fast, exact cellular-automaton engine
#[derive(Parser)]
#[command(name = "cellerity", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(Box<run::Args>),
    Serve(Box<serve::Args>),
    View(Box<view::Args>),
    Render(Box<render::Args>),
    Info(info::Args),
    Convert(convert::Args),
    Identify(identify::Args),
    Census(census::Args),
    Search(search::Args),
    Merge(search::merge::Args),
    Ecology(Box<ecology::Args>),
    Rules(rules::Args),
    Judge(judge::Args),
}

/// Runs the command with these arguments, and ends the process.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> ! {
    let command = Cli::parse_from(["cellerity".into()].into_iter().chain(arguments)).command;
    let interrupt = Interrupt::install();
    let outcome = match command {
        Command::Run(args) => run::execute(&args, &interrupt),
        Command::Info(args) => info::execute(&args),
        Command::Convert(args) => convert::execute(&args, &interrupt),
        Command::Serve(args) => serve::execute(&args),
        Command::View(args) => view::execute(&args, &interrupt),
        Command::Render(args) => render::execute(&args, &interrupt),
        Command::Identify(args) => identify::execute(&args),
        Command::Census(args) => census::execute(&args),
        Command::Search(args) => search::execute(&args, &interrupt),
        Command::Merge(args) => search::merge::execute(&args),
        Command::Ecology(args) => ecology::execute(&args, &interrupt),
        Command::Rules(args) => rules::execute(&args),
        Command::Judge(args) => judge::execute(&args),
    };
    std::process::exit(match outcome {
        Ok(()) => 0,
        Err(error) if is_closed_pipe(&error) => 0,
        Err(error) if interrupt.was_pressed() => {
            message::print("interrupted", format_args!("{error:#}"));
            interrupt::EXIT_STATUS.into()
        }
        Err(error) => {
            message::print("error", format_args!("{error:#}"));
            1
        }
    })
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let io_error = match error.downcast_ref() {
        Some(cellerity::Error::Io(error)) => Some(error),
        _ => error.downcast_ref::<io::Error>(),
    };
    io_error.is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
