//! `cellerity find`. `goal` has what it can look for, and `results` prints the answer.

mod goal;
mod results;

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail, ensure};
use cellerity::find::{Finder, Outcome, Query, Symmetry, Wanted};
use cellerity::{Checkpoint, Cluster, Error, Rule, Work};

use self::goal::GoalArgs;
use self::results::Results;
use crate::args::analysis::parse_number;
use crate::args::engine::MachineArgs;
use crate::args::rule::RuleArg;
use crate::args::time::parse_time;
use crate::checkpoint::CheckpointArgs;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::report::StyleArgs;
use crate::output::target::{FormatArg, Output, is_same, note_partial, partial_name};
use crate::output::{message, progress};

const EXAMPLES: &str = "\
Examples:
  cellerity find ship --speed 2c/5 --width 9 --symmetry even
  cellerity find ship --speed c/4d --box 5x5
  cellerity find oscillator --period 3 --box 7x7 --fewest
  cellerity find still --cells 10 --all
  cellerity find parent acorn -g 2 -o earlier.rle
  cellerity find fill eater.txt
  cellerity find ship --speed c/7 --width 9 --symmetry odd --checkpoint c7.json
  cellerity find --checkpoint c7.json                                     (to resume)

The outcome is found, none or stopped. Only a search that was exhaustive ends in none.";

/// Find a spaceship, an oscillator, a still life, a predecessor, or whatever fits a drawing
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, arg_required_else_help = true)]
#[command(mut_args = |flag| flag.global(true).display_order(100))]
#[command(mut_arg("rule", |rule| rule.help("The rule: B36/S23, HighLife, 345/2/4, My.rule [default: the file's, or B3/S23]")))]
pub(crate) struct Args {
    #[command(subcommand)]
    goal: Option<GoalArgs>,

    /// none, odd, even or gutter; a box can also have C2, C4, 'D2|', D2-, 'D2\', D2/, D4+, D4X or D8 about
    /// its centre [default: none]
    #[arg(long)]
    symmetry: Option<Symmetry>,

    /// List every find, without repeats under symmetry and phase
    #[arg(long)]
    all: bool,

    /// Seek the find with the fewest cells
    #[arg(long, conflicts_with = "all")]
    fewest: bool,

    /// Seek only finds with at most so many cells, in their smallest phase
    #[arg(long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    max_population: Option<u64>,

    /// With --all, stop at so many finds
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..), allow_negative_numbers = true)]
    limit: Option<u64>,

    /// Stop after so long: 30, 0.5s, 10m or 2h
    #[arg(long, value_name = "TIME", alias = "timeout", value_parser = parse_time, allow_negative_numbers = true)]
    max_time: Option<Duration>,

    /// Save the find with the fewest cells, in the format of the file's extension
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    format: FormatArg,

    #[command(flatten)]
    rule: RuleArg,

    #[command(flatten)]
    checkpoint: CheckpointArgs,

    #[command(flatten)]
    style: StyleArgs,

    #[command(flatten)]
    machine: MachineArgs,
}

impl Args {
    /// What no flag gives is as it was for the checkpoint.
    fn query(&self, saved: Option<&Query>) -> Result<Query> {
        let usual = saved.map_or_else(Rule::life, |saved| saved.rule.clone());
        let mut query = match (&self.goal, saved) {
            (Some(goal), _) => goal.query(&self.rule, usual)?,
            (None, Some(saved)) => {
                let mut query = saved.clone();
                query.rule = self.rule.parse_or(&usual)?;
                query
            }
            (None, None) => bail!(
                "say what to find: ship, oscillator, still, parent or fill; only a checkpoint that exists can stand for that"
            ),
        };
        let earlier = saved.cloned().unwrap_or_else(|| query.clone());
        query.symmetry = self.symmetry.unwrap_or(earlier.symmetry);
        query.max_population = self.max_population.or(earlier.max_population);
        query.wanted = match (self.all, self.fewest) {
            (true, true) => bail!("give --all or --fewest, not both"),
            (true, _) => Wanted::All,
            (_, true) => Wanted::Fewest,
            _ => earlier.wanted,
        };
        ensure!(self.limit.is_none() || query.wanted == Wanted::All, "--limit needs --all");
        Ok(query)
    }

