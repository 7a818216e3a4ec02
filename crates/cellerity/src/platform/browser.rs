//! What a browser has in place of an operating system: the functions that the page gives to the
//! WebAssembly module. `web/engine/instance.js` is their other side.
#![allow(unsafe_code)]

use std::ops::{Add, Sub};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

#[link(wasm_import_module = "platform")]
unsafe extern "C" {
    /// In milliseconds.
    safe fn now() -> f64;
    /// From 0 up to 1.
    #[cfg(feature = "jobs")]
    safe fn random() -> f64;
    /// Puts the one function of a module in the table. Returns its index, or 0 if that is forbidden.
    fn compile(module: *const u8, length: usize) -> usize;
    /// Takes a function out of the table.
    fn release(index: usize);
}

/// A reading of the page's clock, with the methods of [`std::time::Instant`], which panics there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instant(Duration);

impl Instant {
    /// The present. A browser's clock is coarse, but no two readings are equal, so no work takes no time.
    pub fn now() -> Self {
        const LEAST_NANOSECONDS: u64 = 100;
        static LAST: AtomicU64 = AtomicU64::new(0);
        let time = ((now() * 1e6) as u64).max(LAST.load(Ordering::Relaxed) + LEAST_NANOSECONDS);
        LAST.store(time, Ordering::Relaxed);
        Instant(Duration::from_nanos(time))
    }

    /// The time since this reading.
    pub fn elapsed(&self) -> Duration {
        Self::now() - *self
    }

    /// `None` if that is too late to be held.
    pub fn checked_add(&self, time: Duration) -> Option<Self> {
        self.0.checked_add(time).map(Instant)
    }
}

impl Add<Duration> for Instant {
    type Output = Self;

    fn add(self, time: Duration) -> Self {
        Instant(self.0 + time)
    }
}

impl Sub for Instant {
    type Output = Duration;

    fn sub(self, earlier: Self) -> Duration {
        self.0.saturating_sub(earlier.0)
    }
}

#[cfg(feature = "jobs")]
pub(crate) fn random_word() -> std::io::Result<u64> {
    let half = || (random() * 2f64.powi(32)) as u64;
    Ok(half() << 32 | half())
}

/// A function that was compiled at run time.
pub(crate) struct Executable(usize);

/// `module` imports the memory as `platform.memory`, and exports `run`. `None` if the page forbids that.
pub(crate) fn executable(module: &[u8]) -> Option<Executable> {
    // SAFETY: the page only reads these bytes.
    let index = unsafe { compile(module.as_ptr(), module.len()) };
    (index != 0).then(|| Executable(index))
}

impl Executable {
    /// In WebAssembly, a pointer to a function is its index in the table.
    pub(crate) fn as_ptr(&self) -> *const u8 {
        std::ptr::without_provenance(self.0)
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        // SAFETY: the index is this value's alone, and the function is called only through it.
        unsafe { release(self.0) }
    }
}
