//! HashLife as an [`Engine`]: how long a step to take, and what to do when memory runs out.
//!
//! Steps double until they take about a tenth of a second, and a cancelled run keeps the last whole one. At
//! the cap a step is abandoned, so that no collection meets the recursion's stack. The upper levels are kept,
//! and the step is begun again and finds its finished parts there. After four such tries it is halved.

use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock, PoisonError, RwLock, RwLockWriteGuard};

use num_bigint::BigUint;

use super::collect::{Retain, collect, count_nodes};
use super::edit::{HIGHEST_LEVEL, spliced};
use super::evolve::Step;
use super::root::Root;
use super::stepper::BaseStepper;
use super::store::{BASE_LEVEL, Kind, LEAF_LEVEL, Store, TableId};
use super::streams::Axis;
use super::worker::{MemoCounts, Worker, work_alone, work_together};
use super::{exchange, torus};
use crate::base::{Count, Error, Point, Rect, Result, size};
use crate::cells::{CellSource, EMPTY, Pattern, Storage};
use crate::engine::{Engine, Run};
use crate::jobs::Options;
use crate::platform::pool::Pool;
use crate::platform::{memory, threads};
use crate::rule::Rule;

/// A step that works out this many memos takes about a tenth of a second. Between steps the
/// generation is reported, and a cancelled run keeps it.
const WORK_A_STEP: u64 = 1 << 20;

/// The first step has no more, since nothing is known yet of how many it can use.
const FIRST_THREADS: usize = 16;

/// By the time that steps have this many bits, the memory goes on levels and not on anything that
/// could settle. So shorter steps would never reach the end, and are not taken.
const VAST_STEP: u64 = 128;

/// Each thread's stack has a frame for every level, and the budget allows for one such stack.
const DEEPEST_FOR_THREADS: usize = 2048;

/// What a node takes in a snapshot, and on the way to it.
const SNAPSHOT_BYTES_A_NODE: u128 = 160;

/// What a node takes in the tables, with its share of their spare room.
const STORED_BYTES_A_NODE: u128 = 48;

pub(in crate::engine) struct HashLife {
    /// Behind a lock, since making room for a snapshot renumbers the nodes.
    tables: RwLock<Tables>,
    stepper: Arc<BaseStepper>,
    /// If the rule takes two different steps in turn, the parity for which the memos hold.
    phase: Option<usize>,
    torus: Option<Rect>,
    options: Options,
    /// If streams are kept apart, their axis.
    streams: Option<Axis>,
    /// A step is at most 2^`exponent` generations.
    exponent: u64,
    /// The threads that the next step will use.
    threads: usize,
    others_threads: usize,
    /// The length of step for which the rests were worked out.
    last_step: BigUint,
    /// The work on the step that is under way, and how often that has filled the memory.
    work: MemoCounts,
    failures: usize,
    fails_when_full: bool,
    snapshot: OnceLock<Pattern>,
}

struct Tables {
    store: Arc<RwLock<Store>>,
    root: Root,
    collections: u64,
}

impl HashLife {
    pub(in crate::engine) fn new(
        pattern: &Pattern,
        rule: &Rule,
        options: &Options,
        streams: Option<Axis>,
    ) -> Result<Self> {
        let torus = rule.topology().area();
        let stencil = rule.stencil()?;
        let cells = &match &torus {
            Some(board) => torus::tiled(pattern, board),
            None => stencil.period.aligned_tree(pattern, rule.topology()),
        };
        let tree = cells.tree();
        let nodes: usize = (LEAF_LEVEL..=tree.level()).map(|level| tree.node_count(level)).sum();
        memory::check_cap(
            tree.stored_bytes() + nodes as u128 * STORED_BYTES_A_NODE,
            options.memory,
        )?;
        let stepper = Arc::new(BaseStepper::new(rule, options)?);
        let store = Arc::new(RwLock::new(Store::new(options.memory)));
        let root = import(&store, stepper.planes, cells)?;
        Ok(HashLife {
            tables: RwLock::new(Tables { store, root, collections: 0 }),
            exponent: first_exponent(cells).saturating_sub(stepper.range_exponent as u64),
            stepper,
            phase: (stencil.phases > 1).then_some(0),
            torus,
            options: options.clone(),
            streams,
            threads: most_threads(options).min(FIRST_THREADS),
            others_threads: 0,
            last_step: BigUint::ZERO,
            work: MemoCounts::default(),
            failures: 0,
            fails_when_full: false,
            snapshot: OnceLock::from(pattern.clone()),
        })
    }

