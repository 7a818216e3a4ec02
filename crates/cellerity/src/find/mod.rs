//! Patterns to order: spaceships, oscillators, still lifes, parents, and whatever fits a drawing.
//!
//! ```
//! use cellerity::Options;
//! use cellerity::find::{Finder, Goal, Outcome, Query};
//!
//! let query = Query::new(Goal::Ship { speed: "2c/4".parse()?, width: 5 });
//! let mut finder = Finder::new(&query)?;
//! assert_eq!(finder.run(&Options::default())?, Outcome::Found);
//! let ship = finder.finds().next().expect("there is one")?;
//! assert_eq!(ship.pattern.population(), 9);
//! # Ok::<(), cellerity::Error>(())
//! ```
//!
//! Parents, templates, wide boxes and rules of over two states need a SAT solver, which is the crate's feature `sat`.

// Layer 11: it may use `analysis` and the layers below that.
//
// There are three methods: `rows` builds a pattern row by row, `still` grows a still life cell by cell, and `sat` hands
// a box to CaDiCaL. Each cuts its search into `tasks`, which run in rounds. So they share one queue, one checkpoint, and
// one way to use threads and ranks. Whatever they find is run by `verify` before anyone sees it.

mod file;
mod identify;
mod method;
mod query;
mod round;
mod rows;
#[cfg_attr(not(feature = "sat"), path = "sat/absent.rs")]
mod sat;
mod speed;
mod still;
mod symmetry;
mod tasks;
mod template;
mod verify;
mod words;

use std::collections::{BTreeMap, VecDeque};
use std::ops::ControlFlow;

pub use identify::identify_each;
pub use query::{Goal, Query, Wanted};
pub use speed::Speed;
pub use symmetry::Symmetry;
pub use template::Template;

use self::method::{Merger, MethodKind, Pass, Progress, Report};
use self::round::Round;
use self::tasks::{Queue, Task};
use self::verify::Verified;
use crate::analysis::orbit::Turn;
use crate::base::{Count, Result, check_cancelled, ensure, named_variants, never_cancel};
use crate::cells::list::{self, Cell};
use crate::format::PatternFile;
use crate::jobs::Options;
use crate::platform::memory::Budget;

/// The queue goes deepest first beyond this, whatever the memory, which keeps a checkpoint small.
const USUAL_QUEUE_BYTES: u128 = 128 << 20;

/// How a search has ended. It prints and parses as `found`, `none` and `stopped`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// It has what was [`Wanted`].
    Found,
    /// It was exhaustive, and there is no such pattern.
    None,
    /// It has not ended, though it may have finds.
    Stopped,
}

named_variants!(Outcome, "an outcome", Found = "found", None = "none", Stopped = "stopped");

/// The search for a [`Query`], as far as it has got.
///
/// Threads and ranks change nothing that it finds. Where any one pattern is wanted, a search that was resumed or
/// short of memory may come to another first.
#[derive(Clone, Debug)]
pub struct Finder {
    query: Query,
    /// The rule's symmetries.
    turns: Vec<Turn>,
    /// How many steps narrower than the query's is the box that is being searched.
    narrower_by: u32,
    method: MethodKind,
    pass: Pass,
    /// The tasks of the present round whose reports are still to come.
    running: VecDeque<Task>,
    queue: Queue,
    tasks_done: u64,
    steps: u64,
    /// Each find's cells, by its population and its key.
    finds: BTreeMap<(u64, Vec<Cell>), Vec<Cell>>,
    bytes_of_finds: u128,
    partial: Option<(u32, Vec<Cell>)>,
    is_garden_of_eden: bool,
}

impl Finder {
    /// A search that has yet to run. It is an error if the query makes no sense, or is too large.
    pub fn new(query: &Query) -> Result<Self> {
        let mut finder = Finder {
            query: query.clone(),
            turns: query.check()?,
            narrower_by: 0,
            method: MethodKind::of(query)?,
            pass: Pass::Every,
            running: VecDeque::new(),
            queue: Queue::default(),
            tasks_done: 0,
            steps: 0,
            finds: BTreeMap::new(),
            bytes_of_finds: 0,
            partial: None,
            is_garden_of_eden: false,
        };
        finder.start_box(query.narrower_boxes()).map(|()| finder)
    }

