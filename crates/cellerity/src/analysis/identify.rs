//! Saying what a pattern is.

use std::cell::RefCell;
use std::ops::ControlFlow;

use super::board::{self, Cycle};
use super::catalog::{self, Catalog};
use super::growth::Growth;
use super::identity::{Identity, PatternKind};
use super::limits::Limits;
use super::orbit::{Baseline, MAX_CELLS, Measures, RunContext, Trial};
use super::settle::{Fate, SettleDetector};
use super::start::{Start, unmarked_rule};
use super::{trend, words};
use crate::base::{CutOff, Result, Topology, never_cancel};
use crate::universe::Universe;

impl Universe {
    /// Runs a copy of the cells to find what they are. On a bounded board it finds the cycle of the
    /// whole board. A diagram under a rule such as `W30:T80,0` is taken for
    /// [the ring in its last row](crate::Line::identify).
    ///
    /// [`PatternKind::Gun`] is judged from the population, which must grow evenly for half of a run of at
    /// least 16 times the pattern's side, and in a rule of range 1 still be on course when 32 times
    /// as old. Quadratic growth, replicators and sawtooths are judged too, by looking far beyond the limits. Every
    /// other kind [is proved](Identity::is_proved).
    ///
    /// ```
    /// use cellerity::{PatternKind, Limits, Options, Universe};
    ///
    /// let universe = Universe::read("x = 3, y = 3\nbo$2bo$3o!".as_bytes(), None, &Options::default())?;
    /// let glider = universe.identify(&Limits::default())?;
    /// assert_eq!(glider.kind, PatternKind::Spaceship);
    /// assert_eq!(glider.speed().as_deref(), Some("(1,1)c/4"));
    /// assert_eq!(glider.apgcode.as_deref(), Some("xq4_153"));
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn identify(&self, limits: &Limits) -> Result<Identity> {
        self.identify_with(limits, never_cancel)
    }

    /// Like [`identify`](Self::identify), but `watch` is often told how many generations have been tried, and
    /// can cancel.
    pub fn identify_with(
        &self,
        limits: &Limits,
        watch: impl FnMut(u64) -> ControlFlow<()>,
    ) -> Result<Identity> {
        if let Some(line) = self.last_row()? {
            return line.identify_with(limits, watch);
        }
        let rule = unmarked_rule(self);
        let watch = RefCell::new(watch);
        let watch = |generation| watch.borrow_mut()(generation);
        let context = &RunContext::new(&rule, self.options(), Some(&watch))?;
        let start = &Start::of(self, *limits, context)?;
        let mut identifier = Identifier { start, context, counted: 0, records: vec![(0, 0)] };
        let identity =
            if identifier.is_on_the_plane() { identifier.plane()? } else { identifier.board()? };
        Ok(Identity {
            generations_tried: identity.generations_tried.max(identifier.counted - 1),
            ..identity
        })
    }
}

struct Identifier<'a> {
    start: &'a Start,
    context: &'a RunContext<'a>,
    /// How many generations' populations have been counted.
    counted: u64,
    /// Each population that was the highest yet, with its generation.
    records: Vec<(u64, u64)>,
}

