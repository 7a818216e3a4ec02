//! Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::SIGINT;
use signal_hook::flag;

pub(crate) const EXIT_STATUS: u8 = 130;

/// Ctrl-C ends the program at once, until a command has something to lose and defers it.
pub(crate) struct Interrupt {
    exits_at_once: Arc<AtomicBool>,
    requested: Arc<AtomicBool>,
}

impl Interrupt {
    pub(crate) fn install() -> Self {
        let (exits_at_once, requested) = (Arc::new(AtomicBool::new(true)), Arc::default());
        // Where no handler can be set, Ctrl-C still ends the program, only less tidily.
        let _ = flag::register_conditional_shutdown(
            SIGINT,
            EXIT_STATUS.into(),
            Arc::clone(&exits_at_once),
        )
        .and_then(|_| flag::register(SIGINT, Arc::clone(&requested)));
        Interrupt { exits_at_once, requested }
    }

    /// Runs `work`, which watches [`Interrupt::requested`] and stops by itself. It sees only a
    /// Ctrl-C pressed while it runs.
    pub(crate) fn deferred<T>(&self, work: impl FnOnce() -> T) -> T {
        let requested_before = self.requested.swap(false, Ordering::SeqCst);
        self.exits_at_once.store(false, Ordering::SeqCst);
        let outcome = work();
        self.exits_at_once.store(true, Ordering::SeqCst);
        self.requested.fetch_or(requested_before, Ordering::SeqCst);
        outcome
    }

    pub(crate) fn requested(&self) -> bool {
        self.requested.load(Ordering::Relaxed)
    }
}
