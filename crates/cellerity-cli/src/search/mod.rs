//! `cellerity search`.

mod file;
pub(crate) mod merge;
mod results;

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, ensure};
use cellerity::{Error, Search, Symmetry};

use self::file::SearchFile;
use crate::engine_args::EngineArgs;
use crate::inquiry::{LimitArgs, parse_number};
use crate::interrupt::{Interrupt, StopAt};
use crate::report::{StyleArgs, number};
use crate::rule_args::RuleArg;
use crate::time_arg::parse_time;
use crate::{message, progress};

const EXAMPLES: &str = "\
Examples:
  cellerity search --soups 1e5 --seed my_seed
  cellerity search --soups 1e4 --seed my_seed --rule HighLife --symmetry D8_1 --csv
  cellerity search --soups 1e9 --seed my_seed --checkpoint found.json    (again, to resume)
  cellerity census soup:C1:my_seed42                                     (to replay a soup)

The soups are apgsearch's. Nothing is sent anywhere. Ctrl-C stops a search, and reports and saves
what it has found.";

/// Count the objects that many random soups leave
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("rule", |rule| rule.help("A rule with two states: B36/S23, HighLife, My.rule [default: B3/S23]")))]
#[command(mut_arg("max_population", |limit| limit.help("Give up on a pattern with more cells than this [default: 100000]")))]
pub(crate) struct Args {
    /// How many soups: 1000, 1e6 or 2^20
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    soups: u64,

    /// Any text. A soup is made from this and its number, the same on every machine
    #[arg(short, long, value_name = "TEXT")]
    seed: String,

    /// The number of the first soup, for sharing a seed among machines
    #[arg(long, value_name = "N", default_value = "0", value_parser = parse_number, allow_negative_numbers = true)]
    first: u64,

    #[arg(long, default_value = "C1", help = symmetry_help())]
    symmetry: Symmetry,

    #[command(flatten)]
    rule: RuleArg,

    #[command(flatten)]
    limits: LimitArgs,

    /// Keep the results in this JSON file as they come; if it exists, go on from it
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The time between checkpoints: 30, 0.5s, 10m or 2h [default: 5 s, or 20 times as long as saving
    /// takes]
    #[arg(long, value_name = "TIME", value_parser = parse_time, requires = "checkpoint", allow_negative_numbers = true)]
    checkpoint_every: Option<Duration>,

    #[command(flatten)]
    style: StyleArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

fn symmetry_help() -> String {
    let names: Vec<_> = Symmetry::all().map(|symmetry| symmetry.to_string()).collect();
    format!("The shape of the soups: {}", names.join(", "))
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let mut search = Search::new(&args.rule.parse()?, args.symmetry, &args.limits.limits())?;
    let (numbers, options) = (args.first..args.first + args.soups, args.engine.options());
    let mut checkpoint = args.checkpoint.as_deref().map(SearchFile::prepare).transpose()?;
    if let Some(path) = args.checkpoint.as_deref().filter(|path| path.exists()) {
        let cannot_resume = || format!("cannot go on from {}", path.display());
        search.merge(&file::read(path)?).with_context(cannot_resume)?;
        ensure!(
            search.soups() + search.missing(&args.seed, numbers.clone()) == args.soups,
            "{}: it has soups other than those that --seed, --first and --soups ask for",
            cannot_resume()
        );
        message::print(
            "note",
            format_args!("{} has {} of the soups", path.display(), number(search.soups())),
        );
    }

    let (before, start) = (search.soups(), Instant::now());
    let mut show = progress::searching(before, args.soups);
    let (outcome, seconds, saved) = interrupt.deferred(StopAt::FirstPress, || {
        let outcome = search.run_with(&args.seed, numbers, &options, |search| {
            show(search.soups());
            if let Some(file) = &mut checkpoint {
                file.save_if_due(search, args.checkpoint_every);
            }
            if interrupt.is_requested() || checkpoint.as_ref().is_some_and(SearchFile::is_taken) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let seconds = start.elapsed().as_secs_f64();
        let has_news = matches!(outcome, Ok(()) | Err(Error::Cancelled)) || search.soups() > before;
        (outcome, seconds, checkpoint.as_mut().filter(|_| has_news).map(|file| file.save(&search)))
    });
    drop(show);
    if search.soups() == before && !matches!(outcome, Ok(()) | Err(Error::Cancelled)) {
        return Ok(outcome?);
    }
    let printed = results::print(&search, Some((search.soups() - before, seconds)), &args.style);

    let Err(error) = outcome else { return saved.unwrap_or(Ok(())).and(printed) };
    let mut report = format!("stopped after {} soups", number(search.soups()));
    if !matches!(error, Error::Cancelled) {
        report += &format!(": {error}");
    }
    match saved {
        Some(Ok(())) => report += "; they are saved, and the same command goes on",
        Some(Err(error)) => report += &format!("; {error:#}"),
        None if matches!(error, Error::Explodes(_)) => {
            report += "; with --checkpoint, a second try goes on regardless"
        }
        None => {}
    }
    Err(anyhow!(report))
}
