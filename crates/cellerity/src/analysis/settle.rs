//! Running a pattern on the infinite plane until its fate is known.
//!
//! The population is cheap to count, so it decides when a proof is worth trying.

use super::ash::Ash;
use super::growth::Growth;
use super::look_ahead;
use super::orbit::{MAX_CELLS, RunContext, Trial};
use super::partition::{Attempt, Partition};
use super::populations::Populations;
use super::replicator;
use super::start::Start;
use crate::base::{Count, CutOff, Result};
use crate::platform::memory::Claimed;

/// A step between counts that most periods divide.
pub(crate) const WIDE_STRIDE: u64 = 24;

/// A population is steady once it has repeated for this many generations.
const STEADY: u64 = 96;

const FIRST_HORIZON: u64 = 16;
const FAR_HORIZON: u64 = 1024;

/// Growth is believed at this age or at a limit, and once light could have crossed the start so many times.
const LEAST_AGE: u64 = 4096;
const CROSSINGS: u64 = 16;
const LONGEST_SIDE: u64 = 1 << 50;

/// Growth must still hold after the pattern's age has been doubled so many times. A sawtooth's does not.
const DOUBLINGS: u32 = 5;

pub(crate) enum Fate {
    Settles(Ash),
    Grows(Growth),
    Replicates,
    CutOff(CutOff),
}

/// Steps a pattern, and tries from time to time to prove that it has settled or grows for ever.
pub(crate) struct SettleDetector<'a> {
    pub(crate) universe: Trial,
    pub(crate) generation: u64,
    pub(crate) population: Count,
    context: &'a RunContext<'a>,
    stride: u64,
    last_generation: u64,
    most_cells: u64,
    crossed_at: u64,
    /// Whether HashLife may stand in for the run until then.
    leaps: bool,
    populations: Claimed<Populations>,
    next_check: u64,
    next_growth_check: u64,
    /// When a replicator is next looked for.
    next_look: u64,
    /// It doubles while proofs fail, since a period may not show in the population.
    horizon: u64,
}

impl<'a> SettleDetector<'a> {
    pub(crate) fn new(start: &Start, stride: u64, context: &'a RunContext) -> Result<Self> {
        let side = start.pattern.bounding_box().map_or(0, |area| {
            area.width.at_most(LONGEST_SIDE).max(area.height.at_most(LONGEST_SIDE))
        });
        Ok(SettleDetector {
            universe: start.universe(context)?,
            generation: start.generation,
            population: start.pattern.population(),
            context,
            stride,
            last_generation: start.generation + start.limits.generations,
            most_cells: start.limits.population(start.population()),
            crossed_at: CROSSINGS * side,
            leaps: false,
            populations: context.claim(0)?.on(Populations::default()),
            next_check: 0,
            next_growth_check: LEAST_AGE.max(CROSSINGS * side),
            next_look: replicator::LEAST_AGE,
            horizon: FIRST_HORIZON,
        })
    }

    /// Has it judge the growth of a wide pattern by looking ahead, before light has crossed it. A search does
    /// without, so that its stored counts stay comparable.
    pub(crate) fn with_leaps(self) -> Self {
        SettleDetector { leaps: true, next_growth_check: LEAST_AGE, ..self }
    }

    pub(crate) fn fate(mut self) -> Result<Fate> {
        loop {
            if let Some(fate) = self.check()? {
                return Ok(fate);
            }
            self.step()?;
        }
    }

    /// Advances to the next count of the population, after a [`Self::check`] that found nothing.
    pub(crate) fn step(&mut self) -> Result<()> {
        let next = (self.generation + 1).next_multiple_of(self.stride).min(self.last_generation);
        self.context.report(self.generation);
        self.context.advance(&mut self.universe, next - self.generation)?;
        (self.generation, self.population) = (next, self.universe.population());
        Ok(())
    }

    pub(crate) fn check(&mut self) -> Result<Option<Fate>> {
        match self.check_cycle_and_growth()? {
            None if self.replicates()? => Ok(Some(Fate::Replicates)),
            fate => Ok(fate),
        }
    }

    /// It looks at the same generations whatever the stride.
    fn replicates(&mut self) -> Result<bool> {
        if self.generation < self.next_look || !self.generation.is_multiple_of(WIDE_STRIDE) {
            return Ok(false);
        }
        // Not every phase shows a replicator, so looks are frequent. Looking ahead costs far more.
        self.next_look += self.next_look / 6;
        if self.steady_period().is_some() || !replicator::has_one(&self.universe, self.context)? {
            return Ok(false);
        }
        self.next_look *= 3;
        let ages = [self.generation, self.last_generation];
        replicator::multiplies(&self.universe, ages, self.most_cells, self.context)
    }

