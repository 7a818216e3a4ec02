//! Threads and their stacks. Every thread is scoped or in a `Pool`, so none outlives a call to the library and a
//! `fork` is safe.

use std::io;
use std::num::NonZero;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, Scope, ScopedJoinHandle};
pub(crate) use std::thread::{scope, sleep, yield_now};

use once_cell::race::OnceNonZeroUsize;

pub(crate) fn cores() -> usize {
    // Counting them reads files, which takes longer than a small job does.
    static CORES: OnceNonZeroUsize = OnceNonZeroUsize::new();
    CORES
        .get_or_init(|| std::thread::available_parallelism().unwrap_or(NonZero::<usize>::MIN))
        .get()
}

/// Starts a thread. That can fail, as it always does in a browser, and the caller then does the work itself.
pub(crate) fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    Builder::new().spawn_scoped(scope, work)
}

/// Waits for a thread, and passes its panic on.
pub(crate) fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|why| std::panic::resume_unwind(why))
}

/// Does each of `parts` on a thread of its own, as far as threads can be started, and the first on this one.
pub(crate) fn share_out<T: Send>(parts: Vec<T>, work: impl Fn(T) + Sync) {
    let helpers = parts.len().saturating_sub(1);
    let parts = Mutex::new(parts);
    let take = || lock(&parts).pop();
    let work_through = || std::iter::from_fn(take).for_each(&work);
    scope(|scope| {
        let helpers: Vec<_> = (0..helpers).map_while(|_| spawn(scope, work_through).ok()).collect();
        work_through();
        helpers.into_iter().for_each(join);
    });
}

/// Takes a lock even after a panic under it, since that panic reaches the caller by itself.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How many levels of a tree a recursion may go down at once. A browser has a small stack for calls, which
/// [`with_stack`] cannot replace.
pub(crate) const MOST_LEVELS_AT_ONCE: usize =
    if cfg!(target_family = "wasm") { 100 } else { usize::MAX };

/// Calls `work`, on a new stack if this one is nearly full. It is for recursion as deep as a tree is.
#[inline]
pub(crate) fn with_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}

#[cfg(feature = "mpi")]
pub(crate) use std::thread::panicking;
