//! Many soups in one mesh, far apart. A soup has only a few tiles awake, too few to fill the lanes
//! of a vector, but a crowd has enough.
//!
//! A spaceship with nothing near it is *lifted* out of the mesh, and *landed* again if anything
//! could reach it. So a soup has settled when its tiles are asleep and no ship is heading for one.
//! That covers the periods that divide 4. Any other soup is given back as unsettled.

mod plot;
mod ships;

use self::plot::Plot;
use self::ships::{Ship, Spotter};
use super::mesh::{Core, Id, Mesh};
use super::pass::{Pass, Rules, core_of};
use super::HALO;
use crate::cells::Cell;
use crate::engine::squares::{Square, Stepper};
use crate::error::Result;
use crate::geometry::Track;
use crate::kernel;
use crate::options::{EngineKind, Options};
use crate::rule::Rule;
use crate::simd::{Job, Vector};

const SOUPS: usize = 32;

/// The generations from one inspection to the next.
const INTERVAL: u64 = 24;

/// Ships are looked for at one inspection in so many.
const SPOT_EVERY: u64 = 2;

/// A soup is given back when its waking cells have been as many at so many counts. They are a
/// number of inspections apart that most periods divide.
const EQUAL_COUNTS: u32 = 3;
const COUNT_EVERY: u64 = 10;

/// Or when it is as old, or as large, as this.
const OLDEST: u64 = 40_000;
const MOST_TILES: usize = 1 << 12;
const MOST_CELLS: u64 = 10_000;

/// The cells of one soup that have no neighbour in common are further apart than this.
const GAP: [i64; 2] = [2; 2];

pub(crate) enum Outcome<'a> {
    Settled(Settled<'a>),
    Unsettled,
}

pub(crate) struct Settled<'a> {
    /// A multiple of 4, and no earlier than the one in which it settled.
    pub(crate) generation: u64,
    /// The sorted cells of all but the ships. A state has a bit for each phase that has the cell.
    pub(crate) ash: &'a [Cell],
    ships: &'a [Ship],
}

impl Settled<'_> {
    /// All of it repeats in this many generations.
    pub(crate) const PERIOD: u64 = HALO as u64;

    /// Of any part of the ash.
    pub(crate) fn phases(ash: &[Cell]) -> Vec<Vec<Cell>> {
        let in_phase = |phase| ash.iter().filter(move |cell| cell.state() >> phase & 1 == 1);
        (0..HALO).map(|phase| in_phase(phase).map(|cell| cell.with_state(1)).collect()).collect()
    }

    /// The sorted cells of each.
    pub(crate) fn ships(&self) -> impl Iterator<Item = &[Cell]> {
        self.ships.iter().map(Ship::cells)
    }
}

#[derive(Default)]
struct Slot {
    /// The caller's name for the soup, if there is one.
    number: Option<u64>,
    generation: u64,
    plot: Plot,
    flying: Vec<Ship>,
    /// What this inspection has found in the mesh.
    spotted: Vec<Ship>,
    is_awake: bool,
    waking_cells: u32,
    /// The latest count of those, and how many times running it has come up.
    steady: (u32, u32),
}

pub(crate) struct Crowd {
    rules: Rules,
    mesh: Mesh,
    pass: Pass,
    slots: Vec<Slot>,
    oldest: u64,
    inspections: u64,
    spotter: Spotter,
    windows: Vec<Square>,
    phases: Vec<[Core; HALO]>,
    ash: Vec<Cell>,
}