    fn check_cycle_and_growth(&mut self) -> Result<Option<Fate>> {
        let (generation, population) = (self.generation, self.population.at_most(1 << 60));
        if population == 0 {
            let parts = self.context.claim(0)?.on(Vec::new());
            return Ok(Some(Fate::Settles(Ash { generation, parts })));
        } else if generation.is_multiple_of(self.stride) {
            self.populations.push(population);
            self.populations.claim.resize(self.populations.value.bytes())?;
        }
        if population > self.most_cells {
            return Ok(Some(self.growth()?.unwrap_or(Fate::CutOff(CutOff::TooLarge))));
        } else if generation == self.last_generation {
            return self.last_check().map(Some);
        }
        if generation >= self.next_growth_check {
            let before_crossing = (generation < self.crossed_at).then_some(self.crossed_at);
            self.next_growth_check = (2 * generation).min(before_crossing.unwrap_or(u64::MAX));
            if let Some(fate) = self.growth()? {
                return Ok(Some(fate));
            }
        }
        if generation < self.next_check {
            return Ok(None);
        }
        self.next_check = generation + (generation / 8).max(WIDE_STRIDE);
        let Some(period) = self.steady_period() else {
            self.horizon = FIRST_HORIZON;
            return Ok(None);
        };
        let horizon = period.max(self.horizon);
        let lead_in = if self.horizon > FIRST_HORIZON { horizon } else { 0 };
        self.horizon = (2 * horizon).min(generation / 8).max(FIRST_HORIZON);
        self.proof(Attempt { lead_in, horizon, most_cells: MAX_CELLS }, false)
    }

    /// Many small periods can make one too long to show, so a proof is tried whatever the population.
    fn last_check(&mut self) -> Result<Fate> {
        if let Some(fate) = self.growth()? {
            return Ok(fate);
        }
        let (period, most_cells) =
            self.steady_period().map_or((0, MAX_CELLS / 8), |period| (period, MAX_CELLS));
        // A far horizon finds long periods, but joins ships to what they have yet to pass.
        let (near, far) = (2 * FIRST_HORIZON, period.max(FAR_HORIZON));
        for (lead_in, horizon, one_by_one) in
            [(0, near, false), (0, far, false), (4 * near, far, true)]
        {
            let horizon = horizon.min(self.generation);
            if let Some(fate) = self.proof(Attempt { lead_in, horizon, most_cells }, one_by_one)? {
                return Ok(fate);
            }
        }
        let is_too_wide =
            self.population <= MAX_CELLS && self.context.list(&self.universe)?.is_none();
        Ok(Fate::CutOff(if is_too_wide { CutOff::TooWide } else { CutOff::TooLong }))
    }

    fn steady_period(&self) -> Option<u64> {
        let samples = self.populations.period((STEADY / self.stride) as usize)?;
        Some(samples as u64 * self.stride)
    }

    fn proof(&self, attempt: Attempt, one_by_one: bool) -> Result<Option<Fate>> {
        let (now, context) = (self.context.pattern(&self.universe)?, self.context);
        let lag = self.generation % context.period_unit();
        let later = (lag > 0).then(|| context.after(&now, self.generation, lag)).transpose()?;
        let pattern = later.as_ref().unwrap_or(&now);
        let lead_in = attempt.lead_in.next_multiple_of(2);
        let find = if one_by_one { Partition::one_by_one } else { Partition::of };
        let Some(parts) = find(pattern, Attempt { lead_in, ..attempt }, context)? else {
            return Ok(None);
        };
        let Some(ash) = parts.into_ash(self.generation + lag + lead_in, context)? else {
            return Ok(None);
        };
        // What settles only during the lead-in might do so beyond the limit.
        let is_settled = lead_in == 0 || ash.is_all_of(&now, self.generation, context)?;
        Ok(is_settled.then_some(Fate::Settles(ash)))
    }

    fn growth(&self) -> Result<Option<Fate>> {
        let seems = self.populations.steady_growth().filter(|_| {
            self.generation >= self.crossed_at || self.leaps && self.generation >= LEAST_AGE
        });
        let Some((lag, span)) = seems else { return Ok(None) };
        let onset = (self.generation / self.stride + 1 - span as u64) * self.stride;
        let onset = onset.next_multiple_of(self.context.period_unit());
        let growth = Growth { lag: lag as u64 * self.stride, onset };
        Ok(self.goes_on_growing(lag)?.then_some(Fate::Grows(growth)))
    }

    /// Whether the growth is still on course when the pattern is many times older. `lag` is in samples.
    fn goes_on_growing(&self, lag: usize) -> Result<bool> {
        let context = self.context;
        let has_crossed = self.generation >= self.crossed_at;
        let Some(mut universe) = context.hashlife_copy(&self.universe)? else {
            return Ok(has_crossed);
        };
        let (samples, period) = (self.populations.latest(lag + 1), lag as u64 * self.stride);
        let (sampled_at, mut reached) =
            (self.generation - self.generation % self.stride, self.generation);
        let (age, last) = (
            self.generation.max(LEAST_AGE),
            self.generation.max(LEAST_AGE).max(self.crossed_at) << DOUBLINGS,
        );
        for age in (1..).map(|doublings| age << doublings).take_while(|age| age / 2 < last) {
            let periods = (age - sampled_at) / period;
            let generation = sampled_at + periods * period;
            context
                .advance(&mut universe, generation - std::mem::replace(&mut reached, generation))?;
            let expected = i128::from(samples[lag])
                + i128::from(periods) * i128::from(samples[lag] - samples[0]);
            let is_too_slow =
                !has_crossed && universe.selector.bytes() > look_ahead::most_bytes(context);
            if universe.population() != Count((expected as u128).into()) || is_too_slow {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
