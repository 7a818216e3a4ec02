//! Proving that some cells are clumps that each repeat alone, on tracks that never meet.
//!
//! It is the proof of `analysis`, but with the runner's board in the place of a universe for each clump. Any
//! division of the cells that passes is a proof, so how they are divided decides only how much is found.

use super::board::{self, Shape};
use super::runner::Runner;
use crate::analysis::orbit::{MAX_CELLS, Orbit};
use crate::base::{BYTES_A_TRACK, Result, Track, any_meeting};
use crate::cells::list::{self, Cell, Clumps, Sets};
use crate::platform::memory::Claimed;

/// Cells that are more columns or rows apart than this have no neighbour in common.
const GAP: [i64; 2] = [2; 2];

/// A clump that does not repeat may be a spark, or half of an oscillator. So it takes in the clumps that are this
/// near, up to so many times.
const NEARBY: [i64; 2] = [6; 2];
const RETRIES: u32 = 2;

/// The longest period that is looked for is half the pattern's age, within these bounds.
const HORIZONS: [u64; 2] = [32, 1024];

/// A clump is given up when its width and height have grown by this much together.
const MOST_GROWTH: usize = 64;

/// Sorted cells that have yet to be run alone.
struct Clump {
    cells: Vec<Cell>,
    place: Track,
    retries: u32,
}

impl Clump {
    fn new(mut cells: Vec<Cell>, retries: u32) -> Self {
        cells.sort_unstable();
        Clump { place: Track::fixed(list::corners(&cells)), cells, retries }
    }
}

impl Runner<'_> {
    /// The orbits that make up the sorted cells of a pattern of this age, if that can be proved.
    pub(super) fn orbits(
        &mut self,
        cells: &[Cell],
        age: u64,
    ) -> Result<Option<Claimed<Vec<Orbit>>>> {
        let (horizon, mut clumps) = ((age / 2).clamp(HORIZONS[0], HORIZONS[1]), Clumps::default());
        clumps.part(cells, GAP);
        let mut open: Vec<_> = clumps.iter().map(|cells| Clump::new(cells.into(), 0)).collect();
        // The largest is the likeliest to fail, so it goes first.
        open.sort_by_key(|clump| clump.cells.len());
        let (mut orbits, mut cells_left) = (self.ledger.claim(0)?.on(Vec::new()), MAX_CELLS);
        while !open.is_empty() {
            while let Some(clump) = open.pop() {
                if let Some(orbit) = self.orbit(&clump.cells, horizon, &mut cells_left)? {
                    orbits
                        .claim
                        .grow(orbit.bytes() + (size_of::<Track>() + BYTES_A_TRACK) as u128)?;
                    orbits.push(orbit);
                    continue;
                }
                let Some(larger) = with_neighbours(clump, &mut open, &mut orbits) else {
                    return Ok(None);
                };
                open.push(larger);
            }
            let Some(joined) = join_close_orbits(&mut orbits)? else { return Ok(None) };
            open = joined;
        }
        Ok(Some(orbits))
    }

    /// The orbit of `cells`, if they come back within `horizon` generations and `cells_left` suffice to list it.
    fn orbit(
        &mut self,
        cells: &[Cell],
        horizon: u64,
        cells_left: &mut u64,
    ) -> Result<Option<Orbit>> {
        let (board, size) = (&mut self.spare, board::size_of_box(cells));
        if board::is_sparse(size, cells.len() as u64) {
            return Ok(None);
        }
        let shape = Shape::of(cells);
        board.load(&shape)?;
        for period in 1..=horizon {
            self.stepper.advance(board, 1)?;
            let [width, height] = board.size();
            if board.is_empty() || width + height > size[0] + size[1] + MOST_GROWTH {
                break;
            }
            let Some(shift) = board.shift_from(&shape) else { continue };
            let (mut phases, mut claim) = (Vec::new(), self.ledger.claim(0)?);
            board.load(&shape)?;
            for _ in 0..period {
                let population = board.population();
                let Some(left) = cells_left.checked_sub(population) else { return Ok(None) };
                *cells_left = left;
                claim.grow(list::bytes_for(population as usize))?;
                phases.push(board.cells());
                self.stepper.advance(board, 1)?;
            }
            return Ok(Some(Orbit { phases, shift }));
        }
        Ok(None)
    }
}

/// Adds what is nearby to a clump that does not repeat. `None` if there is nothing, or it has had its tries.
fn with_neighbours(clump: Clump, open: &mut Vec<Clump>, orbits: &mut Vec<Orbit>) -> Option<Clump> {
    let Clump { mut cells, place, retries } = clump;
    let before = cells.len();
    for near in open.extract_if(.., |other| other.place.may_meet(&place, NEARBY)) {
        cells.extend(near.cells);
    }
    let is_near =
        |orbit: &mut Orbit| Track::fixed(list::corners(&orbit.phases[0])).may_meet(&place, NEARBY);
    orbits.extract_if(.., is_near).for_each(|near| cells.extend(&near.phases[0]));
    (retries < RETRIES && cells.len() > before).then(|| Clump::new(cells, retries + 1))
}

/// Takes out the orbits that keep pace and may touch, as clumps that have to repeat together. `None` if two of
/// different velocities may meet.
fn join_close_orbits(orbits: &mut Vec<Orbit>) -> Result<Option<Vec<Clump>>> {
    let tracks: Vec<_> = orbits.iter().map(Orbit::track).collect();
    let (mut sets, mut is_close) = (Sets::new(tracks.len()), vec![false; tracks.len()]);
    let may_collide = any_meeting(&tracks, GAP, |one, other| {
        sets.join(one, other);
        (is_close[one], is_close[other]) = (true, true);
        Ok(!tracks[one].keeps_pace_with(&tracks[other]))
    })?;
    if may_collide {
        return Ok(None);
    }
    let (count, labels) = sets.into_labels();
    let mut joined = vec![Vec::new(); count];
    for ((orbit, label), is_close) in std::mem::take(orbits).into_iter().zip(labels).zip(is_close) {
        match is_close {
            true => joined[label as usize].extend(&orbit.phases[0]),
            false => orbits.push(orbit),
        }
    }
    joined.retain(|cells| !cells.is_empty());
    Ok(Some(joined.into_iter().map(|cells| Clump::new(cells, RETRIES)).collect()))
}
