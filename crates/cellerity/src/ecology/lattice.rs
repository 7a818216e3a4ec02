//! One run: its sites, its time, and when each species died out.

use std::fmt;
use std::ops::ControlFlow;

use super::clock::Clock;
use super::count::CountStates;
use super::group::FEW_SITES;
use super::model::Model;
use super::process::Process;
use super::random::{self, KeyUse, Random};
use super::time;
use super::vectorised::Vectorised;
use crate::base::random::hash;
use crate::base::{EngineKind, Result, Watch, check_cancelled, ensure, never_cancel};
use crate::jobs::Options;
use crate::platform::{environment, memory};
use crate::simd::Cpu;

/// The most steps between two calls of a watcher.
const SLICE: u64 = 1 << 19;

/// A run of a [`Model`]. What happens depends on the start and the seed alone, and not on how
/// often the run stops on the way.
///
/// A site's *state* is 0 if it is empty, and otherwise its species plus 1. A run has one thread.
/// [`EngineKind::Reference`] takes plain steps, and so does a model of over 15 species.
#[derive(Clone)]
pub struct Lattice {
    pub(super) process: Process,
    vectorised: Option<Vectorised>,
    cpu: Cpu,
    is_plain: bool,
    /// The state of each site in reading order, and then padding.
    states: Vec<u8>,
    /// The number of sites in each state.
    counts: Vec<u64>,
    pub(super) random: Random,
    clock: Clock,
    pub(super) seed: u64,
    /// The seed of the random numbers and of the clock. A start from given states is mixed into it.
    pub(super) stream: u64,
    /// `None` unless the start was random.
    pub(super) starting_densities: Option<Vec<f64>>,
    steps: u64,
    time: f64,
    /// The steps and the time at which the present rates took over.
    pub(super) epoch: (u64, f64),
    extinction_times: Vec<Option<f64>>,
    /// The states before the latest vectorised steps, so that those can be undone.
    spare: Vec<u8>,
    /// A species is known to die out before this step.
    careful_until: u64,
}

impl Lattice {
    /// A random start, with the model's densities. Each side is from 1 to 32,000.
    pub fn new(
        model: &Model,
        width: usize,
        height: usize,
        seed: u64,
        options: &Options,
    ) -> Result<Self> {
        Self::at_random(Process::new(model, [width, height])?, seed, options)
    }

    pub(super) fn at_random(process: Process, seed: u64, options: &Options) -> Result<Self> {
        let (densities, key) =
            (process.model.starting_densities(), random::key(seed, KeyUse::Start));
        let sums = densities.iter().scan(0.0, |sum, density| {
            *sum += density;
            // What should add up to 1 leaves no site empty.
            Some(random::fraction_of(if *sum > 1.0 - 1e-12 { 1.0 } else { *sum }))
        });
        let ends: Vec<_> = sums.collect();
        Self::with_states(process, seed, Some(densities), options, |states| {
            for (site, state) in (0..).zip(states) {
                let species = ends.partition_point(|&end| end <= hash(key, site) >> 1);
                *state = ((species + 1) % (ends.len() + 1)) as u8;
            }
            Ok(())
        })
    }

    /// A start with these states, in reading order. The random numbers depend on them as well as on the seed.
    pub fn from_states(
        model: &Model,
        width: usize,
        height: usize,
        states: &[u8],
        seed: u64,
        options: &Options,
    ) -> Result<Self> {
        let process = Process::new(model, [width, height])?;
        let count = states.len();
        ensure!(count == process.sites(), "{count} states do not make {width} x {height}");
        Self::with_states(process, seed, None, options, |own| {
            own.copy_from_slice(states);
            Ok(())
        })
    }

