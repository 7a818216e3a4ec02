//! Keeping cells that would otherwise be lost, in a new file beside the one that was named.

use std::path::{Path, PathBuf};

use anyhow::Error;
use cellerity::{Format, Universe};

use super::keep::Keep;
use crate::interrupt::Interrupt;

/// The first of `path.suffix`, `path.2.suffix` and so on that does not exist.
pub(super) fn unused_name(path: &Path, suffix: &str) -> PathBuf {
    let numbered = |number| {
        let mut name = path.as_os_str().to_owned();
        name.push(if number == 1 { format!(".{suffix}") } else { format!(".{number}.{suffix}") });
        PathBuf::from(name)
    };
    (1u64..).map(numbered).find(|name| name.symlink_metadata().is_err()).expect("a name is free")
}

/// Whether a format can hold a run's result shows only after the run. If `failure` is that of
/// `keep` to do so, the cells are saved as macrocell, which holds the most; this returns where.
pub(super) fn save_as_macrocell(
    keep: &Keep,
    failure: &Error,
    universe: &Universe,
    interrupt: &Interrupt,
) -> Option<Keep> {
    let is_refused = matches!(failure.downcast_ref(), Some(cellerity::Error::Invalid(_)));
    let output = keep.file()?;
    if !is_refused || !output.is_atomic() || output.format() == Format::Macrocell {
        return None;
    }
    let rescue = Keep::prepare(&unused_name(output.path(), "mc"), None).ok()?;
    rescue.save(universe, interrupt, false).ok().map(|()| rescue)
}
