//! What an orbit's cells go through. It is found a phase at a time, so that they need not all be held.

use super::canonical::Shortest;
use super::{MAX_CELLS, RunContext, Trial};
use crate::base::Result;
use crate::cells::list::{self, Cell, Envelope};
use crate::rule::BlockSet;

pub(crate) struct Measures {
    /// How many cells change in a generation, on average.
    pub(crate) heat: f64,
    /// The 3 x 3 blocks with a live cell that occur in its even generations, and in its odd ones.
    pub(crate) blocks: [BlockSet; 2],
    pub(crate) apgcode: Option<String>,
    /// The generations until it is back in any orientation.
    pub(crate) modulus: u64,
    /// The places that are not always in state 0, and those of them that never change. Both are 0 if it moves.
    pub(crate) envelope: usize,
    pub(crate) stator: usize,
}

impl Measures {
    /// Runs `trial` through a period that is known. `None` if it has too many cells to list. The
    /// blocks, the modulus and the apgcode are only for an object, which is on the infinite plane.
    pub(crate) fn of(
        trial: &mut Trial,
        period: u64,
        shift: [i64; 2],
        is_an_object: bool,
        context: &RunContext,
    ) -> Result<Option<Self>> {
        let (mut changed, mut blocks, mut shortest) = (0, [[false; 512]; 2], Shortest::default());
        let (mut last, mut _for_best) = (None::<super::List>, context.claim(0)?);
        let (mut first, mut modulus) = (context.claim(0)?.on(Vec::new()), period);
        let (mut envelope, mut stator) = (context.claim(0)?.on(Envelope::default()), Vec::new());
        context.make_even(trial)?;
        let listed = context.list_each(trial, period, MAX_CELLS, |time, phase| {
            changed += last.as_ref().map_or(0, |last| changes(last, &phase));
            if time == 0 {
                // With the stator, and an image.
                first.claim.resize(3 * list::bytes_for(phase.len()))?;
                first.clone_from(&phase);
            }
            if shift == [0; 2] {
                envelope.claim.resize(envelope.value.bytes_with(phase.len()))?;
                envelope.add(&phase);
                stator.extend(first.iter().filter(|_| time == 0));
                stator.retain(|cell| phase.binary_search(cell).is_ok());
            }
            if is_an_object {
                let occurs = &mut blocks[time as usize % 2];
                list::blocks(&phase).for_each(|(_, block)| occurs[usize::from(block)] = true);
                shortest.offer(time as i64, &phase, context)?;
                _for_best.resize(shortest.bytes())?;
                if (1..modulus).contains(&time)
                    && period.is_multiple_of(time)
                    && time.is_multiple_of(context.period_unit())
                    && context.turns()[1..]
                        .iter()
                        .any(|turn| list::shift_between(&turn.image(&first), &phase).is_some())
                {
                    modulus = time;
                }
            }
            last = Some(phase);
            Ok(())
        })?;
        let Some(last) = last.filter(|_| listed == period) else { return Ok(None) };
        let Some(next) = context.list(trial)? else { return Ok(None) };
        let heat = (changed + changes(&last, &next)) as f64 / period as f64;
        let apgcode = is_an_object.then(|| shortest.apgcode(period, shift, next.len()));
        let (envelope, stator) = (envelope.value.into_places().len(), stator.len());
        Ok(Some(Measures { heat, blocks, apgcode, modulus, envelope, stator }))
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