    /// For one that has yet to run: goes on from its checkpoint. The queries must be the same.
    pub fn resume(&mut self, saved: Finder) -> Result<()> {
        ensure!(self.tasks_done == 0, "only a search that has yet to run can resume another");
        let (ours, theirs) = (&self.query, &saved.query);
        let (what, wanted) = (theirs.describe(), theirs.wanted);
        ensure!(ours.describe() == what, "it is another search: {what}");
        ensure!(ours.wanted == wanted, "its choice of finds is {wanted}, not {}", ours.wanted);
        ensure!(ours == theirs, "it is the search for another pattern, template or rule file");
        *self = saved;
        Ok(())
    }

    /// Searches to the end. After any error, it holds what it had done, and can be run again.
    pub fn run(&mut self, options: &Options) -> Result<Outcome> {
        self.run_with(options, |_| never_cancel(()))
    }

    /// Like [`run`](Self::run), but `watch` is shown the search at least twenty times a second, on this thread. It
    /// can [`write`](Self::write) a checkpoint, and can cancel.
    pub fn run_with(
        &mut self,
        options: &Options,
        mut watch: impl FnMut(&Finder) -> ControlFlow<()>,
    ) -> Result<Outcome> {
        while self.outcome() == Outcome::Stopped {
            self.run_box(options, &mut watch)?;
        }
        Ok(self.outcome())
    }

