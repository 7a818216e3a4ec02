//! Opening what the user names.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result};

/// Bytes, and what to call them in a message.
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) bytes: Box<dyn Read>,
    pub(crate) is_terminal: bool,
}

impl Input {
    /// A file, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            let (bytes, is_terminal) = (Box::new(io::stdin()), io::stdin().is_terminal());
            return Ok(Input { name: "standard input".into(), bytes, is_terminal });
        }
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
        Ok(Input { name, bytes: Box::new(file), is_terminal: false })
    }
}
