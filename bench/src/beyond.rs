//! Past one processor: the GPU, and ranks of MPI on this machine.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::Bench;
use crate::measure::{Unit, best_of, print_row, process, seconds_at_once, thread_counts, time};

/// `devices --tune` compares every cell of each trial with the dense engine's.
pub(crate) fn gpu(program: &Path) -> Result<()> {
    const TARGET_ON_AN_H100: f64 = 15e12;
    let found: Value = serde_json::from_str(
        &process(Command::new(program).args(["devices", "--tune", "--json"]))?.1,
    )?;
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let (name, side) = (text(&found["adapter"]["name"]), &found["size"]);
    let work = format!("Life, {side}² torus, on {name}, `{}`", text(&found["tuning"]));
    let [gpu, processor] = ["cells_per_second", "processor_cells_per_second"]
        .map(|key| 1.0 / found[key].as_f64().unwrap_or(0.0));
    print_row(&work, "`dense`, all cores", Unit::SecondsPerCell, [gpu, processor], None);
    if name.contains("H100") {
        print_row(
            "the same",
            "the target",
            Unit::SecondsPerCell,
            [gpu, 1.0 / TARGET_ON_AN_H100],
            Some(1.0),
        );
    }
    Ok(())
}

/// The GPU's speed is from the difference between a long run and a short one,
/// which leaves out its start. The short one's answer is compared with the dense engine's.
pub(crate) fn gpu_rules(bench: &Bench, program: &Path) -> Result<()> {
    let summary = |arguments: &str| -> Result<Value> {
        Ok(serde_json::from_str(&process(Command::new(program).args(arguments.split(' ')))?.1)?)
    };
    if summary("devices --json")?["adapters"][0]["software"] != false {
        println!("| rules on the GPU: not run; there is no real GPU | | | | | |");
        return Ok(());
    }
    println!("\n| Torus | GPU | Its start | `dense`, one thread | `dense`, all cores | Ratio |");
    println!("|---|--:|--:|--:|--:|--:|");
    for (rule, side, short) in [
        ("Life", 2048, 16_384),
        ("Life", 4096, 8192),
        ("Life", 16_384, 2048),
        ("Life", 65_536, 256),
        ("RPS", 16_384, 1024),
        ("B2-a/S12", 16_384, 1024),
        ("345/2/4", 16_384, 1024),
        ("R5,C0,M1,S34..58,B34..45,NM", 16_384, 128),
    ] {
        let run = |generations: u64, engine: &str| {
            let found = summary(&format!(
                "run --soup {side} --rule {rule}:T{side} -g {generations} --engine {engine} \
                 --no-cycle-detection --json --simd {}",
                bench.simd
            ))?;
            let stepping = found["seconds"].as_f64().context("it has printed no time")?;
            anyhow::Ok((stepping, found["population"].clone()))
        };
        let (long, mut of_gpu, mut of_dense) = (17 * short, Value::Null, Value::Null);
        let stepping = |generations, engine, population: &mut Value| {
            let seconds;
            (seconds, *population) = run(generations, engine)?;
            Ok(seconds)
        };
        let [brief, full, all, one] = best_of(
            2,
            [
                &mut || stepping(short, "gpu", &mut of_gpu),
                &mut || Ok(run(long, "gpu")?.0),
                &mut || stepping(short, "dense", &mut of_dense),
                &mut || Ok(run(short / 4, "dense --threads 1")?.0),
            ],
        )?;
        ensure!(of_gpu == of_dense, "the GPU differs from dense for {rule} at {side}");
        let paces =
            [(full - brief) / (long - short) as f64, one / (short / 4) as f64, all / short as f64];
        let [gpu, one, all] = paces.map(|pace| (side as f64).powi(2) / pace / 1e9);
        let start = time((brief - paces[0] * short as f64).max(0.0));
        println!(
            "| `{rule}`, {side}² | {gpu:.0} G/s | {start} | {one:.0} G/s | {all:.0} G/s | {:.1} |",
            gpu / all
        );
    }
    Ok(())
}