    /// Has it fail at the cap, where it would collect garbage.
    pub(in crate::engine) fn failing_when_full(self) -> Self {
        HashLife { fails_when_full: true, ..self }
    }

    /// Starts or stops keeping streams apart. What is known of single layers is kept.
    pub(in crate::engine) fn set_streams(&mut self, streams: Option<Axis>) -> Result<()> {
        let Tables { store, root, .. } = &mut *write(&self.tables);
        write(store).clear_all(&[Kind::Pairs, Kind::PairRests, Kind::Flows]);
        if self.streams.is_some() {
            let union = exchange::export(&write(store), self.stepper.planes, root, Some(&|_| true))
                .expect("there is no limit");
            *root = import(store, self.stepper.planes, &union.in_tree(&root.corner(), root.level))?;
        }
        self.streams = streams;
        Ok(())
    }

    /// Leaves so much of the cap, and so many of the threads, to another engine.
    pub(in crate::engine) fn leave_room(&mut self, bytes: u128, threads: usize) {
        write(&write(&self.tables).store).others_bytes = bytes;
        self.others_threads = threads;
    }

    /// Returns whether it finished before it was overdue. If not, the memos keep what it has done.
    fn step(&mut self, generations: &BigUint, run: &mut Run, pool: &mut Pool) -> Result<bool> {
        let Tables { store, root, .. } = &mut *write(&self.tables);
        let (phase, axis) = (self.phase.unwrap_or(0), self.streams.unwrap_or_default());
        let step = Step::new(self.stepper.clone(), phase, axis, generations);
        let level = root.level_needed(&step.distance);
        write(store).reach(level)?;
        if step.distance != self.last_step {
            // A level's rests are for the bits of the step below its own.
            let same_bits =
                (&step.distance ^ &self.last_step).trailing_zeros().unwrap_or(0) as usize;
            let mut store = write(store);
            for level in BASE_LEVEL.max(same_bits + 3)..=store.top_level() {
                store.clear(TableId { level, kind: Kind::Rests });
                store.clear(TableId { level, kind: Kind::PairRests });
            }
            self.last_step.clone_from(&step.distance);
        }
        let threads = match level {
            ..=DEEPEST_FOR_THREADS => {
                self.threads.min(most_threads(&self.options) - self.others_threads)
            }
            _ => 1,
        };
        let mut has_paused = false;
        let report = || {
            if !has_paused {
                run.check_in()?;
                has_paused = run.is_overdue();
            }
            if has_paused { Err(Error::Cancelled) } else { Ok(()) }
        };
        let (old, is_torus, has_streams) =
            (root.clone(), self.torus.is_some(), self.streams.is_some());
        let job = move |worker: &mut Worker| match is_torus {
            true => torus::advanced(&old, worker, &step),
            false => old.advanced(worker, &step, has_streams),
        };
        let (advanced, work) = work_together(store, pool, threads, report, job);
        self.work = self.work.plus(work);
        match advanced {
            Ok(advanced) => *root = advanced,
            Err(Error::Cancelled) if has_paused => return Ok(false),
            Err(error) => return Err(error),
        }
        Ok(true)
    }

    /// Steps double until they take long. While much of one goes on the levels that are too high
    /// for it, a longer one would cost little more.
    fn adapt_step(&mut self, steps: &BigUint, work: MemoCounts) {
        /// What a memo takes, with its share of the leaves and of the tables' spare room.
        const BYTES_A_MEMO: u128 = 64;
        let has_room = write(&write(&self.tables).store)
            .check_if_empty(2 * BYTES_A_MEMO * u128::from(work.claimed))
            .is_ok();
        if steps.bits() > self.exponent
            && (has_room || steps.bits() > VAST_STEP)
            && (work.claimed < WORK_A_STEP || work.rests > work.claimed / 16)
        {
            self.exponent += 1;
        } else if work.claimed > 4 * WORK_A_STEP && work.rests < work.claimed / 64 {
            self.exponent = self.exponent.saturating_sub(1);
        }
    }

