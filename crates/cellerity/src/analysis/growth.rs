//! Guns, puffers and rakes: patterns whose population grows by the same amount each period.

use md5::{Digest, Md5};

use super::catalog::{self, Catalog};
use super::orbit::{MAX_CELLS, RunContext, Trial};
use super::partition::{Attempt, Partition};
use super::start::Start;
use crate::base::Result;
use crate::cells::list::{self, Cell};
use crate::platform::memory::Claimed;
use crate::universe::Universe;

/// Catagolue has no name for growth with a period as long as this.
const LONGEST_NAMED: usize = 4800;

/// What a gun or a puffer makes is taken to repeat within this many generations.
const PRODUCT_HORIZON: u64 = 12;

pub(crate) struct Growth {
    /// A multiple of the population's period.
    pub(super) lag: u64,
    /// The generation from which the population has been regular.
    pub(super) onset: u64,
}

impl Growth {
    /// The pattern's parts, before it has made much.
    pub(super) fn parts(&self, start: &Start, context: &RunContext) -> Result<Option<Partition>> {
        let pattern = context.pattern(&self.universe(start, 0, context)?.value)?;
        let attempt = Attempt { lead_in: 0, horizon: 4 * self.lag, most_cells: MAX_CELLS };
        Partition::of(&pattern, attempt, context)
    }

    pub(super) fn series(
        &self,
        start: &Start,
        context: &RunContext,
    ) -> Result<Claimed<GrowthSeries>> {
        // Its apgcode takes a second such list.
        let claim = context.claim(2 * 3 * u128::from(self.lag) * size_of::<i64>() as u128)?;
        let (mut universe, mut populations) =
            (self.universe(start, self.lag, context)?, Vec::new());
        for _ in 0..3 * self.lag {
            populations.push(universe.population().at_most(1 << 60) as i64);
            context.advance(&mut universe, 1)?;
        }
        Ok(claim.on(GrowthSeries::new(populations)))
    }

    /// The period and the shift of what does the making, if that is one thing that repeats. The
    /// period is not always the population's: a switch engine is mirrored half way.
    pub(super) fn mechanism(
        &self,
        start: &Start,
        context: &RunContext,
    ) -> Result<Option<(u64, [i64; 2])>> {
        let attempt = Attempt { lead_in: 0, horizon: PRODUCT_HORIZON, most_cells: MAX_CELLS };
        let aperiodic = |universe: &Universe| {
            let parts = Partition::of(&context.pattern(universe)?.value, attempt, context)?;
            let mut cells: Vec<Cell> =
                parts.into_iter().flat_map(|parts| parts.aperiodic.value).flatten().collect();
            cells.sort_unstable();
            Result::Ok(context.claim(list::bytes_for(cells.len()))?.on(cells))
        };
        let (mut universe, mut time) =
            (self.universe(start, 4 * self.lag + self.onset, context)?, 0);
        let (first, longest) = (aperiodic(&universe)?, 4 * self.lag);
        for period in periods_dividing(longest, context) {
            context.advance(&mut universe, period - std::mem::replace(&mut time, period))?;
            if let Some(shift) = list::shift_between(&first, &aperiodic(&universe)?) {
                return Ok(Some((period, shift)));
            }
        }
        drop((universe, first));
        Ok(self.period_in_place(start, context)?.map(|period| (period, [0; 2])))
    }

