//! One run: its sites, its time, when each species died out, and the choice of its method.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::active::Active;
use super::model::Model;
use super::process::{Pace, Process};
use super::random::{self, KeyUse, Random};
use super::sequential::{self, Sequential};
use super::sites::{self, Sites, Stop};
use super::time;
use crate::base::{Result, Watch, check_cancelled, ensure, never_cancel};
use crate::platform::environment;

/// A run of a [`Model`]. What happens depends on the start and the seed alone, and not on how
/// often the run stops on the way.
///
/// A site's *state* is 0 for the background, which is an empty site by default, and otherwise its species
/// plus 1. A wall has the state after those. A run has one thread, and [`EngineKind::Reference`](crate::EngineKind::Reference) takes plain steps.
#[derive(Clone)]
pub struct Lattice {
    pub(super) process: Arc<Process>,
    pub(super) sites: Sites,
    pub(super) sequential: Sequential,
    /// While it is there, it runs the lattice in place of `sequential`.
    pub(super) active: Option<Active>,
    /// The tick at which `sequential` next makes way, if there is little activity.
    pub(super) review_at: u128,
    pub(super) memory_cap: Option<u64>,
    pub(super) seed: u64,
    /// The seed of the random numbers and of the clock. A start from given states is mixed into it.
    pub(super) stream: u64,
    /// `None` unless the start was random.
    pub(super) starting_densities: Option<Vec<f64>>,
    pub(super) ticks: u128,
    pub(super) time: f64,
    /// The ticks and the time at which the present rates took over.
    pub(super) epoch: (u128, f64),
    pub(super) extinction_times: Vec<Option<f64>>,
    pub(super) absorbed_at: Option<f64>,
}

impl Lattice {
    /// Finds what can still happen under the present rates.
    pub(super) fn begin_epoch(&mut self) {
        let is_absorbed = self.sequential.is_absorbed(&self.process, &self.sites);
        self.absorbed_at = is_absorbed.then(|| self.absorbed_at.unwrap_or(self.time));
        self.review_at = if self.process.pace == Pace::Continuous { self.ticks } else { u128::MAX };
        (self.epoch, self.active) = ((self.ticks, self.time), None);
        self.note_extinctions();
    }

    fn note_extinctions(&mut self) {
        let (table, counts) = (&self.process.table, &self.sites.counts);
        let is_possible = match self.absorbed_at {
            Some(_) => counts.iter().map(|&count| count > 0).collect(),
            None => table.possible_states(counts),
        };
        for (time, &is_possible) in self.extinction_times.iter_mut().zip(&is_possible[1..]) {
            *time = (!is_possible).then(|| time.unwrap_or(self.time));
        }
        self.sites.possible = sites::possible(table, counts);
    }

    /// A new seed, from the operating system. It is short enough for a spreadsheet to keep all its digits.
    pub fn random_seed() -> Result<u64> {
        Ok(environment::random_word()? >> 15)
    }

    pub(super) fn bytes_needed(sites: usize) -> u128 {
        2 * sites as u128
    }

    /// Goes on from here with another model. It must have as many species and the same walls, and
    /// [`reactions`](Model::reactions) only if this one has.
    pub fn set_model(&mut self, model: &Model) -> Result<()> {
        let (process, own) = (Process::new(model, self.process.size)?, self.model());
        let [ours, theirs] = [own, model].map(Model::species);
        ensure!(ours == theirs, "the lattice has {ours} species, not {theirs}");
        let is_alike =
            own.walls == model.walls && own.reactions.is_some() == model.reactions.is_some();
        ensure!(is_alike, "a running lattice keeps its walls and its kind of model");
        self.go_on_under(process.into());
        Ok(())
    }

    /// Puts some sites in `state`, and goes on from there. They are counted in reading order, and walls stay. The
    /// run is then recorded as one from given states, since its seed no longer tells what it was.
    pub fn set_states(&mut self, sites: &[usize], state: u8) -> Result<()> {
        let (species, count) = (self.model().species(), self.process.sites());
        ensure!(usize::from(state) <= species, "the states are 0 to {species}, not {state}");
        ensure!(sites.iter().all(|&site| site < count), "the lattice has only {count} sites");
        let Sites { states, counts, .. } = &mut self.sites;
        for &site in sites {
            if usize::from(states[site]) <= species {
                counts[usize::from(std::mem::replace(&mut states[site], state))] -= 1;
                counts[usize::from(state)] += 1;
            }
        }
        (self.starting_densities, self.absorbed_at) = (None, None);
        self.go_on_under(Arc::clone(&self.process));
        Ok(())
    }

    fn go_on_under(&mut self, process: Arc<Process>) {
        // How many numbers an absorbed lattice has drawn depends on where it was stopped.
        if process.pace == Pace::Continuous && self.ticks > 0 {
            self.stream = random::at_tick(random::key(self.stream, KeyUse::Change), self.ticks);
            self.sequential.random = Random::new(self.stream);
        }
        self.sequential.restart_clock(&process, self.stream, self.ticks);
        self.process = process;
        self.begin_epoch();
    }

    /// Goes on to `time`, which must not be past, or to the step that is nearest to it. Once nothing can
    /// happen, that takes no time.
    pub fn advance_to(&mut self, time: f64) -> Result<()> {
        self.advance_to_with(time, None, never_cancel)
    }