    fn output(&self) -> Result<Option<Output>> {
        let Some(path) = &self.output else { return Ok(None) };
        ensure!(!self.checkpoint.is_at(path), "-o and --checkpoint name the same file");
        let input = self.goal.as_ref().and_then(GoalArgs::input);
        ensure!(
            !input.is_some_and(|input| is_same(input, path)),
            "cannot write {}: it is the file that is to be read",
            path.display()
        );
        Output::prepare(path, &self.format).map(Some)
    }
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt, cluster: Option<&Cluster>) -> Result<()> {
    let (output, mut saver) = (args.output()?, args.checkpoint.open(Checkpoint::open, interrupt)?);
    let saved = saver.read(Finder::read)?;
    let mut finder = Finder::new(&args.query(saved.as_ref().map(Finder::query))?)?;
    output.iter().try_for_each(|output| output.check_rule(&finder.query().rule))?;
    if let Some(saved) = saved {
        saver.resuming(|| Ok(finder.resume(saved)?))?;
    }
    let (options, start) = (args.machine.options(), Instant::now());
    let limit = args.limit.unwrap_or(u64::MAX);
    interrupt.deferred(StopAt::FirstSignal, || {
        let (mut show, steps) = (progress::finding(), finder.steps());
        let ran = finder.run_with(&options.clone().with_cluster(cluster), |so_far| {
            show(so_far);
            let is_late = args.max_time.is_some_and(|time| start.elapsed() >= time);
            // The last save meets the same error, and reports it.
            let is_taken = saver.save_if_due(Work::Finder(so_far)).is_err();
            let is_enough = so_far.finds().len() as u64 >= limit;
            if is_late || is_taken || is_enough { ControlFlow::Break(()) } else { interrupt.flow() }
        });
        drop(show);
        let failure = ran.err().filter(|error| !matches!(error, Error::Cancelled));
        if finder.steps() == steps
            && let Some(error) = failure
        {
            return Err(error.into());
        }
        let seconds = start.elapsed().as_secs_f64();
        if interrupt.was_signalled() && finder.finds().len() > 1 {
            message::print("note", "the finds are being identified; Ctrl-C again abandons that");
        }
        saver.finish(Work::Finder(&finder), Path::new("find"), || {
            let saved = output.as_ref().map_or(Ok(()), |output| save(&finder, output, interrupt));
            if !output.as_ref().is_some_and(Output::is_standard_output) {
                Results { finder: &finder, seconds, limit, options: &options }
                    .print(&args.style)?;
            }
            saved
        })?;
        let way_on = saver.path().map_or("", |_| "; it is saved, and the same command goes on");
        match failure {
            Some(error) => Err(anyhow!("the search has stopped: {error}{way_on}")),
            None if finder.outcome() == Outcome::Stopped && interrupt.was_signalled() => {
                Err(anyhow!("the search has stopped{way_on}"))
            }
            None => Ok(()),
        }
    })
}

fn save(finder: &Finder, output: &Output, interrupt: &Interrupt) -> Result<()> {
    let Some(file) = finder.finds().next() else {
        message::print("note", format_args!("nothing is saved. {}", finder.describe()));
        return Ok(());
    };
    let file = file.context("cannot save the find")?;
    let save = |output: &Output| {
        output.save(interrupt, StopAt::SecondSignal, |writer, format| file.write(writer, format))
    };
    if finder.outcome() == Outcome::Stopped && output.is_atomic() && output.path().exists() {
        let partial = partial_name(output.path());
        save(&Output::prepare_as(&partial, Some(output.format()))?)?;
        note_partial(output.path(), &partial);
        return Ok(());
    }
    save(output)
}
