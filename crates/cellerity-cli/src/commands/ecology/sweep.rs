//! `cellerity ecology sweep`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cellerity::ecology::{Movement, Plan, Point, Sweep, Time};
use cellerity::{Checkpoint, Cluster, PictureFormat, Renderer, Theme, Work};
use cellerity_player::text::{exact, grouped, on_one_line, rates, to_digits};

use super::LatticeEngineArgs;
use super::model_args::{CONVENTIONS, ModelArgs, Rates, parse_rates};
use super::text::{self, extension};
use crate::args::analysis::parse_number;
use crate::checkpoint::CheckpointArgs;
use crate::commands::batch::{self, Results};
use crate::interrupt::{Interrupt, StopAt};
use crate::output::report::{self, StyleArgs};
use crate::output::target::{Target, partial_name};
use crate::output::{message, progress};

const EXAMPLES: &str = "\
Examples:
  cellerity ecology sweep --size 40,100 --mobility 1e-4,2e-4,4e-4 --runs 500 --seed 1
  cellerity ecology sweep --size 40 --mobility 1e-5,1e-4,1e-3 --plot curve.png -o curve.csv
  cellerity ecology sweep --size 200 --mobility 4e-4 --checkpoint long.json    (again, to resume)
  cellerity ecology sweep --size 30 --exchange 0,1,5 --rule RPSLS --survivors 4 --time 1000

A checkpoint can be resumed with more runs, sizes or mobilities. Ctrl-C stops a sweep, and prints
the runs that are finished.";

/// Find the extinction probability at each size and mobility, from many runs
#[derive(clap::Args)]
#[command(after_help = format!("{CONVENTIONS}\n\n{EXAMPLES}"))]
pub(super) struct Args {
    /// The sides of the lattices, with commas between
    #[arg(
        short = 'L',
        long,
        required_unless_present = "checkpoint",
        value_name = "SIDES",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    size: Vec<usize>,

    /// The mobilities, with commas between; M is an exchange rate of 2MN on N sites
    #[arg(short = 'M', long, required_unless_present_any = ["exchange", "checkpoint"], value_name = "LIST", value_delimiter = ',', value_parser = parse_rates, allow_hyphen_values = true)]
    mobility: Vec<Rates>,

    /// Raw exchange rates ε, in place of --mobility
    #[arg(long, visible_alias = "epsilon", conflicts_with = "mobility", value_name = "LIST", value_delimiter = ',', value_parser = parse_rates, allow_hyphen_values = true)]
    exchange: Vec<Rates>,

    /// The runs at each size and mobility [default: 100]
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_number, allow_negative_numbers = true)]
    runs: Option<u64>,

    /// A whole number; it gives the same results on every machine [default: 0]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,

    /// How long a run waits for an extinction: 500, or N or 10N for N sites [default: N]
    #[arg(short, long, allow_hyphen_values = true)]
    time: Option<Time>,

    /// It is an extinction when no more than this many species are left [default: 1; with over three
    /// species, or two that ignore each other, the loss of any]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    survivors: Option<usize>,

    #[command(flatten)]
    model: ModelArgs,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    engine: LatticeEngineArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// Save the results as .csv or .json, or their plot as .png or .svg. It can be given again
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// Plot the probabilities against mobility, as .png or .svg
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    /// light or dark
    #[arg(long, default_value = "light")]
    theme: Theme,

    #[command(flatten)]
    style: StyleArgs,

    #[command(flatten)]
    checkpoint: CheckpointArgs,
}

enum Kind {
    Csv,
    Json,
    Plot(PictureFormat),
}

impl Results for Sweep {
    const JOBS: &str = "runs";

    const NAME: &str = "sweep";

    fn jobs_done(&self) -> u64 {
        self.runs()
    }

    fn as_work(&self) -> Work<'_> {
        Work::Sweep(self)
    }
}