    /// Like [`advance_to`](Self::advance_to), but with `survivors` it stops at the very moment of its
    /// [end](Self::has_ended). `watch` is told the time very often, so keep it cheap. If it breaks, the run ends at
    /// about that time with [`Error::Cancelled`](crate::Error::Cancelled), and can go on from there.
    pub fn advance_to_with(
        &mut self,
        time: f64,
        survivors: Option<usize>,
        mut watch: impl FnMut(f64) -> ControlFlow<()>,
    ) -> Result<()> {
        let end = self.ticks_at(time)?;
        while !survivors.is_some_and(|survivors| self.has_ended(survivors)) {
            if self.ticks == end || self.is_at_rest() {
                (self.ticks, self.time) = (end, time);
                break;
            }
            self.advance_towards(end, &mut watch)?;
        }
        Ok(())
    }

    /// The method is chosen from the sites and the ticks alone, so it is the same on every machine.
    fn advance_towards(&mut self, end: u128, watch: Watch<f64>) -> Result<()> {
        let Lattice { process, sites, sequential, active, review_at, ticks, epoch, .. } = self;
        if active.is_none() && ticks == review_at {
            *active =
                Active::if_quiet(process, &sites.states, self.stream, *ticks, self.memory_cap)?;
            *review_at += sequential::stretch(process);
        }
        let time_at = |ticks: u128| epoch.1 + (ticks - epoch.0) as f64 / process.ticks_per_time();
        let (stop, flow) = match active {
            Some(method) => {
                sequential.spare = Vec::new();
                method.check_memory(process, self.memory_cap)?;
                let (stop, busy) = method.run(process, sites, end, sequential.is_plain);
                if busy.is_break() || stop.is_absorbed {
                    (*active, *review_at) = (None, stop.ticks + sequential::stretch(process));
                }
                (stop, watch(time_at(stop.ticks)))
            }
            None => sequential.run(process, sites, *ticks..end.min(*review_at), &mut |ticks| {
                watch(time_at(ticks))
            }),
        };
        let Stop { ticks, has_lost, is_absorbed } = stop;
        (self.ticks, self.time) =
            (ticks, if ticks == self.ticks { self.time } else { time_at(ticks) });
        self.absorbed_at = is_absorbed.then_some(self.time);
        if has_lost || is_absorbed {
            self.note_extinctions();
        }
        check_cancelled(flow)
    }

    /// Fails if [`advance_to`](Self::advance_to) would refuse this time.
    pub fn check_time(&self, time: f64) -> Result<()> {
        self.ticks_at(time).map(drop)
    }

    fn ticks_at(&self, time: f64) -> Result<u128> {
        time::check(time)?;
        let since = time::in_ticks((time - self.epoch.1).max(0.0), &self.process)?;
        let (ticks, now) = (self.epoch.0 + since, self.time);
        // A time has fewer digits than the ticks of a long run.
        let is_ahead = time >= now || ticks >= self.ticks && time >= self.epoch.1;
        ensure!(is_ahead, "the lattice cannot go back from {now} to {time}");
        Ok(if time == now { self.ticks } else { ticks.max(self.ticks) })
    }

    /// Whether no more species than `survivors` are left, or it has been [absorbed](Self::absorbed_at).
    pub fn has_ended(&self, survivors: usize) -> bool {
        self.survivors() <= survivors || self.absorbed_at.is_some()
    }

    /// Under [`reactions`](Model::reactions), the time of the last change, once no other can come.
    pub fn absorbed_at(&self) -> Option<f64> {
        self.absorbed_at
    }

    /// Whether it has been absorbed, or without `reactions` whether all its sites are alike.
    pub fn is_at_rest(&self) -> bool {
        match self.process.pace {
            Pace::Continuous => self.absorbed_at.is_some(),
            Pace::Steps(_) => self.counts().contains(&self.open_sites()),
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

    /// The mobility of each species, whichever way the model gives its movement. It is empty under
    /// [`reactions`](Model::reactions), and so is [`exchange`](Self::exchange).
    pub fn mobility(&self) -> &[f64] {
        &self.process.mobility
    }

    /// The raw exchange rate of each species.
    pub fn exchange(&self) -> &[f64] {
        &self.process.exchange
    }

    /// The sites in a row.
    pub fn width(&self) -> usize {
        self.process.size[0]
    }

    /// The sites in a column.
    pub fn height(&self) -> usize {
        self.process.size[1]
    }

    /// The units of time since the start.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The steps since the start. Continuous time has none.
    pub fn steps(&self) -> u64 {
        if self.process.pace == Pace::Continuous { 0 } else { self.ticks as u64 }
    }

    /// It grows with the time.
    pub(crate) fn ticks(&self) -> u128 {
        self.ticks
    }

    /// The state of each site, in reading order.
    pub fn states(&self) -> &[u8] {
        &self.sites.states[..self.process.sites()]
    }

    /// How many sites are in each state: first the background, and then each species.
    pub fn counts(&self) -> &[u64] {
        &self.sites.counts[..=self.model().species()]
    }

    /// How many sites are not walls.
    pub fn open_sites(&self) -> u64 {
        self.counts().iter().sum()
    }

    /// The share of the open sites that each species has.
    pub fn densities(&self) -> Vec<f64> {
        let sites = self.open_sites() as f64;
        self.counts()[1..].iter().map(|&count| count as f64 / sites).collect()
    }

    /// How many species have not died out. One that is absent counts while reactions could make it.
    pub fn survivors(&self) -> usize {
        self.extinction_times.iter().filter(|time| time.is_none()).count()
    }

    /// For each species that has died out, the time at which it did.
    pub fn extinction_times(&self) -> &[Option<f64>] {
        &self.extinction_times
    }
}

impl fmt::Debug for Lattice {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Lattice")
            .field("size", &self.process.size)
            .field("time", &self.time)
            .field("counts", &self.counts())
            .finish_non_exhaustive()
    }
}