    /// Threads that find nothing of their own to do only get in the way. So a step has twice as
    /// many as the last one kept busy.
    fn adapt_threads(&mut self, work: MemoCounts) {
        let busy = self.threads as f64 * (work.claimed + 1) as f64
            / (work.claimed + work.repeated + 1) as f64;
        self.threads = ((2.0 * busy) as usize).max(2).min(most_threads(&self.options));
    }

    fn collect(&self, keep: Retain) -> Result<()> {
        let Tables { store, root, collections } = &mut *write(&self.tables);
        let (mut store, planes) = (write(store), self.stepper.planes);
        let before = store.bytes();
        collect(&mut store, planes, root, keep)?;
        *collections += 1;
        if collections.is_power_of_two() {
            let [before, after] = [before, store.bytes()].map(size);
            self.options
                .log(format_args!("garbage collection {collections}: {before} down to {after}"));
        }
        Ok(())
    }

    /// A pattern must not grow until it is too large to be read out and saved.
    fn check_room_for_snapshot(&self) -> Result<()> {
        let Tables { store, root, .. } = &*write(&self.tables);
        let store = write(store);
        let nodes = count_nodes(&store, self.stepper.planes, root) as u128;
        store.check_if_empty(nodes * (STORED_BYTES_A_NODE + SNAPSHOT_BYTES_A_NODE))
    }

    fn to_pattern(&self) -> &Pattern {
        let export = |is_capped: bool| {
            let Tables { store, root, .. } = &*write(&self.tables);
            let store = write(store);
            let fits = |nodes| store.has_room(nodes as u128 * SNAPSHOT_BYTES_A_NODE);
            let cells =
                exchange::export(&store, self.stepper.planes, root, is_capped.then_some(&fits))?;
            Some(match &self.torus {
                Some(board) => cells.cropped(board),
                None => cells,
            })
        };
        self.snapshot.get_or_init(|| {
            for keep in [Retain::UpperLevels, Retain::Nothing] {
                if let Some(pattern) = export(true) {
                    return pattern;
                }
                // A failure leaves the tables readable, and the next step reports it.
                let _ = self.collect(keep);
            }
            // The cells must not be lost, whatever room there is.
            export(false).expect("there is no limit")
        })
    }
}

impl CellSource for HashLife {
    fn storage(&self) -> Storage {
        Storage::Tree
    }

    fn state_counts(&self) -> Vec<Count> {
        self.to_pattern().state_counts().to_vec()
    }

    fn bounding_box(&self) -> Option<Rect> {
        self.to_pattern().bounding_box()
    }

    fn pattern(&self, _: Option<u64>) -> Result<Pattern> {
        Ok(self.to_pattern().clone())
    }
}

impl Engine for HashLife {
    fn advance(&mut self, run: &mut Run) -> Result<()> {
        /// A step that fills the memory goes on from the memos that are kept, this many times.
        const RESUMPTIONS: usize = 4;
        let mut pool = Pool::default();
        while let Some(steps) = run.next_long_steps(self.exponent) {
            self.snapshot.take();
            if self.phase.is_some_and(|phase| phase != run.phase()) {
                self.collect(Retain::Nothing)?;
                self.phase = Some(run.phase());
            }
            let may_shorten =
                steps.bits() <= VAST_STEP || run.remaining().0.bits() < steps.bits() + 8;
            match self.step(&steps, run, &mut pool) {
                Ok(false) => break,
                Ok(true) => {
                    let work;
                    (work, self.failures) = (std::mem::take(&mut self.work), 0);
                    self.adapt_step(&steps, work);
                    self.adapt_threads(work);
                    run.record(Count(steps))?;
                }
                Err(error) if self.fails_when_full => return Err(error),
                Err(Error::OutOfMemory { .. }) if self.failures < RESUMPTIONS => {
                    self.failures += 1;
                    if self.failures == 1 {
                        self.check_room_for_snapshot()?;
                    }
                    self.collect(Retain::UpperLevels)?;
                }
                Err(Error::OutOfMemory { .. })
                    if may_shorten && (self.failures == RESUMPTIONS || steps.bits() > 1) =>
                {
                    self.failures += 1;
                    self.exponent = steps.bits().saturating_sub(2);
                    self.collect(Retain::Nothing)?;
                }
                Err(error) => {
                    self.failures = 0;
                    return Err(error);
                }
            }
        }
        Ok(())
    }

