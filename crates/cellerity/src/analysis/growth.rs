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

/// What a gun or a puffer makes is taken to repeat within the first so many generations. The second is for ships that
/// follow each other so closely that their trails would join.
const PRODUCT_HORIZONS: [u64; 2] = [12, 4];

/// Each apgcode with its count, the commonest first.
type Objects = Vec<(String, u64)>;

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
        let [far, near] = PRODUCT_HORIZONS;
        if let Some(found) = self.maker(far, start, context)? {
            return Ok(Some(found));
        } else if let Some(period) = self.period_in_place(start, context)? {
            return Ok(Some((period, [0; 2])));
        }
        self.maker(near, start, context)
    }

    /// The same for all the cells that do not repeat within `horizon`.
    fn maker(
        &self,
        horizon: u64,
        start: &Start,
        context: &RunContext,
    ) -> Result<Option<(u64, [i64; 2])>> {
        let attempt = Attempt { lead_in: 0, horizon, most_cells: MAX_CELLS };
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
        Ok(None)
    }

    /// The objects that it adds in the least number of these periods in which it always adds the same, and that
    /// number. A gun whose every other glider is caught needs two. `None` if they cannot be told from what makes them.
    pub(super) fn products(
        &self,
        period: u64,
        start: &Start,
        context: &RunContext,
    ) -> Result<Option<(Objects, u64)>> {
        const MOST_PERIODS: usize = 4;
        /// For products of a longer period. Ships of one stream are then joined, which takes longer.
        const FAR_HORIZON: u64 = 100;
        let mut catalog = Catalog::default();
        for horizon in PRODUCT_HORIZONS.into_iter().chain([FAR_HORIZON]) {
            let (mut universe, mut stocks) =
                (self.universe(start, 4 * self.lag + self.onset, context)?, Vec::new());
            for periods in 1..=MOST_PERIODS {
                while stocks.len() <= 2 * periods {
                    let Some(stock) = Stock::of(&universe, horizon, &mut catalog, context)? else {
                        return Ok(None);
                    };
                    stocks.push(stock);
                    context
                        .advance(&mut universe, period.next_multiple_of(context.period_unit()))?;
                }
                let [first, second] =
                    [0, periods].map(|from| stocks[from].gain_until(&stocks[from + periods]));
                if let Some(gain) = first.filter(|gain| second.as_ref() == Some(gain)) {
                    return Ok(Some((gain, periods as u64)));
                } else if stocks.is_sorted_by(|one, next| one.others < next.others) {
                    // The products are joined to their maker.
                    break;
                }
            }
        }
        Ok(None)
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
                return Ok(Some(period).filter(|&period| period > PRODUCT_HORIZONS[0]));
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

/// What a growing pattern has in one generation.
struct Stock {
    objects: Objects,
    /// The cells that are in none of those.
    others: usize,
}

impl Stock {
    /// `None` if it has too many cells to list them all until the horizon.
    fn of(
        universe: &Universe,
        horizon: u64,
        catalog: &mut Catalog,
        context: &RunContext,
    ) -> Result<Option<Self>> {
        if universe.population() > MAX_CELLS / (horizon + 1) {
            return Ok(None);
        }
        let attempt = Attempt { lead_in: 0, horizon, most_cells: MAX_CELLS };
        let Some(parts) = Partition::of(&context.pattern(universe)?.value, attempt, context)?
        else {
            return Ok(None);
        };
        let objects = catalog::tally(catalog.objects_in(&parts.periodic, context)?);
        Ok(Some(Stock { objects, others: parts.aperiodic.iter().map(Vec::len).sum() }))
    }

    fn count(&self, code: &str) -> u64 {
        self.objects.iter().find(|object| object.0 == code).map_or(0, |object| object.1)
    }

    /// The objects that have been added, if nothing else has changed.
    fn gain_until(&self, later: &Stock) -> Option<Objects> {
        let has_all = self.objects.iter().all(|(code, count)| later.count(code) >= *count);
        let gains =
            later.objects.iter().map(|(code, count)| (code.clone(), count - self.count(code)));
        (has_all && self.others == later.others)
            .then(|| catalog::commonest_first(gains.filter(|gain| gain.1 > 0)))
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
