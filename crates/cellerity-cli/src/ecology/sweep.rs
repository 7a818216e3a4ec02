//! `cellerity ecology sweep`.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use cellerity::ecology::{Movement, Plan, Point, Sweep, Time};
use cellerity::{Cluster, PictureFormat, Renderer, Theme};

use super::model_args::{CONVENTIONS, ModelArgs, Rates, parse_rates};
use super::text::{self, exact, extension, rates, to_digits};
use super::{LatticeEngineArgs, save};
use crate::batch::{CheckpointArgs, Results};
use crate::inquiry::parse_number;
use crate::interrupt::Interrupt;
use crate::output::Target;
use crate::progress;
use crate::report::{self, StyleArgs, number};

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
        required = true,
        value_name = "SIDES",
        value_delimiter = ',',
        allow_hyphen_values = true
    )]
    size: Vec<usize>,

    /// The mobilities, with commas between; M is an exchange rate of 2MN on N sites
    #[arg(short = 'M', long, required_unless_present = "exchange", value_name = "LIST", value_delimiter = ',', value_parser = parse_rates, allow_hyphen_values = true)]
    mobility: Vec<Rates>,

    /// Raw exchange rates ε, in place of --mobility
    #[arg(long, visible_alias = "epsilon", conflicts_with = "mobility", value_name = "LIST", value_delimiter = ',', value_parser = parse_rates, allow_hyphen_values = true)]
    exchange: Vec<Rates>,

    /// The runs at each size and mobility
    #[arg(short = 'n', long, value_name = "N", default_value = "100", value_parser = parse_number, allow_negative_numbers = true)]
    runs: u64,

    /// A whole number; it gives the same results on every machine
    #[arg(short, long, value_name = "N", default_value = "0", allow_negative_numbers = true)]
    seed: u64,

    /// How long a run waits for an extinction: 500, or N or 10N for N sites
    #[arg(short, long, default_value = "N", allow_hyphen_values = true)]
    time: Time,

    /// It is an extinction when no more than this many species are left
    #[arg(long, value_name = "N", default_value = "1", allow_negative_numbers = true)]
    survivors: usize,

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

    fn jobs_done(&self) -> u64 {
        self.runs()
    }

    fn from_bytes(input: impl Read) -> cellerity::Result<Self> {
        Sweep::read(input)
    }

    fn to_bytes(&self, output: impl Write) -> cellerity::Result<()> {
        self.write(output)
    }
}

pub(super) fn execute(args: &Args, interrupt: &Interrupt, cluster: Option<&Cluster>) -> Result<()> {
    ensure!(args.runs > 0, "--runs must be at least 1");
    let (sweep, files) = (Sweep::new(&args.plan()?)?, args.output.files()?);
    let all = sweep.missing(args.runs);
    let batch = args.output.checkpoint.start(sweep, |sweep, saved| {
        sweep.merge(saved)?;
        ensure!(
            sweep.runs() == all - sweep.missing(args.runs),
            "it has more runs than --runs asks for"
        );
        Ok(())
    })?;
    let show = progress::sweeping(batch.results.runs(), all);
    let report = |sweep: &Sweep, added, seconds| {
        // An interrupted sweep leaves the files of an earlier one as they are.
        let files = files.iter().filter(|_| sweep.missing(args.runs) == 0);
        let saved: Vec<_> = files
            .map(|(path, kind)| {
                save(path, interrupt, |output| args.output.write(sweep, kind, output))
            })
            .collect();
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
    batch.run(interrupt, show, |sweep, watch| sweep.run_with(args.runs, &options, watch), report)
}

impl Args {
    fn plan(&self) -> Result<Plan> {
        let mut plan = Plan::new(&self.size, &[]);
        let mobilities = self.mobility.iter().map(|rates| Movement::Mobility(rates.0.clone()));
        let exchanges = self.exchange.iter().map(|rates| Movement::Exchange(rates.0.clone()));
        plan.movements = mobilities.chain(exchanges).collect();
        plan.model = self.model.model(None)?;
        ensure!(
            self.model.rule().is_none_or(|rule| rule.topology().area().is_none()),
            "the rule of a sweep cannot have a board; --size and --boundary give that"
        );
        (plan.time, plan.survivors, plan.seed) = (self.time, self.survivors, self.seed);
        Ok(plan)
    }
}

impl OutputArgs {
    /// Each is found fit to write.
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
            let is_a_checkpoint =
                self.checkpoint.path() == Some(path) && !matches!(kind, Kind::Json);
            ensure!(!is_a_checkpoint, "{failure}: it is the checkpoint");
            Target::prepare(path)?;
            files.push((path.as_path(), kind));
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
        record += &format!("\nwork: {} runs in {seconds:.3} s", number(added));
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
            number(point.runs()),
            number(point.extinctions()),
            point.extinction_probability().map_or("-".into(), |share| format!("{share:.digits$}")),
            format!("{low:.digits$} to {high:.digits$}"),
        ]
    });
    report::table(&[header.map(String::from)].into_iter().chain(rows).collect::<Vec<_>>())
}

/// Each row is whole, so that the rows of several sweeps can be put together.
fn as_csv(sweep: &Sweep) -> Result<String> {
    let record = text::on_one_line(&sweep.describe());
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
