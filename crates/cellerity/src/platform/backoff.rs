//! Waiting for what can only be asked about: a device, or another machine.

use super::{Instant, threads};
use std::time::Duration;

/// Calls `attempt` until it has an answer. A short wait is spent awake. A long one leaves the core
/// to other work, and costs at most an eighth more than it had to.
pub(crate) fn wait_for<T>(mut attempt: impl FnMut() -> Option<T>) -> T {
    const AWAKE: Duration = Duration::from_micros(100);
    const LONGEST_SLEEP: Duration = Duration::from_millis(1);
    let start = Instant::now();
    loop {
        if let Some(answer) = attempt() {
            return answer;
        }
        match start.elapsed() {
            waited if waited < AWAKE => threads::yield_now(),
            waited => threads::sleep(LONGEST_SLEEP.min(waited / 8)),
        }
    }
}
