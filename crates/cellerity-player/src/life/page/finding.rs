//! What a page's camera and pointer ask about the cells.

use anyhow::{Context, Result};
use cellerity::{Coordinate, Count, Limits, Options, Rect, Snapshot};
use num_bigint::BigUint;
use serde_json::{Value, json};

use super::exports::identity;
use crate::life::{Moment, Selection};

/// A look has up to 2 to this power of blocks along a side.
const BLOCK_BITS: u64 = 7;

/// A ship that is worth following by its speed has no longer a period than this.
const MOST_GENERATIONS: u64 = 5000;

/// The cell of `area` that is about the nearest to `target`, and not in state 0. It looks ever more closely at
/// the nearest block that has any.
pub(super) fn nearest(cells: &Snapshot, mut area: Rect, target: &[Coordinate; 2]) -> Result<Value> {
    loop {
        let side = BigUint::from((&area.width).max(&area.height).clone());
        let level = side.bits().saturating_sub(BLOCK_BITS) as u32;
        let Some(raster) = cells.raster(&area, level)? else { return Ok(json!({})) };
        let block = Count::from(BigUint::from(1u8) << level);
        let [right, down] = [(&target[0], &raster.area.x), (&target[1], &raster.area.y)]
            .map(|(at, first)| ((at - first) / Coordinate::from(&block)).to_f64().clamp(-1e6, 1e6));
        let place = |index: usize| [index % raster.columns, index / raster.columns];
        let distance = |&[x, y]: &[usize; 2]| (x as f64 - right).hypot(y as f64 - down).to_bits();
        let live = (0..raster.shades.len()).filter(|&index| raster.shades[index] != 0);
        let Some([x, y]) = live.map(place).min_by_key(distance) else { return Ok(json!({})) };
        let (x, y) = (&raster.area.x + &block * x as u64, &raster.area.y + &block * y as u64);
        if level == 0 {
            return Ok(json!({ "cell": [x.to_string(), y.to_string()] }));
        }
        area = Rect { x, y, width: block.clone(), height: block };
    }
}

/// How the selection moves, or else all the cells. A view can then move with it.
pub(super) fn motion(
    now: &Moment,
    selection: Option<Selection>,
    options: &Options,
) -> Result<Value> {
    let area = selection.as_ref().map(|selection| selection.area.clone());
    let area = area.or(now.bounding_box.clone()).context("there are no cells to follow")?;
    let limits = Limits::default().with_generations(MOST_GENERATIONS);
    // On a torus, even a lone ship is an oscillator.
    let (found, _) = identity(
        now,
        Some(selection.unwrap_or(Selection { area: area.clone(), floats: false })),
        &limits,
        options,
    )?;
    let motion = found.period.zip(found.displacement.filter(|&by| by != [0; 2]));
    let centre = [&area.x + &area.width / 2, &area.y + &area.height / 2];
    Ok(json!({
        "longestPeriod": MOST_GENERATIONS,
        "motion": motion.map(|(period, displacement)| json!({
            "period": period,
            "displacement": displacement,
            "generation": now.snapshot.generation().to_string(),
            "centre": centre.map(|at| at.to_string()),
        })),
    }))
}

/// The population of a selection, and the state of its first cell.
pub(super) fn count(now: &Moment, selection: &Selection) -> Result<Value> {
    let cells = now.selected(selection)?;
    let state = cells.pattern.get(&selection.area.x, &selection.area.y);
    Ok(json!({ "population": cells.population().to_string(), "state": state }))
}