impl Crowd {
    /// For a two-state rule on the plane. A soup is given back well before it is as old as
    /// `generations` or as large as `population`. `None` if the rule or the options do not suit.
    pub(crate) fn new(
        rule: &Rule,
        options: &Options,
        generations: u64,
        population: u64,
    ) -> Result<Option<Self>> {
        let family = rule.family()?;
        if !kernel::is_nearby(family)
            || !matches!(options.engine, EngineKind::Auto | EngineKind::Tiles)
            || population < 2 * MOST_CELLS
        {
            return Ok(None);
        }
        Ok(Some(Crowd {
            rules: Rules { stepper: Stepper::new(rule, options)?, rim: None },
            mesh: Mesh::new(1),
            pass: Pass::default(),
            slots: (0..SOUPS)
                .map(|index| Slot { plot: Plot::new(index), ..Slot::default() })
                .collect(),
            oldest: OLDEST.min(generations / 2),
            inspections: 0,
            spotter: Spotter::default(),
            windows: Vec::new(),
            phases: Vec::new(),
            ash: Vec::new(),
        }))
    }

    /// Takes soups for as long as there is room. Returns whether any is now in the crowd.
    pub(crate) fn admit(&mut self, mut next: impl FnMut(&mut Vec<Cell>) -> Option<u64>) -> bool {
        for slot in
            self.slots.iter_mut().filter(|slot| slot.number.is_none() && slot.plot.is_bare())
        {
            let Some(number) = next(&mut self.ash) else { break };
            (slot.number, slot.generation, slot.steady) = (Some(number), 0, (0, 0));
            slot.plot.toggle(&self.ash, &mut self.mesh);
        }
        self.slots.iter().any(|slot| !slot.plot.is_bare() || slot.number.is_some())
    }

    /// Runs one interval, and tells `report` of each soup that leaves.
    pub(crate) fn advance(
        &mut self,
        mut report: impl FnMut(u64, Outcome) -> Result<()>,
    ) -> Result<()> {
        for _ in 0..INTERVAL / HALO as u64 {
            self.pass.run(&self.rules, &mut self.mesh, || 1);
            for &id in self.mesh.made() {
                self.slots[Plot::owner(self.mesh.place(id))].plot.adopt(id, &self.mesh);
            }
        }
        let cpu = self.rules.stepper.cpu;
        cpu.run(Inspect(self));
        for index in 0..self.slots.len() {
            let slot = &self.slots[index];
            match slot.number {
                Some(number) if slot.has_settled(&self.mesh) => {
                    cpu.run(ListAsh(self, index));
                    let Slot { generation, flying, .. } = &self.slots[index];
                    let settled =
                        Settled { generation: *generation, ash: &self.ash, ships: flying };
                    report(number, Outcome::Settled(settled))?;
                }
                Some(number) if self.should_leave(slot) => report(number, Outcome::Unsettled)?,
                Some(_) => continue,
                None => {}
            }
            self.slots[index].vacate(&mut self.mesh);
        }
        Ok(())
    }

    fn should_leave(&self, slot: &Slot) -> bool {
        slot.steady.1 >= EQUAL_COUNTS
            || slot.generation >= self.oldest
            || slot.plot.tiles().len() > MOST_TILES
            || u64::from(slot.waking_cells) > MOST_CELLS
    }
}

impl Slot {
    fn has_settled(&self, mesh: &Mesh) -> bool {
        !self.is_awake && !self.flying.iter().any(|ship| self.plot.is_in_the_way(&ship.track, mesh))
    }

    /// Tiles that are awake cannot be freed, but empty ones are asleep by the next inspection.
    fn vacate(&mut self, mesh: &mut Mesh) {
        self.number = None;
        self.flying.clear();
        self.plot.clear(mesh);
        if !self.is_awake {
            self.plot.free(mesh);
        }
    }

