//! Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

pub(crate) const EXIT_STATUS: u8 = 130;

/// Ctrl-C ends the program at once, until a command has something to lose and defers it.
#[derive(Default)]
pub(crate) struct Interrupt {
    is_deferred: AtomicBool,
    /// Whether the deferring work has been asked to stop.
    is_requested: AtomicBool,
    last_press: Mutex<Option<Instant>>,
}

impl Interrupt {
    pub(crate) fn install() -> Arc<Self> {
        let interrupt = Arc::new(Self::default());
        let handler = Arc::clone(&interrupt);
        // Where no handler can be set, Ctrl-C still ends the program, only less tidily.
        let _ = ctrlc::set_handler(move || handler.press());
        interrupt
    }

    fn press(&self) {
        // A double tap, or `timeout`, which signals twice, must not throw away what one press saves.
        const SAME_PRESS: Duration = Duration::from_secs(1);
        let Ok(mut last_press) = self.last_press.lock() else { return };
        if last_press.is_some_and(|time| time.elapsed() < SAME_PRESS) {
            return;
        }
        *last_press = Some(Instant::now());
        if !self.is_deferred.load(Ordering::SeqCst)
            || self.is_requested.swap(true, Ordering::SeqCst)
        {
            std::process::exit(EXIT_STATUS.into());
        }
    }

    /// Runs `work`, which watches [`Interrupt::is_requested`] and stops by itself. If it is slow
    /// to, another Ctrl-C ends the program.
    pub(crate) fn deferred<T>(&self, work: impl FnOnce() -> T) -> T {
        let is_within_other_work = self.is_deferred.load(Ordering::SeqCst);
        if !is_within_other_work {
            self.is_requested.store(false, Ordering::SeqCst);
        }
        self.is_deferred.store(true, Ordering::SeqCst);
        let outcome = work();
        self.is_deferred.store(is_within_other_work, Ordering::SeqCst);
        outcome
    }

    pub(crate) fn is_requested(&self) -> bool {
        self.is_requested.load(Ordering::Relaxed)
    }

    pub(crate) fn was_pressed(&self) -> bool {
        self.last_press.lock().is_ok_and(|press| press.is_some())
    }
}
