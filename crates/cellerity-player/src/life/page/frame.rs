//! The cells that a page shows, as a shade for each square block of them.

use std::num::NonZero;

use anyhow::{Result, anyhow, ensure};
use cellerity::{Coordinate, Count, Rect, Snapshot};
use num_bigint::BigUint;
use serde::Deserialize;
use serde_json::json;

use super::requests::Area;
use crate::life::Moment;
use crate::protocol::{Message, Text};
use crate::text::area_json;

/// Twice a 4K screen.
const MOST_BLOCKS: u32 = 1 << 24;
const HIGHEST_LEVEL: u32 = 1 << 16;

/// As many as the page's camera has to a cell.
const DRIFT_UNITS: i64 = 1 << 16;

/// An area in blocks of 2^`level` cells a side, of which there are not too many.
#[derive(Clone, Deserialize)]
#[serde(try_from = "UncheckedView")]
pub struct View {
    area: Rect,
    level: u32,
    motion: Option<Motion>,
}

/// The steady motion of a ship, with which a view moves. The view's area is where it would be at `generation`.
#[derive(Clone, Deserialize)]
struct Motion {
    period: NonZero<u32>,
    displacement: [i32; 2],
    generation: Text<Count>,
    /// The ship's at that generation. It is kept on a board that has edges.
    centre: [Text<Coordinate>; 2],
}

impl Motion {
    /// How far the ship has come by the generation of `cells`, in parts of a cell of which there are `DRIFT_UNITS`.
    fn drift(&self, cells: &Snapshot) -> [Coordinate; 2] {
        let time = Coordinate::from(cells.generation()) - &self.generation.0;
        [0, 1].map(|axis| {
            let speed = i64::from(self.displacement[axis]) * DRIFT_UNITS;
            let drift = &time * speed / i64::from(self.period.get());
            let Some(side) = cells.rule().topology().sides()[axis] else { return drift };
            let from_edge = (&self.centre[axis].0 + (side / 2) as i64) * DRIFT_UNITS;
            let (place, side) = (&from_edge + drift, Coordinate::from(side as i64) * DRIFT_UNITS);
            let rest = &place - &place / &side * &side;
            (if rest < 0 { rest + side } else { rest }) - from_edge
        })
    }
}

#[derive(Deserialize)]
struct UncheckedView {
    area: Area,
    level: u32,
    motion: Option<Motion>,
}

impl TryFrom<UncheckedView> for View {
    type Error = anyhow::Error;

    fn try_from(UncheckedView { area: Area(area), level, motion }: UncheckedView) -> Result<Self> {
        ensure!(level <= HIGHEST_LEVEL, "a level can be at most {HIGHEST_LEVEL}");
        let blocks = |side: &Count| (BigUint::from(side.clone()) >> level) + 2u8;
        ensure!(
            blocks(&area.width) * blocks(&area.height) <= MOST_BLOCKS.into(),
            "a view can have at most {MOST_BLOCKS} blocks"
        );
        Ok(View { area, level, motion })
    }
}

impl View {
    pub(super) fn frame(&self, Moment { snapshot, .. }: &Moment) -> Result<Message> {
        let drift = self.motion.as_ref().map(|motion| motion.drift(snapshot));
        let [right, down] = drift.clone().unwrap_or_default().map(|way| way / DRIFT_UNITS);
        let area = Rect { x: &self.area.x + right, y: &self.area.y + down, ..self.area.clone() };
        let raster = snapshot.raster(&area, self.level);
        let raster = raster.map_err(|error| anyhow!("cannot draw: {error}"))?;
        let blocks = raster.as_ref().map(|raster| {
            json!({
                "area": area_json(&raster.area),
                "level": self.level,
                "columns": raster.columns,
                "rows": raster.rows,
            })
        });
        let fields = json!({ "generation": snapshot.generation().to_string(), "blocks": blocks, "drift": self.motion.as_ref().map(|motion| json!({ "since": motion.generation.0, "by": drift })) });
        Ok(Message { fields, bytes: raster.map(|raster| raster.shades).unwrap_or_default() })
    }
}
