//! A run of one row. It holds only the present row, and prints what is wanted of the others as it goes.

use std::fmt::Write;
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use cellerity::{Coordinate, Count, Error, Line, Rect, Stops};
use cellerity_player::text::abridged;

use super::{Args, series};
use crate::args::window::{parse_coordinate, parse_window};
use crate::interrupt::{Interrupt, StopAt};
use crate::output::progress::Progress;
use crate::output::report;
use crate::output::rows::Rows;
use crate::output::summary::Summary;

/// The most columns and rows of a diagram that is shown unasked.
const SMALL_DIAGRAM: [u64; 2] = [201, 101];

#[derive(clap::Args)]
#[command(next_help_heading = "Row")]
#[group(id = "part", multiple = false, requires = "row", conflicts_with_all = ["pattern", "soup", "json", "every", "output", "checkpoint"])]
pub(super) struct PartArgs {
    /// Print every row as digits, in place of the summary
    #[arg(long)]
    diagram: bool,

    /// Print the states of the cell at X in every generation, as one line; 0 is the middle
    #[arg(long, value_name = "X", value_parser = parse_coordinate, allow_hyphen_values = true)]
    column: Option<Coordinate>,

    /// Print only this part of the diagram: left, first generation, width and number of rows
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_window, allow_hyphen_values = true, conflicts_with_all = ["generations", "until"])]
    window: Option<Rect>,
}

pub(super) fn execute(args: &Args, line: Line, interrupt: &Interrupt) -> Result<()> {
    let steps = args.generations.clone().or(args.until.clone()).unwrap_or_default();
    let mut run = RowRun { line, rows: Rows::new(), interrupt };
    let outcome = interrupt.deferred(StopAt::FirstSignal, || run.go(args, steps));
    let has_reader_left = run.rows.have_failed();
    run.rows.finish()?;
    match outcome {
        Err(error) if super::is_cancellation(&error) && has_reader_left => Ok(()),
        Err(error) if super::is_cancellation(&error) => {
            Err(anyhow!("stopped at generation {}", abridged(run.line.generation())))
        }
        outcome => outcome.map_err(|error| args.engine.with_hint(error)),
    }
}

struct RowRun<'a> {
    line: Line,
    rows: Rows,
    interrupt: &'a Interrupt,
}

/// How states are written.
#[derive(Clone, Copy, PartialEq)]
enum Style {
    Rows,
    /// With no line breaks.
    Column,
    /// With a dot for state 0.
    Picture,
}

impl RowRun<'_> {
    fn go(&mut self, args: &Args, steps: Count) -> Result<()> {
        let cone = self.line.light_cone(&steps)?;
        match (&args.part, &args.every) {
            (PartArgs { diagram: true, .. }, _) => self.print(&cone, Style::Rows),
            (PartArgs { window: Some(window), .. }, _) => self.print(window, Style::Rows),
            (PartArgs { column: Some(x), .. }, _) => {
                self.print(&Rect { x: x.clone(), width: 1.into(), ..cone }, Style::Column)
            }
            (_, Some(interval)) => self.print_populations(&steps, interval),
            _ => {
                let start = Instant::now();
                if !args.json && cone.width <= SMALL_DIAGRAM[0] && cone.height <= SMALL_DIAGRAM[1] {
                    self.print(&cone, Style::Picture)?;
                    self.rows.print("\n");
                    self.rows.flush();
                }
                let outcome = self.advance_to(&steps, false);
                report::print(
                    &self.summary(start.elapsed().as_secs_f64())?.into_string(args.json),
                )?;
                outcome
            }
        }
    }

    fn advance_to(&mut self, last: &Count, prints_rows: bool) -> Result<()> {
        let RowRun { line, interrupt, .. } = self;
        let mut progress = Progress::between(line.rule(), line.generation(), last, prints_rows);
        Ok(line.advance_with(last - line.generation(), |generation| {
            progress.reached(generation);
            interrupt.flow()
        })?)
    }

    fn print(&mut self, area: &Rect, style: Style) -> Result<()> {
        let first = Count::try_from(area.y.clone())
            .ok()
            .context("a window's first generation is 0 or more")?;
        ensure!(
            area.width > 0 && area.height > 0,
            "a window must be at least one cell wide and high"
        );
        let width = area.width.to_u64().filter(|&width| width <= 1 << 32);
        let width = width.context(
            "the rows would be over 2^32 cells wide; --window and --column print a part",
        )?;
        self.advance_to(&first, false)?;

        let RowRun { line, rows, interrupt } = self;
        let (are_numbers, mut text) = (line.rule().colours() > 36, String::new());
        let mut progress = Progress::between(line.rule(), &first, &(&first + &area.height), true);
        let mut generation = first;
        let mut print_row = |states: &[u8]| {
            // A long row is printed in pieces, so that its text takes no memory.
            for (piece, states) in states.chunks(1 << 16).enumerate() {
                if piece > 0 {
                    rows.print(&text);
                }
                text.clear();
                for &state in states {
                    match char::from_digit(state.into(), 36).filter(|_| !are_numbers) {
                        Some('0') if style == Style::Picture => text.push('.'),
                        Some(digit) => text.push(digit),
                        None => _ = write!(text, "{state} "),
                    }
                }
            }
            if style != Style::Column {
                text.truncate(text.trim_end().len());
                text.push('\n');
            }
            rows.print(&text);
            progress.reached(&generation);
            generation += 1;
            if rows.have_failed() { ControlFlow::Break(()) } else { interrupt.flow() }
        };
        let flow = print_row(&line.cells(&area.x, width as usize)?);
        let outcome = match flow {
            ControlFlow::Continue(()) => {
                line.for_each_row(&area.x, width as usize, &area.height - 1, print_row)
            }
            ControlFlow::Break(()) => Err(Error::Cancelled),
        };
        if style == Style::Column {
            rows.print("\n");
        }
        Ok(outcome?)
    }

    fn print_populations(&mut self, last: &Count, interval: &Count) -> Result<()> {
        self.rows.print(&series::header(0));
        for stop in Stops::new(0, last, interval)? {
            self.advance_to(&stop, true)?;
            self.rows.print(&series::csv_row(&stop, &self.line.population()?, &[]));
            if self.rows.have_failed() || self.interrupt.is_requested() {
                return Err(Error::Cancelled.into());
            }
        }
        Ok(())
    }

    fn summary(&self, seconds: f64) -> Result<Summary> {
        let line = &self.line;
        let mut summary =
            Summary::new(line.rule(), line.generation(), &line.population()?, line.bounding_box()?);
        summary.add_engine(line.engine_kind(), "", seconds);
        Ok(summary)
    }
}
