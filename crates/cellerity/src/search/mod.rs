//! Layer 11: the census of many random soups, or of many collisions. It may use `analysis` and the layers below that.
//!
//! A soup can always be run alone, as a census would run it. The fast path must give the same objects:
//! - A soup batch holds 24 soups far apart in one mesh, since one soup has too few tiles awake to fill a
//!   vector.
//! - A small spaceship with nothing near it is taken out of the mesh, and put back if anything could reach
//!   it. So a soup has settled when its tiles are asleep and no ship is heading for one.
//! - Its ash is split into islands, which are looked up by shape in a cache of bounded size.
//! - A soup that does not fall asleep, such as one with a pulsar, goes to the `prover` once its cells seem to
//!   repeat. If that finds no proof, or the soup grows, it is run again alone.
//! - A lifespan takes another run, so it is found only for soups that could be among the ten longest.
//!
//! Each thread takes about 0.4 s of consecutive soups at a time. Their tally and their numbers are added
//! together, and tallies add up to the same in any order, so a checkpoint can be written at any moment.

mod classifier;
mod collide;
mod counter;
mod coverage;
mod file;
mod groups;
mod migrate;
mod name;
mod prover;
mod remote;
mod resume;
mod symmetry;
mod tally;
mod worker;

use std::ops::{ControlFlow, Range};
use std::sync::atomic::Ordering;

pub use collide::{Collision, Collisions};
pub use symmetry::Symmetry;

use self::coverage::Coverage;
use self::resume::LastRun;
pub(crate) use self::tally::KEPT;
use self::tally::Tally;
use self::worker::Task;
use crate::analysis::catalog::commonest_first;
use crate::analysis::census::check_rule;
use crate::analysis::limits::Limits;
use crate::base::{CutOff, Error, Result, check_same, excerpt, never_cancel};
use crate::jobs::Options;
use crate::jobs::batch::{self, Worker};
use crate::jobs::transport::Topic;
use crate::rule::Rule;

/// If three in four of the first so many soups are cut off, the rule is taken to explode.
const TRIAL_SOUPS: u64 = 32;

/// What some of apgsearch's soups have made, and which soups those were.
///
/// A soup's *text* is a seed followed by a number, and [`Symmetry::soup`] makes its cells. Each
/// soup is counted as [`Universe::census`](crate::Universe::census) would count it. The result
/// depends neither on the options nor on how the soups were divided among runs.
///
/// ```
/// use cellerity::{Limits, Options, Rule, Search, Symmetry};
///
/// let mut search = Search::new(&Rule::life(), Symmetry::default(), &Limits::default())?;
/// search.run("k_test", 0..1000, &Options::default())?;
/// assert_eq!(search.objects()[0].0, "xs4_33");
///
/// let with_a_pond = &search.samples("xs8_6996")[0];
/// let cells = search.symmetry().soup(with_a_pond);
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug, Eq)]
pub struct Search {
    rule: Rule,
    /// False if the search was read from JSON that has the name of its rule file, but not the text.
    has_whole_rule: bool,
    /// Whether its cut-off soups may have replicators that version 2 of the format counts.
    is_version_1: bool,
    /// Those of its soups that have been run again for version 2, if that has been interrupted.
    recounted: Option<Box<Search>>,
    symmetry: Symmetry,
    limits: Limits,
    counted: Coverage,
    last_run: LastRun,
    tally: Tally,
}

/// Searches are equal if they have counted the same soups, whatever their last runs were asked for.
impl PartialEq for Search {
    fn eq(&self, other: &Self) -> bool {
        (&self.rule, self.symmetry, self.limits, &self.counted, &self.tally)
            == (&other.rule, other.symmetry, other.limits, &other.counted, &other.tally)
    }
}

impl Search {
    /// A search with no soups yet. The rule must have two states, on the infinite plane.
    pub fn new(rule: &Rule, symmetry: Symmetry, limits: &Limits) -> Result<Self> {
        check_rule(rule, "search")?;
        let (rule, limits) = (rule.clone(), limits.with_population(limits.population(0)));
        let (counted, last_run, tally) = Default::default();
        Ok(Search {
            rule,
            has_whole_rule: true,
            is_version_1: false,
            recounted: None,
            symmetry,
            limits,
            counted,
            last_run,
            tally,
        })
    }

