//! The other rule families beside `bgolly`.

use std::fs::{self, File};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cellerity::{EngineKind, Line, Row, Rule, Soup, Universe};

use crate::Bench;
use crate::files::cells_of;
use crate::jobs::{Job, MEMORY_MIB};
use crate::measure::{Board, Unit, best_of, print_ratio, print_row, process, seconds, time};

const GOLLY: &str = "/usr/share/golly";
const SIDE: u64 = 1024;

fn bgolly(algorithm: &str) -> Command {
    let mut command = Command::new("bgolly");
    command.args([
        "-a",
        algorithm,
        "-s",
        &format!("{GOLLY}/Rules/"),
        "-M",
        &MEMORY_MIB.to_string(),
    ]);
    command
}

/// Seconds for `generations` of one soup: our whole process, and bgolly's less what it takes to load
/// and save.
fn race(bench: &Bench, rule: &str, algorithm: &str, generations: u64) -> Result<[f64; 2]> {
    let folders = [Path::new(GOLLY).join("Rules")];
    let (rule, soup) =
        (Rule::parse_in(&format!("{rule}:T{SIDE}"), &folders)?, bench.file("family.rle"));
    Universe::from_soup(&Soup::new(SIDE, SIDE)?.with_seed(1), &rule, &bench.options(1))?
        .write_rle(File::create(&soup)?)?;
    let results = ["ours.rle", "golly.rle"].map(|name| bench.file(name));

    let ours = |flags: &[&str]| {
        let mut command = bench.command("run");
        command
            .arg(&soup)
            .arg("--rules-dir")
            .arg(&folders[0])
            .args(["-g", &generations.to_string()]);
        process(command.args(flags))
    };
    let golly = |generations: u64| {
        let _ = fs::remove_file(&results[1]);
        let mut command = bgolly(algorithm);
        command.args(["-q", "-q", "-m", &generations.to_string(), "-o"]).arg(&results[1]);
        anyhow::Ok(process(command.arg(&soup))?.0)
    };
    let [idle] = best_of(3, [&mut || golly(0)])?;
    let [ours_seconds, golly_seconds] =
        best_of(3, [&mut || Ok(ours(&[])?.0), &mut || golly(generations)])?;
    ours(&["-o", results[0].to_str().context("the path is not text")?])?;
    ensure!(cells_of(&results[0])? == cells_of(&results[1])?, "bgolly differs in {rule}");
    Ok([ours_seconds, golly_seconds - idle])
}

/// Each of Hensel's shapes is in it with a chance of a half. It has no B0.
pub(crate) fn isotropic(rng: &mut fastrand::Rng) -> String {
    const SHAPES: [&str; 8] =
        ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce", " "];
    let mut half = || -> String {
        let shapes = (1..)
            .zip(SHAPES)
            .flat_map(|(count, all)| all.chars().map(move |one| format!("{count}{one}")));
        shapes.filter(|_| rng.bool()).collect()
    };
    format!("B{}/S{}", half(), half())
}

pub(crate) fn soups(bench: &Bench) -> Result<()> {
    for (name, rule, algorithm, generations, target) in [
        ("Day & Night", "Day & Night", "QuickLife", 5000, 60.0),
        ("Generations `345/2/4`", "345/2/4", "Generations", 3000, 500.0),
        ("Bugs", "Bugs", "Larger than Life", 5000, 40.0),
        ("WireWorld", "WireWorld", "RuleLoader", 200, 10.0),
        ("Langton's loops", "Langtons-Loops", "RuleLoader", 500, 10.0),
    ] {
        let times = race(bench, rule, algorithm, generations)?;
        let work = format!("{name}, {generations} generations");
        print_row(&work, &format!("`bgolly`, {algorithm}"), Unit::Seconds, times, Some(target));
    }

    let (rng, mut races, mut slowest_start) = (&mut fastrand::Rng::with_seed(1), Vec::new(), 0f64);
    for _ in 0..10 {
        let rule = isotropic(rng);
        races.push(race(bench, &rule, "QuickLife", 2000)?);
        let start = || {
            seconds(|| {
                Ok(Board::new(&rule, 'T', (SIDE, SIDE), &bench.options(1))?.universe.advance(1)?)
            })
        };
        slowest_start = slowest_start.max(best_of(3, [&mut { start }])?[0]);
    }
    races.sort_by(|one, other| (one[1] / one[0]).total_cmp(&(other[1] / other[0])));
    let work = "isotropic, 2000 generations, the lower median of ten random rules";
    print_row(work, "`bgolly`, QuickLife", Unit::Seconds, races[4], Some(20.0));
    print_ratio(
        &format!("the slowest of them to its first step: {}", time(slowest_start)),
        "50 ms",
        0.05 / slowest_start,
        1.0,
    );

    let board = |rule| Board::checked(rule, 'T', (SIDE, SIDE), &bench.options(1));
    let (mut cyclic, mut life) = (board("R1/T3/C3/NM")?, board("B3/S23")?);
    let times =
        best_of(40, [&mut || cyclic.time_per_cell(1 << 30), &mut || life.time_per_cell(1 << 30)])?;
    print_row("`R1/T3/C3/NM`", "our Life", Unit::SecondsPerCell, times, Some(0.25));
    Ok(())
}

