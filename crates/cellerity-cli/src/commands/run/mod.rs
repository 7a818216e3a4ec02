//! `cellerity run`.
//!
//! This file has the flags and the checks before a run. `runner` steps the universe, `series` prints
//! the rows of `--every`, and `result_file` saves the end. `row` does the same for `--row`.

mod result_file;
mod row;
mod runner;
mod series;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow, bail, ensure};
use cellerity::{Checkpoint, Cluster, Count, Format, Universe, Work};
use cellerity_player::text::abridged;

use self::result_file::{ResultFile, check_outside_parts, check_suits_parts};
use self::runner::Runner;
use self::series::Series;
use crate::args;
use crate::args::engine::EngineArgs;
use crate::args::start::StartArgs;
use crate::checkpoint::{CheckpointArgs, Saver};
use crate::interrupt::{Interrupt, StopAt};
use crate::output::summary::Summary;
use crate::output::target::{FormatArg, Output, names_parts};
use crate::output::{message, report};

const EXAMPLES: &str = "\
Examples:
  cellerity run acorn -g 5206
  cellerity run gun.rle -g 1e4 -o later.rle
  cellerity run --soup 4096x4096 --rule B36/S23:T4096,4096 -g 10000 --json
  cellerity run --soup 200x100 --rule RPS -g 1e18
  cellerity run --soup 300 --rule BriansBrain:T300 -g 500 -o brain.rle
  cellerity run gosper-gun -g 2^1000 -v
  cellerity run r-pentomino -g 1200 --every 10 > population.csv
  cellerity run --row 1 --rule W30 -g 20
  cellerity run --row 1 --rule W30 -g 1e6 --column 0 > centre.txt
  cellerity run critters.rle --backwards -g 1000 -o earlier.rle
  cellerity run big.mc --until 1e12 --checkpoint now.mc
  cellerity run --until 1e12 --checkpoint now.mc     (to resume)
  mpirun -n 4 cellerity run --soup 65536 --rule :T65536 -g 1000 --checkpoint now.parts

Ctrl-C, SIGTERM, SIGHUP or SIGUSR1 stops a run, and reports and saves the generation that it has
reached.";

/// Advance a pattern, a random soup or a row by some generations
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES))]
#[command(group = args::start::required().arg("checkpoint").multiple(true))]
#[command(mut_arg("checkpoint", |checkpoint| checkpoint.help("Save the run to this .mc or .rle file, or .parts folder, as it goes. With that as the pattern, or with no pattern, go on from it")))]
pub(crate) struct Args {
    #[command(flatten)]
    start: StartArgs,

