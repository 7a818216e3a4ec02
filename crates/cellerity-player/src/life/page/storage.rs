//! What the page may ask of a file system, if its host has one.

use anyhow::{Result, bail};
use cellerity::{Options, PatternReader, Rule, Snapshot};
use serde::Serialize;

/// A drawing that was kept when an earlier player stopped.
#[derive(Serialize)]
pub struct KeptDrawing {
    /// What the [`Storage`] knows it by.
    pub name: String,
    /// When it was kept, in milliseconds since 1970.
    pub time: u64,
}

/// The rule files and kept drawings that a page can name. By default there are none.
///
/// All names and text come from the page, and must never be taken as paths.
pub trait Storage: Send + Sync {
    /// It differs from one start of the host to the next, so a page knows whether what it remembers is of this one.
    fn instance_id(&self) -> String {
        String::new()
    }

    /// A reader that can find the rule files.
    fn reader(&self) -> PatternReader {
        PatternReader::new()
    }

    /// Reads a rule, or the name of a rule file.
    fn parse_rule(&self, text: &str) -> Result<Rule> {
        Ok(text.parse()?)
    }

    /// The latest drawing that has not been restored.
    fn latest_drawing(&self) -> Option<KeptDrawing> {
        None
    }

    /// The cells of a drawing.
    fn read_drawing(&self, _name: &str, _options: &Options) -> Result<Snapshot> {
        bail!("no drawings are kept here")
    }

    /// Notes that a drawing is now open, as the scene of this number in
    /// [`Document::drawings`](crate::life::Document::drawings).
    fn note_restored(&self, _name: &str, _scene: u64) {}

    /// Removes a drawing for good.
    fn discard_drawing(&self, _name: &str) -> Result<()> {
        bail!("no drawings are kept here")
    }
}

/// The [`Storage`] of a host that has no files.
pub struct NoStorage;

impl Storage for NoStorage {}
