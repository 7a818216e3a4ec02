//! Rules that spell out a look-up table: `MAP` with base 64, and Wolfram's numbers (`W30`).

use super::cursor::Cursor;
use super::definition::{Definition, Kind};
use crate::error::Result;

/// `None` if the text is not in this notation at all.
pub(super) fn parse_map(cursor: &mut Cursor) -> Result<Option<Definition>> {
    let mut ahead = *cursor;
    if ahead.require("map").is_err() {
        return Ok(None);
    }
    let (start, text) = (ahead, ahead.take_to_topology());
    // A slash is a digit of base 64 too, so only the length tells where the table ends.
    let parts = [86, 22, 6].into_iter().find_map(|length| {
        let (table, rest) = text.split_at_checked(length)?;
        let states = match rest.strip_prefix("==").unwrap_or(rest) {
            "" => 2,
            rest => rest.strip_prefix('/')?.parse().ok().filter(|n| (2..=256).contains(n))?,
        };
        let is_a_digit = |c: char| c.is_ascii_alphanumeric() || "+/".contains(c);
        table.chars().all(is_a_digit).then_some((table, states))
    });
    let Some((table, states)) = parts else {
        return Err(start.error("MAP needs 86, 22 or 6 digits of base 64"));
    };
    *cursor = ahead;
    let spelling = if states == 2 { format!("MAP{table}") } else { format!("MAP{table}/{states}") };
    Ok(Some(Definition::Described { kind: Kind::Map, spelling, states }))
}

/// `None` if the text is not in this notation at all.
pub(super) fn parse_elementary(cursor: &mut Cursor) -> Result<Option<Definition>> {
    if !(cursor.at_numbered('w') && cursor.take('w')) {
        return Ok(None);
    }
    let (start, number) = (*cursor, cursor.number_in("the rule's number", 0..=254)?);
    if number % 2 == 1 {
        return Err(start.error("the rule's number must be even, or empty space comes alive"));
    }
    Ok(Some(Definition::Described {
        kind: Kind::Elementary,
        spelling: format!("W{number}"),
        states: 2,
    }))
}
