//! Changing some cells in place, so that the tiles elsewhere sleep on.

use super::engine::Tiles;
use super::mesh::{CORE_ROWS, Core, Id, NOWHERE};
use super::pass::reached_by;
use super::{CORE, HALO};
use crate::base::{Point, Rect, Result};
use crate::cells::Pattern;
use crate::engine::cycle::CycleSearch;
use crate::engine::edit::SmallEdit;

const SIDE: i64 = CORE as i64;

impl Tiles {
    /// Returns whether the change was small enough.
    pub(super) fn edit(&mut self, area: &Rect, cells: &Pattern) -> Result<bool> {
        let Some(edit) = SmallEdit::new(area, cells, &self.origin, [CORE; 2]) else {
            return Ok(false);
        };
        self.check_memory(self.mesh.len() + edit.most_new_blocks)?;
        self.apply_lag();

        for place in edit.blocks {
            let id = self.mesh.find(place);
            let [[left, top], [right, bottom]] =
                edit.corners.map(|at| [0, 1].map(|axis| at[axis] - SIDE * place[axis]));
            let rows = CORE_ROWS << top.max(0) & CORE_ROWS >> (SIDE - 1 - bottom).max(0);
            for plane in (0..self.mesh.planes()).filter(|_| id != NOWHERE) {
                let mut core = *self.mesh.core(id, plane);
                core[left.max(0) as usize..=right.min(SIDE - 1) as usize]
                    .iter_mut()
                    .for_each(|column| *column &= !rows);
                self.set_core(id, plane, core);
            }
        }
        for (x, y, state) in cells.cell_states() {
            let at: [i64; 2] = Point { x, y }.offset_from(&self.origin).into();
            let (id, [x, y]) = (
                self.mesh.wake_at(at.map(|at| at.div_euclid(SIDE))),
                at.map(|at| at.rem_euclid(SIDE)),
            );
            for plane in 0..self.mesh.planes() {
                let mut core = *self.mesh.core(id, plane);
                core[x as usize] |= u32::from(state >> plane & 1) << (HALO as i64 + y);
                self.set_core(id, plane, core);
            }
        }
        self.search = CycleSearch::default();
        Ok(true)
    }

    /// Brings the cores up to the generation that is shown. That visits every tile, but only once after a step.
    fn apply_lag(&mut self) {
        if self.lag == 0 {
            return;
        }
        let mut changed = Vec::new();
        self.for_each_core(self.mesh.tiles(), |id, cores| {
            let planes = cores.iter().copied().enumerate();
            changed.extend(
                planes
                    .filter(|(plane, core)| core != self.mesh.core(id, *plane))
                    .map(|one| (id, one)),
            );
        });
        // Under a rule with two phases, a window that looks the same at another parity may not do the same.
        for id in self.mesh.awake_tiles().to_vec() {
            self.rules.wake_round(&mut self.mesh, id, (1 << 9) - 1);
        }
        changed.into_iter().for_each(|(id, (plane, core))| self.set_core(id, plane, core));
        self.lag = 0;
    }

    fn set_core(&mut self, id: Id, plane: usize, core: Core) {
        let old = std::mem::replace(self.mesh.core_mut(id, plane), core);
        let reached = reached_by(&std::array::from_fn(|x| old[x] ^ core[x]));
        if reached != 0 {
            self.rules.wake_round(&mut self.mesh, id, reached);
        }
    }
}