pub(super) fn execute(args: &Args, interrupt: &Interrupt, cluster: Option<&Cluster>) -> Result<()> {
    ensure!(args.runs != Some(0), "--runs must be at least 1");
    let saver = args.output.checkpoint.open(Checkpoint::open, interrupt)?;
    let saved = saver.read(Sweep::read)?;
    let plan = args.plan(saved.as_ref())?;
    let mut sweep = Sweep::new(&plan)?;
    let runs = args.runs.unwrap_or_else(|| saved.as_ref().unwrap_or(&sweep).runs_asked());
    let all = sweep.missing(runs);
    if let Some(saved) = &saved {
        saver.resuming(|| Ok(sweep.resume(saved, runs)?))?;
    }
    // It is asked before the runs, and again after them.
    let target = |path: &Path, kind: &Kind| {
        let take_over = |old| Sweep::new(&plan)?.resume(&Sweep::read(old)?, runs);
        Target::prepare_for_results(path, |old| {
            matches!(kind, Kind::Json) && take_over(old).is_ok()
        })
    };
    let files = args.output.files()?;
    files.iter().try_for_each(|(path, kind)| target(path, kind).map(drop))?;

    let show = progress::sweeping(sweep.runs(), all);
    let report = |sweep: &Sweep, added, seconds| {
        let save = |(path, kind): &(&Path, Kind)| {
            target(path, kind)?.save(interrupt, StopAt::SecondSignal, |output| {
                args.output.write(sweep, kind, output)
            })
        };
        let saved: Vec<_> = match files.first() {
            _ if sweep.missing(runs) == 0 => files.iter().map(save).collect(),
            // Its figures lean to the short runs, so it is kept only as something to resume.
            Some((path, _)) if args.output.checkpoint.path().is_none() && added > 0 => {
                let partial = partial_name(&path.with_extension("json"));
                let note = format!(
                    "the unfinished sweep is in {}, which --checkpoint takes",
                    partial.display()
                );
                vec![save(&(&partial, Kind::Json)).map(|()| message::print("note", note))]
            }
            _ => Vec::new(),
        };
        let printed = match args.output.style {
            StyleArgs { json: true, .. } => {
                sweep.write(io::stdout()).context("cannot write to standard output")
            }
            StyleArgs { csv: true, .. } => as_csv(sweep).and_then(|text| report::print(&text)),
            _ => report::print(&as_text(sweep, added, seconds)),
        };
        saved.into_iter().chain([printed]).collect()
    };
    let options = args.engine.options().with_cluster(cluster);
    batch::run(
        sweep,
        saver,
        interrupt,
        show,
        |sweep, watch| sweep.run_with(runs, &options, watch),
        report,
    )
}

impl Args {
    /// What is not given is as it was for the checkpoint.
    fn plan(&self, saved: Option<&Sweep>) -> Result<Plan> {
        let mut plan = saved.map_or_else(|| Plan::new(&[], &[]), |saved| saved.plan().clone());
        let mobilities = self.mobility.iter().map(|rates| Movement::Mobility(rates.0.clone()));
        let exchanges = self.exchange.iter().map(|rates| Movement::Exchange(rates.0.clone()));
        if !self.size.is_empty() {
            plan.sizes.clone_from(&self.size);
        }
        if !self.mobility.is_empty() || !self.exchange.is_empty() {
            plan.movements = mobilities.chain(exchanges).collect();
        }
        ensure!(
            !plan.sizes.is_empty() && !plan.movements.is_empty(),
            "--size and --mobility are needed, since the checkpoint has no sweep to take them from"
        );
        plan.model = self.model.over(plan.model, None)?;
        ensure!(
            self.model.rule().is_none_or(|rule| rule.topology().area().is_none()),
            "the rule of a sweep cannot have a board; --size and --boundary give that"
        );
        plan.time = self.time.unwrap_or(plan.time);
        plan.survivors = self.survivors.or(plan.survivors);
        plan.seed = self.seed.unwrap_or(plan.seed);
        Ok(plan)
    }
}

