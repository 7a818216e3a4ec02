//! Reading an object that is to stand among another pattern's cells.

use std::path::Path;

use anyhow::Result;
use cellerity::{PatternFile, PatternReader, Rule, Target, Topology};

use crate::args;

/// It is read under `rule`, whatever its own is, and on the infinite plane.
pub(crate) fn read(object: &Path, rule: &Rule) -> Result<PatternFile> {
    let reader = PatternReader::new().with_rule(rule.clone()).with_topology(Topology::UNBOUNDED);
    Ok(args::pattern::read_with(object, reader, PatternReader::read)?.0)
}

#[derive(clap::Args)]
pub(crate) struct ClearanceArg {
    /// No other cell may be within so many of the object's; 0 finds it among others too [default: 1, or the
    /// rule's range]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    clearance: Option<u32>,
}

impl ClearanceArg {
    pub(crate) fn target(&self, object: &Path, rule: &Rule) -> Result<Target> {
        Ok(self
            .clearance
            .into_iter()
            .fold(Target::new(read(object, rule)?), Target::with_clearance))
    }
}
