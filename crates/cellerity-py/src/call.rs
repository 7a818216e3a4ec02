//! Calling the library without the GIL, so that Ctrl-C is still heard.
//!
//! Python runs its signal handlers only when its main thread asks. A call that the library lets
//! us watch asks from there. Any other long call gets a thread, for which the caller waits.

use std::any::Any;
use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use cellerity::Count;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::number::Int;
use crate::warnings;

/// Taking the GIL from a busy thread costs 5 ms.
const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// A function of one argument, or `None`.
pub(crate) type Report = Option<Py<PyAny>>;

pub(crate) struct Watcher {
    report: Report,
    last_look: Instant,
    /// From a signal handler, or from `report`.
    exception: Option<PyErr>,
}

impl Watcher {
    /// Now and then, runs the signal handlers and reports the `news`.
    pub(crate) fn look<T>(&mut self, news: impl FnOnce() -> T) -> ControlFlow<()>
    where
        T: for<'py> IntoPyObject<'py>,
    {
        if self.exception.is_none() && self.last_look.elapsed() >= BETWEEN_LOOKS {
            let look = |py: Python| {
                py.check_signals()?;
                warnings::deliver(py)?;
                self.report.as_ref().map_or(Ok(()), |report| report.call1(py, (news(),)).map(drop))
            };
            let ending = || Err(PyRuntimeError::new_err("Python is shutting down"));
            self.exception = Python::try_attach(look).unwrap_or_else(ending).err();
            self.last_look = Instant::now();
        }
        if self.exception.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// For work that shows the watcher how it is going, and stops when told.
pub(crate) fn watched<T: Send>(
    py: Python,
    report: Report,
    work: impl FnOnce(&mut Watcher) -> PyResult<T> + Send,
) -> PyResult<T> {
    let mut watcher = Watcher { report, last_look: Instant::now(), exception: None };
    let outcome = detached(py, || work(&mut watcher));
    watcher.exception.map_or(outcome, Err)
}

/// For work that is soon over.
pub(crate) fn detached<T: Send>(
    py: Python,
    work: impl FnOnce() -> PyResult<T> + Send,
) -> PyResult<T> {
    let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(work)));
    let warned = warnings::deliver(py);
    outcome.unwrap_or_else(|panic| Err(bug(&*panic))).and_then(|value| warned.map(|()| value))
}

/// For work that cannot be watched. If it `may_be_long`, Ctrl-C leaves it to finish unheeded.
pub(crate) fn abandonable<T: Send + 'static>(
    py: Python,
    may_be_long: bool,
    work: impl FnOnce(&CallState) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    if may_be_long {
        on_a_thread(py, None, work)
    } else {
        detached(py, || work(&CallState::default()))
    }
}

/// Is told how many generations are done, and can cancel.
pub(crate) type Watch<'a> = &'a mut dyn FnMut(&Count) -> ControlFlow<()>;

/// Watched and abandonable, for work that reports its generations but `may_fall_silent` while it moves many cells
/// from one form to another.
pub(crate) fn watched_and_abandonable<T: Send + 'static>(
    py: Python,
    may_fall_silent: bool,
    report: Report,
    work: impl FnOnce(Watch) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    if may_fall_silent {
        on_a_thread(py, report, |call| work(&mut |done| call.note(done)))
    } else {
        watched(py, report, |watcher| work(&mut |done| watcher.look(|| Int(done.clone()))))
    }
}

fn on_a_thread<T: Send + 'static>(
    py: Python,
    report: Report,
    work: impl FnOnce(&CallState) -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    const STACK_BYTES: usize = 8 << 20;
    /// For removing a temporary file, before Python perhaps exits.
    const TIME_TO_TIDY: Duration = Duration::from_millis(300);
    let (call, (sender, outcome)) = (Arc::new(CallState::default()), mpsc::channel());
    let its_leash = Arc::clone(&call);
    let serve = move || sender.send(catch_unwind(AssertUnwindSafe(|| work(&its_leash))));
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(serve()))?;
    watched(py, report, move |watcher| {
        while watcher.look(|| Int(call.done().clone())).is_continue() {
            match outcome.recv_timeout(BETWEEN_LOOKS) {
                Ok(outcome) => return outcome.unwrap_or_else(|panic| Err(bug(&*panic))),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        call.is_abandoned.store(true, Ordering::Relaxed);
        let _ = outcome.recv_timeout(TIME_TO_TIDY);
        Err(PyRuntimeError::new_err("the call was abandoned"))
    })
}

/// What work on a thread of its own shares with the caller.
#[derive(Default)]
pub(crate) struct CallState {
    is_abandoned: AtomicBool,
    done: Mutex<Count>,
}

impl CallState {
    fn check(&self) -> io::Result<()> {
        match self.is_abandoned.load(Ordering::Relaxed) {
            true => Err(io::Error::other("the call was abandoned")),
            false => Ok(()),
        }
    }

    fn done(&self) -> MutexGuard<'_, Count> {
        self.done.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn note(&self, done: &Count) -> ControlFlow<()> {
        self.done().clone_from(done);
        self.check().map_or(ControlFlow::Break(()), ControlFlow::Continue)
    }

    /// A reader or a writer that fails from then on.
    pub(crate) fn on<T>(&self, stream: T) -> Abandonable<'_, T> {
        Abandonable(self, stream)
    }
}

pub(crate) struct Abandonable<'a, T>(&'a CallState, T);

impl<T: Read> Read for Abandonable<'_, T> {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.check().and_then(|()| self.1.read(bytes))
    }
}

impl<T: Write> Write for Abandonable<'_, T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.check().and_then(|()| self.1.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.check().and_then(|()| self.1.flush())
    }
}

/// PyO3's own exception for a panic is no `Exception`, and would leave a process pool waiting.
fn bug(panic: &(dyn Any + Send)) -> PyErr {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("no details");
    PyRuntimeError::new_err(format!("a bug in Cellerity: {text}"))
}
