//! What `run` prints at the end.

use std::time::Duration;

use cellerity::{Count, Rect, Universe};
use serde_json::json;

pub(super) fn text(universe: &Universe, elapsed: Duration) -> String {
    let mut rows = vec![
        ("rule", universe.rule().to_string()),
        ("generation", grouped(universe.generation())),
        ("population", grouped(&universe.population())),
    ];
    if let Some(counts) = colour_counts(universe) {
        let counts =
            counts.iter().enumerate().map(|(state, count)| format!("{state}: {}", grouped(count)));
        rows.push(("states", counts.collect::<Vec<_>>().join("; ")));
    }
    let bounding_box = match universe.bounding_box() {
        Some(Rect { x, y, width, height }) => format!("{width} x {height} at ({x}, {y})"),
        None => "empty".into(),
    };
    rows.push(("bounding box", bounding_box));
    rows.push(("engine", format!("{}, {:.3} s", universe.engine_kind(), elapsed.as_secs_f64())));
    rows.iter().map(|(label, value)| format!("{label:<14}{value}\n")).collect()
}

/// Numbers that can outgrow 2^53 are strings.
pub(super) fn json(universe: &Universe, elapsed: Duration) -> String {
    let bounding_box = universe.bounding_box().map(|Rect { x, y, width, height }| {
        json!({
            "x": x.to_string(),
            "y": y.to_string(),
            "width": width.to_string(),
            "height": height.to_string(),
        })
    });
    let mut summary = json!({
        "rule": universe.rule().to_string(),
        "generation": universe.generation().to_string(),
        "population": universe.population().to_string(),
        "bounding_box": bounding_box,
        "engine": universe.engine_kind().to_string(),
        "seconds": elapsed.as_secs_f64(),
    });
    if let Some(counts) = colour_counts(universe) {
        summary["state_counts"] = counts.iter().map(Count::to_string).collect();
    }
    format!("{summary}\n")
}

/// Where state 0 is a colour, the population alone says little.
fn colour_counts(universe: &Universe) -> Option<Vec<Count>> {
    universe.rule().is_cyclic().then(|| universe.state_counts())?
}

/// With commas between the thousands.
pub(super) fn grouped(count: &Count) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}