    /// Adds those soups of `seed` with these numbers that have not been counted yet.
    ///
    /// It is an [`Error::Explodes`] if the first 32 are all new, three quarters of them are cut off,
    /// and more are left. So calling it again goes on regardless. After any error, the search holds
    /// the soups that were finished.
    pub fn run(&mut self, seed: &str, numbers: Range<u64>, options: &Options) -> Result<()> {
        self.run_with(seed, numbers, options, |_| never_cancel(()))
    }

    /// Like [`run`](Self::run), but `watch` is shown the search some twenty times a second, on this thread.
    /// It can [`write`](Self::write) a checkpoint, and can cancel.
    pub fn run_with(
        &mut self,
        seed: &str,
        numbers: Range<u64>,
        options: &Options,
        mut watch: impl FnMut(&Search) -> ControlFlow<()>,
    ) -> Result<()> {
        worker::check_engine(options)?;
        coverage::check(seed, &numbers)?;
        check_rule(&self.rule, "search")?;
        self.check_same_file(&self.rule)?;
        self.has_whole_rule = true;
        for missing in self.counted.missing(seed, numbers.clone()).iter() {
            self.counted.check_new(seed, missing)?;
        }
        self.last_run = LastRun::Unfinished(seed.into(), numbers.clone());
        self.migrate(options, &mut watch)?;
        let trial = numbers.start..numbers.end.min(numbers.start + TRIAL_SOUPS);
        let count_cut_off =
            |search: &Search| search.cut_off().map(|(_, count, _)| count).sum::<u64>();
        let (tried, before) = (self.missing(seed, trial.clone()), count_cut_off(self));
        self.distribute(seed, trial, options, &mut watch)?;
        let cut_off = count_cut_off(self) - before;
        let seems_to_explode = tried == TRIAL_SOUPS && 4 * cut_off >= 3 * tried;
        if seems_to_explode && self.missing(seed, numbers.clone()) > 0 {
            return Err(Error::Explodes(format!(
                "{} seems to explode: {cut_off} of the first {tried} soups were cut off",
                excerpt(&self.rule.to_string())
            )));
        }
        self.distribute(seed, numbers, options, &mut watch)?;
        self.last_run = LastRun::Finished;
        Ok(())
    }

    fn distribute(
        &mut self,
        seed: &str,
        numbers: Range<u64>,
        options: &Options,
        mut watch: impl FnMut(&Search) -> ControlFlow<()>,
    ) -> Result<()> {
        let Search { symmetry, limits, .. } = *self;
        let lifespan_to_match = self.tally.lifespan_to_match().into();
        let task = Task { seed, symmetry, limits, lifespan_to_match };
        let (rule, jobs) = (self.rule.clone(), self.counted.missing(seed, numbers));
        let connection = options.connection.as_deref();
        let others = connection.map(|to| (to, Topic::Search, self.remote_task(seed, options)));
        let (threads, share) = batch::threads_within(options);
        let thread = |worker: &Worker<Tally>| task.work(worker, &rule, &share);
        batch::distribute(jobs, threads, others, thread, |done| {
            if let Some((numbers, tally)) = done {
                self.counted.insert(seed, numbers);
                self.tally.add(tally);
                task.lifespan_to_match.store(self.tally.lifespan_to_match(), Ordering::Relaxed);
            }
            watch(self)
        })
    }

    /// Adds the soups of another search. It is an error, and nothing changes, if the two differ in
    /// rule, symmetry or limits, or have a soup in common.
    ///
    /// If only one of them is of version 1 of the format, its cut-off soups are run again first.
    pub fn merge(&mut self, other: &Search) -> Result<()> {
        self.merge_with(other, &Options::default(), || never_cancel(()))
    }

