//! Many soups in one mesh, far apart. A soup has only a few tiles awake, too few to fill the lanes
//! of a vector, but a batch has enough.
//!
//! A spaceship with nothing near it is *lifted* out of the mesh, and *landed* again if anything
//! could reach it. So a soup has settled when its tiles are asleep and no ship is heading for one.
//! That covers the periods that divide 4. Any other soup is shown to the caller while its cells seem to
//! repeat, and in the end is given back as unsettled.
//!
//! Of a soup with [`Mirrors`], only the fundamental part is kept.

mod flood;
mod islands;
mod region;
mod ships;
mod slot;
mod steadiness;

use self::islands::IslandFinder;
use self::region::Region;
use self::ships::{Ship, ShipFinder};
use self::slot::{Occupant, Slot};
use super::HALO;
use super::mesh::{Mesh, population};
use super::pass::{Pass, Rules};
use crate::base::{EngineKind, Result};
use crate::cells::Mirrors;
use crate::cells::list::{Cell, Clumps};
use crate::engine::squares::Stepper;
use crate::jobs::Options;
use crate::rule::{Period, Rule};
use crate::simd::{Job, Vector};

const SOUPS: usize = 24;

/// The generations from one inspection to the next.
const INTERVAL: u64 = 24;
const PASSES: i64 = INTERVAL as i64 / HALO as i64;

/// Ships are looked for at one inspection in so many.
const SPOT_EVERY: u64 = 2;

/// While the number of a soup's waking cells repeats, it is shown after every so many counts of them, and is
/// given back after so many.
const SHOWN_EVERY: u32 = 3;
const LONGEST_STEADY: u32 = 40;

/// From this age, a soup is given back if so many of its waking tiles have kept up a speed of c/10. That is how a
/// replicator or a puffer looks, and chaos is slower.
const RUNAWAY_AGE: u64 = 1536;
const RUNAWAY_TILES: u32 = 6;

/// A tile with no more cells is not counted for that.
const CELLS_OF_A_SHIP: u32 = 12;

/// A soup is also given back when it is as old, or as large, as this.
const OLDEST: u64 = 40_000;
const MOST_TILES: usize = 1 << 12;
const MOST_CELLS: u64 = 10_000;

/// With a lower limit on generations, a batch could settle a soup that a census would cut off.
const LEAST_LIMIT: u64 = 1000;

/// The cells of one soup that have no neighbour in common are further apart than this.
const GAP: [i64; 2] = [2; 2];

pub(crate) enum Outcome<'a> {
    Settled(Settled<'a>),
    /// It stays in the batch unless the caller can prove that these sorted cells have settled.
    Steady {
        generation: u64,
        cells: &'a [Cell],
    },
    Unsettled,
}

pub(crate) struct Settled<'a> {
    /// A multiple of 4, and no earlier than the one in which it settled.
    pub(crate) generation: u64,
    /// All but the ships: cells that touch, in whichever phases. A cell's state has a bit for each
    /// phase in which it is alive.
    pub(crate) islands: &'a Clumps,
    /// The islands and the ships are those of the fundamental part.
    pub(crate) mirrors: Mirrors,
    ships: &'a [Ship],
}

impl Settled<'_> {
    /// All of it repeats in this many generations.
    pub(crate) const PERIOD: u64 = HALO as u64;

    /// The phases of any cells from the islands.
    pub(crate) fn phases(ash: &[Cell]) -> Vec<Vec<Cell>> {
        let in_phase = |phase| ash.iter().filter(move |cell| cell.state() >> phase & 1 == 1);
        (0..HALO).map(|phase| in_phase(phase).map(|cell| cell.with_state(1)).collect()).collect()
    }

    /// The cells of all the islands and their images, in order.
    pub(crate) fn ash(&self) -> Vec<Cell> {
        let mut cells = self.islands.sorted();
        self.mirrors.unfold(&mut cells);
        cells
    }

    /// The sorted cells of each.
    pub(crate) fn ships(&self) -> impl Iterator<Item = &[Cell]> {
        self.ships.iter().map(Ship::cells)
    }
}

pub(crate) struct SoupBatch {
    rules: Rules,
    mesh: Mesh,
    pass: Pass,
    slots: Vec<Slot>,
    oldest: u64,
    inspections: u64,
    ship_finder: ShipFinder,
    island_finder: IslandFinder,
    soup: Vec<Cell>,
}

impl SoupBatch {
    /// Needs a two-state rule on the plane, which has the symmetry of the mirrors. A soup is given back well before
    /// it is as old as `generations` or as large as `population`. `None` if the rule or the options do not suit.
    pub(crate) fn new(
        rule: &Rule,
        mirrors: Mirrors,
        options: &Options,
        generations: u64,
        population: u64,
    ) -> Result<Option<Self>> {
        let stencil = rule.stencil()?;
        if !stencil.is_nearby()
            || stencil.period != Period::Cell
            || !matches!(options.engine, EngineKind::Auto | EngineKind::Tiles)
            || population < 2 * MOST_CELLS
            || generations < LEAST_LIMIT
        {
            return Ok(None);
        }
        Ok(Some(SoupBatch {
            rules: Rules { stepper: Stepper::new(rule, options)?, phase: 0, rim: None, mirrors },
            mesh: Mesh::new(1),
            pass: Pass::default(),
            slots: (0..SOUPS).map(|index| Slot::new(index, mirrors)).collect(),
            oldest: OLDEST.min(generations / 2),
            inspections: 0,
            ship_finder: ShipFinder::default(),
            island_finder: IslandFinder::default(),
            soup: Vec::new(),
        }))
    }

