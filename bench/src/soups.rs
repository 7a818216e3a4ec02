//! The soup search. All times are of whole processes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use crate::Bench;
use crate::measure::{Unit, best_of, print_row, process, seconds_at_once, thread_counts};

const SEED: &str = "k_test";
const ROUNDS: usize = 5;

type Counts = BTreeMap<String, u64>;

fn search(bench: &Bench, first: u64, soups: u64, threads: u64) -> Command {
    let mut command = Command::new(&bench.program);
    command.args(["search", "--json", "--seed", SEED]).arg(format!("--simd={}", bench.simd));
    command.args([format!("--first={first}"), format!("--soups={soups}")]);
    command.arg(format!("--threads={threads}"));
    command
}

fn timed(mut search: Command, counts: &mut Counts) -> Result<f64> {
    let (seconds, printed) = process(&mut search)?;
    let mut results: serde_json::Value = serde_json::from_str(&printed)?;
    *counts = serde_json::from_value(results["objects"].take())?;
    Ok(seconds)
}

/// apgluxe is built for one rule and one symmetry, which its log names.
pub(crate) fn apgsearch(bench: &Bench, programs: &[PathBuf]) -> Result<()> {
    programs.iter().try_for_each(|program| beside_apgluxe(bench, program))
}

/// Its time and its log. It uploads and updates itself if it can, so it gets a network namespace with nothing in it.
fn apgluxe(program: &Path, soups: u64) -> Result<(f64, String)> {
    let folder = tempfile::tempdir()?;
    let mut command = Command::new("unshare");
    command.args(["--map-root-user", "--net"]).arg(program).stdin(Stdio::null());
    command.args(["-n", &soups.to_string(), "-s", SEED, "-t", "1", "-v", "0", "-L", "1"]);
    let (seconds, _) = process(command.current_dir(&folder))?;
    let log = fs::read_dir(&folder)?.next().context("apgluxe wrote no log")??.path();
    Ok((seconds, fs::read_to_string(log)?))
}

fn beside_apgluxe(bench: &Bench, program: &Path) -> Result<()> {
    let (_, log) = apgluxe(program, 1000)?;
    let setting = |key| {
        log.lines().find_map(|line| line.strip_prefix(key)).context("apgluxe's log has no settings")
    };
    let (rule, symmetry) = (setting("@RULE ")?, setting("@SYMMETRY ")?);
    let (soups, rounds, target) = match (rule, symmetry) {
        ("b3s23", "C1") => (90_000, ROUNDS, Some(3.0)),
        ("b3s23", "D8_1") => (90_000, ROUNDS, Some(8.0)),
        ("b3s2-i34q", "C1") => (10_000, 2, Some(5.0)),
        _ => (10_000, 2, None),
    };
    let (mut ours, mut theirs) = (Counts::new(), Counts::new());
    let mut peer = || {
        let (seconds, log) = apgluxe(program, soups)?;
        theirs = census_in(&log).context("apgluxe's log has no census")?;
        Ok(seconds / soups as f64)
    };
    let mut own = || {
        let mut search = search(bench, 0, soups, 1);
        search.args(["--rule", rule, "--symmetry", symmetry]);
        Ok(timed(search, &mut ours)? / soups as f64)
    };
    let times = best_of(rounds, [&mut own, &mut peer])?;

    // apgluxe tells these two apart by the cells that they have touched, and takes some boats for
    // gliders.
    for counts in [&mut ours, &mut theirs] {
        *counts.entry("xq4_153".into()).or_default() += counts.remove("xs5_253").unwrap_or(0);
    }
    // It also miscounts soups 29316 and 62179 by a few objects; there lifelib agrees with us.
    for code in ours.keys().chain(theirs.keys()) {
        let [ours, theirs] = [&ours, &theirs].map(|counts| counts.get(code).copied().unwrap_or(0));
        ensure!(ours.abs_diff(theirs) <= ours / 50_000, "{code}: apgluxe has {theirs}, not {ours}");
    }
    let work = format!("`search`, {soups} soups of {rule} and `{symmetry}`");
    print_row(&work, "apgluxe", Unit::SecondsPerSoup, times, target);
    Ok(())
}

pub(crate) fn high_life(bench: &Bench) -> Result<()> {
    const SOUPS: u64 = 30_000;
    let of_rule =
        |rule| Ok(process(search(bench, 0, SOUPS, 1).args(["--rule", rule]))?.0 / SOUPS as f64);
    let times = best_of(3, [&mut || of_rule("HighLife"), &mut || of_rule("Life")])?;
    print_row("`search`, HighLife", "Life", Unit::SecondsPerSoup, times, Some(0.33));
    Ok(())
}

/// Without the rows that are of whole soups, such as `methuselah_25k`.
fn census_in(log: &str) -> Option<Counts> {
    let rows = log.split_once("@CENSUS TABLE")?.1.split('@').next()?.lines();
    let objects = rows.filter(|row| row.starts_with(['x', 'y', 'z', 'P']));
    let parsed = objects.map(|row| {
        let (code, count) = row.split_once(' ')?;
        Some((code.into(), count.parse().ok()?))
    });
    parsed.collect()
}

/// The second row of each pair shows what the machine gives as many processes that share nothing.
pub(crate) fn threads(bench: &Bench) -> Result<()> {
    const EACH: u64 = 50_000;
    for count in thread_counts()? {
        let (soups, [mut of_many, mut of_one]) = (count * EACH, [Counts::new(), Counts::new()]);
        let mut apart =
            || seconds_at_once(0..count, |part| process(&mut search(bench, part * EACH, EACH, 1)));
        let [together, alone, apart] = best_of(
            ROUNDS,
            [
                &mut || timed(search(bench, 0, soups, count), &mut of_many),
                &mut || timed(search(bench, 0, soups, 1), &mut of_one),
                &mut apart,
            ],
        )?
        .map(|seconds| seconds / soups as f64);
        ensure!(of_many == of_one, "{count} threads differ from one");

        let (work, target) = (format!("`search`, {count} threads"), (count == 2).then_some(1.9));
        print_row(&work, "one thread", Unit::SecondsPerSoup, [together, alone], target);
        let work = format!("the same as {count} separate processes (control)");
        print_row(&work, "one thread", Unit::SecondsPerSoup, [apart, alone], None);
    }
    Ok(())
}

pub(crate) fn memory(bench: &Bench) -> Result<()> {
    let peak_mib = |soups| {
        let (search, report) = (search(bench, 0, soups, 2), bench.file("peak"));
        let mut command = Command::new("/usr/bin/time");
        command.args(["-f", "%M", "-o"]).arg(&report).arg(search.get_program());
        process(command.args(search.get_args()))?;
        anyhow::Ok(fs::read_to_string(report)?.trim().parse::<f64>()? / 1024.0)
    };
    let (many, few) = (peak_mib(1_000_000)?, peak_mib(100_000)?);
    let ratio = many / few;
    println!(
        "| `search`, memory for 10^6 soups | {many:.1} MiB | 10^5 soups | {few:.1} MiB | {ratio:.2} | |"
    );
    Ok(())
}
