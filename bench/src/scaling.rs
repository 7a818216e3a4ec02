//! Cellerity beside itself: more threads, awkward sizes and other rules.

use std::thread;

use anyhow::{Result, ensure};

use crate::Bench;
use crate::measure::{Board, Unit, best_of, print_row, seconds};

const UPDATES: u64 = 1 << 32;

/// The second row of each size shows what the machine gives two threads that share nothing.
pub(crate) fn threads(bench: &Bench) -> Result<()> {
    for (side, updates, rounds) in
        [(4096, 1 << 34, 60), (16_384, 1 << 35, 40), (65_536, 1 << 37, 10)]
    {
        let board =
            |height, threads| Board::new("B3/S23", 'T', (side, height), &bench.options(threads));
        let (mut two, mut one) = (board(side, 2)?, board(side, 1)?);
        let (mut upper, mut lower) = (board(side / 2, 1)?, board(side / 2, 1)?);
        let mut halves = || {
            let both = || {
                thread::scope(|scope| {
                    let other = scope.spawn(|| upper.time_per_cell(updates / 2));
                    lower
                        .time_per_cell(updates / 2)
                        .and(other.join().expect("the thread has panicked"))
                        .map(drop)
                })
            };
            Ok(seconds(both)? / updates as f64)
        };
        let [two_threads, one_thread, apart] = best_of(
            rounds,
            [&mut || two.time_per_cell(updates), &mut || one.time_per_cell(updates), &mut halves],
        )?;
        ensure!(two.cells()? == one.cells()?, "two threads differ from one at {side}");

        let work = format!("Life, {side}² torus, two threads");
        print_row(&work, "one thread", Unit::SecondsPerCell, [two_threads, one_thread], Some(1.8));
        let work = "the same as two separate half-boards (control)";
        print_row(work, "one thread", Unit::SecondsPerCell, [apart, one_thread], None);
    }
    Ok(())
}

pub(crate) fn odd_sizes(bench: &Bench) -> Result<()> {
    for (width, height, side) in [(1000, 999, 1024), (4097, 4097, 4096)] {
        let mut odd = Board::checked("B3/S23", 'P', (width, height), &bench.options(1))?;
        let mut even = Board::checked("B3/S23", 'T', (side, side), &bench.options(1))?;
        let times =
            best_of(40, [&mut || odd.time_per_cell(UPDATES), &mut || even.time_per_cell(UPDATES)])?;
        let work = format!("Life, {width} x {height}, dead edges");
        print_row(&work, &format!("{side}² torus"), Unit::SecondsPerCell, times, Some(0.8));
    }
    Ok(())
}

/// All Life-like rules but Conway's run the same instructions, so one stands for all; the second
/// is there to show it.
pub(crate) fn rules(bench: &Bench) -> Result<()> {
    for (rule, target) in
        [("B36/S23", Some(0.4)), ("B1357/S02468", Some(0.4)), ("R1/T1/C3/NN", None)]
    {
        let mut other = Board::checked(rule, 'T', (1024, 1024), &bench.options(1))?;
        let mut life = Board::new("B3/S23", 'T', (1024, 1024), &bench.options(1))?;
        let times = best_of(
            40,
            [&mut || other.time_per_cell(UPDATES), &mut || life.time_per_cell(UPDATES)],
        )?;
        print_row(&format!("`{rule}`, 1024² torus"), "Life", Unit::SecondsPerCell, times, target);
    }
    Ok(())
}