    fn bytes(&self) -> u128 {
        let snapshot = self.snapshot.get().map_or(0, |pattern| pattern.tree().stored_bytes());
        write(&write(&self.tables).store).bytes() + snapshot
    }

    fn replace(&mut self, area: &Rect, cells: &Pattern) -> Result<bool> {
        /// The border of a larger area can take longer to follow than the whole pattern takes to copy.
        const LONGEST_SIDE: u64 = 1 << 16;
        let (Tables { store, root, .. }, planes) = (&mut *write(&self.tables), self.stepper.planes);
        let square = |level: usize| {
            let Point { x, y } = Root { level, ..root.clone() }.corner();
            Rect { x, y, width: (1u64 << level).into(), height: (1u64 << level).into() }
        };
        let level =
            (root.level..=HIGHEST_LEVEL).find(|&level| square(level).union(area) == square(level));
        // Cells cannot be sorted into streams without a step, and a root may hold many copies of a torus.
        let suits = root.layers[1] == EMPTY
            && self
                .torus
                .as_ref()
                .is_none_or(|board| *board == square(root.level) && level == Some(root.level))
            && area.width <= LONGEST_SIDE
            && area.height <= LONGEST_SIDE;
        let Some((level, corner)) =
            level.filter(|_| suits).map(|level| (level, square(level).corner()))
        else {
            return Ok(false);
        };
        let ((left, top), (width, height)) = (area.corner().offset_from(&corner), area.size());
        let area = [[left, top], [left + width as i64, top + height as i64]];
        let cells = cells.in_tree(&corner, level);
        let splice = |worker: &mut Worker| {
            let both = [
                root.layers_at(worker, level)?[0],
                exchange::import(worker, planes, &cells)?.layers[0],
            ];
            spliced(worker, planes, level, both, area)
        };
        let has_room = write(store).reach(level);
        // With full tables, it is better to start afresh.
        let Ok(id) = has_room.and_then(|()| work_alone(store, splice)) else {
            return Ok(false);
        };
        (root.level, root.layers, self.snapshot) = (level, [id, EMPTY], OnceLock::new());
        Ok(true)
    }

    fn free_cache(&self) {
        // A failure leaves the tables readable, and the next step reports it.
        let _ = self.collect(Retain::Nothing);
    }
}

/// Threads wait for each other by spinning, so far more of them than cores would mostly wait.
fn most_threads(options: &Options) -> usize {
    match options.thread_limit() {
        few @ ..=4 => few,
        many => many.min(threads::cores().max(4)),
    }
}

/// A step goes through all the levels that are too high for it and remembers nothing of them. So the
/// first is long enough that those hold few of the pattern's nodes.
fn first_exponent(pattern: &Pattern) -> u64 {
    const LEVELS: RangeInclusive<usize> = 6..=14;
    let tree = pattern.tree();
    let above = |level: usize| {
        (level + 1..=tree.level()).map(|level| tree.node_count(level)).sum::<usize>()
    };
    let few = (above(LEAF_LEVEL) / 8).max(1000);
    LEVELS.into_iter().find(|&level| above(level) < few).unwrap_or(*LEVELS.end()) as u64 - 2
}

fn import(store: &Arc<RwLock<Store>>, planes: usize, pattern: &Pattern) -> Result<Root> {
    write(store).reach(exchange::root_level(pattern))?;
    work_alone(store, |worker| exchange::import(worker, planes, pattern))
}

/// A panic in the caller's progress function leaves the tables whole.
fn write<T>(lock: &RwLock<T>) -> RwLockWriteGuard<'_, T> {
    lock.write().unwrap_or_else(PoisonError::into_inner)
}