    /// Like [`merge`](Self::merge), with options for any soups that are run again. `watch` is then called some
    /// twenty times a second, and can cancel.
    pub fn merge_with(
        &mut self,
        other: &Search,
        options: &Options,
        mut watch: impl FnMut() -> ControlFlow<()>,
    ) -> Result<()> {
        self.check_same_terms(other)?;
        other.counted().try_for_each(|(seed, numbers)| self.counted.check_new(seed, numbers))?;
        if !self.has_whole_rule {
            (self.rule, self.has_whole_rule) = (other.rule.clone(), other.has_whole_rule);
        }
        let mut other = Search { rule: self.rule.clone(), ..other.clone() };
        // With no soups, a search is of either version.
        self.is_version_1 |= self.soups() == 0 && other.is_version_1;
        if self.is_version_1 != other.is_version_1 {
            self.migrate(options, |_| watch())?;
            other.migrate(options, |_| watch())?;
        }
        other.counted.iter().for_each(|(seed, numbers)| self.counted.insert(seed, numbers));
        self.recounted = self.recounted.take().or(other.recounted);
        self.tally.add(other.tally);
        Ok(())
    }

    /// Whether `other` is the same search, and has no soup that this one lacks.
    pub fn includes(&self, other: &Search) -> bool {
        self.check_same_terms(other).is_ok()
            && other.counted().all(|(seed, numbers)| self.missing(seed, numbers) == 0)
    }

    fn check_same_terms(&self, other: &Search) -> Result<()> {
        let [ours, theirs] = [self, other].map(|Search { rule, symmetry, limits, .. }| {
            [
                ("rule", rule.to_string()),
                ("symmetry", symmetry.to_string()),
                ("limit on generations", limits.generations.to_string()),
                ("limit on population", limits.population(0).to_string()),
            ]
        });
        check_same(ours, theirs)?;
        match (self.has_whole_rule, other.has_whole_rule) {
            (true, _) => other.check_same_file(&self.rule),
            (_, true) => self.check_same_file(&other.rule),
            _ => Ok(()),
        }
    }

    /// Fails unless `rule`, which has the same name as this search's rule, is also the same rule.
    fn check_same_file(&self, rule: &Rule) -> Result<()> {
        let is_the_same =
            if self.has_whole_rule { self.rule == *rule } else { self.replays_in(rule)? };
        if !is_the_same {
            let name = excerpt(&rule.to_string());
            return Err(Error::Invalid(format!("its {name} is another rule of that name")));
        }
        Ok(())
    }

    /// Gives a search its rule file, if it was [`read`](Self::read) from JSON that has only the name.
    /// Any other rule than its own is an error.
    pub fn with_rule(self, rule: &Rule) -> Result<Self> {
        check_same([("rule", rule.to_string())], [("rule", self.rule.to_string())])?;
        self.check_same_file(rule)?;
        Ok(Search { rule: rule.clone(), has_whole_rule: true, ..self })
    }

    /// When a soup is cut off.
    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// The rule that the soups are run in.
    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    /// The shape of the soups.
    pub fn symmetry(&self) -> Symmetry {
        self.symmetry
    }

    /// How many soups have been counted, with those that were cut off.
    pub fn soups(&self) -> u64 {
        self.counted.count()
    }

    /// The soups that have been counted: each seed, with each of its ranges of numbers.
    pub fn counted(&self) -> impl Iterator<Item = (&str, Range<u64>)> {
        self.counted.iter()
    }

    /// How many of these soups [`run`](Self::run) would add.
    pub fn missing(&self, seed: &str, numbers: Range<u64>) -> u64 {
        self.counted.missing(seed, numbers).count()
    }

    /// Each apgcode with its count, the commonest first.
    pub fn objects(&self) -> Vec<(String, u64)> {
        commonest_first(self.tally.objects.iter().map(|(code, finds)| (code.clone(), finds.count)))
    }

    /// The texts of the first ten soups that make this object.
    pub fn samples(&self, apgcode: &str) -> &[String] {
        self.tally.objects.get(apgcode).map_or(&[], |finds| &finds.samples)
    }

    /// The texts of the ten soups that take longest to settle, with their lifespans.
    pub fn longest_lived(&self) -> &[(String, u64)] {
        &self.tally.longest_lived
    }

    /// Each limit that soups have reached, how many have, and the texts of the first ten. Their
    /// objects are not counted.
    pub fn cut_off(&self) -> impl Iterator<Item = (CutOff, u64, &[String])> {
        self.tally.cut_off.iter().map(|(&limit, finds)| (limit, finds.count, &finds.samples[..]))
    }
}
