//! `auto` beside the best of the engines that it chooses from.

use std::path::Path;

use anyhow::Result;
use cellerity::EngineKind::{Auto, Dense, HashLife, StreamLife, Tiles};

use crate::Bench;
use crate::jobs::{Job, MEMORY_MIB};
use crate::measure::time;

/// Where Debian's `golly` has its patterns.
const COLLECTION: &str = "/usr/share/golly/Patterns";

/// One of each kind, with the power of ten that it is run to.
const VARIED: [(&str, u32); 10] = [
    ("Life/Methuselahs/ark2.rle", 6),
    ("Life/Breeders/p100-H-channel-breeder.rle", 9),
    ("Life/Guns/golly-ticker.rle", 6),
    ("Life/Puffers/line-puffer-unstable.rle", 5),
    ("Life/Oscillators/DRH-oscillators.rle", 6),
    ("Life/Signal-Circuitry/Turing-Machine-3-state.rle", 9),
    ("HashLife/metapixel-p216-gun.mc.gz", 6),
    ("HashLife/triple-Snark-wick-extruder.rle.gz", 5),
    ("Life-Like/coral.rle", 4),
    ("Life-Like/white-whale.rle", 6),
];

pub(crate) fn table(bench: &Bench, large: &[Job]) -> Result<()> {
    let own = [Job::soup(bench)?, Job::blocks(bench, 256)?, Job::blocks(bench, 4096)?];
    let varied = VARIED.map(|(path, power)| {
        let name = path.rsplit('/').next().unwrap_or(path);
        Job::new(
            format!("`{name}`, 10^{power}"),
            Path::new(COLLECTION).join(path),
            10u64.pow(power),
        )
    });
    println!("\n| Work | `auto` | It ends on | The best engine | Its time | Ratio | Target |");
    println!("|---|--:|---|---|--:|--:|---|");
    large.iter().chain(&own).chain(&varied).try_for_each(|job| row(bench, job))
}

fn row(bench: &Bench, job: &Job) -> Result<()> {
    const ROUNDS: usize = 5;
    let mut rivals =
        [Dense, Tiles, HashLife, StreamLife].map(|kind| (kind, f64::INFINITY)).to_vec();
    let mut auto = job.run(bench, Auto, 1)?;
    for _ in 0..ROUNDS {
        // An engine that takes three times as long is not the best, and may never finish.
        for (kind, best) in &mut rivals {
            let mut command = job.command(bench, *kind, 1, MEMORY_MIB);
            let report = job.report(&mut command, 3.0 * auto.seconds)?;
            *best = report.map_or(*best, |report| best.min(report.seconds));
        }
        rivals.retain(|rival| rival.1.is_finite());
        let again = job.run(bench, Auto, 1)?;
        auto = if again.seconds < auto.seconds { again } else { auto };
    }
    let (kind, best) = rivals
        .into_iter()
        .min_by(|one, other| one.1.total_cmp(&other.1))
        .unwrap_or((Auto, auto.seconds));
    let (ratio, [ours, best]) = (auto.seconds / best, [auto.seconds, best].map(time));
    let verdict = if ratio <= 1.3 { "met" } else { "**missed**" };
    println!(
        "| {} | {ours} | {} | {kind} | {best} | {ratio:.2} | 1.3: {verdict} |",
        job.name, auto.engine
    );
    Ok(())
}
