//! An apgcode names no rule. It is taken for Life only if its cells do there what it says.

use crate::base::{Error, Result};
use crate::cells::Pattern;
use crate::format::apgcode::Prefix;
use crate::jobs::Options;
use crate::rule::Rule;
use crate::universe::Universe;

/// A false code is then found out within seconds.
const LONGEST_CHECKED: u64 = 1_000_000;

pub(super) fn check(claim: Prefix, cells: &Pattern, cap: Option<u64>) -> Result<()> {
    let what = match claim {
        Prefix { period: 1, moves: false } => "a still life".into(),
        Prefix { period, moves: false } => format!("an oscillator of period {period}"),
        Prefix { period, moves: true } => format!("a spaceship of period {period}"),
    };
    let cause = if claim.period > LONGEST_CHECKED {
        "its period is too long to check that it is from Life".into()
    } else if holds_in_life(claim, cells, cap)? {
        return Ok(());
    } else {
        format!("in Life its cells are not {what}, as it says")
    };
    Err(Error::RuleNeeded(cause))
}

fn holds_in_life(
    Prefix { period, moves }: Prefix,
    cells: &Pattern,
    cap: Option<u64>,
) -> Result<bool> {
    let Some(start) = cells.bounding_box() else { return Ok(period == 1) };
    let options = cap.into_iter().fold(Options::default().with_threads(1), Options::with_memory);
    let mut universe = Universe::from_pattern(cells, &Rule::life(), &options)?;
    let mut reached = 0;
    // A shorter period would divide this one.
    for generation in (1..=period).filter(|&part| period.is_multiple_of(part)) {
        universe.advance(generation - std::mem::replace(&mut reached, generation))?;
        let Some(now) = universe.bounding_box() else { break };
        let (right, down) = now.corner().offset_from(&start.corner());
        if now.size() == start.size() && universe.pattern()? == cells.translated(right, down) {
            return Ok(generation == period && moves == ((right, down) != (0, 0)));
        }
    }
    Ok(false)
}
