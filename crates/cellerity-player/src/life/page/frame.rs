//! The cells that a page shows, as a shade for each square block of them.

use anyhow::{Result, anyhow, ensure};
use cellerity::{Count, Rect};
use num_bigint::BigUint;
use serde::Deserialize;
use serde_json::json;

use super::requests::Area;
use crate::life::Moment;
use crate::protocol::Message;
use crate::text::area_json;

/// Twice a 4K screen.
const MOST_BLOCKS: u32 = 1 << 24;
const HIGHEST_LEVEL: u32 = 1 << 16;

/// An area in blocks of 2^`level` cells a side, of which there are not too many.
#[derive(Clone, Deserialize)]
#[serde(try_from = "UncheckedView")]
pub struct View {
    area: Rect,
    level: u32,
}

#[derive(Deserialize)]
struct UncheckedView {
    area: Area,
    level: u32,
}

impl TryFrom<UncheckedView> for View {
    type Error = anyhow::Error;

    fn try_from(UncheckedView { area: Area(area), level }: UncheckedView) -> Result<Self> {
        ensure!(level <= HIGHEST_LEVEL, "a level can be at most {HIGHEST_LEVEL}");
        let blocks = |side: &Count| (BigUint::from(side.clone()) >> level) + 2u8;
        ensure!(
            blocks(&area.width) * blocks(&area.height) <= MOST_BLOCKS.into(),
            "a view can have at most {MOST_BLOCKS} blocks"
        );
        Ok(View { area, level })
    }
}

impl View {
    pub(super) fn frame(&self, Moment { snapshot, .. }: &Moment) -> Result<Message> {
        let raster = snapshot.raster(&self.area, self.level);
        let raster = raster.map_err(|error| anyhow!("cannot draw: {error}"))?;
        let blocks = raster.as_ref().map(|raster| {
            json!({
                "area": area_json(&raster.area),
                "level": self.level,
                "columns": raster.columns,
                "rows": raster.rows,
            })
        });
        let fields = json!({ "generation": snapshot.generation().to_string(), "blocks": blocks });
        Ok(Message { fields, bytes: raster.map(|raster| raster.shades).unwrap_or_default() })
    }
}
