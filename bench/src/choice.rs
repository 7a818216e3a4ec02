//! `auto` beside the best of the engines that it chooses from. All times are of whole processes.

use std::fs::File;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use cellerity::EngineKind::{self, Auto, Dense, HashLife, StreamLife, Tiles};
use cellerity::{Options, Soup, Universe};

use crate::Bench;
use crate::jobs::{Job, MEMORY_MIB};
use crate::measure::{mean, time};

/// Where Debian's `golly` has its patterns.
const COLLECTION: &str = "/usr/share/golly/Patterns";

const LENGTHS: [u64; 4] = [300, 2500, 30_000, 3_000_000];

const SOUP_RULES: &str = "B3/S23 B36/S23 B3678/S34678 B1357/S1357 B2/S B3/S012345678 B34/S34 B35678/S5678 \
    B36/S125 B368/S245 B3/S12345 B3/S45678 B4678/S35678 B38/S23 B37/S23 B3/S2-i34q B2-a/S12 /2/3 345/2/4 B2/S34H";

/// A job that no engine finishes in so many seconds is left out, unless it is one of the large patterns.
const PATIENCE: f64 = 0.6;

/// The start of a process varies by a few milliseconds.
const SLACK: f64 = 0.005;

struct Outcome {
    name: String,
    auto: f64,
    best: (EngineKind, f64),
}

impl Outcome {
    fn ratio(&self) -> f64 {
        self.auto / self.best.1
    }

    fn is_within(&self, factor: f64) -> bool {
        self.auto <= factor * self.best.1 + SLACK
    }
}

pub(crate) fn table(bench: &Bench, large: &[Job]) -> Result<()> {
    let mut files = collection()?;
    for (index, rule) in SOUP_RULES.split_whitespace().enumerate() {
        let (file, soup) = (bench.file(&format!("soup-{index}.rle")), Soup::new(32, 32)?);
        Universe::from_soup(&soup, &rule.parse()?, &Options::default())?
            .write_rle(File::create(&file)?)?;
        files.push((format!("a soup in `{rule}`"), file));
    }
    let mut outcomes = Vec::new();
    for (name, file) in &files {
        for length in LENGTHS {
            let job = Job::new(format!("{name}, {length}"), file.clone(), length);
            let Some(outcome) = compare(bench, &job, PATIENCE)? else { break };
            outcomes.push(outcome);
        }
    }
    for job in large {
        outcomes.extend(compare(bench, job, 20.0)?);
    }
    print(outcomes);
    Ok(())
}

/// Every third pattern, in the order of their paths.
fn collection() -> Result<Vec<(String, PathBuf)>> {
    let is_pattern = |path: &PathBuf| {
        path.extension().is_some_and(|ending| {
            ["rle", "mc", "mcl", "lif", "gz"].iter().any(|one| ending == *one)
        })
    };
    let paths = glob::glob(&format!("{COLLECTION}/**/*"))?.collect::<Result<Vec<_>, _>>()?;
    let named =
        |path: PathBuf| (format!("`{}`", path.file_name().unwrap_or_default().display()), path);
    let files: Vec<_> = paths.into_iter().filter(is_pattern).step_by(3).map(named).collect();
    ensure!(files.len() > 100, "{COLLECTION} has too few patterns");
    Ok(files)
}

fn compare(bench: &Bench, job: &Job, patience: f64) -> Result<Option<Outcome>> {
    let seconds = |kind, limit| {
        let report = job.report(&mut job.command(bench, kind, 1, MEMORY_MIB), limit)?;
        anyhow::Ok(report.map_or(f64::INFINITY, |report| report.seconds))
    };
    // An engine that takes longer than the best so far is stopped, since it may never finish.
    let mut best = (Auto, f64::INFINITY);
    for kind in [HashLife, Tiles, Dense, StreamLife] {
        let seconds = seconds(kind, patience.min(best.1))?;
        best = if seconds < best.1 { (kind, seconds) } else { best };
    }
    if best.0 == Auto {
        return Ok(None);
    }
    let mut auto = f64::INFINITY;
    for _ in 0..if best.1 < 0.1 { 3 } else { 2 } {
        auto = auto.min(seconds(Auto, 100.0 * patience)?);
        best.1 = best.1.min(seconds(best.0, best.1)?);
    }
    Ok(Some(Outcome { name: job.name.clone(), auto, best }))
}

fn print(mut outcomes: Vec<Outcome>) {
    outcomes.sort_by(|one, other| other.ratio().total_cmp(&one.ratio()));
    println!(
        "\n| Where `auto` takes over 1.5 times as long, plus 5 ms | `auto` | The best engine | Its time | Ratio |"
    );
    println!("|---|--:|---|--:|--:|");
    for outcome in outcomes.iter().filter(|outcome| !outcome.is_within(1.5)) {
        let Outcome { name, auto, best: (kind, best) } = outcome;
        println!(
            "| {name} | {} | {kind} | {} | {:.2} |",
            time(*auto),
            time(*best),
            outcome.ratio()
        );
    }
    let verdict = |is_met| if is_met { "met" } else { "**missed**" };
    let within = outcomes.iter().filter(|outcome| outcome.is_within(1.5)).count();
    let (count, worst) = (outcomes.len(), outcomes.first().map_or(0.0, Outcome::ratio));
    let mean = mean(&outcomes.iter().map(Outcome::ratio).collect::<Vec<_>>());
    println!(
        "\n{within} of {count} runs are within that (95%: {}). The worst ratio is {worst:.2} (3: {}), and the \
         geometric mean is {mean:.2}.",
        verdict(100 * within >= 95 * count),
        verdict(worst <= 3.0)
    );
}
