//! One thread's access to the tables, and how threads share out the work.
//!
//! There is no queue of tasks. Every thread starts from the root, and *claims* the unknown memos
//! that it meets, a batch at a time. It leaves those that another has claimed until last, and if
//! they are still unknown then, it starts on them too, and so finds unclaimed work further down.
//! So no thread depends on another's finishing anything.
//!
//! Large batches are faster, but a thread that claimed all it saw would leave the others nothing. So
//! it splits a batch when, and only when, the last work that it left unclaimed has been taken.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard, TryLockError};

use bytemuck::Pod;

use super::evolve::Postponed;
use super::store::{BASE_LEVEL, Kind, Store, TableId};
use super::table::{Access, Id, Reserved, View};
use crate::base::{Error, Result};
use crate::platform::pool::Pool;
use crate::platform::threads;

/// The most memos that are worked out together. Their look-ups overlap in time, and their cells
/// fill the vectors.
const BATCH: usize = 128;

/// How many memos the calling thread works out between two reports.
const REPORT_EVERY: u64 = 512;

/// Up to this level, waiting a few microseconds for another thread's memo is better than joining in.
const BRIEF_LEVEL: usize = 6;
const BRIEF_SPINS: usize = 100;

/// The job is over: another thread has finished it, or it has failed. Or else some squares were postponed.
pub(super) struct Stopped;

pub(super) type UnlessStopped<T> = std::result::Result<T, Stopped>;

/// The memos worked out, by one thread or by all.
#[derive(Clone, Copy, Default)]
pub(super) struct MemoCounts {
    pub(super) claimed: u64,
    /// The claimed memos that hold only for this length of step.
    pub(super) rests: u64,
    /// The memos that another thread had claimed.
    pub(super) repeated: u64,
}

impl MemoCounts {
    fn add(&mut self, table_id: TableId, memos: usize) {
        self.claimed += memos as u64;
        self.rests +=
            if matches!(table_id.kind, Kind::Rests | Kind::PairRests) { memos as u64 } else { 0 };
    }

    pub(super) fn plus(self, other: MemoCounts) -> MemoCounts {
        MemoCounts {
            claimed: self.claimed + other.claimed,
            rests: self.rests + other.rests,
            repeated: self.repeated + other.repeated,
        }
    }
}

/// What the threads on one job share.
struct Shared {
    store: Arc<RwLock<Store>>,
    /// The threads that wait to grow a table. Each of the others lets go of the store when it sees
    /// that.
    growers: AtomicUsize,
    has_helpers: OnceLock<()>,
    is_over: OnceLock<()>,
    failure: Mutex<Option<Error>>,
}

impl Shared {
    fn new(store: &Arc<RwLock<Store>>) -> Self {
        let (growers, has_helpers, is_over, failure) = Default::default();
        Shared { store: store.clone(), growers, has_helpers, is_over, failure }
    }

    /// Only the calling thread starts helpers, and it says so first.
    #[inline]
    fn access(&self) -> Access {
        self.has_helpers.get().map_or(Access::Exclusive, |()| Access::Shared)
    }

    fn work<T>(
        &self,
        report: &mut dyn FnMut() -> Result<()>,
        job: impl FnOnce(&mut Worker) -> UnlessStopped<T>,
    ) -> (Option<T>, MemoCounts) {
        let mut worker = Worker::new(self, report);
        (job(&mut worker).ok(), worker.work)
    }

    /// A wish to cancel counts even if another thread has just finished.
    fn outcome<T>(&self, answer: Option<T>) -> Result<T> {
        match threads::lock(&self.failure).take() {
            Some(error) => Err(error),
            None => Ok(answer.expect("a job is over only when it is done or has failed")),
        }
    }
}

pub(super) fn work_alone<T>(
    store: &Arc<RwLock<Store>>,
    job: impl FnOnce(&mut Worker) -> UnlessStopped<T>,
) -> Result<T> {
    let shared = Shared::new(store);
    shared.outcome(shared.work(&mut || Ok(()), job).0)
}

/// Runs `job` on this thread, and also on the pool's if it proves long, up to `threads` in all. The
/// first to finish gives the answer. `report` is called on this thread, and can cancel the job.
pub(super) fn work_together<T: Send + 'static>(
    store: &Arc<RwLock<Store>>,
    pool: &mut Pool,
    threads: usize,
    mut report: impl FnMut() -> Result<()>,
    job: impl Fn(&mut Worker) -> UnlessStopped<T> + Send + Sync + 'static,
) -> (Result<T>, MemoCounts) {
    let (shared, job) = (Arc::new(Shared::new(store)), Arc::new(job));
    let mut helpers = Vec::new();
    let mut report = || {
        if threads > 1 && shared.has_helpers.set(()).is_ok() {
            helpers.extend((0..threads - 1).map_while(|thread| {
                let (shared, job) = (shared.clone(), job.clone());
                pool.start(thread, move || shared.work(&mut || Ok(()), &*job))
            }));
        }
        report()
    };
    let own = shared.work(&mut report, &*job);
    let (answer, work) = helpers.into_iter().fold(own, |(answer, total), wait| {
        let (other, work) = wait();
        (answer.or(other), total.plus(work))
    });
    (shared.outcome(answer), work)
}

