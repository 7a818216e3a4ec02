//! Opening what the user names.

use std::fs::File;
use std::io::{self, BufReader, IsTerminal, Read};
use std::path::Path;

use anyhow::{Context, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Text, and what to call it in a message.
pub(crate) struct Input {
    pub(crate) name: String,
    pub(crate) text: BufReader<Box<dyn Read>>,
    pub(crate) is_terminal: bool,
}

impl Input {
    /// A file, or standard input for `-`.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            let is_terminal = io::stdin().is_terminal();
            return Ok(Input { is_terminal, ..Self::new("standard input".into(), io::stdin()) });
        }
        let name = path.display().to_string();
        let file = File::open(path).with_context(|| format!("cannot open {name}"))?;
        Ok(Self::new(name, file))
    }

    /// UTF-16 with a byte order mark, as Windows saves it, becomes UTF-8.
    pub(crate) fn new(name: String, bytes: impl Read + 'static) -> Self {
        let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).build(bytes);
        Input {
            name,
            text: BufReader::with_capacity(1 << 16, Box::new(decoded)),
            is_terminal: false,
        }
    }
}
