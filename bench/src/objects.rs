//! Matching, splitting and colliding, beside lifelib. Neither side's time includes reading a file.

use std::collections::BTreeMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use cellerity::{
    Collisions, Limits, Options, Pattern, PatternFile, Rule, Search, Soup, Symmetry, Target,
    Universe,
};

use crate::Bench;
use crate::measure::{Unit, best_of, print_row, process, seconds};

fn one_thread(bench: &Bench) -> Options {
    Options::default().with_threads(1).with_instruction_set(bench.simd)
}

fn go_on() -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// Returns the seconds, and puts the lines of the answer in `answer`.
fn lifelib(
    bench: &Bench,
    question: &str,
    file: &Path,
    more: &[&str],
    answer: &mut Vec<String>,
) -> Result<f64> {
    let mut command = Command::new(&bench.python);
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/time_objects.py"));
    let (_, printed) = process(command.arg(question).arg(file).args(more))?;
    let mut lines = printed.split_once("seconds ").context("lifelib gave no time")?.1.lines();
    let seconds = lines.next().unwrap_or_default().parse()?;
    *answer = lines.map(String::from).collect();
    Ok(seconds)
}

fn numbers(line: &str) -> Vec<i64> {
    line.split(' ').filter_map(|number| number.parse().ok()).collect()
}

/// The two programs place a macrocell file differently, so places are compared from the least of them.
fn from_least(mut places: Vec<Vec<i64>>) -> Vec<Vec<i64>> {
    places.sort_unstable();
    let least = places.first().cloned().unwrap_or_default();
    places.iter_mut().for_each(|place| (0..2).for_each(|axis| place[axis] -= least[axis]));
    places
}

fn box_of(cells: &Pattern) -> Vec<i64> {
    let area = cells.bounding_box().unwrap_or_default();
    numbers(&format!("{} {} {} {} {}", area.x, area.y, area.width, area.height, cells.population()))
}

pub(crate) fn rows(bench: &Bench, patterns: Option<&Path>) -> Result<()> {
    match patterns {
        Some(folder) => {
            let gemini = PatternFile::open(folder.join("gemini.mc.gz"))?;
            matching(bench, &gemini, "bo$2bo$3o!", "the gliders of Gemini")?;
        }
        None => println!("| Gemini's gliders: not run; give `--patterns DIR` | | | | | |"),
    }
    let soup = Soup::new(4096, 4096)?.with_seed(1);
    let mut torus = Universe::from_soup(&soup, &"B3/S23:T4096,4096".parse()?, &Options::default())?;
    torus.advance(40_000)?;
    let ash = PatternFile::new(torus.pattern()?, Rule::life());
    matching(bench, &ash, "2o$2o!", "the blocks of 4096² of ash")?;
    splitting(bench, &ash)?;
    colliding(bench)
}

fn matching(bench: &Bench, field: &PatternFile, rle: &str, what: &str) -> Result<()> {
    let (path, target, mut theirs) =
        (bench.file("field.mc"), Target::new(rle.parse()?), Vec::new());
    field.save(&path)?;
    let find = || field.matches_with(&target, &one_thread(bench), go_on);
    let mut own = || seconds(|| Ok(find().map(drop)?));
    let times =
        best_of(5, [&mut own, &mut || lifelib(bench, "match", &path, &[rle], &mut theirs)])?;
    let ours = find()?.iter().map(|found| box_of(&found.cells)[..2].to_vec()).collect();
    ensure!(
        from_least(ours) == from_least(theirs.iter().map(|line| numbers(line)).collect()),
        "lifelib finds others"
    );
    print_row(&format!("`match`, {what}"), "lifelib `match`", Unit::Seconds, times, Some(3.0));
    Ok(())
}

