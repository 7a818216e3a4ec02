//! Cellerity beside itself: more threads, awkward sizes and other rules.

use anyhow::{Result, ensure};
use cellerity::InstructionSet;

use crate::Bench;
use crate::families::isotropic;
use crate::measure::{Board, Unit, best_of, print_row, seconds_at_once, thread_counts};

const UPDATES: u64 = 1 << 32;

/// On 2, 4, 8 and so on, up to the machine's cores. The second row of each pair shows what the
/// machine gives as many threads that share nothing.
pub(crate) fn threads(bench: &Bench) -> Result<()> {
    for (side, updates, rounds) in
        [(4096, 1 << 34, 60), (16_384, 1 << 35, 40), (65_536, 1 << 37, 10)]
    {
        for count in thread_counts()? {
            let rounds = if count == 2 { rounds } else { rounds / 2 };
            compare_threads(bench, count, side, updates, rounds)?;
        }
    }
    Ok(())
}

fn compare_threads(
    bench: &Bench,
    count: u64,
    side: u64,
    updates: u64,
    rounds: usize,
) -> Result<()> {
    let board =
        |height, threads| Board::new("B3/S23", 'T', (side, height), &bench.options(threads));
    let (mut many, mut one) = (board(side, count as usize)?, board(side, 1)?);
    let mut parts = (0..count).map(|_| board(side / count, 1)).collect::<Result<Vec<_>>>()?;
    let mut apart = || {
        let all = seconds_at_once(&mut parts, |part| part.time_per_cell(updates / count))?;
        Ok(all / updates as f64)
    };
    let [together, alone, apart] = best_of(
        rounds,
        [&mut || many.time_per_cell(updates), &mut || one.time_per_cell(updates), &mut apart],
    )?;
    ensure!(many.cells()? == one.cells()?, "{count} threads differ from one at {side}");

    let (work, target) =
        (format!("Life, {side}² torus, {count} threads"), (count == 2).then_some(1.8));
    print_row(&work, "one thread", Unit::SecondsPerCell, [together, alone], target);
    let work = format!("the same as {count} separate boards (control)");
    print_row(&work, "one thread", Unit::SecondsPerCell, [apart, alone], None);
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
    let board = |size| Board::new("B3/S23", 'T', size, &bench.options(1));
    let (mut wide, mut square) = (board((1_000_000, 2048))?, board((45_056, 45_056))?);
    let times =
        best_of(5, [&mut || wide.time_per_cell(1 << 37), &mut || square.time_per_cell(1 << 37)])?;
    // The reference would take hours. Threads cut the board in another way.
    let mut other = Board::new("B3/S23", 'T', (1_000_000, 2048), &bench.options(3))?;
    other.universe.advance(wide.universe.generation())?;
    ensure!(wide.cells()? == other.cells()?, "the wide board differs on three threads");
    print_row(
        "Life, 1,000,000 x 2048 torus",
        "45,056² torus",
        Unit::SecondsPerCell,
        times,
        Some(0.8),
    );
    Ok(())
}

/// The boards have run for long enough to have been given their best code.
pub(crate) fn rules(bench: &Bench) -> Result<()> {
    for (rule, target) in [
        ("HighLife", Some(0.74)),
        ("Day & Night", Some(0.74)),
        ("B35678/S5678", None),
        ("R1/T1/C3/NN", None),
    ] {
        let mut other = Board::checked(rule, 'T', (1024, 1024), &bench.options(1))?;
        let mut life = Board::new("B3/S23", 'T', (1024, 1024), &bench.options(1))?;
        let times = best_of(
            40,
            [&mut || other.time_per_cell(UPDATES), &mut || life.time_per_cell(UPDATES)],
        )?;
        print_row(&format!("`{rule}`, 1024² torus"), "Life", Unit::SecondsPerCell, times, target);
    }

    let (rng, mut all) = (&mut fastrand::Rng::with_seed(1), Vec::new());
    for _ in 0..9 {
        let board = |rule: &str| Board::checked(rule, 'T', (1024, 1024), &bench.options(1));
        let (mut other, mut life) = (board(&isotropic(rng))?, board("B3/S23")?);
        all.push(best_of(
            8,
            [&mut || other.time_per_cell(UPDATES), &mut || life.time_per_cell(UPDATES)],
        )?);
    }
    all.sort_by(|one, other| (one[0] / one[1]).total_cmp(&(other[0] / other[1])));
    let target = if bench.simd == InstructionSet::Avx512 { 0.143 } else { 0.2 };
    print_row(
        "the median of nine random isotropic rules",
        "Life",
        Unit::SecondsPerCell,
        all[4],
        Some(target),
    );
    Ok(())
}

/// `portable` has no machine code, and vectors of half the width.
pub(crate) fn interpreter(bench: &Bench) -> Result<()> {
    if InstructionSet::available().all(|set| set != InstructionSet::Avx2) {
        return Ok(());
    }
    let random = isotropic(&mut fastrand::Rng::with_seed(1));
    for (name, rule) in [
        ("a random isotropic rule", &*random),
        ("`345/2/4`", "345/2/4"),
        ("WireWorld", "WireWorld"),
        ("LifeHistory", "LifeHistory"),
    ] {
        let board = |set| {
            Board::checked(rule, 'T', (1024, 1024), &bench.options(1).with_instruction_set(set))
        };
        let (mut portable, mut avx2) =
            (board(InstructionSet::Portable)?, board(InstructionSet::Avx2)?);
        let times = best_of(
            10,
            [&mut || portable.time_per_cell(UPDATES / 16), &mut || avx2.time_per_cell(UPDATES)],
        )?;
        print_row(&format!("{name}, interpreted"), "AVX2", Unit::SecondsPerCell, times, Some(0.2));
    }
    Ok(())
}
