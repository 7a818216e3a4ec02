//! Whether cells can stand under a rule.

use super::Rule;
use crate::base::{Error, Rect, Result, Topology, excerpt};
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
        Some(area) if !rule.topology().holds(&area) => Err(off_board_error(&area, true, rule)),
        _ => Ok(()),
    }
}

/// Unless it `is_whole`, the pattern may go on past `area`.
pub(crate) fn off_board_error(area: &Rect, is_whole: bool, rule: &Rule) -> Error {
    let (sides, name) = (rule.topology().sides, excerpt(&rule.to_string()));
    let [across, down] =
        sides.map(|side| if side == 0 { "infinity".into() } else { side.to_string() });
    let board = format!("does not fit on the board of {name}, which is {across} x {down}");
    let size = [&area.width, &area.height];
    if (0..2).any(|axis| sides[axis] > 0 && *size[axis] > sides[axis]) {
        let [width, height] = size.map(|side| excerpt(&side.to_string()));
        let more = if is_whole { "" } else { " or more" };
        return Error::Invalid(format!(
            "the pattern is larger than its board: at {width} x {height}{more}, it {board}"
        ));
    }
    let [place, corner] = [area.corner(), rule.topology().corner()]
        .map(|at| excerpt(&format!("({}, {})", at.x, at.y)));
    Error::Invalid(format!(
        "the pattern, with its top left at {place}, {board} and has its top left at {corner}"
    ))
}

pub(crate) fn state_error(state: usize, rule: &Rule) -> Error {
    Error::Invalid(match rule.states() {
        2 => format!("state {state} in a two-state rule"),
        states => format!("state {state} in a rule that has only {states} states"),
    })
}
