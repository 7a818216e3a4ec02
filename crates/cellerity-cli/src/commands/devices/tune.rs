//! `cellerity devices --tune`: finding the GPU's best settings, one after another.

use std::time::Instant;

use anyhow::{Result, ensure};
use cellerity::{Adapter, EngineKind, Grid, Options, Rule, Soup, Topology, Universe};
use serde_json::json;

use crate::output::summary::json_line;
use crate::output::{message, report};

/// Each setting with its values, the likeliest first.
const SETTINGS: [(&str, &[u32]); 3] = [
    ("depth", &[8, 2, 4, 12, 16]),
    ("rows", &[256, 64, 128, 512, 1024]),
    ("group", &[128, 32, 64, 256]),
];

/// A whole number of passes at every depth.
const GENERATIONS: u64 = 48;
const LEAST_SECONDS: f64 = 0.5;

pub(super) fn execute(side: Option<u64>, as_json: bool) -> Result<()> {
    let adapter = Adapter::chosen()?;
    let side = side.unwrap_or(if adapter.is_software { 4096 } else { 65_536 });
    let say = |line: String| {
        if as_json { Ok(()) } else { report::print(&(message::escaped(&line) + "\n")) }
    };
    let (expected, processor) = measure(side, Options::default().with_engine(EngineKind::Dense))?;
    say(format!("Life on a torus of {side} x {side}, in cell updates a second, on {adapter}"))?;
    say(format!("{:>12}  the processor, on all its cores", rate(processor)))?;

    let (mut best, mut trials) =
        (SETTINGS.map(|(_, values)| values[0]), Vec::<(String, f64)>::new());
    let mut fastest = 0.0;
    for (index, (_, values)) in SETTINGS.iter().enumerate() {
        for &value in &values[usize::from(index > 0)..] {
            let mut tried = best;
            tried[index] = value;
            let text = spelled(tried);
            let options = Options::default().with_engine(EngineKind::Gpu).with_gpu_tuning(&text);
            let warn = |error: &_| message::print("warning", format_args!("{text}: {error:#}"));
            let Ok((cells, speed)) = measure(side, options).inspect_err(warn) else { continue };
            ensure!(cells == expected, "with {text}, the GPU's cells are not the processor's");
            say(format!("{:>12}  {text}", rate(speed)))?;
            if speed > fastest {
                (best, fastest) = (tried, speed);
            }
            trials.push((text, speed));
        }
    }
    ensure!(!trials.is_empty(), "no setting has run; --size chooses a smaller torus");
    say(format!("The best is {}. To use it:", rate(fastest)))?;
    say(format!("export CELLERITY_GPU_TUNING={}", spelled(best)))?;
    let trials: Vec<_> = trials
        .iter()
        .map(|(text, speed)| json!({ "tuning": text, "cells_per_second": speed }))
        .collect();
    let all = json!({
        "adapter": super::as_json(&adapter),
        "size": side,
        "tuning": spelled(best),
        "cells_per_second": fastest,
        "processor_cells_per_second": processor,
        "trials": trials,
    });
    if as_json { report::print(&json_line(&all)) } else { Ok(()) }
}

/// The cells after some generations, and then the speed, without that of starting.
fn measure(side: u64, options: Options) -> Result<(Grid, f64)> {
    let torus = Topology::torus(side, side)?;
    let (rule, options) = (Rule::life().with_topology(torus), options.with_cycle_detection(false));
    let mut universe = Universe::from_soup(&Soup::new(side, side)?, &rule, &options)?;
    universe.advance(GENERATIONS)?;
    let cells = universe.cells(&torus.area().expect("a torus is bounded"))?;
    let mut generations = GENERATIONS;
    loop {
        let start = Instant::now();
        universe.advance(generations)?;
        match start.elapsed().as_secs_f64() {
            ..LEAST_SECONDS => generations *= 2,
            seconds => return Ok((cells, (side * side) as f64 * generations as f64 / seconds)),
        }
    }
}

fn spelled(values: [u32; 3]) -> String {
    let settings = SETTINGS.iter().zip(values).map(|((name, _), value)| format!("{name}={value}"));
    settings.collect::<Vec<_>>().join(",")
}

fn rate(cells: f64) -> String {
    if cells >= 1e12 { format!("{:.2} T", cells / 1e12) } else { format!("{:.1} G", cells / 1e9) }
}
