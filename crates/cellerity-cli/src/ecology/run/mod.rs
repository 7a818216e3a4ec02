//! `cellerity ecology run`.

mod course;
mod outputs;
mod series;

use std::io;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, bail, ensure};
use cellerity::ecology::{Lattice, Time};
use cellerity::{Renderer, Theme};

use self::course::Course;
use self::outputs::Outputs;
use super::LatticeEngineArgs;
use super::model_args::CONVENTIONS;
use super::start_args::StartArgs;
use super::text::{self, to_digits};
use crate::interrupt::Interrupt;
use crate::render::parse_zoom;
use crate::report::{self, StyleArgs, number};

const EXAMPLES: &str = "\
Examples:
  cellerity ecology run --size 300 --mobility 1e-5 --skip 800 --time 1000 -o spirals.gif
  cellerity ecology run --size 100 --mobility 1e-3 --time N --survivors 1 --plot densities.png
  cellerity ecology run --model lotka-volterra --selection 1:0.5:1 --every 10 --csv
  cellerity ecology run --rule RPSLS --at 10,100,1000 -o 'at-{t}.png' -o end.rle
  cellerity ecology run end.rle --exchange 2.5 --seed 2 --json";

/// Make one run: densities over time, extinction times, snapshots and a GIF
#[derive(clap::Args)]
#[command(after_help = format!("{CONVENTIONS}\n\n{EXAMPLES}"))]
#[command(mut_arg("csv", |csv| csv.help("Print the densities as CSV, as they come")))]
#[command(mut_arg("threads", |threads| threads.hide(true)))]
pub(super) struct Args {
    #[command(flatten)]
    start: StartArgs,

    /// How long to run: 500, or N or 10N for N sites
    #[arg(
        short,
        long,
        default_value = "1000",
        allow_hyphen_values = true,
        help_heading = "Course"
    )]
    time: Time,

    /// Stop early, once no more than this many species are left
    #[arg(long, value_name = "N", allow_negative_numbers = true, help_heading = "Course")]
    survivors: Option<usize>,

    /// The time from one row, point or frame to the next [default: a round one that gives at most 200;
    /// with --survivors, it starts at 1 and grows]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true, help_heading = "Course")]
    every: Option<Time>,

    /// The time of the first of those
    #[arg(
        long,
        value_name = "TIME",
        default_value = "0",
        allow_hyphen_values = true,
        help_heading = "Course"
    )]
    skip: Time,

    /// The times of the snapshots [default: those of the rows]
    #[arg(
        long,
        value_name = "TIMES",
        value_delimiter = ',',
        allow_hyphen_values = true,
        help_heading = "Course"
    )]
    at: Vec<Time>,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    engine: LatticeEngineArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// Save the densities (.csv), the summary (.json), an animation (.gif), or the last lattice (.png,
    /// .svg, .rle, .mc). With {t} for the time in its name, a lattice is saved for each snapshot. It can
    /// be given again
    #[arg(short, long, value_name = "FILE")]
    output: Vec<PathBuf>,

    /// Plot the densities over time, as .png or .svg
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    style: StyleArgs,

    /// Pixels to a site's side: 4 or 1/2 [default: what fits in 1024; in a GIF, 600]
    #[arg(short, long, value_parser = parse_zoom, allow_negative_numbers = true)]
    zoom: Option<f64>,

    /// light or dark
    #[arg(long, default_value = "light")]
    theme: Theme,

    /// A GIF's frames a second, from 0.1 to 50 [default: 15]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    fps: Option<f64>,
}

impl OutputArgs {
    fn renderer(&self, lattice: &Lattice) -> Result<Renderer> {
        let renderer = Renderer::default().with_theme(self.theme).with_comment(lattice.describe());
        let renderer = self.zoom.into_iter().fold(renderer, Renderer::with_zoom);
        let renderer = self.fps.into_iter().fold(renderer, Renderer::with_fps);
        Ok(renderer.check().map(|()| renderer)?)
    }
}

pub(super) fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let lattice = args.start.lattice(&args.engine.options())?;
    let outputs = Outputs::prepare(&args.output, &lattice)?;
    ensure!(
        args.at.is_empty() || outputs.has_snapshots(),
        "--at needs an output with {{t}} in its name, such as -o 'at-{{t}}.png'"
    );
    let (mut course, start) = (Course::new(args, lattice, &outputs, interrupt)?, Instant::now());
    // A file that cannot be written costs neither the run nor the other files.
    let animated = outputs.animate(&mut course, interrupt);
    let (lattice, series, snapshots) = course.finish()?;
    let seconds = start.elapsed().as_secs_f64();
    let saved = animated.and(snapshots).and(outputs.save(&lattice, &series, interrupt));
    match args.output.style {
        StyleArgs { csv: true, .. } => {}
        StyleArgs { json: true, .. } => {
            lattice.write_summary(io::stdout()).context("cannot write to standard output")?;
        }
        _ => report::print(&summary(&lattice, seconds))?,
    }
    saved?;
    if interrupt.was_pressed() {
        bail!("stopped at time {}, where the results end", to_digits(lattice.time(), 7));
    }
    Ok(())
}

fn summary(lattice: &Lattice, seconds: f64) -> String {
    let mut rows = vec![["species", "density", "died out at"].map(String::from)];
    let fates = lattice.densities().into_iter().zip(lattice.extinction_times());
    for (name, (density, time)) in lattice.model().names().into_iter().zip(fates) {
        let time = time.map(|time| to_digits(time, 7).to_string());
        rows.push([name, format!("{density:.4}"), time.unwrap_or_default()]);
    }
    let empty = lattice.counts()[0] as f64 / lattice.states().len() as f64;
    rows.push(["empty".into(), format!("{empty:.4}"), String::new()]);
    let (time, steps) = (to_digits(lattice.time(), 7), number(lattice.steps()));
    let record =
        format!("{}\ntime: {time}, after {steps} steps in {seconds:.3} s", lattice.describe());
    format!("{}\n{}", text::aligned(&record), report::table(&rows))
}