    /// Runs rounds until the search ends, or goes on to a wider box.
    fn run_box(
        &mut self,
        options: &Options,
        watch: &mut dyn FnMut(&Finder) -> ControlFlow<()>,
    ) -> Result<()> {
        let (narrower_by, budget) = (self.narrower_by, Budget::new(options.memory));
        let (query, turns) = (self.query.narrowed(narrower_by), self.turns.clone());
        let method = self.method.method(&query, &turns)?;
        let room = (budget.limit_at(u128::MAX) / 8).min(USUAL_QUEUE_BYTES);
        let mut merger = method.merger(room);
        let is_going_on =
            |finder: &Finder| finder.branches() > 0 && finder.narrower_by == narrower_by;
        while is_going_on(self) {
            if self.running.is_empty() {
                // Long rounds keep many threads busy, and short ones follow what is promising.
                let most = (room >> 15).clamp(4, 1 << 14) as u64;
                let count = (self.tasks_done / 32).max(32).min(most);
                self.running = self.queue.take(count as usize, room).into();
            }
            let (tasks, pass) = (Vec::from(self.running.clone()), self.pass);
            // `Some` once the round has been cut short.
            let mut ending = None;
            let round = Round::new(
                (&query, &turns, &*method),
                (options, &budget),
                self.progress(),
                &tasks,
            )?;
            let ran = round.run(self.method, |report| {
                let added = report.map_or(Ok(()), |report| self.add(report, &mut merger));
                let goes_on = added.and_then(|()| {
                    if self.pass != pass || !is_going_on(self) {
                        return Ok(false);
                    }
                    budget.check(2 * (self.queue.bytes() + self.bytes_of_finds))?;
                    check_cancelled(watch(self)).map(|()| true)
                });
                ending = (!matches!(goes_on, Ok(true))).then(|| goes_on.map(drop));
                if ending.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            if let Err(error) = ending.unwrap_or(ran) {
                // Their tasks will be run again, but a search that is not resumed must not lose them.
                let is_one_of_many = self.query.wanted != Wanted::First;
                round
                    .into_finds()
                    .into_iter()
                    .filter(|_| is_one_of_many)
                    .for_each(|it| self.keep(it));
                return Err(error);
            }
        }
        Ok(())
    }

    fn progress(&self) -> Progress {
        let least = self.finds.keys().next().filter(|_| self.query.wanted == Wanted::Fewest);
        let bound = least.map(|(population, _)| population - 1).or(self.query.max_population);
        let deepest = self.partial.as_ref().map_or(0, |partial| partial.0);
        Progress { pass: self.pass, bound, deepest }
    }

    /// Takes in the report of the first running task.
    fn add(&mut self, report: Report, merger: &mut Option<Merger>) -> Result<()> {
        self.running.pop_front();
        self.tasks_done += 1;
        self.steps += report.steps;
        let deepest = self.progress().deepest;
        self.partial = report.partial.filter(|new| new.0 > deepest).or(self.partial.take());
        let has_finds = !report.finds.is_empty();
        report.finds.into_iter().for_each(|find| self.keep(find));
        let mut merger = merger.as_mut().filter(|_| self.pass == Pass::Any);
        for task in report.tasks {
            let task = if let Some(merge) = &mut merger { merge(task) } else { Some(task) };
            task.into_iter().for_each(|task| self.queue.push(task));
        }

        let is_a_parent = matches!(self.query.goal, Goal::Parent { .. });
        let is_exhausted = self.branches() == 0 && self.finds.is_empty();
        match self.pass {
            _ if has_finds && self.query.wanted == Wanted::First => self.start(None),
            Pass::Any if has_finds => self.start(Some(Pass::Every)),
            _ if self.branches() == 0 && self.narrower_by > 0 => {
                self.start_box(self.narrower_by - 1)?
            }
            Pass::Every if is_exhausted && is_a_parent => self.start(Some(Pass::Orphan)),
            Pass::Orphan if report.has_parent => self.start(None),
            Pass::Orphan => self.is_garden_of_eden = is_exhausted,
            _ => {}
        }
        Ok(())
    }

    fn start_box(&mut self, narrower_by: u32) -> Result<()> {
        let query = &self.query;
        (self.narrower_by, self.method) =
            (narrower_by, MethodKind::of(&query.narrowed(narrower_by))?);
        // Ships can be endless in number, so it is first shown that there is any.
        let is_any = query.wanted == Wanted::First || query.size().is_none();
        let can_merge = self.method == MethodKind::Rows && query.max_population.is_none();
        self.start(Some(if is_any && can_merge { Pass::Any } else { Pass::Every }));
        Ok(())
    }

    /// Drops all tasks, and starts another pass if there is one.
    fn start(&mut self, pass: Option<Pass>) {
        (self.running, self.queue) = Default::default();
        if let Some(pass) = pass {
            self.pass = pass;
            self.queue.push(Task::default());
        }
    }

    fn keep(&mut self, find: Verified) {
        let (population, bytes) = (find.population(), 2 * list::bytes_for(find.cells.len()) + 64);
        if self.query.wanted == Wanted::Fewest {
            if self.progress().bound.is_some_and(|most| population > most) {
                return;
            }
            (self.finds, self.bytes_of_finds) = Default::default();
        }
        self.finds.entry((population, find.key)).or_insert_with(|| {
            self.bytes_of_finds += bytes;
            find.cells
        });
    }

    /// What it looks for.
    pub fn query(&self) -> &Query {
        &self.query
    }

    /// It is [`Outcome::Stopped`] until the search has ended.
    pub fn outcome(&self) -> Outcome {
        match self.branches() {
            0 if self.finds.is_empty() => Outcome::None,
            0 => Outcome::Found,
            _ => Outcome::Stopped,
        }
    }

    /// Whether it has proved that the pattern whose parent was wanted has none of any size.
    pub fn is_garden_of_eden(&self) -> bool {
        self.is_garden_of_eden
    }

    /// The finds, from the fewest cells up. Each has been run by an engine. A spaceship or an oscillator is in its
    /// smallest phase, and a parent lies where it gives its child.
    pub fn finds(&self) -> impl ExactSizeIterator<Item = Result<PatternFile>> {
        self.finds.values().map(|cells| self.file_of(cells))
    }

    /// The longest front of a pattern that a search by rows has come to. Its last rows do not work.
    pub fn partial(&self) -> Option<Result<PatternFile>> {
        self.partial.as_ref().map(|(_, cells)| self.file_of(cells))
    }

    /// How many choices it has tried: of a row, of a cell, or those that the solver has learnt from.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// How many parts of the search are still open.
    pub fn branches(&self) -> u64 {
        (self.running.len() + self.queue.len()) as u64
    }

    pub(crate) fn tasks_done(&self) -> u64 {
        self.tasks_done
    }

    fn file_of(&self, cells: &[Cell]) -> Result<PatternFile> {
        let mut file = PatternFile::new(list::to_pattern(cells)?, self.query.rule.clone());
        if let Goal::Parent { generation, generations, .. } = &self.query.goal {
            let origin = self.query.origin()?;
            file.pattern = file.pattern.translated(origin.x, origin.y);
            let parity = if file.rule.has_phases() { self.query.parity() as u64 } else { 0 };
            let earlier = generation.checked_sub(&Count::from(u64::from(*generations)));
            file.generation = earlier.unwrap_or(parity.into());
        }
        Ok(file)
    }
}