/// Whole processes that take ten generations of a small pattern, in the rules that take longest to compile.
pub(crate) fn table_starts(bench: &Bench) -> Result<()> {
    for name in ["Tempesti-Loop", "Perrier-Loop", "Evoloop", "Langtons-Loops"] {
        let file = Path::new(GOLLY).join(format!("Patterns/Loops/{name}.rle"));
        let job = Job::new(format!("`{name}.rle`, 10 generations"), file, 10);
        let mut ours = || Ok(job.run(bench, EngineKind::Auto, 1)?.seconds);
        let times = best_of(20, [&mut ours, &mut || golly_seconds("RuleLoader", &job)])?;
        print_row(&job.name, "`bgolly`, RuleLoader", Unit::Seconds, times, Some(1.0));
    }
    Ok(())
}

fn golly_seconds(algorithm: &str, job: &Job) -> Result<f64> {
    let (seconds, text) =
        process(bgolly(algorithm).args(["-m", &job.generations.to_string()]).arg(&job.file))?;
    let last = text.lines().last().and_then(|line| line.split_once(": "));
    job.check(last.context("bgolly gave no population")?.1.replace(',', "").parse()?)?;
    Ok(seconds)
}

/// The largest files of three different rule tables in Golly's collection.
pub(crate) fn hashlife(bench: &Bench) -> Result<()> {
    let patterns = [
        ("Goucher's replicator (Codd)", "Self-Rep/Codd/Goucher-replicator.mc.gz", 24),
        ("Devore's replicator", "Self-Rep/Devore/Devore-rep.rle", 22),
        ("the WireWorld prime computer", "WireWorld/primes.mc", 22),
    ];
    hashlife_beside(bench, "RuleLoader", patterns)
}

/// A replicator in each of the three von Neumann machines.
pub(crate) fn replicators(bench: &Bench) -> Result<()> {
    let patterns = [
        ("the small replicator (`JvN29`)", "Self-Rep/JvN/small-JvN-self-replicator.rle", 15),
        ("Nobili and Pesavento's replicator", "Self-Rep/JvN/NP-replicator.rle.gz", 24),
        ("Hutton's replicator", "Self-Rep/JvN/Hutton-replicator.rle", 15),
    ];
    hashlife_beside(bench, "JvN", patterns)
}

/// Each pattern is a name, a path in Golly's collection, and the exponent of its generations.
fn hashlife_beside(bench: &Bench, algorithm: &str, patterns: [(&str, &str, u32); 3]) -> Result<()> {
    for (name, path, exponent) in patterns {
        let file = Path::new(GOLLY).join("Patterns").join(path);
        let job = Job::new(format!("{name}, 2^{exponent}"), file, 1 << exponent);
        let mut ours = || Ok(job.run(bench, EngineKind::HashLife, 1)?.seconds);
        let times = best_of(5, [&mut ours, &mut || golly_seconds(algorithm, &job)])?;
        print_row(&job.name, &format!("`bgolly`, {algorithm}"), Unit::Seconds, times, Some(2.0));
    }
    Ok(())
}

/// Rules that `bgolly` 3.3 lacks, each with the share of Life's speed that it should have.
pub(crate) fn beside_life(bench: &Bench) -> Result<()> {
    let board = |rule| Board::checked(rule, 'T', (SIDE, SIDE), &bench.options(1));
    let mut life = board("B3/S23")?;
    for (name, rule, target) in [
        ("Margolus: Critters", "Critters", 0.5),
        ("Margolus: a table with no symmetry", "M0,8,4,3,2,7,9,5,1,6,14,11,12,10,13,6", 0.5),
        ("alternating `B3/S1237\\|B2/S`", "B3/S1237|B2/S", 0.1),
        ("hexagonal `B2o/S2m34H`", "B2o/S2m34H", 0.1),
        ("triangular `B456/S34L`", "B456/S34L", 0.1),
        ("HROT `r2b000018s0000f0`", "r2b000018s0000f0", 0.1),
        ("Weighted Life: Fleas", "Fleas", 0.1),
        ("General binary: Fallski", "Fallski", 0.1),
        ("LifeSuper", "LifeSuper", 0.02),
    ] {
        let (mut other, updates) = (board(rule)?, (target * (1u64 << 32) as f64) as u64);
        let times = best_of(
            100,
            [&mut || other.time_per_cell(updates), &mut || life.time_per_cell(1 << 31)],
        )?;
        print_row(name, "our Life", Unit::SecondsPerCell, times, Some(target));
    }
    Ok(())
}

/// Rule 30 on a ring, which is compared with the reference engine first.
pub(crate) fn ring(bench: &Bench) -> Result<()> {
    const CELLS: u64 = 1_000_000;
    const GENERATIONS: u64 = 1 << 13;
    let (rule, row) = (format!("W30:T{CELLS},0").parse()?, Row::random(&Soup::new(CELLS, 1)?));
    let mut line = Line::new(&row, &rule, &bench.options(1))?;
    let mut reference =
        Line::new(&row, &rule, &bench.options(1).with_engine(EngineKind::Reference))?;
    let [ours, expected] = [&mut line, &mut reference]
        .map(|line| line.advance(600).and_then(|()| line.cells(0, CELLS as usize)));
    ensure!(ours? == expected?, "the ring differs from the reference");

    let mut life = Board::checked("B3/S23", 'T', (SIDE, SIDE), &bench.options(1))?;
    let mut ring =
        || Ok(seconds(|| Ok(line.advance(GENERATIONS)?))? / (GENERATIONS * CELLS) as f64);
    let times = best_of(100, [&mut ring, &mut || life.time_per_cell(1 << 31)])?;
    print_row(
        "rule 30 on a ring of 10^6 cells",
        "our Life",
        Unit::SecondsPerCell,
        times,
        Some(3.0),
    );
    Ok(())
}
