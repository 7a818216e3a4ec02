//! `cellerity search`.

pub(crate) mod merge;
mod results;

use std::io::{Read, Write};

use anyhow::{Result, ensure};
use cellerity::{Cluster, Search, Symmetry};

use crate::batch::{CheckpointArgs, Results};
use crate::engine_args::EngineArgs;
use crate::inquiry::{LimitArgs, parse_number};
use crate::interrupt::Interrupt;
use crate::progress;
use crate::report::StyleArgs;
use crate::rule_args::RuleArg;

const EXAMPLES: &str = "\
Examples:
  cellerity search --soups 1e5 --seed my_seed
  cellerity search --soups 1e4 --seed my_seed --rule HighLife --symmetry D8_1 -g 10000 --csv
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

    #[command(flatten)]
    checkpoint: CheckpointArgs,

    #[command(flatten)]
    style: StyleArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

fn symmetry_help() -> String {
    let names: Vec<_> = Symmetry::all().map(|symmetry| symmetry.to_string()).collect();
    format!("The shape of the soups: {}", names.join(", "))
}

impl Results for Search {
    const JOBS: &str = "soups";

    fn jobs_done(&self) -> u64 {
        self.soups()
    }

    fn from_bytes(input: impl Read) -> cellerity::Result<Self> {
        Search::read(input)
    }

    fn to_bytes(&self, output: impl Write) -> cellerity::Result<()> {
        self.write(output)
    }
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt, cluster: Option<&Cluster>) -> Result<()> {
    let search = Search::new(&args.rule.parse()?, args.symmetry, &args.limits.limits())?;
    let numbers = args.first..args.first + args.soups;
    let options = args.engine.options().with_cluster(cluster);
    let batch = args.checkpoint.start(search, |search, saved| {
        search.merge(saved)?;
        ensure!(
            search.soups() + search.missing(&args.seed, numbers.clone()) == args.soups,
            "it has soups other than those that --seed, --first and --soups ask for"
        );
        Ok(())
    })?;
    let show = progress::searching(batch.results.soups(), args.soups);
    batch.run(
        interrupt,
        show,
        |search, watch| search.run_with(&args.seed, numbers, &options, watch),
        |search, added, seconds| results::print(search, Some((added, seconds)), &args.style),
    )
}
