//! One pattern under every Life-like rule. All times are of whole processes.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::Bench;
use crate::measure::{Unit, best_of, print_row, process};

const RULES: usize = 1 << 17;
const GENERATIONS: &str = "200";

/// `bgolly` gets every so-manyth rule. It is odd, so that each transition is in about half of them.
const STRIDE: usize = 109;

/// A loop over all the rules would take many minutes, so its time is scaled from some of them. `bgolly` is asked only
/// for the last population, which is compared with ours.
pub(crate) fn beside_golly(bench: &Bench) -> Result<()> {
    let [pattern, csv] = ["r-pentomino.rle", "rulespace.csv"].map(|name| bench.file(name));
    fs::write(&pattern, "x = 3, y = 3\nb2o$2o$bo!\n")?;
    let mut command = Command::new(&bench.program);
    command.arg("rulespace").arg(&pattern).args(["-g", GENERATIONS, "--threads=1", "-o"]).arg(&csv);
    command.arg(format!("--simd={}", bench.simd));
    let mut ours = || Ok(process(&mut command)?.0);

    let mut golly = || {
        let (table, mut seconds) = (fs::read_to_string(&csv)?, 0.0);
        ensure!(table.lines().count() == 1 + RULES, "rulespace has not run every rule");
        for row in table.lines().skip(1).step_by(STRIDE) {
            let (rule, _) = row.split_once(',').context("a row has one column")?;
            let mut command = Command::new("bgolly");
            command.args(["-m", GENERATIONS, "-i", GENERATIONS, "-r", rule]).arg(&pattern);
            let (time, printed) = process(&mut command)?;
            let population = printed.split_whitespace().last().map(|last| last.replace(',', ""));
            ensure!(population.as_deref() == row.rsplit(',').next(), "bgolly differs from {row}");
            seconds += time;
        }
        Ok(seconds * RULES as f64 / RULES.div_ceil(STRIDE) as f64)
    };
    let times = best_of(3, [&mut ours, &mut golly])?;
    let work = format!("`rulespace`, the R-pentomino under 2^17 rules, {GENERATIONS} generations");
    let beside = format!("a loop over `bgolly`, scaled from {} rules", RULES.div_ceil(STRIDE));
    print_row(&work, &beside, Unit::Seconds, times, Some(30.0));
    Ok(())
}
