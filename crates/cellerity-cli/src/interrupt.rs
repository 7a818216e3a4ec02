//! Ctrl-C.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use crate::message;

pub(crate) const EXIT_STATUS: u8 = 130;

/// The press, counted from the program's start, that asks some work to stop.
#[derive(Clone, Copy)]
pub(crate) enum StopAt {
    FirstPress = 1,
    /// For saving a run: the first press means "stop and save", whenever it comes.
    SecondPress = 2,
}

/// Ctrl-C ends the program at once, until a command has something to lose and defers it.
#[derive(Default)]
pub(crate) struct Interrupt {
    presses: AtomicU32,
    /// A [`StopAt`], or 0 if nothing is deferred. The press after it ends the program.
    stop_at: AtomicU32,
    /// Slurm signals every rank. The others must live on, while rank 0 stops the run and saves it.
    is_heard: AtomicBool,
}

impl Interrupt {
    /// It does nothing until [`Interrupt::listen`].
    pub(crate) fn install() -> Arc<Self> {
        // A double tap, or `timeout`, which signals twice, must not throw away what one press saves.
        const SAME_PRESS: Duration = Duration::from_secs(1);
        let interrupt = Arc::new(Self::default());
        let (handler, mut last_press) = (Arc::clone(&interrupt), None::<Instant>);
        // Where no handler can be set, Ctrl-C still ends the program, only less tidily.
        let _ = ctrlc::set_handler(move || {
            if last_press.is_none_or(|time| time.elapsed() >= SAME_PRESS) {
                last_press = Some(Instant::now());
                handler.press();
            }
        });
        interrupt
    }

    pub(crate) fn listen(&self) {
        self.is_heard.store(true, Ordering::SeqCst);
        if self.presses.load(Ordering::SeqCst) > 0 {
            std::process::exit(EXIT_STATUS.into());
        }
    }

    fn press(&self) {
        let presses = self.presses.fetch_add(1, Ordering::SeqCst) + 1;
        if !self.is_heard.load(Ordering::SeqCst) {
            return;
        }
        let stop_at = self.stop_at.load(Ordering::SeqCst);
        if presses > stop_at {
            std::process::exit(EXIT_STATUS.into());
        } else if presses < stop_at {
            message::print("note", "still saving; Ctrl-C again abandons that");
        }
    }

    /// Runs `work`, which watches [`Interrupt::is_requested`] and stops by itself. If it is slow
    /// to, another Ctrl-C ends the program.
    pub(crate) fn deferred<T>(&self, stop_at: StopAt, work: impl FnOnce() -> T) -> T {
        let outer = self.stop_at.swap(stop_at as u32, Ordering::SeqCst);
        let outcome = work();
        self.stop_at.store(outer, Ordering::SeqCst);
        outcome
    }

    /// Whether the deferring work has been asked to stop.
    pub(crate) fn is_requested(&self) -> bool {
        self.presses.load(Ordering::Relaxed) >= self.stop_at.load(Ordering::Relaxed).max(1)
    }

    pub(crate) fn was_pressed(&self) -> bool {
        self.presses.load(Ordering::Relaxed) > 0
    }
}
