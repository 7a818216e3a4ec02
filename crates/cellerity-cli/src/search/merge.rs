//! `cellerity merge`.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use cellerity::Search;

use super::results;
use crate::batch::{Results, ResultsFile};
use crate::report::{StyleArgs, number};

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
    let output = args.output.as_deref().map(ResultsFile::prepare).transpose()?;
    let mut sum = Search::open(&args.files[0])?;
    for path in &args.files[1..] {
        sum.merge(&Search::open(path)?)
            .with_context(|| format!("cannot merge {}", path.display()))?;
    }
    if let Some(path) = args.output.as_deref()
        && let Ok(old) = Search::open(path)
    {
        let lost: u64 = old
            .counted()
            .map(|(seed, numbers)| sum.missing(seed, numbers))
            .fold(0, u64::saturating_add);
        ensure!(
            lost == 0,
            "{} has {} soups that would be lost; merge it too, or remove it",
            path.display(),
            number(lost)
        );
    }
    output.map(|mut file| file.save(&sum)).transpose()?;
    results::print(&sum, None, &args.style)
}
