//! The stochastic lattice beside a plain loop in C, and its sweeps on several threads.

use std::process::Command;
use std::thread;

use anyhow::{Context, Result, ensure};
use cellerity::ecology::{Lattice, Model, Movement};
use cellerity::{EngineKind, Options};

use crate::Bench;
use crate::measure::{Unit, best_of, print_row, process, seconds};

const ROUNDS: usize = 5;

/// Both sides stop after each unit of time, to count the empty sites.
pub(crate) fn steps(bench: &Bench) -> Result<()> {
    let plain = bench.file("plain_ecology");
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/plain_ecology.c");
    process(Command::new("cc").args(["-O2", source, "-o"]).arg(&plain))?;

    for (side, mobility, units, target) in
        [(200, 1e-4, 1000, Some(5.0)), (100, 1e-5, 8000, None), (1000, 1e-5, 20, None)]
    {
        let (mut model, options) = (Model::default(), bench.options(1));
        model.movement = Movement::Mobility(vec![mobility]);
        let start = |options: &Options| Lattice::new(&model, side, side, 1, options);
        let (mut swift, mut reference) =
            (start(&options)?, start(&options.clone().with_engine(EngineKind::Reference))?);
        swift.advance_to(2.0).and(reference.advance_to(2.0))?;
        ensure!(swift.states() == reference.states(), "{swift:?} differs from the reference");

        let (mut steps, mut our_empty, mut their_empty) = (0, 0.0, 0.0);
        let mut ours = || {
            let (mut lattice, mut empty) = (start(&options)?, Vec::new());
            let took = seconds(|| {
                (1..=units).try_for_each(|unit| {
                    lattice.advance_to(unit.into())?;
                    empty.push(lattice.counts()[0] as f64 / (side * side) as f64);
                    Ok(())
                })
            });
            // A lattice that one species has filled would take no more steps.
            ensure!(lattice.survivors() == 3, "{lattice:?} has lost a species");
            let later = &empty[empty.len() / 2..];
            (steps, our_empty) = (lattice.steps(), later.iter().sum::<f64>() / later.len() as f64);
            took
        };
        let mut theirs = || {
            let arguments = [side.to_string(), mobility.to_string(), units.to_string(), "1".into()];
            let (_, printed) = process(Command::new(&plain).args(arguments))?;
            let (took, empty) = printed.trim().split_once(' ').context("it prints two numbers")?;
            their_empty = empty.parse()?;
            Ok(took.parse()?)
        };
        let times = best_of(ROUNDS, [&mut ours, &mut theirs])?.map(|time| time / steps as f64);
        // Their random numbers differ, so they can agree only on average.
        ensure!(
            (our_empty - their_empty).abs() < 0.003,
            "{our_empty} of our sites are empty, and {their_empty} of the plain loop's"
        );
        let work = format!("lattice, L = {side}, M = {mobility:e}");
        print_row(&work, "`plain_ecology.c`", Unit::SecondsPerStep, times, target);
    }
    Ok(())
}

/// Whole processes. The second row of each pair shows what the machine gives as many processes that
/// share nothing.
pub(crate) fn threads(bench: &Bench) -> Result<()> {
    let sweep = |threads: usize| {
        let mut command = Command::new(&bench.program);
        command.args(
            "ecology sweep --size 40,60 --mobility 1e-4,2e-4,4e-4 --runs 150 --json".split(' '),
        );
        process(command.args([format!("--threads={threads}"), format!("--simd={}", bench.simd)]))
    };
    let cores = thread::available_parallelism()?.get().max(2);
    for count in (1..=cores.ilog2()).map(|power| 1 << power) {
        let [mut of_many, mut of_one] = [String::new(), String::new()];
        let timed = |threads, results: &mut String| {
            let took;
            (took, *results) = sweep(threads)?;
            Ok(took)
        };
        let mut apart = || {
            let all = seconds(|| {
                thread::scope(|scope| {
                    let copies: Vec<_> = (0..count).map(|_| scope.spawn(|| sweep(1))).collect();
                    copies
                        .into_iter()
                        .try_for_each(|copy| copy.join().expect("it has panicked").map(drop))
                })
            });
            Ok(all? / count as f64)
        };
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
