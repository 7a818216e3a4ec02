//! Reading, writing and parsing a [`PatternFile`].

use std::io::{Read, Write};
use std::path::Path;
use std::str::FromStr;

use super::write::Contents;
use super::{Destination, PatternReader, open_pattern};
use crate::base::{Error, Result, Warning, ensure, excerpt, serde_as_text};
use crate::cells::Pattern;
use crate::format::{Format, PatternFile};
use crate::rule::Rule;

impl PatternFile {
    /// Reads whatever [`open_pattern`] finds under `name`. A rule file may lie beside the pattern's.
    pub fn open(name: impl AsRef<Path>) -> Result<Self> {
        PatternReader::beside(name.as_ref()).read(open_pattern(name)?)
    }

    /// Reads a file as a [`PatternReader`] does, but without its warnings. `rule`, if given, goes
    /// [in place of](Rule::in_place_of) the file's.
    pub fn read(input: impl Read, rule: Option<&Rule>) -> Result<Self> {
        PatternReader::with_optional_rule(rule).read(input)
    }

    /// Writes the file, and returns a warning for whatever the format cannot hold. If cells would
    /// change, or be too many to spell out, it fails before it writes. `output` needs no buffer.
    ///
    /// An apgcode is the canonical one, which is found by running the pattern.
    pub fn write(&self, output: impl Write, format: Format) -> Result<Vec<Warning>> {
        self.check()?;
        let PatternFile { pattern, rule, generation, metadata } = self;
        Contents { cells: pattern, rule, generation, metadata }.write(output, format, None)
    }

    /// [`write`](Self::write) to a [`Destination`], in the format of the path's extension.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        let format = Format::from_path(&path)?;
        Destination::new(path)?.save(|output| self.write(output, format))
    }
}

/// Reads a pattern file's text, in any [`Format`].
impl FromStr for PatternFile {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::read(text.as_bytes(), None)
    }
}

/// Reads the cells of a Life pattern, in any [`Format`]. A pattern has no rule, so text that names
/// another rule or a board is refused: parse that as a [`PatternFile`].
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let PatternFile { pattern, rule, .. } = text.parse()?;
        ensure!(
            rule == Rule::life(),
            "the text's rule is {}, which a Pattern would lose; parse it as a PatternFile",
            excerpt(&rule.to_string())
        );
        Ok(pattern)
    }
}

serde_as_text!(Pattern, Pattern::to_string, |text: &str| {
    // A pattern's own text names no rule, and may have any states.
    PatternFile::read(text.as_bytes(), Some(&Rule::with_all_states())).map(|file| file.pattern)
});
