//! A value that Python's threads, and the threads of abandoned calls, all can reach.
//!
//! A call that finds it in use fails, since the user may be further up the same stack, or lost in a
//! `fork`. Only this process's abandoned calls are waited for, since they end by themselves.

use std::sync::{
    Arc, Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError,
    TryLockResult, Weak,
};
use std::time::Duration;
use std::{process, thread};

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::call::watched;

pub(crate) struct Shared<T> {
    value: Arc<RwLock<T>>,
    /// Locked only with the GIL, so never during a `fork`.
    stragglers: Mutex<Vec<Straggler>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    Write,
}

/// A loan that has outlived its call.
#[derive(Clone)]
struct Straggler {
    loan: Weak<()>,
    access: Access,
    process: u32,
}

impl Straggler {
    fn is_running(&self) -> bool {
        self.loan.strong_count() > 0 && self.process == process::id()
    }

    fn hinders(&self, access: Access) -> bool {
        [self.access, access].contains(&Access::Write) && self.is_running()
    }
}

impl<T> Shared<T> {
    pub(crate) fn new(value: T) -> Self {
        Shared { value: Arc::new(RwLock::new(value)), stragglers: Mutex::default() }
    }

    /// `call` can pass the loan to a thread, and abandon that.
    pub(crate) fn lend<R>(
        &self,
        py: Python,
        access: Access,
        call: impl FnOnce(Loan<T>) -> PyResult<R>,
    ) -> PyResult<R> {
        let stragglers = self.stragglers(py).clone();
        let is_hindered = || stragglers.iter().any(|straggler| straggler.hinders(access));
        if is_hindered() {
            watched(py, None, |watcher| {
                while is_hindered() && watcher.look(|| ()).is_continue() {
                    thread::sleep(Duration::from_millis(5));
                }
                Ok(())
            })?;
        }
        let token = Arc::new(());
        let loan = Arc::downgrade(&token);
        call(Loan { value: Arc::clone(&self.value), _token: token }).inspect_err(|_| {
            self.stragglers(py).push(Straggler { loan, access, process: process::id() });
        })
    }

    fn stragglers(&self, _: Python) -> MutexGuard<'_, Vec<Straggler>> {
        let mut stragglers = self.stragglers.lock().unwrap_or_else(PoisonError::into_inner);
        stragglers.retain(Straggler::is_running);
        stragglers
    }
}

pub(crate) struct Loan<T> {
    value: Arc<RwLock<T>>,
    _token: Arc<()>,
}

impl<T> Loan<T> {
    pub(crate) fn read(&self) -> PyResult<RwLockReadGuard<'_, T>> {
        unless_busy(self.value.try_read())
    }

    pub(crate) fn write(&self) -> PyResult<RwLockWriteGuard<'_, T>> {
        unless_busy(self.value.try_write())
    }
}

fn unless_busy<Guard>(attempt: TryLockResult<Guard>) -> PyResult<Guard> {
    attempt.map_err(|failure| {
        PyRuntimeError::new_err(match failure {
            TryLockError::WouldBlock => "the universe is busy with a call that has not ended",
            TryLockError::Poisoned(_) => "the universe was left broken by an earlier error",
        })
    })
}