impl OutputArgs {
    /// The files to write, apart from the checkpoint, which is saved anyway.
    fn files(&self) -> Result<Vec<(&Path, Kind)>> {
        let plot = self.plot.iter().map(|path| (path, true));
        let mut files = Vec::new();
        for (path, is_a_plot) in self.output.iter().map(|path| (path, false)).chain(plot) {
            let failure = format!("cannot write {}", path.display());
            let kind = match (extension(path).as_str(), is_a_plot) {
                (name @ ("png" | "svg"), _) => Kind::Plot(name.parse()?),
                (_, true) => bail!("{failure}: a plot's name must end in .png or .svg"),
                ("csv", _) => Kind::Csv,
                ("json", _) => Kind::Json,
                _ if path == "-" => bail!("{failure}: --csv and --json print to standard output"),
                _ => bail!("{failure}: its name must end in .csv, .json, .png or .svg"),
            };
            if self.checkpoint.is_at(path) {
                ensure!(matches!(kind, Kind::Json), "{failure}: it is the checkpoint");
            } else {
                files.push((path.as_path(), kind));
            }
        }
        Ok(files)
    }

    fn write(&self, sweep: &Sweep, kind: &Kind, output: &mut dyn Write) -> cellerity::Result<()> {
        match *kind {
            Kind::Json => sweep.write(output),
            Kind::Csv => Ok(output.write_all(as_csv(sweep).map_err(io::Error::other)?.as_bytes())?),
            Kind::Plot(format) => {
                let comment = format!("{}\n{}", sweep.describe(), table(sweep));
                let renderer = Renderer::default().with_theme(self.theme).with_comment(comment);
                renderer.write_sweep_plot(sweep, format, output)
            }
        }
    }
}

fn as_text(sweep: &Sweep, added: u64, seconds: f64) -> String {
    let mut record = sweep.describe();
    if added > 0 {
        record += &format!("\nwork: {} runs in {seconds:.3} s", grouped(added));
    }
    format!("{}\n{}", text::aligned(&record), table(sweep))
}

fn table(sweep: &Sweep) -> String {
    let header = ["size", "mobility", "exchange", "runs", "extinct", "probability", "95% interval"];
    let brief =
        |list: &[f64]| rates(&list.iter().map(|&rate| to_digits(rate, 6)).collect::<Vec<_>>());
    let rows = sweep.points().iter().map(|point| {
        // Enough to tell one run from none.
        let digits = (point.runs().max(1000) - 1).ilog10() as usize + 1;
        let [low, high] = point.interval();
        [
            point.size().to_string(),
            brief(point.mobility()),
            brief(point.exchange()),
            grouped(point.runs()),
            grouped(point.extinctions()),
            point.extinction_probability().map_or("-".into(), |share| format!("{share:.digits$}")),
            format!("{low:.digits$} to {high:.digits$}"),
        ]
    });
    report::table(&[header.map(String::from)].into_iter().chain(rows).collect::<Vec<_>>())
}

/// Each row is whole, so that the rows of several sweeps can be put together.
fn as_csv(sweep: &Sweep) -> Result<String> {
    let record = on_one_line(&sweep.describe());
    let cells = |point: &Point| {
        [
            ("size", point.size().to_string()),
            ("mobility", rates(point.mobility())),
            ("runs", point.runs().to_string()),
            ("extinctions", point.extinctions().to_string()),
            (
                "extinction_probability",
                point.extinction_probability().map(exact).unwrap_or_default(),
            ),
            ("interval_low", exact(point.interval()[0])),
            ("interval_high", exact(point.interval()[1])),
            ("selection", rates(&point.model().selection)),
            ("reproduction", rates(&point.model().reproduction)),
            ("exchange", rates(point.exchange())),
            ("time", exact(point.time())),
            ("steps_per_time", exact(point.steps_per_time())),
            ("seed", sweep.plan().seed.to_string()),
            ("first_seed", point.first_seed().to_string()),
            ("record", record.clone()),
        ]
    };
    let header = cells(&sweep.points()[0]).map(|(name, _)| name.to_owned());
    let rows = sweep.points().iter().map(|point| cells(point).map(|(_, text)| text));
    report::csv([header].into_iter().chain(rows))
}
