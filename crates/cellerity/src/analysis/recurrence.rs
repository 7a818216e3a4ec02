//! Whether a pattern of any size comes back on the infinite plane.

use super::limits::Limits;
use super::objects::LONGEST_PERIOD;
use super::orbit::{Baseline, RunContext};
use crate::base::{Count, Rect, Result};
use crate::cells::Pattern;
use crate::jobs::Options;
use crate::universe::Universe;

/// A phase's population, and its longer and its shorter side. No turn of a square changes these.
type Size = [Count; 3];

pub(super) fn size_now(universe: &Universe) -> Size {
    let Rect { width, height, .. } = universe.bounding_box().unwrap_or_default();
    [universe.population(), (&width).max(&height).clone(), width.min(height)]
}

/// The period and the shift, if the cells come back.
///
/// Looking at a large pattern takes far longer than a step. So it is measured in each of the first few
/// generations, and then only once in so many. Any period is the time between two of those that have one size.
pub(super) fn motion(
    start: &Pattern,
    parity: u64,
    options: &Options,
    context: &RunContext,
) -> Result<Option<(u64, [i64; 2])>> {
    const STRIDE: u64 = LONGEST_PERIOD.isqrt();
    let begin = || {
        let universe = Universe::from_pattern(start, context.rule, options)?;
        Result::Ok(universe.with_history(parity.into(), Default::default()))
    };
    let advance_to = |universe: &mut Universe, time: u64| {
        let steps = Count::from(parity + time) - universe.generation();
        universe.advance_with(steps, |_| context.call_watch()).and_then(|()| context.poll())
    };
    let (mut scout, mut checker) = (begin()?, None);
    let (baseline, mut early) = (Baseline::new(&scout, context)?, vec![size_now(&scout)]);
    let most_cells = (&early[0][0] * 4).max(Limits::default().population(0).into());
    for time in (1..STRIDE).chain((STRIDE..=LONGEST_PERIOD).step_by(STRIDE as usize)) {
        advance_to(&mut scout, time)?;
        let size = size_now(&scout);
        if size[0] == 0 || size[0] > most_cells {
            break;
        }
        let starts = if time < STRIDE { 0..1 } else { 0..STRIDE };
        for period in
            starts.rev().filter(|&then| early[then as usize] == size).map(|then| time - then)
        {
            // The shorter ones have been tried.
            if period < STRIDE && period < time {
                continue;
            }
            let checker = match &mut checker {
                Some(checker) => checker,
                None => checker.insert(begin()?),
            };
            advance_to(checker, period)?;
            if let Some(shift) = baseline.shift_to(checker, &checker.population(), context)? {
                return Ok(Some((period, shift)));
            }
        }
        early.extend((time < STRIDE).then_some(size));
    }
    Ok(None)
}