    pub(super) fn with_states(
        process: Process,
        seed: u64,
        starting_densities: Option<Vec<f64>>,
        options: &Options,
        fill: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<Self> {
        let (sites, species) = (process.sites(), process.model.species());
        memory::check(Self::bytes_needed(sites), options.memory)?;
        let (mut states, mut counts) = (vec![0u8; sites.max(FEW_SITES)], vec![0; 256]);
        fill(&mut states[..sites])?;
        states[..sites].iter().for_each(|&state| counts[usize::from(state)] += 1);
        let state = counts.iter().rposition(|&count| count > 0).unwrap_or(0);
        ensure!(
            state <= species,
            "a site is in state {state}, but with {species} species the states are 0 for \
             an empty site, and 1 to {species}"
        );
        counts.truncate(species + 1);
        // A run that goes on from where another ended must not have that one's numbers again.
        let given = if starting_densities.is_none() { &states[..sites] } else { &[] };
        let stream = given.iter().fold(seed, |stream, &state| hash(stream, state.into()));
        let (cpu, is_plain) =
            (Cpu::new(options.instruction_set)?, options.engine == EngineKind::Reference);
        let extinction_times =
            counts[1..].iter().map(|&count| (count == 0).then_some(0.0)).collect();
        Ok(Lattice {
            vectorised: (!is_plain).then(|| Vectorised::new(&process, cpu)).flatten(),
            clock: Clock::new(stream, 0, process.meeting_chance, cpu),
            extinction_times,
            process,
            cpu,
            is_plain,
            states,
            counts,
            random: Random::new(stream),
            seed,
            stream,
            starting_densities,
            steps: 0,
            time: 0.0,
            epoch: (0, 0.0),
            spare: Vec::new(),
            careful_until: 0,
        })
    }

    /// Puts a lattice that has been made with the states of some moment back at that moment.
    pub(super) fn restore(
        &mut self,
        stream: u64,
        random: Random,
        now: (u64, f64),
        extinction_times: Vec<Option<f64>>,
    ) {
        self.clock = Clock::new(stream, 0, self.process.meeting_chance, self.cpu);
        (self.stream, self.random, self.extinction_times) = (stream, random, extinction_times);
        (self.steps, self.time) = now;
    }

    /// A new seed, from the operating system. It is short enough for a spreadsheet to keep all its digits.
    pub fn random_seed() -> Result<u64> {
        Ok(environment::random_word()? >> 15)
    }

    pub(super) fn bytes_needed(sites: usize) -> u128 {
        2 * sites as u128
    }

    /// Goes on from here with another model, which must have as many species.
    pub fn set_model(&mut self, model: &Model) -> Result<()> {
        let process = Process::new(model, self.process.size())?;
        let [ours, theirs] = [self.model(), model].map(Model::species);
        ensure!(ours == theirs, "the lattice has {ours} species, not {theirs}");
        self.vectorised = (!self.is_plain).then(|| Vectorised::new(&process, self.cpu)).flatten();
        self.clock = Clock::new(self.stream, self.steps, process.meeting_chance, self.cpu);
        (self.process, self.epoch, self.careful_until) = (process, (self.steps, self.time), 0);
        Ok(())
    }

    /// Goes on to the step that is nearest to `time`, which must not be past. Once all sites are
    /// alike, that takes no time.
    pub fn advance_to(&mut self, time: f64) -> Result<()> {
        self.advance_to_with(time, None, never_cancel)
    }

    /// Like [`advance_to`](Self::advance_to), but it stops at the very step that leaves no more species than
    /// `survivors`. `watch` is told the time very often, so keep it cheap. If it breaks, the run ends at
    /// about that time with [`Error::Cancelled`](crate::Error::Cancelled), and can go on from there.
    pub fn advance_to_with(
        &mut self,
        time: f64,
        survivors: Option<usize>,
        mut watch: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<()> {
        let end = self.steps_at(time)?;
        while survivors.is_none_or(|survivors| self.survivors() > survivors) {
            if self.steps == end || self.counts.contains(&(self.process.sites() as u64)) {
                (self.steps, self.time) = (end, time);
                break;
            }
            // Copying and counting the sites then take a few thousandths of the time.
            let stretch = (16 * self.process.sites() as u64).max(1 << 13).min(end - self.steps);
            let pays = stretch >= self.process.sites() as u64 / 64;
            let flow = if self.vectorised.is_some() && pays && self.steps >= self.careful_until {
                self.try_vectorised(stretch, &mut watch)
            } else {
                self.step_plainly(stretch.min(SLICE));
                watch(self.time)
            };
            check_cancelled(flow)?;
        }
        Ok(())
    }

    /// Fails if [`advance_to`](Self::advance_to) would refuse this time.
    pub fn check_time(&self, time: f64) -> Result<()> {
        self.steps_at(time).map(drop)
    }

    fn steps_at(&self, time: f64) -> Result<u64> {
        time::check(time)?;
        let since = time::in_steps((time - self.epoch.1).max(0.0), self.process.steps_per_time)?;
        let (steps, now) = (self.epoch.0.saturating_add(since), self.time);
        let is_ahead = steps >= self.steps && time >= self.epoch.1;
        ensure!(is_ahead, "the lattice cannot go back from {now} to {time}");
        Ok(steps)
    }

    fn time_at(&self, steps: u64) -> f64 {
        self.epoch.1 + (steps - self.epoch.0) as f64 / self.process.steps_per_time
    }

    /// Vectorised steps do not count the species. No species ever comes back, so it is enough to count
    /// afterwards; if one has gone, the steps are undone, to be taken again plainly. Mutation or immigration
    /// would break this.
    fn try_vectorised(&mut self, steps: u64, watch: Watch<f64>) -> ControlFlow<()> {
        let vectorised = self.vectorised.as_ref().expect("the caller has checked");
        let (sites, random) = (self.process.sites(), self.random.clone());
        self.states[..sites].clone_into(&mut self.spare);
        let (mut taken, mut flow) = (0, ControlFlow::Continue(()));
        while taken < steps && flow.is_continue() {
            let slice = SLICE.min(steps - taken);
            let meetings = self.clock.meetings(self.steps + taken..self.steps + taken + slice);
            vectorised.run(&self.process, &mut self.states, &mut self.random, meetings);
            taken += slice;
            flow = watch(self.time_at(self.steps + taken));
        }
        let mut counts = self.counts.clone();
        self.cpu.run(CountStates { states: &self.states[..sites], counts: &mut counts });
        if living(&counts) == self.survivors() {
            (self.counts, self.steps) = (counts, self.steps + taken);
            self.time = self.time_at(self.steps);
        } else {
            self.states[..sites].copy_from_slice(&self.spare);
            (self.random, self.careful_until) = (random, self.steps + taken);
        }
        flow
    }

    /// Takes steps one by one, and stops early if a species dies out.
    fn step_plainly(&mut self, steps: u64) {
        let (steps, mut lost) = (self.steps..self.steps + steps, None);
        self.steps = steps.end;
        for meeting in 0..self.clock.meetings(steps.clone()) {
            let [before, after] = self.process.meet(&mut self.states, &mut self.random);
            after.iter().for_each(|&state| self.counts[usize::from(state)] += 1);
            before.iter().for_each(|&state| self.counts[usize::from(state)] -= 1);
            let mut states = before.into_iter().map(usize::from);
            if let Some(state) = states.find(|&state| state > 0 && self.counts[state] == 0) {
                (self.steps, lost) = (self.clock.step_of(meeting, steps) + 1, Some(state - 1));
                break;
            }
        }
        self.time = self.time_at(self.steps);
        if let Some(species) = lost {
            (self.extinction_times[species], self.careful_until) = (Some(self.time), 0);
        }
    }

    /// The seed that it was made with.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The model that is in force.
    pub fn model(&self) -> &Model {
        &self.process.model
    }

    /// The mobility of each species, whichever way the model gives its movement.
    pub fn mobility(&self) -> &[f64] {
        &self.process.mobility
    }

    /// The raw exchange rate of each species.
    pub fn exchange(&self) -> &[f64] {
        &self.process.exchange
    }

    /// The sites in a row.
    pub fn width(&self) -> usize {
        self.process.size()[0]
    }

    /// The sites in a column.
    pub fn height(&self) -> usize {
        self.process.size()[1]
    }

    /// The units of time since the start.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The steps since the start.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// The state of each site, in reading order.
    pub fn states(&self) -> &[u8] {
        &self.states[..self.process.sites()]
    }

    /// How many sites are in each state: first the empty ones, and then each species.
    pub fn counts(&self) -> &[u64] {
        &self.counts
    }

    /// The share of the sites that each species has.
    pub fn densities(&self) -> Vec<f64> {
        self.counts[1..].iter().map(|&count| count as f64 / self.process.sites() as f64).collect()
    }

    /// How many species are left.
    pub fn survivors(&self) -> usize {
        living(&self.counts)
    }

    /// For each species that has died out, the time of the step at which it did.
    pub fn extinction_times(&self) -> &[Option<f64>] {
        &self.extinction_times
    }
}

fn living(counts: &[u64]) -> usize {
    counts[1..].iter().filter(|&&count| count > 0).count()
}

impl fmt::Debug for Lattice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Lattice")
            .field("size", &self.process.size())
            .field("time", &self.time)
            .field("counts", &self.counts)
            .finish_non_exhaustive()
    }
}
