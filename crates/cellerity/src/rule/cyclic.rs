//! MCell's notation for cyclic rules: range, threshold, colours and neighbourhood.

use super::cursor::Cursor;
use super::definition::{Definition, Family, Kind};
use super::larger_than_life::RANGES;
use crate::error::Result;

/// `None` if the text is not in this notation at all.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Option<Definition>> {
    let mut ahead = *cursor;
    if !(ahead.take('r') && ahead.number("a range").is_ok() && ahead.take('/')) {
        return Ok(None);
    }
    cursor.require("r")?;
    let range = cursor.number_in("the range", RANGES)?;
    cursor.require("/t")?;
    let threshold = cursor.number_in("the threshold", 1..=4 * range * (range + 1))?;
    cursor.require("/c")?;
    let states = cursor.states(2)?;
    cursor.require("/n")?;
    let shape = if cursor.take('m') { 'M' } else { cursor.require("n").map(|()| 'N')? };
    let variant = if cursor.take('/') { cursor.require("gh").map(|()| "/GH")? } else { "" };

    let spelling = format!("R{range}/T{threshold}/C{states}/N{shape}{variant}");
    let rock_paper_scissors = Definition::Runnable(Family::RockPaperScissors);
    Ok(Some(match spelling == rock_paper_scissors.to_string() {
        true => rock_paper_scissors,
        false => Definition::Described { kind: Kind::Cyclic, spelling, states },
    }))
}