pub(super) struct Worker<'a> {
    shared: &'a Shared,
    /// `None` only while a table grows.
    store: Option<RwLockReadGuard<'a, Store>>,
    /// By the number of their tables. On the levels beyond these, little is ever added.
    reserved: Vec<Reserved>,
    report: &'a mut dyn FnMut() -> Result<()>,
    unreported: u64,
    /// A memo that it needs and has left unclaimed.
    offer: Option<(TableId, Id)>,
    pub(super) work: MemoCounts,
    /// A recursion that comes below this level stops, and leaves its squares in `postponed`.
    pub(super) lowest_level: usize,
    pub(super) postponed: Option<Postponed>,
}

impl<'a> Worker<'a> {
    const SHELVES_WITH_RESERVES: usize = 256;

    fn new(shared: &'a Shared, report: &'a mut dyn FnMut() -> Result<()>) -> Self {
        let reserved = vec![0..0; Self::SHELVES_WITH_RESERVES];
        let mut worker = Worker {
            shared,
            store: None,
            reserved,
            report,
            unreported: 0,
            offer: None,
            work: MemoCounts::default(),
            lowest_level: 0,
            postponed: None,
        };
        worker.wait_for_growers();
        worker
    }

    #[inline]
    fn store(&self) -> &Store {
        self.store.as_ref().expect("no table is growing")
    }

