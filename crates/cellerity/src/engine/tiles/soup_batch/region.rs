//! The tiles of one soup in a batch.

use super::GAP;
use crate::base::Track;
use crate::cells::Mirrors;
use crate::cells::list::{self, Cell};
use crate::engine::tiles::mesh::{CORE_ROWS, Core, Id, Mesh, Place, any_of, population};
use crate::engine::tiles::pass::reached_by;
use crate::engine::tiles::reflect::{ROW_SPACING, not_beyond};
use crate::engine::tiles::{CORE, HALO};

const SIDE: i64 = CORE as i64;

#[derive(Default)]
pub(super) struct Region {
    index: i64,
    mirrors: Mirrors,
    tiles: Vec<Id>,
    /// The top left cell of each.
    corners: Vec<[i32; 2]>,
    /// The box round them all.
    extent: [[i64; 2]; 2],
    /// Kept only for its memory.
    changes: Vec<Core>,
}

impl Region {
    pub(super) fn new(index: usize, mirrors: Mirrors) -> Self {
        Region { index: index as i64, mirrors, ..Region::default() }
    }

    /// The index of the region that a tile is in.
    #[inline(always)]
    pub(super) fn owner([_, row]: Place) -> usize {
        ((row + (1 << (ROW_SPACING - 1))) >> ROW_SPACING) as usize
    }

    /// Where cell (0, 0) is in its tile: by a mirror, or else in the middle, so that a soup starts in one tile.
    #[inline(always)]
    fn origin(mirrors: Mirrors) -> [i64; 2] {
        mirrors.0.map(|mirror| if mirror.is_some() { 0 } else { SIDE / 2 })
    }

    /// The top left cell of a tile, within its region.
    #[inline(always)]
    pub(super) fn corner(place @ [column, row]: Place, mirrors: Mirrors) -> [i64; 2] {
        let (row, [x, y]) =
            (row - ((Self::owner(place) as i64) << ROW_SPACING), Self::origin(mirrors));
        [column * SIDE - x, row * SIDE - y]
    }

    pub(super) fn mirrors(&self) -> Mirrors {
        self.mirrors
    }

    pub(super) fn tiles(&self) -> &[Id] {
        &self.tiles
    }

    /// Takes in a tile that has just been made.
    pub(super) fn adopt(&mut self, id: Id, mesh: &Mesh) {
        let ([x, y], [[left, top], [right, bottom]]) =
            (Self::corner(mesh.place(id), self.mirrors), self.extent);
        self.extent = [[left.min(x), top.min(y)], [right.max(x + SIDE), bottom.max(y + SIDE)]];
        self.tiles.push(id);
        self.corners.push([x as i32, y as i32]);
    }

    /// Turns each of the cells on if it is off, and off if it is on. One that is given twice counts once.
    pub(super) fn toggle(&mut self, cells: &[Cell], mesh: &mut Mesh) {
        let (made_before, mut changes) = (mesh.made().len(), std::mem::take(&mut self.changes));
        let origin = Self::origin(self.mirrors);
        let [first, last] = list::corners(cells)
            .map(|at| [0, 1].map(|axis| (at[axis] + origin[axis]).div_euclid(SIDE)));
        let [columns, rows] = [0, 1].map(|axis| (last[axis] - first[axis] + 1).max(0) as usize);
        changes.resize(columns * rows, Core::default());
        for cell in cells {
            let [x, y] = [0, 1].map(|axis| {
                (cell.place()[axis] + origin[axis] - SIDE * first[axis]) as u32 as usize
            });
            changes[y / CORE * columns + x / CORE][x % CORE] |= 1 << (y % CORE + HALO);
        }
        for (index, changes) in changes.drain(..).enumerate().filter(|(_, core)| any_of(core) != 0)
        {
            let [column, row] = [index % columns, index / columns].map(|at| at as i64);
            let id =
                mesh.wake_at([first[0] + column, first[1] + row + (self.index << ROW_SPACING)]);
            let core = mesh.core_mut(id, 0);
            core.iter_mut().zip(changes).for_each(|(column, changes)| *column ^= changes);
            mesh.wake_round(
                &[id],
                &[reached_by(&changes) & not_beyond(self.mirrors, mesh.place(id))],
            );
        }
        self.changes = changes;
        mesh.made()[made_before..].iter().for_each(|&id| self.adopt(id, mesh));
    }

    /// Whether a box, given by its top left and bottom right cell, has more cells than `count`.
    #[inline(always)]
    pub(super) fn has_more_than(
        &self,
        count: u32,
        [first, last]: [[i64; 2]; 2],
        mesh: &Mesh,
    ) -> bool {
        if (0..2)
            .any(|axis| last[axis] < self.extent[0][axis] || first[axis] > self.extent[1][axis])
        {
            return false;
        }
        let mut found = 0;
        for (&id, &[x, y]) in self.tiles.iter().zip(&self.corners) {
            let [left, right] = [first[0], last[0]].map(|at| at as i32 - x);
            let [top, bottom] = [first[1], last[1]].map(|at| at as i32 - y);
            if (left.max(top) < CORE as i32) & (right.min(bottom) >= 0) {
                let rows = CORE_ROWS << top.max(0) & CORE_ROWS >> (CORE as i32 - 1 - bottom).max(0);
                let mut within = *mesh.core(id, 0);
                for (x, column) in (0..).zip(&mut within) {
                    *column &= if left <= x && x <= right { rows } else { 0 };
                }
                found += population(&within);
                if found > count {
                    return true;
                }
            }
        }
        false
    }

    /// Whether something on this track may ever come near the cells, which are all asleep.
    pub(super) fn is_in_the_way(&self, track: &Track, mesh: &Mesh) -> bool {
        // Between two passes the cells may reach beyond their tiles.
        let may_meet =
            |corners| track.may_meet(&Track::fixed(corners), GAP.map(|gap| gap + HALO as i64));
        may_meet(self.extent)
            && self.tiles.iter().zip(&self.corners).any(|(&id, corner)| {
                let [x, y] = corner.map(i64::from);
                any_of(mesh.core(id, 0)) != 0 && may_meet([[x, y], [x + SIDE - 1, y + SIDE - 1]])
            })
    }

    pub(super) fn clear(&self, mesh: &mut Mesh) {
        self.tiles.iter().for_each(|&id| *mesh.core_mut(id, 0) = Core::default());
    }

    /// The tiles must be clear and asleep. Those round the origin stay, since most soups need them.
    pub(super) fn free(&mut self, mesh: &mut Mesh) {
        let tiles = std::mem::take(&mut self.tiles);
        self.corners.clear();
        self.extent = Default::default();
        for id in tiles {
            match Self::corner(mesh.place(id), self.mirrors)
                .iter()
                .all(|at| (at + SIDE / 2).abs() < 2 * SIDE)
            {
                true => self.adopt(id, mesh),
                false => mesh.free(id),
            }
        }
    }
}
