//! MCell's notation for cyclic rules: range, threshold, colours and neighbourhood.

use super::Family;
use super::cursor::Cursor;
use crate::error::Result;

const ONLY_ONE: &str = "the only cyclic rule supported is Rock-Paper-Scissors, R1/T1/C3/NN";

/// `None` if the text is not in this notation at all.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Option<Family>> {
    let mut ahead = *cursor;
    if !(ahead.take('r') && ahead.number("a range").is_ok() && ahead.take('/')) {
        return Ok(None);
    }
    if "r1/t1/c3/nn".chars().all(|expected| cursor.take(expected)) && cursor.at_topology() {
        Ok(Some(Family::RockPaperScissors))
    } else {
        Err(cursor.error(ONLY_ONE))
    }
}
