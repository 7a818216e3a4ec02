//! The cycle of a whole board, by Brent's method.
//!
//! A torus is the same everywhere. So cells that come back somewhere else on one are in a cycle, whose
//! period follows without running it.

use super::ash::least_common_multiple;
use super::orbit::{Baseline, RunContext};
use super::start::Start;
use crate::base::{Bounds, CutOff, Point, Result};
use crate::cells::Pattern;

#[derive(Clone, Copy)]
pub(super) struct Cycle {
    /// The generations before it is entered.
    pub(super) lead_in: u64,
    pub(super) period: u64,
    /// How far the cells move in a period, along a side that is infinite.
    pub(super) shift: [i64; 2],
    /// The generations in which the cells come back, if somewhere else.
    pub(super) lap: u64,
}

impl Cycle {
    /// The cycle of a pattern on the infinite plane that comes back as it was at the start.
    pub(super) fn on_plane(period: u64, shift: [i64; 2]) -> Self {
        Cycle { lead_in: 0, period, shift, lap: period }
    }
}

/// `count` is given the population of each generation that is tried.
pub(super) fn find_cycle(
    start: &Start,
    context: &RunContext,
    mut count: impl FnMut(u64),
) -> Result<std::result::Result<Cycle, CutOff>> {
    let (limits, is_finite) = (start.limits, context.rule.topology().area().is_some());
    let most_cells = if is_finite { u64::MAX } else { limits.population(start.population()) };
    let mut universe = start.universe(context)?;
    // The start is kept too, so that a long period with no lead-in is found in one lap.
    let (first, mut latest) = (Baseline::new(&universe, context)?, None::<(Baseline, u64)>);
    count(start.population());
    for age in 1..=limits.generations {
        context.report(age);
        context.advance(&mut universe, 1)?;
        let population = universe.population();
        count(population.at_most(u64::MAX));
        let later = latest.as_ref().map(|(baseline, then)| (baseline, *then));
        for (baseline, then) in [(&first, 0)].into_iter().chain(later) {
            let Some(shift) = baseline.shift_to(&universe, &population, context)? else { continue };
            let (pattern, generation) = (&*baseline.pattern, start.generation + then);
            let found = Recurrence { pattern, generation, lap: age - then, shift, context };
            if let Some(cycle) = found.cycle(start)? {
                return Ok(Ok(cycle));
            }
        }
        if population > most_cells {
            return Ok(Err(CutOff::TooLarge));
        }
        // Towards the limit the intervals shrink again, to catch a short cycle that begins late.
        let left = limits.generations - age;
        if age.is_power_of_two() && age <= left || left.is_power_of_two() && left < age {
            drop(latest.take());
            latest = Some((Baseline::new(&universe, context)?, age));
        }
    }
    Ok(Err(CutOff::TooLong))
}

/// A pattern of some generation that has come back a `lap` later, moved by `shift`.
#[derive(Clone, Copy)]
struct Recurrence<'a> {
    pattern: &'a Pattern,
    generation: u64,
    lap: u64,
    shift: [i64; 2],
    context: &'a RunContext<'a>,
}

impl Recurrence<'_> {
    /// The cycle that this is part of. `None` if its period is too long for a word.
    fn cycle(self, start: &Start) -> Result<Option<Cycle>> {
        let Recurrence { generation, lap, shift, context, .. } = self;
        let torus = context.torus().filter(|_| shift != [0; 2]);
        let Some(period) = torus.map_or(Ok(Some(lap)), |torus| self.period_on(torus))? else {
            return Ok(None);
        };
        let lead_in = start.time_until(generation, context, |pattern, generation| {
            Recurrence { pattern, generation, ..self }.holds(torus)
        })?;
        let shift = if torus.is_some() { [0; 2] } else { shift };
        Ok(Some(Cycle { lead_in, period, shift, lap }))
    }

    fn period_on(self, torus: Bounds) -> Result<Option<u64>> {
        let Recurrence { lap, shift, context, .. } = self;
        let sides = [torus.width, torus.height].map(|side| side as u64);
        let [across, down] = [0, 1]
            .map(|axis| sides[axis] / num_integer::gcd(sides[axis], shift[axis].unsigned_abs()));
        let whole = least_common_multiple(across, down).and_then(|laps| laps.checked_mul(lap));
        let Some(mut period) = whole else { return Ok(None) };
        // The least period divides that one. It is shorter where one ship takes another's place.
        for prime in [lap, across, down].into_iter().flat_map(prime_factors) {
            let time = period / prime;
            if period.is_multiple_of(prime) && time.is_multiple_of(context.period_unit()) {
                let back = [0, 1].map(|axis| (time / lap % sides[axis]) as i64 * -shift[axis]);
                if (Recurrence { lap: time % lap, shift: back, ..self }).holds(Some(torus))? {
                    period = time;
                }
            }
        }
        Ok(Some(period))
    }

    /// Whether the pattern really does come back so, on the torus if one is given.
    fn holds(self, torus: Option<Bounds>) -> Result<bool> {
        let Recurrence { pattern: earlier, shift: [right, down], context, .. } = self;
        let later = &context.after(earlier, self.generation, self.lap)?;
        let Some(torus) = torus else {
            return context.are_equal(later, &earlier.translated(right, down));
        };
        let _claim = context.claim(2 * earlier.tree().bytes())?;
        context.are_equal(later, &earlier.wrapped(Point::default().moved(right, down), torus))
    }
}

/// The prime factors, each as often as it divides the number.
fn prime_factors(mut number: u64) -> Vec<u64> {
    let (mut factors, mut divisor) = (Vec::new(), 2);
    while divisor * divisor <= number {
        while number.is_multiple_of(divisor) {
            factors.push(divisor);
            number /= divisor;
        }
        divisor += 1;
    }
    factors.extend((number > 1).then_some(number));
    factors
}
