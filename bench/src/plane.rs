//! Tiles and HashLife, beside their peers and beside themselves.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use cellerity::EngineKind::{self, HashLife, StreamLife, Tiles};

use crate::Bench;
use crate::jobs::{Job, MEMORY_MIB};
use crate::measure::{Unit, best_of, mean, print_ratio, print_row, process};

pub(crate) fn tiles(bench: &Bench) -> Result<()> {
    let soup = Job::soup(bench)?;
    let mut ours = || Ok(soup.run(bench, Tiles, 1)?.seconds);
    let times = best_of(20, [&mut ours, &mut || golly(&soup, "QuickLife")])?;
    print_row(&soup.name, "`bgolly` QuickLife", Unit::Seconds, times, Some(5.0));

    let (large, small) = (Job::blocks(bench, 4096)?, Job::blocks(bench, 256)?);
    let stepping = |job: &Job| Ok(job.run(bench, Tiles, 1)?.stepping);
    let times = best_of(5, [&mut || stepping(&large), &mut || stepping(&small)])?;
    print_row(&large.name, "in 256²", Unit::Seconds, times, Some(0.5));
    Ok(())
}

pub(crate) fn hashlife(bench: &Bench, jobs: &[Job]) -> Result<()> {
    let (demonoid, others) = jobs.split_last().context("there are no patterns")?;
    let mut ratios = [Vec::new(), Vec::new()];
    for job in others {
        let [ours, lifelib, golly] = best_of(
            3,
            [
                &mut || Ok(job.run(bench, HashLife, 1)?.seconds),
                &mut || lifelib(bench, job, 1),
                &mut || golly(job, "HashLife"),
            ],
        )?;
        print_row(&job.name, "lifelib", Unit::Seconds, [ours, lifelib], None);
        print_row("", "`bgolly` HashLife", Unit::Seconds, [ours, golly], Some(3.0));
        ratios[0].push(lifelib / ours);
        ratios[1].push(golly / ours);
    }
    print_ratio("geometric mean of the five", "lifelib", mean(&ratios[0]), 1.5);
    print_ratio("", "`bgolly` HashLife", mean(&ratios[1]), 5.0);

    let mut ours = || Ok(demonoid.run(bench, StreamLife, 1)?.seconds);
    let times = best_of(3, [&mut ours, &mut || lifelib(bench, demonoid, -1)])?;
    print_row(&demonoid.name, "lifelib StreamLife", Unit::Seconds, times, Some(2.5));
    Ok(())
}

pub(crate) fn threads(bench: &Bench, jobs: &[Job]) -> Result<()> {
    let mut ratios = Vec::new();
    for (job, engine) in with_engines(jobs) {
        let stepping = |threads| Ok(job.run(bench, engine, threads)?.stepping);
        let times = best_of(7, [&mut || stepping(2), &mut || stepping(1)])?;
        print_row(&format!("{}, two threads", job.name), "one thread", Unit::Seconds, times, None);
        ratios.push(times[1] / times[0]);
    }
    print_ratio("geometric mean of the six", "one thread", mean(&ratios), 1.85);
    Ok(())
}

/// Each cap is a half to four fifths of what the run would take.
pub(crate) fn caps(bench: &Bench, jobs: &[Job]) -> Result<()> {
    const CAPS_MIB: [Option<u64>; 6] = [Some(96), Some(96), Some(160), Some(64), None, Some(256)];
    println!(
        "\n| Work, on two threads | Peak with no cap | Cap | Peak | Times the cap | Time | With no cap |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    for ((job, engine), cap) in with_engines(jobs).zip(CAPS_MIB) {
        let Some(cap) = cap else { continue };
        let measure = |cap| {
            let (ours, peak) = (job.command(bench, engine, 2, cap), bench.file("peak"));
            let mut timed = Command::new("/usr/bin/time");
            timed.args(["-f", "%M", "-o"]).arg(&peak).arg(ours.get_program()).args(ours.get_args());
            let report =
                job.report(&mut timed, f64::INFINITY)?.context("a capped run has failed")?;
            anyhow::Ok((fs::read_to_string(peak)?.trim().parse::<f64>()? / 1024.0, report.seconds))
        };
        let ((free_peak, free_time), (peak, time)) = (measure(MEMORY_MIB)?, measure(cap)?);
        let share = peak / cap as f64;
        let verdict = if share < 1.1 { "met" } else { "**missed**" };
        println!(
            "| {} | {free_peak:.0} MiB | {cap} MiB | {peak:.0} MiB | {share:.2} (1.1: {verdict}) | {time:.2} s | {free_time:.2} s |",
            job.name
        );
    }
    Ok(())
}

pub(crate) fn with_engines(jobs: &[Job]) -> impl Iterator<Item = (&Job, EngineKind)> {
    jobs.iter()
        .map(|job| (job, if job.name.starts_with("Demonoid") { StreamLife } else { HashLife }))
}

fn golly(job: &Job, algorithm: &str) -> Result<f64> {
    let mut command = Command::new("bgolly");
    command.args(["-a", algorithm, "-M", &MEMORY_MIB.to_string()]);
    command
        .args(["-i", "-m"].map(|flag| [flag.into(), job.generations.to_string()]).as_flattened());
    let (seconds, text) = process(command.arg(&job.file))?;
    job.check(last_word(&text, 0)?.replace(',', "").parse()?)?;
    Ok(seconds)
}

/// Its own figure, which leaves out starting Python and compiling the rule.
fn lifelib(bench: &Bench, job: &Job, layers: i32) -> Result<f64> {
    let mut command = Command::new(&bench.python);
    command.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/time_lifelib.py")).arg(&job.file);
    command.args([job.generations.to_string(), MEMORY_MIB.to_string(), layers.to_string()]);
    let (_, text) = process(&mut command)?;
    job.check(last_word(&text, 0)?.parse()?)?;
    Ok(last_word(&text, 1)?.parse()?)
}

fn last_word(text: &str, skipped: usize) -> Result<&str> {
    text.split_whitespace().nth_back(skipped).context("there is no result")
}
