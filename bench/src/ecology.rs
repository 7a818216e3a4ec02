//! The stochastic lattice beside a plain loop in C, and its sweeps on several threads.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cellerity::ecology::{Lattice, Model, Movement};
use cellerity::{EngineKind, Options};

use crate::Bench;
use crate::measure::{Unit, best_of, print_row, process, seconds, seconds_at_once, thread_counts};

const ROUNDS: usize = 5;

/// What both sides are asked to run. They stop after each unit of time, to count the empty sites.
#[derive(Clone, Copy)]
struct Run {
    side: usize,
    mobility: f64,
    units: u32,
    seed: u64,
}

struct Outcome {
    seconds: f64,
    /// The mean share of empty sites over the later half of the run.
    empty: f64,
}

impl Run {
    fn start(self, options: &Options) -> Result<Lattice> {
        let mut model = Model::default();
        model.movement = Movement::Mobility(vec![self.mobility]);
        Ok(Lattice::new(&model, self.side, self.side, self.seed, options)?)
    }

    fn ours(self, options: &Options) -> Result<(Outcome, Lattice)> {
        let (mut lattice, mut shares) = (self.start(options)?, Vec::new());
        let seconds = seconds(|| {
            (1..=self.units).try_for_each(|unit| {
                lattice.advance_to(unit.into())?;
                shares.push(lattice.counts()[0] as f64 / self.side.pow(2) as f64);
                Ok(())
            })
        })?;
        let later = &shares[shares.len() / 2..];
        Ok((Outcome { seconds, empty: later.iter().sum::<f64>() / later.len() as f64 }, lattice))
    }

    fn theirs(self, plain: &Path) -> Result<Outcome> {
        let Self { side, mobility, units, seed } = self;
        let arguments = format!("{side} {mobility} {units} {seed}");
        let (_, printed) = process(Command::new(plain).args(arguments.split(' ')))?;
        let (seconds, empty) = printed.trim().split_once(' ').context("it prints two numbers")?;
        Ok(Outcome { seconds: seconds.parse()?, empty: empty.parse()? })
    }
}

pub(crate) fn steps(bench: &Bench) -> Result<()> {
    let (plain, options) = (bench.compile("plain_ecology")?, bench.options(1));

    for (side, mobility, units, target) in
        [(200, 1e-4, 1000, Some(5.0)), (100, 1e-5, 8000, None), (1000, 1e-5, 20, None)]
    {
        let run = Run { side, mobility, units, seed: 1 };
        compare_with_reference(run, &options)?;
        compare_with_plain(run, &options, &plain)?;

        let mut steps = 0;
        let mut ours = || {
            let (outcome, lattice) = run.ours(&options)?;
            // A lattice that one species has filled would take no more steps.
            ensure!(lattice.survivors() == 3, "{lattice:?} has lost a species");
            steps = lattice.steps();
            Ok(outcome.seconds)
        };
        let mut theirs = || Ok(run.theirs(&plain)?.seconds);
        let times = best_of(ROUNDS, [&mut ours, &mut theirs])?.map(|time| time / steps as f64);
        let work = format!("lattice, L = {side}, M = {mobility:e}");
        print_row(&work, "`plain_ecology.c`", Unit::SecondsPerStep, times, target);
    }
    Ok(())
}

fn compare_with_reference(run: Run, options: &Options) -> Result<()> {
    let brief = Run { units: 2, ..run };
    let (_, swift) = brief.ours(options)?;
    let (_, reference) = brief.ours(&options.clone().with_engine(EngineKind::Reference))?;
    ensure!(swift.states() == reference.states(), "{swift:?} differs from the reference");
    Ok(())
}

/// Their random numbers differ, so the two can agree only on average. Short runs are used, because
/// a few large spirals make long ones differ widely. Over four million sites, the standard error of
/// the difference is 0.0003.
fn compare_with_plain(run: Run, options: &Options, plain: &Path) -> Result<()> {
    let runs = 4_000_000 / run.side.pow(2);
    let mut difference = 0.0;
    for seed in 1..=runs as u64 {
        let short = Run { units: 20, seed, ..run };
        difference += (short.ours(options)?.0.empty - short.theirs(plain)?.empty) / runs as f64;
    }
    ensure!(difference.abs() < 0.001, "the shares of empty sites differ by {difference}");
    Ok(())
}

/// Whole processes. The second row of each pair shows what the machine gives as many processes that
/// share nothing.
pub(crate) fn threads(bench: &Bench) -> Result<()> {
    let sweep = |threads: u64| {
        let mut command = Command::new(&bench.program);
        command.args(
            "ecology sweep --size 40,60 --mobility 1e-4,2e-4,4e-4 --runs 150 --json".split(' '),
        );
        process(command.args([format!("--threads={threads}"), format!("--simd={}", bench.simd)]))
    };
    for count in thread_counts()? {
        let [mut of_many, mut of_one] = [String::new(), String::new()];
        let timed = |threads, results: &mut String| {
            let took;
            (took, *results) = sweep(threads)?;
            Ok(took)
        };
        let mut apart = || Ok(seconds_at_once(0..count, |_| sweep(1))? / count as f64);
        let [together, alone, apart] = best_of(
            ROUNDS,
            [&mut || timed(count, &mut of_many), &mut || timed(1, &mut of_one), &mut apart],
        )?;
        ensure!(of_many == of_one, "{count} threads differ from one");

        let (work, target) =
            (format!("`ecology sweep`, {count} threads"), (count == 2).then_some(1.9));
        print_row(&work, "one thread", Unit::Seconds, [together, alone], target);
        let work = format!("{count} such processes at once, for each (control)");
        print_row(&work, "one thread", Unit::Seconds, [apart, alone], None);
    }
    Ok(())
}
