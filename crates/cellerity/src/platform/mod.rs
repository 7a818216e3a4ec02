//! Layer 2: all that differs from one operating system to the next. It may use `base`.
//!
//! No other folder names the standard library's clock, threads, files or environment, or a crate that
//! wraps them; the layer test checks that. So a new target, such as WebAssembly, changes only this folder.

pub(crate) mod backoff;
#[cfg(all(target_family = "wasm", target_os = "unknown"))]
mod browser;
pub(crate) mod environment;
pub(crate) mod files;
pub(crate) mod memory;
pub(crate) mod pool;
pub(crate) mod threads;
pub(crate) mod workers;

#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
pub use std::time::Instant;

#[cfg(all(target_family = "wasm", target_os = "unknown"))]
pub use browser::Instant;
