//! What a small clump does on its own.

use super::orbit::RunContext;
use crate::base::Result;
use crate::cells::list::{self, Cell};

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
    let (mut universe, count) =
        (context.universe(&list::to_pattern(cells)?, 0)?, cells.len() as u64);
    let unit = context.period_unit();
    for period in (unit..=HORIZON).step_by(unit as usize) {
        context.advance(&mut universe, unit)?;
        let population = universe.population().at_most(u64::MAX);
        if population == 0 || population > MOST_CELLS {
            break;
        } else if population != count && population != 2 * count {
            continue;
        }
        let Some(later) = context.list(&universe)? else { break };
        match list::shift_between(cells, &later) {
            Some(shift) if context.allows(shift) => {
                return Ok(Behaviour::Repeats { period, shift });
            }
            _ if is_two_copies(&later, cells, context) => return Ok(Behaviour::Replicates),
            _ => {}
        }
    }
    Ok(Behaviour::Other)
}

/// A copy may be turned or mirrored. The first cell is one copy's, so what that leaves must be the other.
fn is_two_copies(both: &[Cell], one: &[Cell], context: &RunContext) -> bool {
    let images = if both.len() == 2 * one.len() { context.images(one) } else { Vec::new() };
    images.iter().any(|image| {
        let [from, to] = [image[0].place(), both[0].place()];
        let first: Vec<_> = list::moved(image, [to[0] - from[0], to[1] - from[1]]).collect();
        let rest: Vec<_> =
            both.iter().copied().filter(|cell| first.binary_search(cell).is_err()).collect();
        images.iter().any(|image| list::shift_between(image, &rest).is_some())
    })
}
