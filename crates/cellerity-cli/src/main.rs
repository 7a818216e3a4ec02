//! The `cellerity` command.

mod convert;
mod engine_args;
mod info;
mod input;
mod interrupt;
mod judge;
mod message;
mod output;
mod pattern_args;
mod progress;
mod rule_args;
mod rules;
mod run;
mod summary;

use std::io::{self, ErrorKind};
use std::process::ExitCode;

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
    Info(info::Args),
    Convert(convert::Args),
    Rules(rules::Args),
    Judge(judge::Args),
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let interrupt = Interrupt::install();
    let outcome = match command {
        Command::Run(args) => run::execute(&args, &interrupt),
        Command::Info(args) => info::execute(&args),
        Command::Convert(args) => convert::execute(&args, &interrupt),
        Command::Rules(args) => rules::execute(&args),
        Command::Judge(args) => judge::execute(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) if interrupt.was_pressed() => {
            message::print("interrupted", format_args!("{error:#}"));
            ExitCode::from(interrupt::EXIT_STATUS)
        }
        Err(error) => {
            message::print("error", format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let io_error = match error.downcast_ref() {
        Some(cellerity::Error::Io(error)) => Some(error),
        _ => error.downcast_ref::<io::Error>(),
    };
    io_error.is_some_and(|error| error.kind() == ErrorKind::BrokenPipe)
}
