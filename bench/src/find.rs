//! Finding patterns to order. All times are of whole processes, and outcomes are compared.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::Bench;
use crate::measure::{
    Unit, best_of, mean, print_ratio, print_row, process, seconds, thread_counts, time,
};

/// The speed, the width and the symmetry, and whether there is a ship.
const SHIPS: [(&str, &str, &str, bool); 8] = [
    ("c/4", "9", "none", false),
    ("c/5", "8", "even", false),
    ("c/6", "7", "even", false),
    ("2c/7", "7", "even", false),
    ("c/4", "8", "even", true),
    ("2c/5", "9", "even", true),
    ("c/5", "9", "even", true),
    ("c/10", "5", "even", true),
];

/// The width, the height, the period and the shift, and whether there is a pattern.
const BOXES: [([u32; 4], bool); 5] = [
    ([6, 6, 3, 0], false),
    ([6, 6, 5, 0], false),
    ([17, 7, 4, 1], false),
    ([7, 7, 3, 0], true),
    ([16, 5, 3, 1], true),
];

/// The time of a search that must find so many patterns.
fn find(bench: &Bench, arguments: &str, threads: u64, count: u64) -> Result<f64> {
    let mut command = Command::new(&bench.program);
    command.arg("find").args(arguments.split(' ')).arg(format!("--threads={threads}"));
    let (time, printed) = process(command.arg("--json").current_dir(bench.file("")))?;
    let answer: Value = serde_json::from_str(&printed)?;
    let outcome = if count == 0 { "none" } else { "found" };
    ensure!(answer["outcome"] == outcome && answer["count"] == count, "find {arguments}: {answer}");
    Ok(time)
}

fn ship(speed: &str, width: &str, symmetry: &str) -> String {
    format!("ship --speed {speed} --width {width} --symmetry {symmetry}")
}

fn outcome(is_found: bool) -> &'static str {
    if is_found { "found" } else { "none" }
}

/// A find can be luck, so the two outcomes have their own means.
fn print_means(what: &str, peer: &str, ratios: &[(bool, f64)]) {
    for (kept, which) in
        [(Some(false), "that end in none"), (Some(true), "that find"), (None, "in all")]
    {
        let ratios = ratios.iter().filter(|ratio| kept.is_none_or(|kept| kept == ratio.0));
        let ratios: Vec<_> = ratios.map(|ratio| ratio.1).collect();
        print_ratio(&format!("the {what} {which}, geometric mean"), peer, mean(&ratios), 2.0);
    }
}

pub(crate) fn beside_qfind(bench: &Bench, qfind: &Path) -> Result<()> {
    let mut ratios = Vec::new();
    for (speed, width, symmetry, is_found) in SHIPS {
        let mut ours = || find(bench, &ship(speed, width, symmetry), 1, is_found.into());
        let mut theirs = || {
            let mut command = Command::new(qfind);
            command.args(["-v", speed, "-w", width, "-s", &symmetry.replace("none", "asymmetric")]);
            let (time, printed) =
                process(command.args(["-t", "1", "-f", "1", "--dump-mode", "disabled"]))?;
            ensure!(
                printed.contains("\n0 spaceships found") != is_found,
                "qfind differs at {speed}"
            );
            Ok(time)
        };
        let times = best_of(2, [&mut ours, &mut theirs])?;
        let work = format!("{speed}, width {width}, {symmetry}: {}", outcome(is_found));
        print_row(
            &work,
            "qfind",
            Unit::Seconds,
            times,
            Some(if speed == "c/10" { 2.0 } else { 1.0 }),
        );
        ratios.push((is_found, times[1] / times[0]));
    }
    print_means("ship searches", "qfind", &ratios);
    Ok(())
}

pub(crate) fn beside_rlifesrc(bench: &Bench, rlifesrc: &Path) -> Result<()> {
    let mut ratios = Vec::new();
    for ([width, height, period, shift], is_found) in BOXES {
        let goal = match shift {
            0 => format!("oscillator --period {period}"),
            _ => format!("ship --speed {shift}c/{period}"),
        };
        let mut ours =
            || find(bench, &format!("{goal} --box {width}x{height}"), 1, is_found.into());
        let mut theirs = || {
            seconds(|| {
                let arguments = [width, height, period, 0, shift].map(|number| number.to_string());
                let output = Command::new(rlifesrc).args(arguments).output()?;
                let answer = if is_found { &output.stdout[..] } else { &output.stderr };
                let start: &[u8] = if is_found { b"x = " } else { b"Not found" };
                ensure!(answer.starts_with(start), "rlifesrc differs at {goal}");
                Ok(())
            })
        };
        let times = best_of(3, [&mut ours, &mut theirs])?;
        let work =
            format!("{width} x {height}, period {period}, shift {shift}: {}", outcome(is_found));
        print_row(&work, "rlifesrc", Unit::Seconds, times, None);
        ratios.push((is_found, times[1] / times[0]));
    }
    print_means("box searches", "rlifesrc", &ratios);
    Ok(())
}

pub(crate) fn alone(bench: &Bench) -> Result<()> {
    const SOUPS: usize = 40;
    let search = ship("c/6", "7", "even");
    for threads in thread_counts()? {
        let [mut many, mut one] = [threads, 1].map(|threads| {
            let search = &search;
            move || find(bench, search, threads, 0)
        });
        let (times, work) =
            (best_of(3, [&mut many, &mut one])?, format!("c/6, width 7, even, {threads} threads"));
        print_row(&work, "one thread", Unit::Seconds, times, (threads == 2).then_some(1.8));
    }

    let still = find(bench, "still --cells 16 --all", 1, 3286)?;
    print_row(
        "the 3286 strict still lifes of 16 cells",
        "a minute",
        Unit::Seconds,
        [still, 60.0],
        Some(1.0),
    );

    let mut times = Vec::new();
    for seed in 0..SOUPS {
        let mut run = Command::new(&bench.program);
        run.args(["run", "--soup=30", "-g1", &format!("--seed={seed}"), "-o"]);
        process(run.arg(bench.file("child.rle")))?;
        times.push(find(bench, "parent child.rle", 1, 1)?);
    }
    times.sort_by(f64::total_cmp);
    let (quick, slowest) = (times.partition_point(|&time| time < 1.0), time(times[SOUPS - 1]));
    let work = format!(
        "a parent of a 30² soup's next generation: the median of {SOUPS}, of which {quick} take under a second, and the slowest {slowest}"
    );
    print_row(&work, "a second", Unit::Seconds, [times[SOUPS / 2], 1.0], Some(1.0));
    Ok(())
}
