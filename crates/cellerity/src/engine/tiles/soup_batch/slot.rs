//! One soup's place in a batch: its tiles, and the ships that it has in the air.

use super::region::Region;
use super::ships::Ship;
use super::steadiness::Steadiness;
use super::{GAP, INTERVAL, PASSES};
use crate::base::Track;
use crate::cells::Mirrors;
use crate::cells::list::Cell;
use crate::engine::tiles::mesh::{Mesh, list_core};

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Occupant {
    #[default]
    Nobody,
    /// By the caller's number for it.
    Soup(u64),
    /// Tiles that are awake cannot be freed, but empty ones are asleep by the next inspection.
    Leaving,
}

#[derive(Default)]
pub(super) struct Slot {
    pub(super) occupant: Occupant,
    pub(super) generation: u64,
    pub(super) region: Region,
    pub(super) flying: Vec<Ship>,
    /// What this inspection has found in the mesh.
    pub(super) found_ships: Vec<Ship>,
    pub(super) is_awake: bool,
    /// The cells of the tiles that are awake, at an inspection that counts them.
    pub(super) waking_cells: u32,
    pub(super) runaway_tiles: u32,
    pub(super) steadiness: Steadiness,
}

impl Slot {
    pub(super) fn new(index: usize, mirrors: Mirrors) -> Self {
        Slot { region: Region::new(index, mirrors), ..Slot::default() }
    }

    pub(super) fn admit(&mut self, number: u64, cells: &[Cell], mesh: &mut Mesh) {
        (self.occupant, self.generation, self.steadiness) =
            (Occupant::Soup(number), 0, Steadiness::default());
        self.region.toggle(cells, mesh);
    }

    pub(super) fn vacate(&mut self, mesh: &mut Mesh) {
        self.flying.clear();
        self.region.clear(mesh);
        self.occupant = Occupant::Leaving;
        if !self.is_awake {
            self.region.free(mesh);
            self.occupant = Occupant::Nobody;
        }
    }

    /// Follows the passes of an interval, and leaves the findings blank for an inspection.
    #[inline(always)]
    pub(super) fn catch_up(&mut self) {
        (self.generation, self.is_awake, self.waking_cells, self.runaway_tiles) =
            (self.generation + INTERVAL, false, 0, 0);
        self.flying.iter_mut().for_each(|ship| ship.fly(PASSES));
    }

    /// All its cells and their images, in order.
    pub(super) fn list(&self, mesh: &Mesh, cells: &mut Vec<Cell>) {
        cells.clear();
        cells.extend(self.flying.iter().flat_map(Ship::cells));
        let mirrors = self.region.mirrors();
        for &id in self.region.tiles() {
            list_core(mesh.core(id, 0), Region::corner(mesh.place(id), mirrors), cells);
        }
        mirrors.unfold(cells);
    }

    pub(super) fn has_settled(&self, mesh: &Mesh) -> bool {
        !self.is_awake
            && !self.flying.iter().any(|ship| self.region.is_in_the_way(&ship.track, mesh))
    }

    /// Decides which ships fly through the next interval.
    ///
    /// Ships whose tracks never meet would fly on undisturbed. Any other cell changes that only
    /// within its light cone, so a ship may fly if no such cone reaches it by the interval's end.
    #[inline(always)]
    pub(super) fn lift_and_land(&mut self, mesh: &mut Mesh) {
        let already_up = self.flying.len();
        self.put_forward_spotted();
        let (region, candidates) = (&self.region, &self.flying[already_up..]);
        let mut grounded = Vec::new();
        for (index, ship) in self.flying.iter().enumerate() {
            let zone = danger_zone(&ship.track);
            let of_ships = candidates.iter().map(|ship| ship.count_within(zone)).sum();
            if region.has_more_than(of_ships, zone, mesh) {
                grounded.push(index);
            }
        }
        for index in (0..self.flying.len()).rev() {
            let is_grounded = grounded.pop_if(|last| *last == index).is_some();
            let (lands, lifts) =
                (index < already_up && is_grounded, index >= already_up && !is_grounded);
            if lands || lifts {
                self.region.toggle(self.flying[index].cells(), mesh);
                self.is_awake = true;
            }
            if is_grounded {
                self.flying.swap_remove(index);
            }
        }
    }

    /// Moves those that will meet no other ship, nor their own images, to the end of `flying`, and drops the rest.
    /// No other image matters, here or elsewhere, since each is further from a ship than its original is.
    #[inline(always)]
    fn put_forward_spotted(&mut self) {
        let (flying, found_ships) = (&mut self.flying, &mut self.found_ships);
        found_ships.sort_unstable_by(|one, other| one.cells().cmp(other.cells()));
        found_ships.dedup_by(|one, other| one.cells() == other.cells());
        let mirrors = self.region.mirrors();
        let meets_its_image = |&Track { corners, shift, .. }: &Track| {
            let nearest = [0, 1].map(|axis| if shift[axis] < 0 { 0 } else { corners[0][axis] });
            mirrors.near(nearest, GAP) != Mirrors::NONE
        };
        for (index, ship) in found_ships.iter().enumerate() {
            let mut others =
                flying.iter().chain(&found_ships[..index]).chain(&found_ships[index + 1..]);
            if !meets_its_image(&ship.track)
                && !others.any(|other| ship.track.may_meet(&other.track, GAP))
            {
                flying.push(*ship);
            }
        }
        found_ships.clear();
    }
}

/// The box of the cells that could reach a ship by the end of the next interval.
#[inline(always)]
fn danger_zone(&Track { corners, shift, .. }: &Track) -> [[i64; 2]; 2] {
    let reach = INTERVAL as i64 + GAP[0];
    let [first, last] = corners.map(|[x, y]| [x + shift[0] * PASSES, y + shift[1] * PASSES]);
    [first.map(|at| at - reach), last.map(|at| at + reach)]
}
