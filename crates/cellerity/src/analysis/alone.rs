//! What a small clump does on its own.

use super::orbit::{Orbit, RunContext};
use crate::base::{Result, cold_sort};
use crate::cells::list::{self, Cell};
use crate::platform::memory::Claimed;

/// A clump is followed for so many generations, while it has no more than so many cells.
const HORIZON: u64 = 256;
const MOST_CELLS: u64 = 1000;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Behaviour {
    Repeats {
        period: u64,
        shift: [i64; 2],
    },
    /// It becomes two copies of itself, and nothing else.
    Replicates,
    Other,
}

/// The cells are sorted, and of an even generation.
pub(crate) fn behaviour(cells: &[Cell], context: &RunContext) -> Result<Behaviour> {
    follow(cells, 0, HORIZON, MOST_CELLS, true, context)
}

/// The period and the shift of some sorted cells, if they come back within `horizon` generations. `parity` is
/// that of their generation.
pub(crate) fn motion(
    cells: &[Cell],
    parity: u64,
    horizon: u64,
    context: &RunContext,
) -> Result<Option<(u64, [i64; 2])>> {
    let most_cells = MOST_CELLS + 4 * cells.len() as u64;
    Ok(match follow(cells, parity, horizon, most_cells, false, context)? {
        Behaviour::Repeats { period, shift } => Some((period, shift)),
        _ => None,
    })
}

/// Like [`motion`], with the phases from these cells on. `None` too if those have too many cells to list.
pub(crate) fn orbit(
    cells: &[Cell],
    parity: u64,
    horizon: u64,
    context: &RunContext,
) -> Result<Option<Claimed<Orbit>>> {
    let Some((period, shift)) = motion(cells, parity, horizon, context)? else { return Ok(None) };
    let mut universe = context.universe(&context.pattern_of(cells)?.value, parity)?;
    Orbit::record_from_now(&mut universe, period, shift, context)
}

fn follow(
    cells: &[Cell],
    parity: u64,
    horizon: u64,
    most_cells: u64,
    looks_for_copies: bool,
    context: &RunContext,
) -> Result<Behaviour> {
    let (mut universe, count) =
        (context.universe(&context.pattern_of(cells)?.value, parity)?, cells.len() as u64);
    // What comes back to a later generation, without passing the first, never will.
    let (unit, mut recent) = (context.period_unit(), context.claim(0)?.on(Vec::new()));
    for period in (unit..=horizon).step_by(unit as usize) {
        context.advance(&mut universe, unit)?;
        let population = universe.population().at_most(u64::MAX);
        let is_kept = period >= 8 && period.is_power_of_two();
        let may_be_copies = looks_for_copies && population == 2 * count;
        if population == 0 || population > most_cells {
            break;
        } else if ![count, recent.len() as u64].contains(&population) && !may_be_copies && !is_kept
        {
            continue;
        }
        let Some(later) = context.list(&universe)? else { break };
        let shift_from =
            |cells| list::shift_between(cells, &later).filter(|&by| context.allows(by));
        if let Some(shift) = shift_from(cells) {
            return Ok(Behaviour::Repeats { period, shift });
        } else if may_be_copies && are_copies(&later, cells, context) {
            return Ok(Behaviour::Replicates);
        } else if shift_from(&recent).is_some() {
            break;
        } else if is_kept {
            recent = later;
        }
    }
    Ok(Behaviour::Other)
}

/// Whether some sorted cells soon become two or more copies of themselves, and nothing else.
pub(crate) fn copies_itself(cells: &[Cell], parity: u64, context: &RunContext) -> Result<bool> {
    const MOST_COPIES: u64 = 100;
    let mut universe = context.universe(&context.pattern_of(cells)?.value, parity)?;
    let (unit, count) = (context.period_unit(), cells.len() as u64);
    for _ in (unit..=HORIZON).step_by(unit as usize) {
        context.advance(&mut universe, unit)?;
        let population = universe.population().at_most(u64::MAX);
        if population.is_multiple_of(count)
            && (2..=MOST_COPIES).contains(&(population / count))
            && context.list(&universe)?.is_some_and(|later| are_copies(&later, cells, context))
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A copy may be turned or mirrored. The first cell is one copy's, so what that leaves must be the others.
fn are_copies(all: &[Cell], one: &[Cell], context: &RunContext) -> bool {
    let without = |all: &[Cell], image: &[Cell]| {
        let [from, to] = [image[0].place(), all[0].place()];
        let first: Vec<_> = list::moved(image, [to[0] - from[0], to[1] - from[1]]).collect();
        let rest: Vec<_> =
            all.iter().copied().filter(|cell| first.binary_search(cell).is_err()).collect();
        Some(rest).filter(|rest| rest.len() + first.len() == all.len())
    };
    // In a crowd of copies, nearly any image fits at first.
    const MOST_WAYS: usize = 16;
    let (images, mut rests) = (context.images(one), vec![all.to_vec()]);
    for _ in 0..all.len() / one.len() {
        let less =
            rests.iter().flat_map(|rest| images.iter().filter_map(|image| without(rest, image)));
        rests = less.collect();
        cold_sort::by(&mut rests, Ord::cmp);
        rests.dedup();
        rests.truncate(MOST_WAYS);
    }
    rests.iter().any(Vec::is_empty)
}