    /// How many steps to take: 1000, 1e18 or 2^40
    #[arg(
        short,
        long,
        value_name = "N",
        required_unless_present_any = ["until", "window"],
        allow_negative_numbers = true
    )]
    generations: Option<Count>,

    /// The generation to stop at, for resuming a saved run
    #[arg(long, value_name = "N", conflicts_with = "generations", allow_negative_numbers = true)]
    until: Option<Count>,

    /// Undo that many steps of a reversible Margolus rule
    #[arg(long, conflicts_with_all = ["until", "every", "checkpoint", "row"])]
    backwards: bool,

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
    part: row::PartArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt, cluster: Option<&Cluster>) -> Result<()> {
    if args.start.lacks_soup_size() {
        let cause = "--seed and --density need --soup; to resume, give only --checkpoint\n";
        bail!(clap::Error::raw(clap::error::ErrorKind::MissingRequiredArgument, cause));
    }
    // What is saved is a pattern, so for that the whole diagram is run.
    let saves = args.output.is_some() || args.checkpoint.path().is_some();
    if !saves && let Some(line) = args.start.line(&args.engine.options())? {
        return row::execute(args, line, interrupt);
    }
    if args.start.has_row() && args.every.is_some() {
        let conflict =
            "--every counts one row, and what is saved is the whole diagram; run each by itself\n";
        bail!(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, conflict));
    }
    let mut saver = args.open_checkpoint(interrupt)?;
    let output = args.prepare_output()?;
    let prints_cells =
        output.as_ref().and_then(ResultFile::pattern).is_some_and(Output::is_standard_output);
    if prints_cells && (args.json || args.every.is_some()) {
        let flag = if args.json { "--json" } else { "--every" };
        let conflict = format!("{flag} and -o - would both write to standard output\n");
        bail!(clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, conflict));
    }
    let has_save = saver.has_save()?;
    let mut pattern = args.start.pattern();
    if let Some(path) =
        args.checkpoint.path().filter(|_| pattern.is_none() && !args.start.has_soup_or_row())
    {
        ensure!(
            has_save,
            "there is no run in {} to go on from; give a pattern or --soup",
            path.display()
        );
        pattern = Some(path);
    }
    let options = args.engine.options().with_cluster(cluster);
    let (mut universe, has_changed_rule) = args
        .start
        .universe_from(pattern, &options)
        .map_err(|error| args.engine.with_hint(error))?;
    if let Some(output) = &output {
        output.check(universe.rule())?;
        output.pattern().inspect(|file| file.make_safe(universe.metadata_mut()));
    }
    if args.backwards {
        // An unsuitable rule is refused before anything is saved.
        universe.run_backwards(0)?;
    }
    let last = last_generation(args, universe.generation())?;
    if let Some(path) = args.checkpoint.path().filter(|path| names_parts(path)) {
        check_suits_parts(path, universe.rule())?;
    }
    // Repeating a command, where resuming was meant, must not destroy what the checkpoint held.
    if pattern.is_some_and(|pattern| args.checkpoint.is_at(pattern)) && !has_changed_rule {
        saver.mark_saved(Work::Universe(&universe));
    } else if has_save {
        saver.back_up()?;
    }
    saver.save(Work::Universe(&universe))?;

    let series = args.every.clone().map(|interval| Series::new(interval, universe.rule()));
    let has_files = output.is_some() || saver.path().is_some();
    let mut runner =
        Runner { universe, series, saver, has_files, interrupt, stepping: Duration::ZERO };
    let (outcome, saved) = interrupt.deferred(StopAt::FirstSignal, || {
        let outcome = match args.generations.as_ref().filter(|_| args.backwards) {
            Some(steps) => runner.run_backwards(steps),
            None => runner.run_until(&last),
        };
        // A run that stopped early is still whole, and worth keeping.
        if has_files && outcome.as_ref().is_err_and(is_cancellation) {
            message::print("note", "saving the generation reached; Ctrl-C again abandons that");
        }
        let saved = save(&mut runner, output.as_ref(), outcome.is_ok());
        (outcome, saved)
    });
    let Runner { universe, series, stepping, .. } = runner;
    let printed = match series {
        Some(series) => series.rows.finish(),
        None if prints_cells => Ok(()),
        None => report::print(&summary(&universe, stepping, cluster).into_string(args.json)),
    };

    let Err(error) = outcome else { return saved.and(printed) };
    let mut report = format!("stopped at generation {}", abridged(universe.generation()));
    if has_files && saved.is_ok() {
        report += ", which is saved";
    }
    match saved {
        // The checkpoint has been taken, which the last save has found too.
        Err(failure) if is_busy(&error) && is_busy(&failure) => report += &format!(": {failure:#}"),
        saved => {
            if !is_cancellation(&error) {
                report += &format!(": {:#}", args.engine.with_hint(error));
            }
            report.extend(saved.err().map(|failure| format!("; {failure:#}")));
        }
    }
    Err(anyhow!(report))
}

impl Args {
    fn open_checkpoint<'a>(&'a self, interrupt: &'a Interrupt) -> Result<Saver<'a>> {
        let Some(path) = self.checkpoint.path() else {
            return self.checkpoint.open(Checkpoint::open, interrupt);
        };
        check_outside_parts(path)?;
        if names_parts(path) {
            return self.checkpoint.open(Checkpoint::open_parts, interrupt);
        }
        let file = Output::prepare_as(path, None)?;
        ensure!(
            file.is_atomic() && matches!(file.format(), Format::Rle | Format::Macrocell),
            "cannot write {}: a checkpoint has to be a .mc or .rle file, which hold all that a run \
             needs, or a .parts folder",
            path.display()
        );
        self.checkpoint.open(Checkpoint::open, interrupt)
    }

    /// Checks that the output can be written. One that is also the checkpoint is saved as that.
    fn prepare_output(&self) -> Result<Option<ResultFile>> {
        let Some(path) = &self.output else { return Ok(None) };
        if !self.checkpoint.is_at(path) {
            return ResultFile::prepare(path, self.format.format).map(Some);
        }
        ensure!(
            self.format.format.is_none_or(|format| Format::from_path(path).ok() == Some(format)),
            "cannot write {}: it is the checkpoint, which {}",
            path.display(),
            if names_parts(path) { "is a folder" } else { "has another format" }
        );
        Ok(None)
    }
}

fn save(runner: &mut Runner, output: Option<&ResultFile>, is_finished: bool) -> Result<()> {
    let Runner { universe, saver, interrupt, .. } = runner;
    let name = output.map(ResultFile::path).filter(|path| *path != "-").unwrap_or(Path::new("run"));
    saver.finish(Work::Universe(universe), name, || match output {
        Some(output) if is_finished => output.save(universe, interrupt),
        Some(output) => output.save_unfinished(universe, interrupt),
        None => Ok(()),
    })
}

fn is_cancellation(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(cellerity::Error::Cancelled))
}

fn is_busy(error: &anyhow::Error) -> bool {
    matches!(error.downcast_ref(), Some(cellerity::Error::Io(error))
        if error.kind() == std::io::ErrorKind::ResourceBusy)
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
    summary.add_engine(engine, &place, seconds);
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
