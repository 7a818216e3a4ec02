//! Changing some cells in place, so that the patches elsewhere sleep on.

use super::engine::Patches;
use crate::base::{Point, Rect, Result, bits, overlap};
use crate::cells::Pattern;
use crate::engine::cycle::CycleSearch;
use crate::engine::edit::SmallEdit;

impl Patches {
    /// Returns whether the change was small enough.
    pub(super) fn edit(&mut self, area: &Rect, cells: &Pattern) -> Result<bool> {
        let cut = self.cut;
        let Some(edit) = SmallEdit::new(area, cells, &self.origin, cut.sides) else {
            return Ok(false);
        };
        self.check_memory(self.patches.len() + edit.most_new_blocks, 1)?;

        let size: [usize; 2] = area.size().into();
        for &place in &edit.blocks {
            let Some(patch) = self.patches.get_mut(&place) else { continue };
            let [columns, rows] = [0, 1].map(|axis| {
                overlap(
                    edit.corners[0][axis] - cut.corner(place)[axis],
                    size[axis],
                    0..cut.sides[axis],
                )
            });
            for plane in patch.cells.chunks_mut(cut.plane_words()) {
                for row in plane.chunks_mut(cut.row_words()).take(rows.end).skip(rows.start) {
                    for (index, word) in row.iter_mut().enumerate() {
                        let before =
                            |column: usize| bits::low_mask(column.saturating_sub(64 * index));
                        *word &= before(columns.start) | !before(columns.end);
                    }
                }
            }
        }
        for (x, y, state) in cells.cell_states() {
            let (place, [x, y]) = cut.locate(Point { x, y }.offset_from(&self.origin).into());
            for (plane, words) in self.wake(place).cells.chunks_mut(cut.plane_words()).enumerate() {
                words[y * cut.row_words() + x / 64] |= (u64::from(state) >> plane & 1) << (x % 64);
            }
        }
        let changed = edit.blocks.into_iter().filter(|place| self.patches.contains_key(place));
        for place in Vec::from_iter(changed) {
            self.wake_round(place, cut.size(place).map(|side| [0, side - 1]));
        }
        self.search = CycleSearch::default();
        Ok(true)
    }
}