    /// Decides which ships fly through the next interval.
    ///
    /// Ships whose tracks never meet would fly on undisturbed. Any other cell changes that only
    /// within its light cone, so a ship may fly if no such cone reaches it by the interval's end.
    #[inline(always)]
    fn lift_and_land(&mut self, mesh: &mut Mesh) {
        let Slot { plot, flying, spotted, is_awake, .. } = self;
        spotted.sort_unstable_by(|one, other| one.cells().cmp(other.cells()));
        spotted.dedup_by(|one, other| one.cells() == other.cells());
        let already_up = flying.len();
        for (index, ship) in spotted.iter().enumerate() {
            let mut others =
                flying[..already_up].iter().chain(&spotted[..index]).chain(&spotted[index + 1..]);
            if !others.any(|other| ship.track.may_meet(&other.track, GAP)) {
                flying.push(*ship);
            }
        }
        spotted.clear();

        let mut to_toggle = std::mem::take(spotted);
        let mut grounded = Vec::new();
        for (index, ship) in flying.iter().enumerate() {
            let Track { corners, shift, .. } = ship.track;
            let (reach, passes) = (INTERVAL as i64 + GAP[0], (INTERVAL / HALO as u64) as i64);
            let at_the_end = [0, 1].map(|end| {
                [0, 1].map(|axis| corners[end][axis] + shift[axis] * passes + [-reach, reach][end])
            });
            let of_ships =
                flying[already_up..].iter().map(|ship| ship.count_within(at_the_end)).sum();
            let is_clear = !plot.has_more_than(of_ships, at_the_end, mesh);
            if is_clear == (index >= already_up) {
                to_toggle.push(*ship);
            }
            if !is_clear {
                grounded.push(index);
            }
        }
        grounded.iter().rev().for_each(|&index| _ = flying.swap_remove(index));
        for ship in to_toggle.drain(..) {
            plot.toggle(ship.cells(), mesh);
            *is_awake = true;
        }
        *spotted = to_toggle;
    }
}

/// A job only so that its loops are compiled for the widest vectors.
struct Inspect<'a>(&'a mut Crowd);

impl Job for Inspect<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Crowd { rules, mesh, slots, spotter, inspections, .. } = self.0;
        *inspections += 1;
        for slot in slots.iter_mut() {
            (slot.generation, slot.is_awake, slot.waking_cells) =
                (slot.generation + INTERVAL, false, 0);
            slot.flying.iter_mut().for_each(|ship| ship.fly((INTERVAL / HALO as u64) as i64));
        }
        for &id in mesh.awake_tiles() {
            slots[Plot::owner(mesh.place(id))].is_awake = true;
        }
        if inspections.is_multiple_of(SPOT_EVERY) {
            spotter.make_room(mesh);
            for &id in mesh.awake_tiles() {
                let cells = plot::population(mesh.core(id, 0));
                slots[Plot::owner(mesh.place(id))].waking_cells += cells;
                spotter.note(id, cells);
            }
            spotter.find_ships(&rules.stepper, mesh, |owner, ship| slots[owner].spotted.push(ship));
        }
        for slot in slots.iter_mut() {
            if !slot.flying.is_empty() || !slot.spotted.is_empty() {
                slot.lift_and_land(mesh);
            }
            if inspections.is_multiple_of(COUNT_EVERY) {
                let is_as_before = slot.waking_cells == slot.steady.0 && slot.waking_cells > 0;
                slot.steady = (slot.waking_cells, if is_as_before { slot.steady.1 + 1 } else { 0 });
            }
        }
    }
}

/// Fills `ash` for the soup in a slot.
struct ListAsh<'a>(&'a mut Crowd, usize);

impl Job for ListAsh<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let Crowd { rules, mesh, slots, windows, phases, ash, .. } = self.0;
        let tiles: &[Id] = slots[self.1].plot.tiles();
        windows.resize(tiles.len(), Square::default());
        phases.resize(tiles.len(), Default::default());
        mesh.read_windows(tiles, 0, windows.iter_mut());
        for phase in 0..HALO {
            rules.stepper.step(windows, phase.min(1));
            rules.stepper.phase = phase % 2;
            for (phases, window) in phases.iter_mut().zip(&*windows) {
                phases[phase] = core_of(window);
            }
        }
        rules.stepper.phase = 0;
        ash.clear();
        for (&id, phases) in tiles.iter().zip(&*phases) {
            plot::list(Plot::corner(mesh.place(id)), phases, ash);
        }
        ash.sort_unstable();
    }
}
