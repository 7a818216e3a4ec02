//! `cellerity render`.

mod html;

use std::io::{self, IsTerminal, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use cellerity::{Count, PictureFormat, Rect, Renderer, Rule, Theme, Universe};
use cellerity_player::text::parse_size;

use crate::args;
use crate::args::engine::EngineArgs;
use crate::args::start::StartArgs;
use crate::args::window::parse_window;
use crate::interrupt::{Interrupt, StopAt};
use crate::output::progress::{self, Progress};
use crate::output::target::Target;

const EXAMPLES: &str = "\
Examples:
  cellerity render pulsar -o pulsar.svg
  cellerity render acorn -g 5206 -o acorn.png
  cellerity render gosper-gun -g 2^42 -o far.png --size 800
  cellerity render gosper-gun --skip 300 -g 30 --window -2,-2,60,40 -o gun.gif
  cellerity render copperhead --theme dark -o ship.gif
  cellerity render --soup 300x200 --rule 313 --skip 600 -g 60 -o spirals.gif
  cellerity render --row 1 --rule W30 -g 250 -o rule30.png
  cellerity render r-pentomino -g 1200 --plot -o population.svg
  cellerity render gosper-gun -o gun.html";

/// Draw a pattern as PNG or SVG, or its run as a GIF, a plot or a page that plays
#[derive(clap::Args)]
#[command(after_help = args::pattern::after_help(EXAMPLES), group = args::start::required())]
pub(crate) struct Args {
    #[command(flatten)]
    start: StartArgs,

    /// The picture: .png, .svg, .gif or .html; - is standard output
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,

    /// png, svg, gif or html [default: from the output's extension]
    #[arg(short, long, value_parser = parse_format)]
    format: Option<Format>,

    /// How many steps to take: a still or a page shows the end, and a GIF or a plot the way there [default: 0
    /// for a still, 100 for a row, 1000 for a plot; for a GIF, a whole period that loops, or else 100]
    #[arg(short, long, value_name = "N", allow_negative_numbers = true)]
    generations: Option<Count>,

    /// Take this many steps first, unseen
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    skip: Option<Count>,

    /// Plot the population over the run, or that of each colour of a cyclic rule
    #[arg(long, conflicts_with_all = ["zoom", "window", "follow", "grid", "no_grid", "fps"])]
    plot: bool,

    #[command(flatten)]
    look: LookArgs,

    #[command(flatten)]
    engine: EngineArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Picture")]
struct LookArgs {
    /// In pixels [default: what the cells need, up to 1024x1024; 800x450 for a plot]
    #[arg(long, value_name = "WxH", value_parser = parse_size::<u32>)]
    size: Option<[u32; 2]>,

    /// Pixels to a cell's side: 8, 0.25, 1/4 or 1/2^30 [default: what fits]
    #[arg(short, long, value_parser = parse_zoom, allow_negative_numbers = true)]
    zoom: Option<f64>,

    /// Show these cells: left, top, width and height [default: all that there are]
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_window, allow_hyphen_values = true)]
    window: Option<Rect>,

    /// Move a GIF or a page along with the cells, which keeps a spaceship in place
    #[arg(long)]
    follow: bool,

    /// light or dark [default: light, or in a page the reader's]
    #[arg(long)]
    theme: Option<Theme>,

    /// Draw lines between cells of 3 pixels or more [default: from 6 up, except under a cyclic rule]
    #[arg(long, overrides_with = "no_grid")]
    grid: bool,

    /// Draw no lines between cells
    #[arg(long)]
    no_grid: bool,

    /// The generations from one frame or point to the next [default: one that gives at most 500
    /// steps in a GIF, 2000 in a plot; 1 in a page]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    step: Option<Count>,

    /// Frames a second: from 0.1 to 50 in a GIF, and a whole number from 1 to 60 in a page [default: 15]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    fps: Option<f64>,
}

#[derive(Clone, Copy)]
enum Format {
    Picture(PictureFormat),
    Html,
}