/// What a job printed, and the peak memory of its largest rank in MiB.
fn on_ranks(bench: &Bench, program: &Path, ranks: u64, job: &str) -> Result<(Value, f64)> {
    let peaks = tempfile::NamedTempFile::new_in(bench.scratch.path())?;
    let mut command = Command::new("mpirun");
    command
        .envs(["OMPI_ALLOW_RUN_AS_ROOT", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM"].map(|name| (name, "1")));
    // Separate jobs would otherwise all be bound to the first core.
    command.args(["--oversubscribe", "--bind-to", "none", "-n", &ranks.to_string()]);
    command.args(["/usr/bin/time", "-f", "%M", "-a", "-o"]).args([peaks.path(), program]);
    command.args(job.split(' ')).args(["--threads=1", "--json", &format!("--simd={}", bench.simd)]);
    let printed = serde_json::from_str(&process(&mut command)?.1)?;
    let peak = fs::read_to_string(peaks)?.lines().filter_map(|line| line.parse::<u64>().ok()).max();
    Ok((printed, peak.context("no peak was reported")? as f64 / 1024.0))
}

/// One side of a row: a job, and what it gave the last time.
struct Side<'a> {
    bench: &'a Bench,
    program: &'a Path,
    ranks: u64,
    job: String,
    printed: Value,
    peak: f64,
}

impl Side<'_> {
    fn seconds(&mut self) -> Result<f64> {
        (self.printed, self.peak) = on_ranks(self.bench, self.program, self.ranks, &self.job)?;
        self.printed["seconds"].as_f64().context("it has printed no time")
    }
}

pub(crate) fn ranks(bench: &Bench, program: &Path) -> Result<()> {
    let side = |ranks, job: &str| Side {
        bench,
        program,
        ranks,
        job: job.into(),
        printed: Value::Null,
        peak: 0.0,
    };
    for count in thread_counts()? {
        // The second is as wide as the board of the cost model in docs/scaling.md.
        for (width, height, generations, target) in
            [(65_536, 65_536, 256, Some(1.8)), (1_000_000, 8192, 64, None)]
        {
            let job = |height| {
                format!(
                    "run --soup {width}x{height} --rule :T{width},{height} -g {generations} --engine dense --no-cycle-detection"
                )
            };
            let (mut many, mut one) = (side(count, &job(height)), side(1, &job(height)));
            let mut apart = || {
                let mut parts: Vec<_> = (0..count).map(|_| side(1, &job(height / count))).collect();
                seconds_at_once(&mut parts, Side::seconds)?;
                Ok(parts
                    .iter()
                    .filter_map(|part| part.printed["seconds"].as_f64())
                    .fold(0.0, f64::max))
            };
            let times = best_of(6, [&mut || many.seconds(), &mut || one.seconds(), &mut apart])?;
            let [together, alone, apart] =
                times.map(|seconds| seconds / (width * height * generations) as f64);
            let is_the_same = ["population", "bounding_box"]
                .iter()
                .all(|key| many.printed[key] == one.printed[key]);
            ensure!(is_the_same, "{count} ranks differ from one at {width} x {height}");

            let (work, target) = (
                format!("Life, {width} x {height} torus, {count} ranks"),
                target.filter(|_| count == 2),
            );
            print_row(&work, "one rank", Unit::SecondsPerCell, [together, alone], target);
            let work = format!("the same as {count} separate boards (control)");
            print_row(&work, "one rank", Unit::SecondsPerCell, [apart, alone], None);
            let (many, one) = (many.peak, one.peak);
            let verdict = target.map_or("", |_| {
                if many <= 0.6 * one { "at most 0.6: met" } else { "at most 0.6: **missed**" }
            });
            println!(
                "| the memory of each rank | {many:.0} MiB | one rank | {one:.0} MiB | {:.2} | {verdict} |",
                many / one
            );
        }

        const SOUPS: u64 = 100_000;
        let job = format!("search --soups {SOUPS} --seed ranks");
        let (mut many, mut one) = (side(count, &job), side(1, &job));
        let times = best_of(3, [&mut || many.seconds(), &mut || one.seconds()])?;
        ensure!(
            many.printed["objects"] == one.printed["objects"],
            "{count} ranks find other objects than one"
        );
        let times = times.map(|seconds| seconds / SOUPS as f64);
        print_row(
            &format!("`search`, {count} ranks"),
            "one rank",
            Unit::SecondsPerSoup,
            times,
            None,
        );
    }
    Ok(())
}
