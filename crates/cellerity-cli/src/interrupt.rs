//! Ctrl-C, and the signals by which a scheduler or a closing terminal ends a job.
//!
//! A signal ends the program at once, unless some work has something to lose and has *deferred* it.
//! Then the handler only counts the signal, and the work stops by itself when it next reports. The
//! first signal means "stop and save", and a second one abandons the save.
//!
//! Any of the signals can be the first. Only Ctrl-C can be a later one, since the others come unasked
//! and often twice, and must not throw a save away.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU32, Ordering};
use std::time::{Duration, Instant};

use crate::output::message;

/// The number of Ctrl-C's signal, on every system.
const CTRL_C: i32 = 2;

pub(crate) const CTRL_C_STATUS: i32 = 128 + CTRL_C;

/// The signal, counted from the program's start, that asks some work to stop.
#[derive(Clone, Copy)]
pub(crate) enum StopAt {
    FirstSignal = 1,
    /// For saving a run: the first signal means "stop and save", whenever it comes.
    SecondSignal = 2,
}

/// The signals that have come, and whether any work has deferred them.
#[derive(Default)]
pub(crate) struct Interrupt {
    signals: AtomicU32,
    first_signal: AtomicI32,
    /// A [`StopAt`], or 0 if nothing is deferred. The signal after it ends the program.
    stop_at: AtomicU32,
    /// Slurm signals every rank. The others must live on, while rank 0 stops the run and saves it.
    is_listening: AtomicBool,
}

impl Interrupt {
    /// Installs the handlers. They only count until [`Interrupt::listen`].
    pub(crate) fn install() -> &'static Self {
        // A double tap, or `timeout`, which signals twice, must not throw away what one signal saves.
        const SAME_SIGNAL: Duration = Duration::from_secs(1);
        let (interrupt, mut last_counted): (&Self, _) =
            (Box::leak(Box::default()), None::<Instant>);
        // Where no handler can be set, a signal still ends the program, only less tidily.
        let _ = on_signals(move |signal| {
            let is_saving =
                interrupt.was_signalled() && interrupt.stop_at.load(Ordering::SeqCst) > 0;
            if (signal == CTRL_C || !is_saving)
                && last_counted.is_none_or(|time| time.elapsed() >= SAME_SIGNAL)
            {
                last_counted = Some(Instant::now());
                interrupt.count(signal);
            }
        });
        interrupt
    }

    pub(crate) fn listen(&self) {
        self.is_listening.store(true, Ordering::SeqCst);
        if self.was_signalled() {
            std::process::exit(self.exit_status());
        }
    }

    fn count(&self, signal: i32) {
        _ = self.first_signal.compare_exchange(0, signal, Ordering::SeqCst, Ordering::SeqCst);
        let signals = self.signals.fetch_add(1, Ordering::SeqCst) + 1;
        if !self.is_listening.load(Ordering::SeqCst) {
            return;
        }
        let stop_at = self.stop_at.load(Ordering::SeqCst);
        if signals > stop_at {
            std::process::exit(self.exit_status());
        } else if signals < stop_at {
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
        self.signals.load(Ordering::Relaxed) >= self.stop_at.load(Ordering::Relaxed).max(1)
    }

    /// Breaks once the deferring work has been asked to stop, as the library's calls expect.
    pub(crate) fn flow(&self) -> ControlFlow<()> {
        if self.is_requested() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub(crate) fn was_signalled(&self) -> bool {
        self.signals.load(Ordering::SeqCst) > 0
    }

    /// Whether the user has given up a save.
    pub(crate) fn was_signalled_twice(&self) -> bool {
        self.signals.load(Ordering::SeqCst) > 1
    }

    /// What a shell gives for a program that the first signal has killed.
    pub(crate) fn exit_status(&self) -> i32 {
        128 + self.first_signal.load(Ordering::SeqCst)
    }
}

/// Has `handle` called, on a thread of its own, for each signal that asks a job to end.
#[cfg(unix)]
fn on_signals(mut handle: impl FnMut(i32) + Send + 'static) -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ};

    // Once SIGXFSZ is caught, a write beyond `ulimit -f` fails as any other does, and is tidied up.
    let wanted = [SIGINT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU, SIGXFSZ];
    let mut signals = signal_hook::iterator::Signals::new(
        wanted.into_iter().filter(|&signal| !is_ignored(signal)),
    )?;
    let hear = move || signals.forever().filter(|&signal| signal != SIGXFSZ).for_each(&mut handle);
    std::thread::Builder::new().name("signals".into()).spawn(hear).map(drop)
}

#[cfg(not(unix))]
fn on_signals(mut handle: impl FnMut(i32) + Send + 'static) -> Result<(), ctrlc::Error> {
    ctrlc::set_handler(move || handle(CTRL_C))
}

/// Whether the program was started with a signal ignored, as SIGHUP is under `nohup`.
#[cfg(unix)]
pub(crate) fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills in the old one.
    #[allow(unsafe_code)]
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}
