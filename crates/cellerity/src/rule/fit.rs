//! Whether cells can stand under a rule.

use super::Rule;
use crate::base::{Error, Point, Result, Topology, excerpt};
use crate::cells::Pattern;

/// Fails if a cell is off the rule's board, or in a state that the rule lacks.
pub(crate) fn check_fit(pattern: &Pattern, rule: &Rule) -> Result<()> {
    match pattern.state_counts().len() {
        highest if highest >= rule.states() => Err(state_error(highest, rule)),
        _ => check_on_board(pattern, rule),
    }
}

pub(crate) fn check_on_board(pattern: &Pattern, rule: &Rule) -> Result<()> {
    let is_bounded = rule.topology() != Topology::UNBOUNDED;
    match is_bounded.then(|| pattern.bounding_box()).flatten() {
        Some(area) if !rule.topology().holds(&area) => Err(off_board_error(&area.corner(), rule)),
        _ => Ok(()),
    }
}

pub(crate) fn off_board_error(corner: &Point, rule: &Rule) -> Error {
    let [place, board] =
        [corner, &rule.topology().corner()].map(|at| excerpt(&format!("({}, {})", at.x, at.y)));
    Error::Invalid(format!(
        "the pattern, with its top left at {place}, does not fit on the board of {}, whose top left \
         is at {board}",
        excerpt(&rule.to_string())
    ))
}

pub(crate) fn state_error(state: usize, rule: &Rule) -> Error {
    Error::Invalid(match rule.states() {
        2 => format!("state {state} in a two-state rule"),
        states => format!("state {state} in a rule that has only {states} states"),
    })
}