    #[inline]
    pub(super) fn view(&self, table_id: TableId) -> View<'_> {
        self.store()[table_id].view()
    }

    pub(super) fn keys<Key: Pod>(&self, table_id: TableId, ids: &[Id]) -> Vec<Key> {
        let view = self.view(table_id);
        ids.iter().map(|&id| view.key(id)).collect()
    }

    /// The id of each key, which is added if it is new.
    pub(super) fn ids<Key: Pod>(
        &mut self,
        table_id: TableId,
        keys: &[Key],
    ) -> UnlessStopped<Vec<Id>> {
        loop {
            let table = &self.store.as_ref().expect("no table is growing")[table_id];
            let mut passing = 0..0;
            let reserved = self.reserved.get_mut(table_id.number()).unwrap_or(&mut passing);
            let outcome = table.find_or_add(keys, reserved, self.shared.access());
            table.release(passing);
            match outcome {
                Ok(ids) => return Ok(ids),
                Err(_) => self.grow(table_id, table.capacity())?,
            }
        }
    }

    /// The memo of each entry. `work_out` gives those that are unknown, from their keys.
    pub(super) fn memos<Key: Pod, const WORDS: usize>(
        &mut self,
        table_id: TableId,
        ids: &[Id],
        work_out: impl Fn(&mut Self, &[Key]) -> UnlessStopped<Vec<[u32; WORDS]>>,
    ) -> UnlessStopped<Vec<[u32; WORDS]>> {
        let view = self.view(table_id);
        // Positions in `ids`. A copy is only the quickest way to room for them.
        let (mut unknown, mut count) = (ids.to_vec(), 0);
        let read = |(position, &id): (usize, &Id)| {
            let (memo, is_known) = view.memo(id);
            unknown[count] = position as u32;
            count += usize::from(!is_known);
            memo
        };
        let mut memos: Vec<_> = ids.iter().enumerate().map(read).collect();
        if count == 0 {
            return Ok(memos);
        }
        unknown.truncate(count);

        self.learn_unclaimed(table_id, ids, &unknown, &work_out)?;

        // What is left is in other hands, or was when an earlier job stopped.
        let mut spins_left = if table_id.level <= BRIEF_LEVEL { BRIEF_SPINS } else { 0 };
        loop {
            let view = self.view(table_id);
            unknown.retain(|&position| {
                let is_known;
                (memos[position as usize], is_known) = view.memo(ids[position as usize]);
                !is_known
            });
            if unknown.is_empty() {
                return Ok(memos);
            } else if spins_left > 0 {
                spins_left -= 1;
                std::hint::spin_loop();
                continue;
            }
            let last = unknown.iter().rev().take(BATCH);
            let mut batch: Vec<_> = last.map(|&position| ids[position as usize]).collect();
            batch.sort_unstable();
            batch.dedup();
            self.work.repeated += batch.len() as u64;
            self.learn(table_id, &batch, &work_out)?;
        }
    }

    fn learn_unclaimed<Key: Pod, const WORDS: usize>(
        &mut self,
        table_id: TableId,
        ids: &[Id],
        mut positions: &[u32],
        work_out: impl Fn(&mut Self, &[Key]) -> UnlessStopped<Vec<[u32; WORDS]>>,
    ) -> UnlessStopped<()> {
        let mut batch = Vec::with_capacity(positions.len().min(BATCH));
        while !positions.is_empty() {
            let must_offer = table_id.level > BASE_LEVEL && self.must_offer();
            let (view, left) =
                (self.view(table_id), if must_offer { positions.len() / 2 } else { 0 });
            let access = self.shared.access();
            batch.clear();
            while batch.len() < BATCH && positions.len() > left {
                let id = ids[positions[0] as usize];
                batch.extend(view.claim(id, access).then_some(id));
                positions = &positions[1..];
            }
            if must_offer {
                let mut left = positions.iter().rev().map(|&position| ids[position as usize]);
                self.offer = left.find(|&id| view.is_unclaimed(id)).map(|id| (table_id, id));
            }
            if !batch.is_empty() {
                self.work.add(table_id, batch.len());
                self.learn(table_id, &batch, &work_out)?;
            }
        }
        Ok(())
    }

    /// Whether there are other threads, and this one has no work left that they could take.
    fn must_offer(&self) -> bool {
        self.shared.access() == Access::Shared
            && self.offer.is_none_or(|(table_id, id)| !self.view(table_id).is_unclaimed(id))
    }

    fn learn<Key: Pod, const WORDS: usize>(
        &mut self,
        table_id: TableId,
        ids: &[Id],
        work_out: impl Fn(&mut Self, &[Key]) -> UnlessStopped<Vec<[u32; WORDS]>>,
    ) -> UnlessStopped<()> {
        /// The recursion goes down a level at a time, and there can be thousands.
        const DEEP: usize = 32;
        self.check_in(ids.len() as u64)?;
        let keys = self.keys(table_id, ids);
        let memos = match table_id.level {
            ..DEEP => work_out(self, &keys),
            _ => threads::with_stack(|| work_out(self, &keys)),
        }?;
        let view = self.view(table_id);
        ids.iter().zip(memos).for_each(|(&id, memo)| view.set_memo(id, memo));
        Ok(())
    }

    #[inline]
    fn check_in(&mut self, work: u64) -> UnlessStopped<()> {
        self.unreported += work;
        if self.unreported >= REPORT_EVERY {
            self.unreported = 0;
            (self.report)().map_err(|error| self.fail(error))?;
        }
        if self.shared.growers.load(Ordering::Relaxed) > 0 {
            self.wait_for_growers();
        }
        self.shared.is_over.get().map_or(Ok(()), |()| Err(Stopped))
    }

    fn fail(&self, error: Error) -> Stopped {
        threads::lock(&self.shared.failure).get_or_insert(error);
        Stopped
    }

    /// Unless another thread has done so since the table had `capacity`.
    #[cold]
    fn grow(&mut self, table_id: TableId, capacity: usize) -> UnlessStopped<()> {
        self.store = None;
        self.shared.growers.fetch_add(1, Ordering::Relaxed);
        // The others come within microseconds, which is sooner than a sleeping thread wakes.
        let mut store = loop {
            match self.shared.store.try_write() {
                Ok(store) => break store,
                Err(TryLockError::Poisoned(store)) => break store.into_inner(),
                Err(TryLockError::WouldBlock) => threads::yield_now(),
            }
        };
        self.shared.growers.fetch_sub(1, Ordering::Relaxed);
        let outcome =
            if store[table_id].capacity() == capacity { store.grow(table_id) } else { Ok(()) };
        drop(store);
        self.wait_for_growers();
        outcome.map_err(|error| self.fail(error))
    }

    #[cold]
    fn wait_for_growers(&mut self) {
        self.store = None;
        while self.shared.growers.load(Ordering::Relaxed) > 0 || self.is_locked() {
            threads::yield_now();
        }
        self.store = Some(self.shared.store.read().unwrap_or_else(PoisonError::into_inner));
    }

    fn is_locked(&self) -> bool {
        matches!(self.shared.store.try_read(), Err(TryLockError::WouldBlock))
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        let _ = self.shared.is_over.set(());
        let Some(store) = &self.store else { return };
        let unused = self.reserved.drain(..).enumerate().filter(|(_, ids)| !ids.is_empty());
        unused.for_each(|(number, ids)| store[TableId::numbered(number)].release(ids));
    }
}