/// lifelib gives islands and names none, so each of our pieces is compared by its islands.
fn splitting(bench: &Bench, ash: &PatternFile) -> Result<()> {
    let (path, mut theirs) = (bench.file("ash.mc"), Vec::new());
    ash.save(&path)?;
    let pieces =
        || anyhow::Ok(ash.split_with(&one_thread(bench), go_on)?.iter().collect::<Vec<_>>());
    let mut own = || seconds(|| pieces().map(drop));
    let times =
        best_of(2, [&mut own, &mut || lifelib(bench, "components", &path, &[], &mut theirs)])?;
    let ours = pieces()?.iter().flat_map(|piece| islands(&piece.cells)).collect();
    ensure!(
        from_least(ours) == from_least(theirs.iter().map(|line| numbers(line)).collect()),
        "lifelib has other islands"
    );
    print_row(
        "`split`, that ash, each piece named and listed",
        "lifelib `components`",
        Unit::Seconds,
        times,
        Some(10.0),
    );
    Ok(())
}

/// The box and the population of each set of cells that touch.
fn islands(cells: &Pattern) -> Vec<Vec<i64>> {
    let mut left: Vec<_> =
        cells.live_cells().filter_map(|(x, y)| x.to_i64().zip(y.to_i64())).collect();
    let next_island = || {
        let (mut island, mut done) = (vec![left.pop()?], 0);
        while let Some(&(x, y)) = island.get(done) {
            island.extend(
                left.extract_if(.., |cell| (cell.0 - x).abs().max((cell.1 - y).abs()) <= 1),
            );
            done += 1;
        }
        Some(box_of(&Pattern::from_live_cells(island).ok()?))
    };
    std::iter::from_fn(next_island).collect()
}

/// Our time includes listing the collisions. lifelib is given an even sample of that list.
fn colliding(bench: &Bench) -> Result<()> {
    const SOUPS: u64 = 50_000;
    const SAMPLE: usize = 2000;
    let (glider, options, limits) =
        (PatternFile::open("glider")?, one_thread(bench), Limits::default());
    let run = || {
        let mut collisions = Collisions::new(&glider, &glider, &limits)?.with_third(&glider, 20)?;
        collisions.run(&options).map(|()| collisions)
    };
    let (collisions, path, mut theirs) = (run()?, bench.file("collisions.txt"), Vec::new());
    let sample: Vec<_> = collisions.iter().step_by(collisions.total() as usize / SAMPLE).collect();
    let rows = |text: String| text.lines().skip(1).chain(["\n"]).collect::<String>();
    let lines = sample.iter().map(|collision| Ok(rows(collision.cells()?.to_string())));
    fs::write(&path, lines.collect::<Result<String>>()?)?;

    let mut own = || Ok(seconds(|| Ok(run().map(drop)?))? / collisions.total() as f64);
    let mut peer = || Ok(lifelib(bench, "collide", &path, &[], &mut theirs)? / sample.len() as f64);
    let mut soups = || {
        let mut search = Search::new(&Rule::life(), Symmetry::default(), &limits)?;
        Ok(seconds(|| Ok(search.run("k_test", 0..SOUPS, &options)?))? / SOUPS as f64)
    };
    let [ours, peer, soups] = best_of(3, [&mut own, &mut peer, &mut soups])?;

    // lifelib's clumps are taken apart as a census would take them.
    for (collision, codes) in sample.iter().zip(&theirs) {
        let mut counts = BTreeMap::new();
        for code in codes.split_whitespace() {
            for (code, count) in collisions.objects_of(&code.parse()?)? {
                *counts.entry(code).or_insert(0) += count;
            }
        }
        ensure!(
            counts == collision.objects().iter().cloned().collect(),
            "lifelib differs on {collision:?}: {codes}"
        );
    }
    ensure!(theirs.len() == sample.len(), "lifelib has left some out");
    let work = format!("`collide`, {} collisions of three gliders", collisions.total());
    print_row(&work, "a loop over lifelib", Unit::SecondsEach, [ours, peer], Some(20.0));
    print_row("the same", "our soups", Unit::SecondsEach, [ours, soups], Some(1.0));
    Ok(())
}
