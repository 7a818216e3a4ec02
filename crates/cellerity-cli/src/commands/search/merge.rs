//! `cellerity merge`.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use cellerity::{Options, Search};
use cellerity_player::text::grouped;

use super::finds::FindsArgs;
use super::results;
use crate::args::input::Input;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::message;
use crate::output::report::StyleArgs;
use crate::output::target::Target;

const EXAMPLES: &str = "\
Examples:
  cellerity merge laptop.json cluster-*.json -o all.json
  cellerity merge found.json --report found.html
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
    finds: FindsArgs,

    #[command(flatten)]
    style: StyleArgs,
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let report = args.finds.report(args.files.iter().chain(&args.output).map(PathBuf::as_path))?;
    let mut sum = open(&args.files[0])?;
    let options = Options::default().with_warnings(|warning| message::print("warning", warning));
    for path in &args.files[1..] {
        sum.merge_with(&open(path)?, &options, || ControlFlow::Continue(()))
            .with_context(|| format!("cannot merge {}", path.display()))?;
    }
    args.finds.watcher(&sum)?(&sum).iter().for_each(|find| message::print("found", find));
    if let Some(path) = &args.output {
        check_nothing_is_lost(path, &sum)?;
        let target = Target::prepare_for_results(path, |_| true)?;
        ensure!(
            target.is_atomic(),
            "cannot write {}: it has to be an ordinary file",
            path.display()
        );
        target.save(interrupt, StopAt::FirstSignal, |output| sum.write(output))?;
    }
    report.write(&sum, interrupt).and(results::print(&sum, None, &args.style))
}

fn open(path: &Path) -> Result<Search> {
    let Input { name, bytes, .. } = Input::open(path)?;
    Search::read(bytes).context(name)
}

/// The output can have any name, and so could be any job's checkpoint.
fn check_nothing_is_lost(path: &Path, sum: &Search) -> Result<()> {
    if !path.metadata().is_ok_and(|facts| facts.is_file() && facts.len() > 0) {
        return Ok(());
    }
    let (name, old) = (path.display(), open(path).ok());
    let counted = old.iter().flat_map(Search::counted);
    let lost =
        counted.map(|(seed, numbers)| sum.missing(seed, numbers)).fold(0, u64::saturating_add);
    ensure!(
        lost == 0,
        "{name} has {} soups that would be lost; merge it too, or remove it",
        grouped(lost)
    );
    ensure!(
        old.is_some_and(|old| sum.includes(&old)),
        "{name} holds something other than this search, which would be lost; remove it, or choose another name"
    );
    Ok(())
}
