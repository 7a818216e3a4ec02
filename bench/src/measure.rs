//! Timing, and printing a row.

use std::process::Command;
use std::thread;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use cellerity::{EngineKind, Grid, Options, Soup, Universe};

/// Something that can be timed again and again. It returns seconds.
pub(crate) type Side<'a> = &'a mut dyn FnMut() -> Result<f64>;

/// Each side's best time. They take turns, so that a slow spell of the machine hits them alike.
pub(crate) fn best_of<const N: usize>(rounds: usize, mut sides: [Side; N]) -> Result<[f64; N]> {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (side, best) in sides.iter_mut().zip(&mut best) {
            *best = best.min(side()?);
        }
    }
    Ok(best)
}

pub(crate) fn seconds(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    let start = Instant::now();
    work()?;
    Ok(start.elapsed().as_secs_f64())
}

/// 2, 4, 8 and so on, up to the machine's cores.
pub(crate) fn thread_counts() -> Result<Vec<u64>> {
    let cores = thread::available_parallelism()?.get().max(2);
    Ok((1..=cores.ilog2()).map(|power| 1 << power).collect())
}

/// The time that all parts take, each on a thread of its own.
pub(crate) fn seconds_at_once<P: Send, T: Send>(
    parts: impl IntoIterator<Item = P>,
    work: impl Fn(P) -> Result<T> + Sync,
) -> Result<f64> {
    seconds(|| {
        thread::scope(|scope| {
            let threads: Vec<_> =
                parts.into_iter().map(|part| scope.spawn(|| work(part))).collect();
            threads.into_iter().try_for_each(|part| part.join().expect("it has panicked").map(drop))
        })
    })
}

/// The time of a whole process, and what it printed, unless that was sent elsewhere.
pub(crate) fn process(command: &mut Command) -> Result<(f64, String)> {
    let start = Instant::now();
    let output = command.output().with_context(|| format!("cannot start {command:?}"))?;
    let seconds = start.elapsed().as_secs_f64();
    ensure!(
        output.status.success(),
        "{command:?}: {}: {}",
        output.status,
        String::from_utf8_lossy(&output.stderr)
    );
    Ok((seconds, String::from_utf8(output.stdout)?))
}

/// A soup that fills a bounded board.
pub(crate) struct Board {
    pub(crate) universe: Universe,
    cells: u64,
}

impl Board {
    /// `topology` is `T` or `P`.
    pub(crate) fn new(
        rule: &str,
        topology: char,
        (width, height): (u64, u64),
        options: &Options,
    ) -> Result<Self> {
        let rule = format!("{rule}:{topology}{width},{height}").parse()?;
        let universe =
            Universe::from_soup(&Soup::new(width, height)?.with_seed(1), &rule, options)?;
        Ok(Board { universe, cells: width * height })
    }

    /// The same, after some generations that are compared with the reference engine's.
    pub(crate) fn checked(
        rule: &str,
        topology: char,
        size: (u64, u64),
        options: &Options,
    ) -> Result<Self> {
        let mut board = Self::new(rule, topology, size, options)?;
        let mut reference =
            Self::new(rule, topology, size, &options.clone().with_engine(EngineKind::Reference))?;
        let generations = (20_000_000 / board.cells).clamp(8, 100);
        board.universe.advance(generations)?;
        reference.universe.advance(generations)?;
        ensure!(
            board.cells()? == reference.cells()?,
            "{:?} differs from the reference",
            board.universe
        );
        Ok(board)
    }

    /// Steps about `updates` cells, and returns the seconds for each.
    pub(crate) fn time_per_cell(&mut self, updates: u64) -> Result<f64> {
        let generations = (updates / self.cells).max(1).next_multiple_of(32);
        let elapsed = seconds(|| Ok(self.universe.advance(generations)?))?;
        Ok(elapsed / (generations * self.cells) as f64)
    }

    pub(crate) fn cells(&self) -> Result<Grid> {
        let area = self.universe.rule().topology().area().context("the board is bounded")?;
        Ok(self.universe.cells(&area)?)
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Unit {
    SecondsPerCell,
    SecondsPerSoup,
    SecondsEach,
    Seconds,
}

/// `times` are ours and the other side's. `target` is the least ratio of speeds wanted.
pub(crate) fn print_row(
    work: &str,
    beside: &str,
    unit: Unit,
    times: [f64; 2],
    target: Option<f64>,
) {
    let figures = times.map(|seconds| match unit {
        Unit::SecondsPerCell => format!("{:.0} G/s", 1e-9 / seconds),
        Unit::SecondsPerSoup => format!("{:.0} soups/s", 1.0 / seconds),
        Unit::SecondsEach => format!("{:.0}/s", 1.0 / seconds),
        Unit::Seconds => time(seconds),
    });
    print(work, beside, figures, times[1] / times[0], target);
}

pub(crate) fn print_ratio(work: &str, beside: &str, ratio: f64, target: f64) {
    print(work, beside, Default::default(), ratio, Some(target));
}

fn print(work: &str, beside: &str, [ours, theirs]: [String; 2], ratio: f64, target: Option<f64>) {
    let target = target.map_or(String::new(), |target| {
        format!("{target}: {}", if ratio >= target { "met" } else { "**missed**" })
    });
    let digits = if ratio < 10.0 { 2 } else { 0 };
    println!("| {work} | {ours} | {beside} | {theirs} | {ratio:.digits$} | {target} |");
}

/// The geometric mean.
pub(crate) fn mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}

pub(crate) fn time(seconds: f64) -> String {
    match seconds {
        ..0.0001 => format!("{:.1} µs", 1e6 * seconds),
        ..0.001 => format!("{:.2} ms", 1e3 * seconds),
        ..1.0 => format!("{:.1} ms", 1e3 * seconds),
        _ => format!("{seconds:.2} s"),
    }
}
