//! `cellerity merge`.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::file::{self, SearchFile};
use super::results;
use crate::report::StyleArgs;

const EXAMPLES: &str = "\
Examples:
  cellerity merge laptop.json cluster-*.json -o all.json
  cellerity merge found.json --csv        (to see one file, even while its search runs)

The searches must agree in rule, symmetry and limits, and have no soup in common.";

/// Add up the results of searches
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Checkpoints, or what search --json printed; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,

    /// Save the sum too, as JSON
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    style: StyleArgs,
}

pub(crate) fn execute(args: &Args) -> Result<()> {
    let output = args.output.as_deref().map(SearchFile::prepare).transpose()?;
    let mut sum = file::read(&args.files[0])?;
    for path in &args.files[1..] {
        sum.merge(&file::read(path)?)
            .with_context(|| format!("cannot merge {}", path.display()))?;
    }
    output.map(|file| file.save(&sum)).transpose()?;
    results::print(&sum, None, &args.style)
}
