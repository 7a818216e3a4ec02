//! Naming the objects that a soup batch has settled.
//!
//! Constellations come in endless kinds, but their islands in few. So if each island of a soup does
//! the same alone, as nearly always, the islands are looked up one by one.

use crate::analysis::cache::ShapeCache;
use crate::analysis::catalog::{Catalog, Codes};
use crate::analysis::orbit::{Orbit, RunContext};
use crate::base::Result;
use crate::cells::list::{self, Cell, Clumps};
use crate::engine::Settled;

#[derive(Default)]
pub(super) struct Classifier {
    pub(super) catalog: Catalog,
    /// The objects in each island, or `None` for an island that depends on its neighbours.
    islands: ShapeCache<Option<Codes>>,
    found: Vec<(Codes, u32)>,
    /// Kept only for its memory.
    whole: Vec<Cell>,
}

impl Classifier {
    /// Each with how many times it occurs.
    pub(super) fn objects(
        &mut self,
        settled: &Settled,
        context: &RunContext,
    ) -> Result<&[(Codes, u32)]> {
        self.found.clear();
        if !self.add_islands(settled, context)? {
            self.found.clear();
            let mut clumps = Clumps::default();
            clumps.part(&settled.islands.sorted(), context.gap());
            for clump in clumps.iter() {
                let (clump, count) = settled.mirrors.whole(clump, context.gap(), &mut self.whole);
                self.found
                    .push((self.catalog.codes(&fixed_orbit(clump, context), context)?, count));
            }
        }
        for ship in settled.ships() {
            let codes = match self.catalog.get(ship, context) {
                Some(codes) => codes,
                None => self.catalog.codes(&moving_orbit(ship, context)?, context)?,
            };
            self.found.push((codes, settled.mirrors.parts()));
        }
        Ok(&self.found)
    }

    /// Returns whether all of them stand alone.
    fn add_islands(&mut self, settled: &Settled, context: &RunContext) -> Result<bool> {
        for island in settled.islands.iter() {
            let (island, count) = settled.mirrors.whole(island, [1; 2], &mut self.whole);
            let known = match self.islands.get(island, context) {
                Some(known) => known,
                None => {
                    let known = try_alone(&mut self.catalog, island, context)?;
                    self.islands.insert(island, known, context)
                }
            };
            let Some(codes) = known else { return Ok(false) };
            self.found.push((codes, count));
        }
        Ok(true)
    }
}

fn try_alone(
    catalog: &mut Catalog,
    island: &[Cell],
    context: &RunContext,
) -> Result<Option<Codes>> {
    let phases = Settled::phases(island);
    let alone = phases_from(&phases[0], Settled::PERIOD, context)?;
    let is_the_same = alone.iter().eq(phases.iter().chain(&phases[..1]));
    is_the_same.then(|| catalog.codes(&fixed_orbit(island, context), context)).transpose()
}

/// The orbits of all that a soup has left.
pub(super) fn orbits(
    ash: &[Cell],
    ships: &[Vec<Cell>],
    context: &RunContext,
) -> Result<Vec<Orbit>> {
    let fixed = std::iter::once(Ok(fixed_orbit(ash, context)));
    fixed.chain(ships.iter().map(|ship| moving_orbit(ship, context))).collect()
}

fn fixed_orbit(ash: &[Cell], context: &RunContext) -> Orbit {
    Orbit { phases: Settled::phases(ash), shift: [0; 2] }.shortened(context)
}

fn moving_orbit(ship: &[Cell], context: &RunContext) -> Result<Orbit> {
    let mut phases = phases_from(ship, Settled::PERIOD, context)?;
    let shift = phases.pop().and_then(|last| list::shift_between(ship, &last));
    Ok(Orbit { phases, shift: shift.expect("a batch lifts only ships") }.shortened(context))
}

/// The cells, and what they are in each of so many more generations.
fn phases_from(cells: &[Cell], generations: u64, context: &RunContext) -> Result<Vec<Vec<Cell>>> {
    let mut universe = context.universe(&list::to_pattern(cells)?, 0)?;
    let run = Orbit::record(&mut universe, generations + 1, [0; 2], context)?;
    Ok(run.expect("what a batch settles is small").value.phases)
}
