//! What the process can find out about itself and its surroundings.

pub(crate) use std::env::{home_dir, var_os as variable};
pub(crate) use std::process::id as process_id;

/// The value of an environment variable, with U+FFFD for whatever is not Unicode.
pub(crate) fn text(name: &str) -> Option<String> {
    variable(name).map(|value| value.to_string_lossy().into())
}

/// A file of `/proc/self`. It is empty on a system that has none.
pub(crate) fn own_process_file(name: &str) -> String {
    std::fs::read_to_string(format!("/proc/self/{name}")).unwrap_or_default()
}

#[cfg(all(feature = "jobs", target_family = "wasm", target_os = "unknown"))]
pub(crate) use super::browser::random_word;

/// A word from the system's source of randomness.
#[cfg(all(feature = "jobs", not(all(target_family = "wasm", target_os = "unknown"))))]
pub(crate) fn random_word() -> std::io::Result<u64> {
    getrandom::u64().map_err(std::io::Error::other)
}
