//! Keeping cells that would otherwise be lost, in a new file beside the one that was named.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result};
use cellerity::{Format, Universe};

use crate::interrupt::{Interrupt, StopAt};
use crate::output::Output;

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
/// `output` to do so, the cells are saved as macrocell, which holds the most; this returns where.
pub(super) fn save_as_macrocell(
    output: &Output,
    failure: &Error,
    universe: &Universe,
    interrupt: &Interrupt,
) -> Option<Output> {
    let is_refused = matches!(failure.downcast_ref(), Some(cellerity::Error::Invalid(_)));
    if !is_refused || !output.is_atomic() || output.format() == Format::Macrocell {
        return None;
    }
    let rescue = Output::prepare_as(&unused_name(output.path(), "mc"), None).ok()?;
    save_quietly(&rescue, universe, interrupt).ok().map(|()| rescue)
}

/// Without the warnings, which are about other programs.
pub(super) fn save_quietly(
    output: &Output,
    universe: &Universe,
    interrupt: &Interrupt,
) -> Result<()> {
    output.save(interrupt, StopAt::SecondPress, |writer, format| {
        universe.write(writer, format).map(|_| Vec::new())
    })
}
