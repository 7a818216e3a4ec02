//! Asking for memory: checked before it is taken, and aligned for vectors.

mod aligned;
mod available;
mod ledger;
#[cfg(feature = "files")]
mod paged;
pub(crate) mod shared_words;

use std::sync::OnceLock;

pub(crate) use aligned::AlignedWords;
#[cfg(feature = "mpi")]
pub(crate) use available::shared;
pub(crate) use ledger::{Claim, Claimed, Ledger, against_whole};
#[cfg(feature = "files")]
pub(crate) use paged::Paged;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub(crate) use super::browser::{Executable, executable};
use crate::base::{Error, Result};

const CAN_MAP: bool = cfg!(any(unix, windows));

/// Asking the system takes longer than a job of this size does.
const ALWAYS_AVAILABLE: u128 = 16 << 20;

/// Refuses a job of `needed` bytes that exceeds `cap` or the memory available.
pub(crate) fn check(needed: u128, cap: Option<u64>) -> Result<()> {
    let available = if needed > ALWAYS_AVAILABLE { available::bytes() } else { None };
    within(needed, least(cap, available))
}

/// Refuses a job that exceeds `cap`. It does not ask the system, and so is cheap to call often.
#[inline]
pub(crate) fn check_cap(needed: u128, cap: Option<u64>) -> Result<()> {
    cap.map_or(Ok(()), |cap| within(needed, cap.into()))
}

/// What is left of `cap`, if there is one, beside `held` bytes.
pub(crate) fn room(cap: Option<u64>, held: u128) -> Option<u64> {
    cap.map(|cap| u128::from(cap).saturating_sub(held) as u64)
}

fn least(cap: Option<u64>, available: Option<u64>) -> u128 {
    cap.into_iter().chain(available).fold(isize::MAX as u64, u64::min).into()
}

fn within(needed: u128, limit: u128) -> Result<()> {
    if needed > limit { Err(Error::OutOfMemory { needed, limit }) } else { Ok(()) }
}

/// The limit on something that grows. The system is asked once, when it first gets large, since
/// what is available shrinks as it is taken.
pub(crate) struct Budget {
    cap: Option<u64>,
    limit: OnceLock<u128>,
}

impl Budget {
    pub(crate) fn new(cap: Option<u64>) -> Self {
        Budget { cap, limit: OnceLock::new() }
    }

    /// The limit, as far as it matters to a size of `bytes`.
    pub(crate) fn limit_at(&self, bytes: u128) -> u128 {
        if bytes <= ALWAYS_AVAILABLE {
            return least(self.cap, None);
        }
        // A cache fills whatever it is given, so by default some is left to other programs.
        let share = |bytes: u64| if self.cap.is_some() { bytes } else { bytes / 4 * 3 };
        *self.limit.get_or_init(|| least(self.cap, available::bytes().map(share)))
    }

    pub(crate) fn check(&self, needed: u128) -> Result<()> {
        within(needed, self.limit_at(needed))
    }
}

/// A copy of machine code, in memory that can be run and not written. `None` if the system forbids that.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) fn executable(code: &[u8]) -> Option<Executable> {
    let mut memory = memmap2::MmapMut::map_anon(code.len()).ok()?;
    memory.copy_from_slice(code);
    memory.make_exec().ok()
}

#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
pub(crate) type Executable = memmap2::Mmap;

/// Zeroed memory that costs nothing until it is touched.
fn map_zeroed(bytes: usize) -> std::io::Result<memmap2::MmapMut> {
    let map = memmap2::MmapMut::map_anon(bytes)?;
    // Huge pages only make it faster, so a refusal does not matter.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}
