//! What an orbit's cells go through. It is found a phase at a time, so that they need not all be held.

use super::canonical::Shortest;
use super::{Orbit, RunContext, Trial};
use crate::base::Result;
use crate::cells::list::{self, Cell};
use crate::rule::BlockSet;

pub(crate) struct Measures {
    /// How many cells change in a generation, on average.
    pub(crate) heat: f64,
    /// The 3 x 3 blocks with a live cell that occur in its even generations, and in its odd ones.
    pub(crate) blocks: [BlockSet; 2],
    pub(crate) apgcode: Option<String>,
}

impl Measures {
    /// Runs `trial` through a period that is known. `None` if it has too many cells to list. The
    /// blocks and the apgcode are only for an object: two states on the infinite plane.
    pub(crate) fn of(
        trial: &mut Trial,
        period: u64,
        shift: [i64; 2],
        is_an_object: bool,
        context: &RunContext,
    ) -> Result<Option<Self>> {
        let (mut changed, mut blocks, mut shortest) = (0, [[false; 512]; 2], Shortest::default());
        let (mut last, mut _for_best) = (None::<super::List>, context.claim(0)?);
        let is_listed = Orbit::follow(trial, period, context, |time, phase| {
            changed += last.as_ref().map_or(0, |last| changes(last, &phase));
            if is_an_object {
                note_blocks(&phase, &mut blocks[time as usize % 2]);
                shortest.offer(time as i64, &phase, context)?;
                _for_best.resize(shortest.bytes())?;
            }
            last = Some(phase);
            Ok(())
        })?;
        let (true, Some(last)) = (is_listed, last) else { return Ok(None) };
        let Some(next) = context.list(trial)? else { return Ok(None) };
        let heat = (changed + changes(&last, &next)) as f64 / period as f64;
        let apgcode = is_an_object.then(|| shortest.apgcode(period, shift, next.len()));
        Ok(Some(Measures { heat, blocks, apgcode }))
    }
}

/// The places at which two sorted lists differ.
fn changes(now: &[Cell], next: &[Cell]) -> usize {
    let (mut rest, mut count) = (next, now.len() + next.len());
    for cell in now {
        let place = cell.with_state(0);
        rest = &rest[rest.iter().take_while(|&&other| other < place).count()..];
        if let Some(other) = rest.first().filter(|other| other.with_state(0) == place) {
            count -= 1 + usize::from(other == cell);
        }
    }
    count
}

/// Merges nine copies of the cells, each moved to the centre of a block that has it.
pub(crate) fn note_blocks(phase: &[Cell], occurs: &mut BlockSet) {
    let mut seen_from: [_; 9] = std::array::from_fn(|bit| {
        list::moved(phase, [1 - bit as i64 % 3, 1 - bit as i64 / 3]).peekable()
    });
    while let Some(centre) = seen_from.iter_mut().filter_map(|cells| cells.peek().copied()).min() {
        let seen = seen_from.iter_mut().map(|cells| cells.next_if_eq(&centre).is_some());
        occurs[seen.enumerate().map(|(bit, is_live)| usize::from(is_live) << bit).sum::<usize>()] =
            true;
    }
}
