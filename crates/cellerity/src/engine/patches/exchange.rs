//! Between a stream of rows and patches.

use super::engine::Patches;
use crate::base::{EngineKind, Point, Rect, Requirement, Result, Topology, bits, overlap_i64};
use crate::cells::Pattern;
use crate::cells::rows::{self, MAX_EXTENT, MAX_PLANES, RowSink};
use crate::rule::Period;

impl Patches {
    /// The board's corner, and along an infinite axis the pattern's or the aligned one before that.
    pub(super) fn origin_for(
        pattern: &Pattern,
        topology: Topology,
        period: Period,
    ) -> Result<Point> {
        let Some(area) = pattern.bounding_box() else { return Ok(topology.corner()) };
        if area.width > MAX_EXTENT || area.height > MAX_EXTENT {
            let cause =
                "with this rule or board, a pattern can be at most 10^18 cells wide and high";
            return Err(Requirement::SmallExtent.unmet(EngineKind::Auto, cause));
        }
        // A strip's origin is not moved off the board, since its edge is even.
        Ok(period.aligned(&topology.corner_or(area.corner()), topology))
    }

    pub(super) fn load(&mut self, pattern: &Pattern) -> Result<()> {
        let Some(area) = pattern.bounding_box() else { return Ok(()) };
        // A pattern can have far more leaves than could be visited.
        let leaves: f64 = pattern.tree().occurrences::<f64>(3).iter().sum();
        self.check_memory((leaves / self.cut.plane_words() as f64).min(1e15) as usize, 1)?;
        let (corner, beside) = (area.corner(), pattern.tree().stored_bytes());
        let offset = corner.offset_from(&self.origin).into();
        pattern.send_rows(&corner, &mut Loading { patches: self, offset, beside })
    }

    /// Sends the cells of `area`, counted from its corner.
    pub(super) fn send_area(&self, area: &Rect, sink: &mut dyn RowSink) -> Result<()> {
        let (cut, planes) = (self.cut, self.stepper.planes.min(MAX_PLANES));
        let ((left, top), [width, height]) =
            (area.corner().offset_from(&self.origin), area.sides());
        let patches = match area.blocks(&self.origin, cut.sides, self.patches.len()) {
            Some(places) => places
                .filter_map(|place| Some((place, &self.patches.get(&place)?.cells[..])))
                .collect(),
            None => self.in_reading_order(),
        };
        for band in patches.chunk_by(|one, other| one.0[1] == other.0[1]) {
            let band_top = cut.corner(band[0].0)[1] - top;
            for y in overlap_i64(band_top, cut.sides[1], 0..height) {
                let first = (y - band_top) as usize * cut.row_words();
                for (&(place, cells), word) in band
                    .iter()
                    .flat_map(|patch| (0..cut.row_words()).map(move |word| (patch, word)))
                {
                    let x = cut.corner(place)[0] - left + 64 * word as i64;
                    let columns = overlap_i64(x, 64, 0..width);
                    if columns.is_empty() {
                        continue;
                    }
                    let (skipped, mask) =
                        (columns.start - x, bits::low_mask((columns.end - columns.start) as usize));
                    let cells = self.word(cells, first + word).map(|all| all >> skipped & mask);
                    if rows::occupied(&cells) != 0 {
                        sink.word(columns.start as u64, y as u64, &cells[..planes])?;
                    }
                }
            }
        }
        Ok(())
    }
}

struct Loading<'a> {
    patches: &'a mut Patches,
    /// Where the stream's corner is, counted from the origin.
    offset: [i64; 2],
    /// What the sender holds.
    beside: u128,
}

impl RowSink for Loading<'_> {
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
        let (cut, [x, y]) =
            (self.patches.cut, [self.offset[0] + x as i64, self.offset[1] + y as i64]);
        self.patches.check_memory_beside(self.beside)?;
        // The cells lie across two of the patches' words.
        for half in 0..2 {
            let part = |cells: u64| (u128::from(cells) << (x & 63) >> (64 * half)) as u64;
            if part(rows::occupied(planes)) != 0 {
                let (place, [x, y]) = cut.locate([(x & !63) + 64 * half, y]);
                let stored = self.patches.wake(place).cells.chunks_mut(cut.plane_words());
                for (plane, &cells) in stored.zip(planes) {
                    plane[y * cut.row_words() + x / 64] |= part(cells);
                }
            }
        }
        Ok(())
    }
}