impl Identifier<'_> {
    fn is_on_the_plane(&self) -> bool {
        self.context.rule.topology() == Topology::UNBOUNDED
    }

    /// Whether what it finds has an apgcode. A diagram's third state only marks its last row.
    fn has_objects(&self) -> bool {
        let rule = self.context.rule;
        self.is_on_the_plane() && (rule.states() == 2 || !rule.is_one_dimensional())
    }

    fn count(&mut self, population: u64) {
        if self.records.last().is_some_and(|record| population > record.0) {
            self.records.push((population, self.counted));
        }
        self.counted += 1;
    }

    fn plane(&mut self) -> Result<Identity> {
        let Identifier { start, context, .. } = *self;
        let mut detector = SettleDetector::new(start, 1, context)?.with_leaps();
        let first = Baseline::new(&detector.universe, context)?;
        self.count(start.population());
        let fate = loop {
            if let Some(fate) = detector.check()? {
                break fate;
            }
            detector.step()?;
            self.count(detector.population.at_most(u64::MAX));
            if let Some(shift) =
                first.shift_to(&detector.universe, &detector.population, context)?
            {
                let period = self.counted - 1;
                drop(first);
                return self.periodic(detector.universe, Cycle::on_plane(period, shift));
            }
        };
        drop((detector, first));
        let ash = match fate {
            Fate::CutOff(limit) => {
                let judged = |(kind, generations_tried)| Identity {
                    generations_tried,
                    ..Identity::new(kind)
                };
                return Ok(
                    trend::judge(start, self.counted, context)?.map_or(unknown(limit), judged)
                );
            }
            Fate::Replicates => return Ok(Identity::new(PatternKind::Replicator)),
            Fate::Grows(growth) => return self.gun(&growth),
            Fate::Settles(ash) => ash,
        };
        let lifespan = ash.lifespan(start, context)?;
        let mut settled = self.settling(lifespan, ash.population_at(start.generation + lifespan));
        let motion = ash.motion();
        if self.has_objects() && (lifespan > 0 || motion.is_none()) {
            settled.leaves = catalog::tally(Catalog::default().objects_in(&ash.parts, context)?);
        }
        drop(ash);
        let Some((period, shift)) = motion else { return Ok(settled) };
        let mut universe = start.universe(context)?;
        context.advance(&mut universe, lifespan)?;
        let last = self.periodic(universe, Cycle::on_plane(period, shift))?;
        Ok(if lifespan == 0 { last } else { Identity { becomes: Some(last.into()), ..settled } })
    }

    fn board(&mut self) -> Result<Identity> {
        let Identifier { start, context, .. } = *self;
        let cycle @ Cycle { lead_in, .. } =
            match board::find_cycle(start, context, |population| self.count(population))? {
                Ok(cycle) => cycle,
                Err(limit) => return Ok(unknown(limit)),
            };
        let mut universe = start.universe(context)?;
        context.advance(&mut universe, lead_in)?;
        let settled = self.settling(lead_in, universe.population().at_most(u64::MAX));
        if settled.kind == PatternKind::Dies {
            return Ok(settled);
        }
        let cycle = self.periodic(universe, cycle)?;
        if lead_in == 0 {
            return Ok(cycle);
        }
        let Identity { kind, lifespan, final_population, peak_population, peak_generation, .. } =
            settled;
        let becomes = Some(cycle.clone().into());
        Ok(Identity {
            kind,
            lifespan,
            final_population,
            peak_population,
            peak_generation,
            becomes,
            ..cycle
        })
    }

    fn settling(&self, lifespan: u64, population: u64) -> Identity {
        let (peak_population, peak_generation) =
            self.records.iter().rfind(|record| record.1 <= lifespan).copied().unzip();
        // State 0 of a cyclic rule is a species like the others.
        let is_dead = population == 0 && !self.context.rule.needs_board();
        Identity {
            lifespan: Some(lifespan),
            final_population: Some(population),
            peak_population,
            peak_generation,
            ..Identity::new(if is_dead { PatternKind::Dies } else { PatternKind::Methuselah })
        }
    }

    fn gun(&self, growth: &Growth) -> Result<Identity> {
        let series = growth.series(self.start, self.context)?;
        let mechanism = growth.mechanism(self.start, self.context)?;
        let period = mechanism.map_or(series.period as u64, |(period, _)| period);
        let (emits, periods) =
            growth.products(period, self.start, self.context)?.unwrap_or((Vec::new(), 1));
        let (period, displacement) =
            (period * periods, mechanism.map(|(_, shift)| shift.map(|by| by * periods as i64)));
        Ok(Identity {
            period: Some(period),
            displacement,
            velocity: displacement
                .and_then(|shift| words::velocity(shift, period, self.context.rule)),
            apgcode: self.has_objects().then(|| series.apgcode()),
            emits,
            growth: Some(series.rate()),
            ..Identity::new(PatternKind::Gun)
        })
    }

    /// Measures a cycle, which `universe` has already entered.
    fn periodic(&self, mut universe: Trial, cycle: Cycle) -> Result<Identity> {
        let (context, Cycle { period, lap, shift, .. }) = (self.context, cycle);
        let mut identity = Identity::new(match (shift, period) {
            ([0, 0], 1) => PatternKind::StillLife,
            ([0, 0], _) => PatternKind::Oscillator,
            _ => PatternKind::Spaceship,
        });
        (identity.period, identity.displacement) = (Some(period), Some(shift));
        identity.velocity = words::velocity(shift, period, context.rule);
        if lap > self.start.limits.generations {
            return Ok(identity);
        }
        let (mut fewest, mut most, mut total) = (u64::MAX, 0, 0u64);
        for _ in 0..lap {
            let population = universe.population().at_most(u64::MAX);
            (fewest, most) = (fewest.min(population), most.max(population));
            total = total.saturating_add(population);
            context.advance(&mut universe, 1)?;
        }
        identity.population_range = Some(fewest..=most);
        let is_an_object = self.has_objects();
        if total <= MAX_CELLS
            && let Some(measures) = Measures::of(&mut universe, lap, shift, is_an_object, context)?
        {
            (identity.heat, identity.apgcode) = (Some(measures.heat), measures.apgcode);
            if shift == [0; 2] && lap == period {
                identity.stator = Some(measures.stator as u64);
                identity.rotor = Some((measures.envelope - measures.stator) as u64);
            }
            if is_an_object {
                identity.modulus = Some(measures.modulus);
                identity.rule_range = context.rule.isotropic_range(|| measures.blocks);
            }
        }
        Ok(identity)
    }
}

fn unknown(limit: CutOff) -> Identity {
    Identity { cut_off: Some(limit), ..Identity::new(PatternKind::Unknown) }
}
