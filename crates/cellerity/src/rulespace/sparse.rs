//! Following a pattern that is too sparse for a board. The rule is compiled, and the usual engines and
//! `analysis` take over, so the cost follows the cells and not their box.

use std::ops::ControlFlow;

use super::explosion::ExplosionDetector;
use super::outcome::{Outcome, Verdict};
use super::plan::Plan;
use crate::analysis::limits::Limits;
use crate::analysis::orbit::RunContext;
use crate::analysis::settle::{Fate, SettleDetector, WIDE_STRIDE};
use crate::analysis::start::Start;
use crate::base::Result;
use crate::cells::Pattern;
use crate::jobs::Options;
use crate::rule::Isotropic;
use crate::universe::Universe;

/// `watch` can cancel.
pub(super) fn run(
    pattern: &Pattern,
    transitions: Isotropic,
    plan: &Plan,
    options: &Options,
    watch: &dyn Fn(u64) -> ControlFlow<()>,
) -> Result<Verdict> {
    let (rule, last) = (transitions.to_rule(), plan.generations);
    let (mut explosion, mut generation) = (ExplosionDetector::new(transitions, plan), 0);
    if !explosion.is_certain {
        let context = &RunContext::new(&rule, options, Some(watch))?;
        let limits = Limits::default().with_generations(last).with_population(plan.max_population);
        let start = &Start::new(pattern.clone(), limits);
        let mut detector = SettleDetector::new(start, WIDE_STRIDE, context)?;
        loop {
            generation = detector.generation;
            let population = detector.population.at_most(u64::MAX);
            if let Some(verdict) = explosion.count(generation, population) {
                return Ok(verdict);
            }
            match detector.check()? {
                None => detector.step()?,
                Some(Fate::Settles(ash)) => {
                    drop(detector);
                    // A proof may look ahead, but holds from this generation.
                    let lifespan = ash.lifespan(start, context)?.min(generation);
                    return Ok(Verdict::of_ash(&ash, lifespan, last));
                }
                Some(_) if generation == last => {
                    return Ok(Verdict::new(Outcome::Unknown, last, Some(population)));
                }
                Some(_) => break,
            }
        }
    }

    // It grows for ever, so only populations are wanted, and HashLife may leap to them.
    let mut universe = Universe::from_pattern(pattern, &rule, options)?;
    let mut reached = 0;
    loop {
        let leap = generation - std::mem::replace(&mut reached, generation);
        universe.advance_with(leap, |_| watch(reached))?;
        let population = universe.population().at_most(u64::MAX);
        if let Some(verdict) = explosion.count(generation, population) {
            return Ok(verdict);
        } else if generation == last {
            return Ok(Verdict::new(Outcome::Unknown, last, Some(population)));
        }
        let due = if generation < explosion.halfway { explosion.halfway } else { last };
        generation = (generation + (generation / 2).max(WIDE_STRIDE)).min(due);
    }
}
