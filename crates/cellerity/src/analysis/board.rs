//! The cycle of a whole board, by Brent's method.

use super::limits::Limits;
use super::start::Start;
use crate::error::{CutOff, Result};
use crate::orbit::{Anchor, Lab};

pub(super) struct Cycle {
    /// The generations before it is entered.
    pub(super) lead_in: u64,
    pub(super) period: u64,
    /// Along a side that is infinite.
    pub(super) shift: [i64; 2],
}

/// `count` is given the population of each generation that is tried.
pub(super) fn find_cycle(
    start: &Start,
    limits: &Limits,
    lab: &Lab,
    mut count: impl FnMut(u64),
) -> Result<std::result::Result<Cycle, CutOff>> {
    let is_finite = lab.rule.topology().area().is_some();
    let most_cells = if is_finite { u64::MAX } else { limits.population(start.population()) };
    let mut universe = start.universe(lab)?;
    // The start is kept too, so that a long period with no lead-in is found in one lap.
    let (first, mut latest) = (Anchor::new(&universe)?, None::<(Anchor, u64)>);
    count(start.population());
    for age in 1..=limits.generations {
        lab.report(age);
        lab.advance(&mut universe, 1)?;
        let population = universe.population();
        count(population.at_most(u64::MAX));
        if let Some(shift) = first.shift_to(&universe, &population, lab)? {
            return Ok(Ok(Cycle { lead_in: 0, period: age, shift }));
        } else if let Some((anchor, then)) = &latest
            && let Some(shift) = anchor.shift_to(&universe, &population, lab)?
        {
            let period = age - then;
            let lead_in =
                start.time_until(start.generation + then, lab, |pattern, generation| {
                    let mut later = lab.universe(pattern, generation)?;
                    lab.advance(&mut later, period)?;
                    Ok(later.pattern()? == pattern.translated(shift[0], shift[1]))
                })?;
            return Ok(Ok(Cycle { lead_in, period, shift }));
        } else if population > most_cells {
            return Ok(Err(CutOff::TooLarge));
        }
        // Towards the limit the intervals shrink again, to catch a short cycle that begins late.
        let left = limits.generations - age;
        if age.is_power_of_two() && age <= left || left.is_power_of_two() && left < age {
            latest = Some((Anchor::new(&universe)?, age));
        }
    }
    Ok(Err(CutOff::TooLong))
}