    pub(crate) fn mirrors(&self) -> Mirrors {
        self.rules.mirrors
    }

    /// Takes soups for as long as there is room. Returns whether any is now in the batch.
    pub(crate) fn admit(&mut self, mut next: impl FnMut(&mut Vec<Cell>) -> Option<u64>) -> bool {
        for slot in self.slots.iter_mut().filter(|slot| slot.occupant == Occupant::Nobody) {
            let Some(number) = next(&mut self.soup) else { break };
            slot.admit(number, &self.soup, &mut self.mesh);
        }
        self.slots.iter().any(|slot| slot.occupant != Occupant::Nobody)
    }

    /// Runs one interval, and tells `report` of each soup that leaves or may leave. That returns whether it
    /// has finished with the soup.
    pub(crate) fn advance(
        &mut self,
        mut report: impl FnMut(u64, Outcome) -> Result<bool>,
    ) -> Result<()> {
        for _ in 0..PASSES {
            self.pass.run(&self.rules, &mut self.mesh, || 1);
            for &id in self.mesh.made() {
                self.slots[Region::owner(self.mesh.place(id))].region.adopt(id, &self.mesh);
            }
        }
        let cpu = self.rules.stepper.cpu;
        cpu.run(Inspect(self));
        for index in 0..self.slots.len() {
            let slot = &self.slots[index];
            match slot.occupant {
                Occupant::Soup(number) if slot.has_settled(&self.mesh) => {
                    cpu.run(FindIslands(self, index));
                    let Slot { generation, flying: ships, .. } = &self.slots[index];
                    let (generation, islands) = (*generation, &self.island_finder.islands);
                    report(
                        number,
                        Outcome::Settled(Settled {
                            generation,
                            islands,
                            mirrors: self.rules.mirrors,
                            ships,
                        }),
                    )?;
                }
                Occupant::Soup(number) if self.should_leave(slot) => {
                    report(number, Outcome::Unsettled)?;
                }
                Occupant::Soup(number) if self.should_show(slot) => {
                    slot.list(&self.mesh, &mut self.soup);
                    let (generation, cells) = (slot.generation, &self.soup[..]);
                    if !report(number, Outcome::Steady { generation, cells })? {
                        continue;
                    }
                }
                Occupant::Soup(_) | Occupant::Nobody => continue,
                Occupant::Leaving => {}
            }
            self.slots[index].vacate(&mut self.mesh);
        }
        Ok(())
    }

    fn should_show(&self, slot: &Slot) -> bool {
        let length = slot.steadiness.length();
        self.inspections.is_multiple_of(SPOT_EVERY)
            && length > 0
            && length.is_multiple_of(SHOWN_EVERY)
    }

    fn should_leave(&self, slot: &Slot) -> bool {
        let parts = self.rules.mirrors.parts();
        slot.steadiness.length() > LONGEST_STEADY
            || slot.generation >= RUNAWAY_AGE
                && parts * slot.runaway_tiles >= RUNAWAY_TILES
                && slot.steadiness.length() == 0
            || slot.generation >= self.oldest
            || parts as usize * slot.region.tiles().len() > MOST_TILES
            || u64::from(parts * slot.waking_cells) > MOST_CELLS
    }
}

/// A job only so that its loops are compiled for the widest vectors.
struct Inspect<'a>(&'a mut SoupBatch);

impl Job for Inspect<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let SoupBatch { rules, mesh, slots, ship_finder, inspections, .. } = self.0;
        *inspections += 1;
        for slot in slots.iter_mut() {
            slot.catch_up();
        }
        for &id in mesh.awake_tiles() {
            slots[Region::owner(mesh.place(id))].is_awake = true;
        }
        if inspections.is_multiple_of(SPOT_EVERY) {
            ship_finder.make_room(mesh);
            for &id in mesh.awake_tiles() {
                let cells = population(mesh.core(id, 0));
                let slot = &mut slots[Region::owner(mesh.place(id))];
                let [x, y] = Region::corner(mesh.place(id), rules.mirrors).map(i64::unsigned_abs);
                slot.waking_cells += cells;
                slot.runaway_tiles +=
                    u32::from((10 * x.max(y) > slot.generation) & (cells > CELLS_OF_A_SHIP));
                ship_finder.note(id, cells);
            }
            ship_finder.find_ships(rules, mesh, |owner, ship| slots[owner].found_ships.push(ship));
        }
        for slot in slots.iter_mut() {
            if !slot.flying.is_empty() || !slot.found_ships.is_empty() {
                slot.lift_and_land(mesh);
            }
            if inspections.is_multiple_of(SPOT_EVERY) {
                slot.steadiness.add(slot.waking_cells);
            }
        }
    }
}

/// Finds the islands of the soup in a slot.
struct FindIslands<'a>(&'a mut SoupBatch, usize);

impl Job for FindIslands<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        let FindIslands(SoupBatch { rules, mesh, slots, island_finder, .. }, index) = self;
        island_finder.take(slots[index].region.tiles(), mesh, rules);
    }
}
