//! Life beside other programs.

use std::fs::File;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::Bench;
use crate::files::cells_of;
use crate::measure::{Board, Unit, best_of, print_row, process};

/// `avx23` has no torus. It steps a board with dead edges, less its top and bottom rows, so that is
/// the board on which the answers are compared. Our time is for the whole torus; its time is the
/// one that it reports, which leaves out loading.
pub(crate) fn lifealg(bench: &Bench, program: &Path) -> Result<()> {
    for (side, generations, rounds) in [(256, 65_536, 40), (1024, 4096, 40), (16_384, 64, 10)] {
        let (soup, updates) = (bench.file("lifealg.rle"), side * side * generations);
        let mut plane = Board::new("B3/S23", 'P', (side, side - 2), &bench.options(1))?.universe;
        plane.write_rle(File::create(&soup)?)?;
        plane.advance(generations)?;

        let mut command = Command::new(program);
        for (flag, value) in [("-w", side), ("-h", side), ("-m", generations), ("-i", generations)]
        {
            command.arg(flag).arg(value.to_string());
        }
        command.arg("-f").arg(&soup).arg("avx23");
        let mut peer = || {
            let (_, report) = process(&mut command)?;
            let after =
                |label| report.split_once(label).and_then(|(_, rest)| rest.split(' ').next());
            let (population, time) =
                after("Final pop is ").zip(after(" time ")).context("no result")?;
            ensure!(plane.population() == population.parse::<u64>()?, "avx23 differs at {side}");
            Ok(time.parse::<f64>()? / updates as f64)
        };
        let mut torus = Board::checked("B3/S23", 'T', (side, side), &bench.options(1))?;
        let times = best_of(rounds, [&mut || torus.time_per_cell(updates), &mut peer])?;
        print_row(
            &format!("Life, {side}² torus"),
            "lifealg `avx23`",
            Unit::SecondsPerCell,
            times,
            Some(1.5),
        );
    }
    Ok(())
}

/// Both read the same file and print no cells, and `bgolly` counts none. The cells are compared in
/// a run of their own.
pub(crate) fn golly(bench: &Bench) -> Result<()> {
    let soup = bench.file("golly.rle");
    Board::new("B3/S23", 'T', (1024, 1024), &bench.options(1))?
        .universe
        .write_rle(File::create(&soup)?)?;

    for generations in ["1000", "10000"] {
        let run = |mut command: Command, flags: &[&str], result: Option<&Path>| {
            command.args(flags).arg(generations);
            command.args(result.iter().flat_map(|path| ["-o".as_ref(), path.as_os_str()]));
            anyhow::Ok(process(command.arg(&soup))?.0)
        };
        let ours = |result| run(bench.command("run"), &["-g"], result);
        let golly = |result| run(Command::new("bgolly"), &["-q", "-q", "-m"], result);

        let results =
            ["ours", "golly"].map(|name| bench.file(&format!("{name}-{generations}.rle")));
        ours(Some(&results[0]))?;
        golly(Some(&results[1]))?;
        ensure!(cells_of(&results[0])? == cells_of(&results[1])?, "bgolly differs");

        let times = best_of(5, [&mut || ours(None), &mut || golly(None)])?;
        let work = format!("`run`, 1024² torus, {generations} generations, whole process");
        print_row(&work, "`bgolly`", Unit::Seconds, times, Some(100.0));
    }
    Ok(())
}
