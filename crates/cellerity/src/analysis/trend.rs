//! Quadratic growth, sawtooths, and patterns that copy themselves whole. These are judged from the population, far
//! beyond the limit at which the pattern was given up.

use super::alone;
use super::identity::PatternKind;
use super::look_ahead::{self, LookAhead, SAMPLES, has_fallen};
use super::orbit::RunContext;
use super::start::Start;
use crate::base::Result;
use crate::cells::{Pattern, list};
use crate::platform::memory::Claimed;

/// Whoever sets a lower limit on generations wants a quick answer.
const LEAST_LIMIT: u64 = 10_000;

/// A trend is believed from this age, and from so many times the age at which the pattern was given up.
const LEAST_AGE: u64 = 1 << 15;
const TIMES_OLDER: u64 = 32;
const OLDEST: u64 = 1 << 48;

/// The kind of a pattern that was given up at this age, and the age up to which it has been followed.
pub(super) fn judge(
    start: &Start,
    age: u64,
    context: &RunContext,
) -> Result<Option<(PatternKind, u64)>> {
    let most_bytes = look_ahead::most_bytes(context);
    let has_room = |bytes: u128| bytes <= most_bytes;
    if start.limits.generations < LEAST_LIMIT || !has_room(32 * start.pattern.tree().bytes()) {
        return Ok(None);
    }
    let Some(mut universe) = context.on_hashlife(&start.pattern, start.generation)? else {
        return Ok(None);
    };
    // Each step is then even.
    let generation = 2 * SAMPLES as u64;
    context.advance(&mut universe, generation)?;
    let mut ahead = LookAhead { universe, generation, populations: Vec::new() };
    let (least_age, mut teeth) = (LEAST_AGE.max(TIMES_OLDER * age), Teeth::default());
    let mut may_be_a_replicator = true;
    while ahead.generation < OLDEST && has_room(ahead.universe.selector.bytes()) {
        let before = (context.pattern(&ahead.universe)?, ahead.generation);
        let population = ahead.step(context)?;
        let has_new_tooth = teeth.add(before, population, ahead.generation);
        if ahead.generation < least_age {
            continue;
        }
        let kind = if is_quadratic(ahead.latest(4)) {
            PatternKind::Quadratic
        } else if std::mem::take(&mut may_be_a_replicator)
            && is_a_replicator(start, &ahead, context)?
        {
            PatternKind::Replicator
        } else if has_new_tooth && teeth.grow_from_one_level(start.generation, context)? {
            PatternKind::Sawtooth
        } else {
            continue;
        };
        return Ok(Some((kind, ahead.generation)));
    }
    Ok(None)
}

/// Whether each is about four times as large as that of half the age.
fn is_quadratic(populations: &[u64]) -> bool {
    let mut pairs = populations.iter().zip(&populations[SAMPLES..]);
    pairs.all(|(&half, &whole)| (3.7..4.3).contains(&(whole as f64 / half as f64)))
}

/// Whether it becomes copies of itself, and these go on spreading and cancelling.
fn is_a_replicator(start: &Start, ahead: &LookAhead, context: &RunContext) -> Result<bool> {
    const MOST_CELLS: u64 = 10_000;
    let side =
        ahead.universe.bounding_box().map_or(0, |area| area.sides().into_iter().max().unwrap_or(0));
    let spreads = side as u64 > ahead.generation / 1024 && has_fallen(ahead.latest(2));
    let cells = (spreads && start.population() <= MOST_CELLS).then(|| list::of(&start.pattern));
    cells
        .flatten()
        .map_or(Ok(false), |cells| alone::copies_itself(&cells, start.generation, context))
}

/// A fall of the population to under a half, after which it has doubled again.
struct Tooth {
    peak: u64,
    /// The lowest that was counted.
    trough: u64,
    /// The cells at the count before that one, and the generations from there to the count after it.
    before: Claimed<Pattern>,
    span: u64,
}

#[derive(Default)]
struct Teeth {
    whole: Vec<Tooth>,
    peak: u64,
    falling: Option<Tooth>,
    tries: u32,
}

impl Teeth {
    /// Takes the population at this `age`, with the cells and the age of the count before. Returns whether that
    /// ends a tooth.
    fn add(&mut self, (before, then): (Claimed<Pattern>, u64), population: u64, age: u64) -> bool {
        if population < self.falling.as_ref().map_or(self.peak / 2, |tooth| tooth.trough) {
            // The next step can be twice as long.
            let span = 4 * (age - then);
            self.falling = Some(Tooth { peak: self.peak, trough: population, before, span });
        }
        let ended = self.falling.take_if(|tooth| population > 2 * tooth.trough);
        self.peak = if ended.is_some() { population } else { self.peak.max(population) };
        ended.map(|tooth| self.whole.push(tooth)).is_some()
    }

    /// Whether the last tooth is far higher than an earlier one, but ends as low. `parity` is that of each
    /// generation that was counted.
    fn grow_from_one_level(&mut self, parity: u64, context: &RunContext) -> Result<bool> {
        const MOST_TRIES: u32 = 4;
        /// About how much the phases of a mechanism differ.
        const NOISE: u64 = 100;
        let [earlier @ .., _, last] = &self.whole[..] else { return Ok(false) };
        let lower = earlier.iter().rfind(|tooth| tooth.peak <= last.peak / 8);
        let Some(lower) = lower.filter(|_| self.tries < MOST_TRIES) else { return Ok(false) };
        self.tries += 1;
        let trough = last.lowest(parity, context)?;
        Ok(trough <= last.peak / 32 && trough <= lower.lowest(parity, context)? / 4 * 5 + NOISE)
    }
}

impl Tooth {
    /// Closes in on its lowest population, with ever shorter steps.
    fn lowest(&self, parity: u64, context: &RunContext) -> Result<u64> {
        const STEPS: u64 = 16;
        let (mut from, mut step, mut lowest) =
            (self.before.value.clone(), self.span / STEPS, self.trough);
        while step >= 2 {
            let Some(mut universe) = context.on_hashlife(&from, parity)? else { break };
            let mut least = u64::MAX;
            for _ in 0..STEPS {
                let before = context.pattern(&universe)?;
                context.advance(&mut universe, step)?;
                let population = universe.population().at_most(1 << 60);
                if population < least {
                    (least, from) = (population, before.value);
                }
            }
            (lowest, step) = (lowest.min(least), 2 * step / STEPS);
        }
        Ok(lowest)
    }
}
