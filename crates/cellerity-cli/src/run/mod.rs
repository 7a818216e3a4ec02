//! `cellerity run`.

mod checkpoint;
mod course;
mod keep;
mod rescue;
mod series;

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use cellerity::{Cluster, Count, Universe};

use self::checkpoint::CheckpointArgs;
use self::course::Course;
use self::keep::Keep;
use self::series::Series;
use crate::engine_args::EngineArgs;
use crate::interrupt::{Interrupt, StopAt};
use crate::message;
use crate::output::{FormatArg, Output};
use crate::pattern_args;
use crate::start_args::{self, StartArgs};
use crate::summary::{Summary, abridged};

const EXAMPLES: &str = "\
Examples:
  cellerity run acorn -g 5206
  cellerity run gun.rle -g 1e4 -o later.rle
  cellerity run --soup 4096x4096 --rule B36/S23:T4096,4096 -g 10000 --json
  cellerity run --soup 200x100 --rule RPS -g 1e18
  cellerity run --soup 300 --rule BriansBrain:T300 -g 500 -o brain.rle
  cellerity run gosper-gun -g 2^1000 -v
  cellerity run r-pentomino -g 1200 --every 10 > population.csv
  cellerity run big.mc --until 1e12 --checkpoint now.mc
  cellerity run now.mc --until 1e12 --checkpoint now.mc     (to resume)
  mpirun -n 4 cellerity run --soup 65536 --rule :T65536 -g 1000 --checkpoint now.parts

Ctrl-C stops a run, and reports and saves the generation that it has reached. mpirun does not
pass it on, and leaves the last checkpoint.";

/// Advance a pattern or a random soup by some generations
#[derive(clap::Args)]
#[command(after_help = pattern_args::after_help(EXAMPLES))]
#[command(group = start_args::required())]
pub(crate) struct Args {
    #[command(flatten)]
    start: StartArgs,

    /// How many steps to take: 1000, 1e18 or 2^40
    #[arg(
        short,
        long,
        value_name = "N",
        required_unless_present = "until",
        allow_negative_numbers = true
    )]
    generations: Option<Count>,

    /// The generation to stop at, for resuming a saved run
    #[arg(long, value_name = "N", conflicts_with = "generations", allow_negative_numbers = true)]
    until: Option<Count>,

    /// Save the result as .rle, .mc, .cells, .txt, .lif or .apg, perhaps with .gz, or as a .parts
    /// folder; - prints it
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    format: FormatArg,

    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,

    /// Print the population as CSV, in place of the summary: at the start, at each multiple of N,
    /// and at the end
    #[arg(long, value_name = "N", value_parser = series::parse_interval, allow_negative_numbers = true, conflicts_with = "json")]
    every: Option<Count>,

    #[command(flatten)]
    checkpoint: CheckpointArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt, cluster: Option<&Cluster>) -> Result<()> {
    let mut checkpoint = args.checkpoint.prepare(&args.start)?;
    let is_covered = |path| {
        args.format.format.is_none() && checkpoint.as_ref().is_some_and(|kept| kept.covers(path))
    };
    let output = args
        .output
        .as_deref()
        .filter(|path| !is_covered(*path))
        .map(|path| Keep::prepare(path, args.format.format))
        .transpose()?;
    let prints_cells = output.as_ref().and_then(Keep::file).is_some_and(Output::is_standard_output);
    if prints_cells && (args.json || args.every.is_some()) {
        let flag = if args.json { "--json" } else { "--every" };
        let conflict = format!("{flag} and -o - would both write to standard output\n");
        bail!(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, conflict));
    }
    let mut universe = args
        .start
        .universe(&args.engine.options().with_cluster(cluster))
        .map_err(|error| args.engine.with_hint(error))?;
    if let Some(output) = &output {
        output.check(&universe)?;
        output.file().inspect(|file| file.make_safe(universe.metadata_mut()));
    }
    let last = last_generation(args, universe.generation())?;
    if let Some(checkpoint) = &mut checkpoint {
        checkpoint.start(&universe, interrupt)?;
    }
    let series = args.every.clone().map(|interval| Series::new(interval, universe.rule()));

    let mut course = Course { universe, series, checkpoint, interrupt, stepping: Duration::ZERO };
    let has_files = output.is_some() || course.checkpoint.is_some();
    let (outcome, saved) = interrupt.deferred(StopAt::FirstPress, || {
        let outcome = course.run_until(&last);
        // A run that stopped early is still whole, and worth keeping.
        if has_files && outcome.as_ref().is_err_and(is_cancellation) {
            message::print("note", "saving the generation reached; Ctrl-C again abandons that");
        }
        (outcome, save(&mut course, output.as_ref()))
    });
    let Course { universe, stepping, .. } = course;
    let printed = match prints_cells || args.every.is_some() {
        true => Ok(()),
        false => io::stdout()
            .write_all(summary(&universe, stepping, cluster).into_string(args.json).as_bytes()),
    };

    let error = match outcome {
        Ok(()) => return saved.and(printed.map_err(Into::into)),
        Err(error) if crate::is_closed_pipe(&error) && !has_files => return Err(error),
        Err(error) => error,
    };
    let mut report = format!("stopped at generation {}", abridged(universe.generation()));
    if has_files && saved.is_ok() {
        report += ", which is saved";
    }
    if !is_cancellation(&error) {
        report += &format!(": {:#}", args.engine.with_hint(error));
    }
    if let Err(error) = saved {
        report += &format!("; {error:#}");
    }
    Err(anyhow!(report))
}

fn save(course: &mut Course, output: Option<&Keep>) -> Result<()> {
    let Course { universe, checkpoint, interrupt, .. } = course;
    let kept = checkpoint.as_mut().map(|file| file.save(universe, interrupt));
    let Some(output) = output else { return kept.unwrap_or(Ok(())) };
    match output.save(universe, interrupt, true) {
        Ok(()) => kept.unwrap_or(Ok(())),
        Err(error) if matches!(kept, Some(Ok(()))) => Err(error),
        Err(error) => match rescue::save_as_macrocell(output, &error, universe, interrupt) {
            Some(file) => bail!("{error:#}; the result is kept in {}", file.path().display()),
            None => Err(error),
        },
    }
}

fn is_cancellation(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(cellerity::Error::Cancelled))
}

fn summary(universe: &Universe, elapsed: Duration, cluster: Option<&Cluster>) -> Summary {
    let (rule, population) = (universe.rule(), universe.population());
    let mut summary =
        Summary::new(rule, universe.generation(), &population, universe.bounding_box());
    // Where state 0 is a colour, the population alone says little.
    if let Some(counts) = rule.is_cyclic().then(|| universe.state_counts()).flatten() {
        summary.add_state_counts(rule, &counts.into_iter().map(Some).collect::<Vec<_>>());
    }
    let (engine, seconds) = (universe.engine_kind(), elapsed.as_secs_f64());
    let place = cluster.map_or(String::new(), |cluster| format!(" on {} ranks", cluster.ranks()));
    summary.add("engine", format!("{engine}{place}, {seconds:.3} s"), "engine", engine.to_string());
    summary.add("", String::new(), "seconds", seconds);
    cluster.inspect(|cluster| summary.add("", String::new(), "ranks", cluster.ranks()));
    summary
}

fn last_generation(args: &Args, first: &Count) -> Result<Count> {
    match &args.until {
        Some(until) if until < first => {
            bail!("the pattern is at generation {first}, which is past {until}")
        }
        Some(until) => Ok(until.clone()),
        None => Ok(first + args.generations.clone().unwrap_or_default()),
    }
}