    /// The objects that it adds in each `period`, or none if they cannot be told from what makes them.
    pub(super) fn products(
        &self,
        period: u64,
        start: &Start,
        context: &RunContext,
    ) -> Result<Vec<(String, u64)>> {
        /// For products of a longer period. Ships of one stream are then joined, which takes longer.
        const FAR_HORIZON: u64 = 100;
        let mut catalog = Catalog::default();
        for horizon in [PRODUCT_HORIZON, FAR_HORIZON] {
            let mut universe = self.universe(start, 4 * self.lag + self.onset, context)?;
            // The objects, and how many cells are in none.
            let mut take_stock = |universe: &Universe| {
                let attempt = Attempt { lead_in: 0, horizon, most_cells: MAX_CELLS };
                let parts = Partition::of(&context.pattern(universe)?.value, attempt, context)?;
                let stock = parts.map(|Partition { periodic, aperiodic, .. }| {
                    let objects = catalog::tally(catalog.objects_in(&periodic, context)?);
                    Result::Ok((objects, aperiodic.iter().map(Vec::len).sum::<usize>()))
                });
                stock.transpose()
            };
            let before = take_stock(&universe)?;
            context.advance(&mut universe, period.next_multiple_of(context.period_unit()))?;
            let Some(((before, others), (after, others_then))) = before.zip(take_stock(&universe)?)
            else {
                break;
            };
            let count_in = |objects: &[(String, u64)], code: &str| {
                objects.iter().find(|object| object.0 == code).map_or(0, |object| object.1)
            };
            if others == others_then
                && before.iter().all(|(code, count)| count_in(&after, code) >= *count)
            {
                let gains = after.into_iter().map(|(code, count)| {
                    let gain = count - count_in(&before, &code);
                    (code, gain)
                });
                return Ok(catalog::commonest_first(gains.filter(|object| object.1 > 0)));
            }
        }
        Ok(Vec::new())
    }

    /// For a gun of ships with a long period: after one of its own, each is where the last was.
    fn period_in_place(&self, start: &Start, context: &RunContext) -> Result<Option<u64>> {
        let (mut universe, mut time) = (self.universe(start, self.lag, context)?, 0);
        let first = context.pattern(&universe)?;
        for period in periods_dividing(self.lag, context) {
            context.advance(&mut universe, period - std::mem::replace(&mut time, period))?;
            let later = context.pattern(&universe)?;
            let _claim = context.claim(first.tree().bytes() + later.tree().bytes())?;
            if first.difference(&later).is_empty() {
                return Ok(Some(period).filter(|&period| period > PRODUCT_HORIZON));
            }
        }
        Ok(None)
    }

    /// The pattern, run on to at least `later` generations after the onset of growth.
    fn universe(&self, start: &Start, later: u64, context: &RunContext) -> Result<Trial> {
        let generation =
            (self.onset + later).max(start.generation).next_multiple_of(context.period_unit());
        let mut universe = start.universe(context)?;
        context.advance(&mut universe, generation - start.generation).map(|()| universe)
    }
}

fn periods_dividing(whole: u64, context: &RunContext) -> impl Iterator<Item = u64> {
    let unit = context.period_unit();
    (unit..=whole).step_by(unit as usize).filter(move |&part| whole.is_multiple_of(part))
}

/// The population of linear growth, generation by generation.
pub(super) struct GrowthSeries {
    /// The least lag at which each generation grows by the same again.
    pub(super) period: usize,
    populations: Vec<i64>,
}

impl GrowthSeries {
    /// The populations cover three periods, or a multiple of that.
    fn new(populations: Vec<i64>) -> Self {
        let longest = populations.len() / 3;
        let is_straight = |&lag: &usize| {
            populations.windows(2 * lag + 1).all(|run| run[2 * lag] - run[lag] == run[lag] - run[0])
        };
        GrowthSeries { period: (1..longest).find(is_straight).unwrap_or(longest), populations }
    }

    /// The average growth, in cells a generation.
    pub(super) fn rate(&self) -> f64 {
        self.gains(self.period).take(self.period).sum::<i64>() as f64 / self.period.pow(2) as f64
    }

    /// Catagolue's name: two periods, and the sums of the first three powers of the gains.
    pub(super) fn apgcode(&self) -> String {
        let period = self.period;
        if period >= LONGEST_NAMED {
            return "zz_LINEAR".into();
        }
        let gains: Vec<_> = self.gains(period).collect();
        let gain_period = (1..period).find(|&lag| gains[lag..] == gains[..gains.len() - lag]);
        let lag = gain_period.unwrap_or(period);
        let [sum, squares, cubes] = [1, 2, 3].map(|power| {
            self.gains(lag).take(period).map(|gain| i128::from(gain).pow(power)).sum::<i128>()
        });
        format!("yl{period}_{lag}_{sum}_{:x}", Md5::digest(format!("{squares}#{cubes}")))
    }

    fn gains(&self, lag: usize) -> impl Iterator<Item = i64> {
        self.populations.windows(lag + 1).map(move |run| run[lag] - run[0])
    }
}
