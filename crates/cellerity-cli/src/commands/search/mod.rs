//! `cellerity search`.
//!
//! `merge` is the command that adds searches up. For both, `results` prints the tally, and `finds` has the
//! report and what is watched.

mod finds;
pub(crate) mod merge;
mod results;

use std::ops::Range;

use anyhow::{Context, Result};
use cellerity::{Checkpoint, Cluster, Limits, Search, Symmetry, Work};

use self::finds::FindsArgs;
use crate::args::analysis::{LimitArgs, parse_number};
use crate::args::engine::EngineArgs;
use crate::args::rule::RuleArg;
use crate::checkpoint::CheckpointArgs;
use crate::commands::batch::{self, Results};
use crate::interrupt::Interrupt;
use crate::output::report::StyleArgs;
use crate::output::{message, progress};

const EXAMPLES: &str = "\
Examples:
  cellerity search --soups 1e5 --seed my_seed
  cellerity search --soups 1e4 --seed my_seed --rule HighLife --symmetry D8_1 -g 10000 --csv
  cellerity search --soups 1e6 --seed my_seed --watch spaceship --watch xp3 --report found.html
  cellerity search --soups 1e9 --seed my_seed --checkpoint found.json
  cellerity search --checkpoint found.json                               (to resume)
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
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true, required_unless_present = "checkpoint")]
    soups: Option<u64>,

    /// Any text. A soup is made from this and its number, the same on every machine
    #[arg(short, long, value_name = "TEXT", required_unless_present = "checkpoint")]
    seed: Option<String>,

    /// The number of the first soup, for sharing a seed among machines [default: 0]
    #[arg(long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    first: Option<u64>,

    #[arg(long, help = symmetry_help())]
    symmetry: Option<Symmetry>,

    #[command(flatten)]
    rule: RuleArg,

    #[command(flatten)]
    limits: LimitArgs,

    #[command(flatten)]
    checkpoint: CheckpointArgs,

    #[command(flatten)]
    finds: FindsArgs,

    #[command(flatten)]
    style: StyleArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

fn symmetry_help() -> String {
    let names: Vec<_> = Symmetry::all().map(|symmetry| symmetry.to_string()).collect();
    format!("The shape of the soups: {} [default: C1]", names.join(", "))
}

impl Results for Search {
    const JOBS: &str = "soups";

    const NAME: &str = "search";

    fn jobs_done(&self) -> u64 {
        self.soups()
    }

    fn as_work(&self) -> Work<'_> {
        Work::Search(self)
    }
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt, cluster: Option<&Cluster>) -> Result<()> {
    let report = args.finds.report(args.checkpoint.path())?;
    let saver = args.checkpoint.open(Checkpoint::open, interrupt)?;
    let saved = saver.read(Search::read)?;
    let rule = match &saved {
        Some(saved) if !args.rule.is_given() => saved.rule().clone(),
        _ => args.rule.parse()?,
    };
    let symmetry = args.symmetry.or(saved.as_ref().map(Search::symmetry)).unwrap_or_default();
    let limits = args.limits.over(saved.as_ref().map_or_else(Limits::default, Search::limits));
    let mut search = Search::new(&rule, symmetry, &limits)?;
    let (seed, numbers) = args.soups(saved.as_ref())?;
    let soups = numbers.end - numbers.start;
    if let Some(saved) = &saved {
        saver.resuming(|| Ok(search.resume(saved, &seed, numbers.clone())?))?;
    }
    let mut news = args.finds.watcher(&search)?;
    if let earlier @ [first, ..] = &news(&search)[..] {
        let count = earlier.len();
        let note = format!("the checkpoint has {count} of the watched finds, such as {first}");
        message::print("note", note);
    }
    let options = args.engine.options().with_cluster(cluster);
    batch::run(
        search,
        saver,
        interrupt,
        |_| (),
        |search, watch| {
            let mut show = progress::searching(search.soups(), soups);
            search.run_with(&seed, numbers, &options, |search| {
                let finds = news(search);
                if !finds.is_empty() {
                    // Dropping the bar erases it, and the new one starts below these lines.
                    show = progress::searching(search.soups(), soups);
                    finds.iter().for_each(|find| message::print("found", find));
                }
                show(search.soups());
                watch(search)
            })
        },
        |search, added, seconds| {
            let written = report.write(search, interrupt);
            written.and(results::print(search, Some((added, seconds)), &args.style))
        },
    )
}

impl Args {
    /// The seed and the numbers. What is not given is as it was for the checkpoint.
    fn soups(&self, saved: Option<&Search>) -> Result<(String, Range<u64>)> {
        let asked = saved.and_then(Search::asked);
        let missing = |flag| format!("{flag} is needed, since the checkpoint does not give it");
        let seed = self.seed.as_deref().or(asked.map(|(seed, ..)| seed));
        let seed = seed.with_context(|| missing("--seed"))?;
        let first = self.first.or(asked.map(|(_, first, _)| first)).unwrap_or(0);
        let soups = self.soups.or(asked.and_then(|(.., soups)| soups));
        Ok((seed.into(), first..first.saturating_add(soups.with_context(|| missing("--soups"))?)))
    }
}
