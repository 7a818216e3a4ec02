//! `cellerity judge`: three contest problems, byte for byte.
//!
//! `life`, `rps` and `leetcode` each read and print one problem. The other modules are what they share.

mod batch;
mod board;
mod leetcode;
mod life;
mod rps;
mod scanner;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::Result;

use crate::args::engine::EngineArgs;
use crate::args::input::Input;
use scanner::Scanner;

/// Solve a programming contest's input, and print exactly what its judge expects
#[derive(clap::Args)]
pub(crate) struct Args {
    /// Which contest's format
    problem: Problem,

    /// The input; - is standard input
    #[arg(default_value = "-")]
    file: PathBuf,

    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Problem {
    /// Life with dead edges: cases of "ROWS COLUMNS GENERATIONS" and a board of . and #
    Life,
    /// UVa 10443: a count of cases, each "ROWS COLUMNS DAYS" and a board of R, S and P
    Rps,
    /// LeetCode 289: matrices of 0 and 1, as JSON or as typed, each stepped once
    Leetcode,
}

pub(crate) fn execute(args: &Args) -> Result<()> {
    let mut scanner = Scanner::new(Input::open(&args.file)?);
    let buffer_bytes = if scanner.is_typed() { 0 } else { 1 << 17 };
    let mut output = BufWriter::with_capacity(buffer_bytes, io::stdout().lock());
    let options = args.engine.options();
    let outcome = match args.problem {
        Problem::Life => life::solve(&mut scanner, &mut output, &options),
        Problem::Rps => rps::solve(&mut scanner, &mut output, &options),
        Problem::Leetcode => leetcode::solve(&mut scanner, &mut output),
    };
    // The earlier cases' answers come before any error.
    let flushed = output.flush();
    outcome.and(flushed.map_err(Into::into))
}
