//! A dense board over several ranks. Each has a *share*: a band of whole rows.
//!
//! Rank 0 has the [`Engine`](super::Engine), and turns its calls into orders, which it obeys too.
//! Cells go in and out a strip at a time, or not through rank 0 at all, so no rank holds the board.

mod engine;
mod orders;
mod share;
#[cfg(test)]
mod tests;

pub(crate) use engine::Spread;
pub(crate) use orders::Shares;

use super::patches;
use crate::error::{Error, Result};
use crate::geometry::Topology;
use crate::options::EngineKind;
use crate::rule::Rule;

/// Says why, if a job cannot be split.
pub(super) fn check(kind: EngineKind, rule: &Rule) -> Result<()> {
    Err(Error::Invalid(if !matches!(kind, EngineKind::Auto | EngineKind::Dense) {
        format!("ranks share only a dense board; {kind} runs in one process")
    } else if rule.topology() == Topology::UNBOUNDED {
        format!(
            "ranks share only a bounded plane or a torus, such as {rule}:T65536,65536; \
             the infinite plane runs in one process"
        )
    } else if patches::are_needed(rule)? {
        format!(
            "ranks share only a plane or a torus with two finite sides and no shift or twist, under a \
             rule of range 1 on a square or hexagonal grid; {rule} runs in one process"
        )
    } else {
        return Ok(());
    }))
}
