//! Between a [`Pattern`] and patches, a leaf of 8 x 8 cells at a time.

use std::array;

use super::engine::Patches;
use crate::error::{Error, Result};
use crate::geometry::{Point, Topology};
use crate::pattern::{LeafBuilder, Pattern};
use crate::rows::{MAX_EXTENT, MAX_PLANES};

impl Patches {
    /// The board's corner, and along an infinite axis the pattern's.
    pub(super) fn origin_for(pattern: &Pattern, topology: Topology) -> Result<Point> {
        let Some(area) = pattern.bounding_box() else { return Ok(topology.corner()) };
        if area.width > MAX_EXTENT || area.height > MAX_EXTENT {
            let cause =
                "with this rule or board, a pattern can be at most 10^18 cells wide and high";
            return Err(Error::Invalid(cause.into()));
        }
        Ok(topology.corner_or(area.corner()))
    }

    pub(super) fn load(&mut self, pattern: &Pattern) -> Result<()> {
        // A pattern can have far more leaves than could be visited.
        let leaves: f64 = pattern.tree().occurrences::<f64>(3).iter().sum();
        self.check_memory((leaves / self.cut.plane_words() as f64).min(1e15) as usize, 1)?;

        let (cut, planes) = (self.cut, self.stepper.planes);
        pattern.in_tree(&self.origin, 60).tree().try_for_each_leaf(|column, row, leaf| {
            self.check_memory(self.patches.len(), 1)?;
            let (place, [x, y]) = cut.locate([8 * column as i64, 8 * row as i64]);
            for (plane, word) in self
                .wake(place)
                .cells
                .chunks_mut(cut.plane_words())
                .zip(&leaf[..planes.min(MAX_PLANES)])
            {
                for (row, cells) in
                    plane.chunks_mut(cut.row_words()).skip(y).zip(word.to_le_bytes())
                {
                    row[x / 64] |= u64::from(cells) << (x % 64);
                }
            }
            Ok(())
        })
    }

    pub(super) fn to_pattern(&self) -> Result<Pattern> {
        let (patches, cut) = (self.in_reading_order(), self.cut);
        let least = [0, 1].map(|axis| patches.iter().map(|patch| patch.0[axis]).min().unwrap_or(0));
        let ([left, top], planes) = (cut.corner(least), self.stepper.planes.min(MAX_PLANES));
        let mut builder = LeafBuilder::default();
        for band in patches.chunk_by(|one, other| one.0[1] == other.0[1]) {
            for y in (0..cut.sides[1]).step_by(8) {
                for (&(place, cells), word) in band
                    .iter()
                    .flat_map(|patch| (0..cut.row_words()).map(move |word| (patch, word)))
                {
                    let rows: [_; 8] = array::from_fn(|row| match y + row < cut.sides[1] {
                        true => self.word(cells, (y + row) * cut.row_words() + word),
                        false => [0; MAX_PLANES],
                    });
                    let occupied = rows.as_flattened().iter().fold(0, |all, cells| all | cells);
                    let [x, y] = [
                        cut.corner(place)[0] - left + 64 * word as i64,
                        cut.corner(place)[1] - top + y as i64,
                    ];
                    for byte in (0..8).filter(|byte| occupied >> (8 * byte) & 0xff != 0) {
                        let leaf: [_; MAX_PLANES] = array::from_fn(|plane| {
                            u64::from_le_bytes(rows.map(|row| (row[plane] >> (8 * byte)) as u8))
                        });
                        builder.push(x as u64 / 8 + byte, y as u64 / 8, &leaf[..planes])?;
                    }
                }
            }
        }
        builder.finish(self.origin.moved(left, top))
    }
}