fn parse_format(text: &str) -> Result<Format> {
    match text.parse() {
        Ok(format) => Ok(Format::Picture(format)),
        Err(_) if matches!(&*text.to_lowercase(), "html" | "htm") => Ok(Format::Html),
        Err(_) => bail!("expected png, svg, gif or html"),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Still,
    Animation,
    Plot,
}

pub(crate) fn execute(args: &Args, interrupt: &Interrupt) -> Result<()> {
    let target = Target::prepare(&args.output)?;
    let format =
        args.format_for(&target).with_context(|| format!("cannot write {}", target.name()))?;
    let Format::Picture(format) = format else { return html::write(args, &target, interrupt) };
    let kind = match format {
        _ if args.plot => Kind::Plot,
        PictureFormat::Gif => Kind::Animation,
        _ => Kind::Still,
    };
    let renderer = args.look.renderer(kind)?;
    renderer.check()?;
    let options = args.engine.options();
    let line = if kind == Kind::Animation { None } else { args.start.line(&options)? };
    ensure!(
        line.is_none()
            || args.look.window.is_none()
            || args.generations.is_none() && args.skip.is_none(),
        "a row's --window gives the generations, so it takes no -g or --skip"
    );
    let usual =
        if line.is_some() && kind == Kind::Still { 100 } else { [0, 100, 1000][kind as usize] };
    let generations = args.generations.clone().unwrap_or(usual.into());
    let skipped = args.skip.clone().unwrap_or_default();
    let unseen = if kind == Kind::Still { &skipped + &generations } else { skipped.clone() };

    let draw = |renderer: &Renderer, universe: &Universe| {
        target.stream(interrupt, StopAt::FirstSignal, |output: &mut dyn Write| {
            let watch = watch(interrupt);
            match kind {
                Kind::Still => renderer.write_with(universe, format, output, watch),
                Kind::Animation if args.generations.is_none() => {
                    renderer.write_loop_with(universe, output, watch)
                }
                Kind::Animation => {
                    renderer.write_animation_with(universe, &generations, output, watch)
                }
                Kind::Plot => {
                    renderer.write_plot_with(universe, &generations, format, output, watch)
                }
            }
        })
    };
    if let Some(mut line) = line {
        let outcome = if kind == Kind::Plot {
            line.advance_with(&skipped, unseen_progress(line.rule(), line.generation(), &skipped))?;
            target.stream(interrupt, StopAt::FirstSignal, |output: &mut dyn Write| {
                renderer.write_row_plot(&mut line, &generations, format, output, watch(interrupt))
            })
        } else {
            let cone = line.light_cone(&unseen)?;
            let last_rows = Rect { y: (&skipped).into(), height: &generations + 1, ..cone };
            let area = args.look.window.clone().unwrap_or(last_rows);
            let last = (&area.y + &area.height).try_into().unwrap_or_default();
            let progress = unseen_progress(line.rule(), line.generation(), &last);
            let picture = line.picture(&area, progress).map_err(Into::into);
            picture.and_then(|picture| draw(&renderer.clone().with_window(area), &picture))
        };
        return outcome.map_err(|error| args.engine.with_hint(error));
    }
    // Only an engine keeps to a cap.
    if kind == Kind::Still
        && unseen == 0
        && !args.engine.has_cap()
        && let Some(pattern) = args.start.pattern_to_look_at(&options)?
    {
        return draw(&renderer, &pattern);
    }
    let outcome = args.start.universe(&options).and_then(|mut universe| {
        skip(&mut universe, unseen)?;
        draw(&renderer, &universe)
    });
    outcome.map_err(|error| args.engine.with_hint(error))
}

fn watch(interrupt: &Interrupt) -> impl FnMut(f64) -> ControlFlow<()> {
    let mut show = progress::drawing();
    move |done| {
        show(done);
        interrupt.flow()
    }
}

fn unseen_progress(
    rule: &Rule,
    first: &Count,
    last: &Count,
) -> impl FnMut(&Count) -> ControlFlow<()> + use<> {
    let mut progress = Progress::between(rule, first, last, false);
    move |generation| {
        progress.reached(generation);
        ControlFlow::Continue(())
    }
}

fn skip(universe: &mut Universe, generations: Count) -> Result<()> {
    let first = universe.generation();
    let progress = unseen_progress(universe.rule(), first, &(first + &generations));
    Ok(universe.advance_with(generations, progress)?)
}

impl Args {
    fn format_for(&self, target: &Target) -> Result<Format> {
        let extension = self.output.extension().unwrap_or_default().to_string_lossy();
        let format = match self.format {
            Some(format) => format,
            None if target.is_standard_output() => {
                bail!("--format has to say png, svg, gif or html")
            }
            None => parse_format(&extension)
                .ok()
                .context("the name must end in .png, .svg, .gif or .html")?,
        };
        let is_still = matches!(format, Format::Picture(PictureFormat::Png | PictureFormat::Svg));
        ensure!(!self.plot || is_still, "a plot is a PNG or an SVG, not a GIF or a page");
        let is_seen = target.is_standard_output() && io::stdout().is_terminal();
        ensure!(
            matches!(format, Format::Picture(PictureFormat::Svg)) || !is_seen,
            "it is a terminal; try `cellerity view`"
        );
        Ok(format)
    }
}

impl LookArgs {
    /// `None` if neither flag was given.
    fn grid(&self) -> Option<bool> {
        (self.grid || self.no_grid).then_some(self.grid)
    }

    fn renderer(&self, kind: Kind) -> Result<Renderer> {
        for (flag, is_given) in [
            ("--follow is for a GIF", self.follow),
            ("--fps is for a GIF", self.fps.is_some()),
            ("--step is for a GIF or a plot", self.step.is_some()),
        ] {
            ensure!(kind != Kind::Still || !is_given, "{flag}, and this is a still picture");
        }
        let renderer = Renderer::default()
            .with_theme(self.theme.unwrap_or(Theme::Light))
            .with_follow(self.follow);
        let renderer =
            self.size.into_iter().fold(renderer, |renderer, [w, h]| renderer.with_size(w, h));
        let renderer = self.zoom.into_iter().fold(renderer, Renderer::with_zoom);
        let renderer = self.window.clone().into_iter().fold(renderer, Renderer::with_window);
        let renderer = self.grid().into_iter().fold(renderer, Renderer::with_grid);
        let renderer = self.step.iter().fold(renderer, Renderer::with_step);
        Ok(self.fps.into_iter().fold(renderer, Renderer::with_fps))
    }
}

pub(crate) fn parse_zoom(text: &str) -> Result<f64> {
    let number = |text: &str| match text.split_once('^') {
        Some((base, exponent)) => {
            Some(base.trim().parse::<f64>().ok()?.powf(exponent.parse().ok()?))
        }
        None => text.trim().parse().ok(),
    };
    let (pixels, cells) = text.split_once('/').unwrap_or((text, "1"));
    let zoom = number(pixels).zip(number(cells)).map(|(pixels, cells)| pixels / cells);
    zoom.filter(|zoom| *zoom > 0.0).context("expected a number over 0, such as 8, 0.25 or 1/2^30")
}
