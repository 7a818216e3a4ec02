//! Every kind of work on 1, 2, 4 and so on threads, up to the machine's cores.

use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::Bench;
use crate::jobs::Job;
use crate::measure::{process, thread_counts, time};
use crate::plane::with_engines;

const ROUNDS: usize = 2;

const COMMANDS: [(&str, &str); 8] = [
    (
        "`dense`, 1024² torus, 10^5",
        "run --soup 1024 --rule :T1024 -g 1e5 --engine dense --no-cycle-detection --json",
    ),
    (
        "`dense`, 16384² torus, 1000",
        "run --soup 16384 --rule :T16384 -g 1000 --engine dense --no-cycle-detection --json",
    ),
    ("`tiles`, 1024² soup, 10^4", "run --soup 1024 -g 1e4 --engine tiles --json"),
    ("`tiles`, 8192² soup, 2000", "run --soup 8192 -g 2000 --engine tiles --json"),
    ("`search`, 40,000 soups", "search --soups 40000 --seed k_test --json"),
    ("`collide`, three gliders", "collide glider glider glider --limit 0 --json"),
    ("`rulespace`, 20,000 rules", "rulespace r-pentomino --sample 20000"),
    ("`find ship`, c/6, width 7, even", "find ship --speed c/6 --width 7 --symmetry even --json"),
];

pub(crate) fn table(bench: &Bench, large: &[Job]) -> Result<()> {
    let counts: Vec<_> = thread_counts()?.into_iter().map(|count| count as usize).collect();
    let heads: String = counts.iter().map(|count| format!(" {count} |")).collect();
    println!("\n| Work | One thread |{heads}\n|---|--:|{}", "--:|".repeat(counts.len()));
    for (name, arguments) in COMMANDS {
        let mut first = None;
        row(name, &counts, |threads| {
            let (seconds, answer) = timed(bench, arguments, threads)?;
            ensure!(*first.get_or_insert(answer.clone()) == answer, "{name}: {threads} differ");
            Ok(seconds)
        })?;
    }
    for (job, engine) in with_engines(large) {
        row(&format!("`{engine}`, {}", job.name), &counts, |threads| {
            Ok(job.run(bench, engine, threads)?.stepping)
        })?;
    }
    Ok(())
}

/// The time that the command reports, or else that of its process, and all else that it printed.
fn timed(bench: &Bench, arguments: &str, threads: usize) -> Result<(f64, Value)> {
    let mut command = Command::new(&bench.program);
    command.args(arguments.split(' '));
    command.args([format!("--threads={threads}"), format!("--simd={}", bench.simd)]);
    let (whole, printed) = process(&mut command)?;
    let Ok(Value::Object(mut answer)) = serde_json::from_str(&printed) else {
        return Ok((whole, printed.into()));
    };
    let reported = answer.remove("seconds").and_then(|seconds| seconds.as_f64());
    answer.remove("soups_per_second");
    Ok((reported.unwrap_or(whole), answer.into()))
}

/// The counts take turns, and each one's best time counts.
fn row(name: &str, counts: &[usize], mut seconds: impl FnMut(usize) -> Result<f64>) -> Result<()> {
    let (mut alone, mut shared) = (f64::INFINITY, vec![f64::INFINITY; counts.len()]);
    for _ in 0..ROUNDS {
        alone = alone.min(seconds(1)?);
        for (&count, best) in counts.iter().zip(&mut shared) {
            *best = best.min(seconds(count)?);
        }
    }
    let speedups: String = shared.iter().map(|best| format!(" {:.2} |", alone / best)).collect();
    println!("| {name} | {} |{speedups}", time(alone));
    Ok(())
}
