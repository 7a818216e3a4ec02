//! Rules that spell out a look-up table: `MAP` with base 64.

use super::cursor::Cursor;
use crate::base::{Result, bits};
use crate::rule::family::local::{Block, CENTRE, HEXAGONAL, Local, MOORE, VON_NEUMANN};
use crate::rule::family::{Definition, Family};

const BASE_64: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// `None` if the text is not in this notation at all.
pub(super) fn parse_map(cursor: &mut Cursor, has_suffix: bool) -> Result<Option<Definition>> {
    let mut ahead = *cursor;
    if ahead.require("map").is_err() {
        return Ok(None);
    }
    let (start, text) = (ahead, ahead.take_to_topology());
    // A slash is a digit of base 64 too, so only the length tells where the table ends.
    let tables = [(86, MOORE), (22, HEXAGONAL), (6, VON_NEUMANN)];
    let parts = tables.into_iter().find_map(|(length, neighbours)| {
        let (table, rest) = text.split_at_checked(length)?;
        let states = match rest.strip_prefix("==").unwrap_or(rest) {
            "" => None,
            rest => Some(
                rest.strip_prefix('/')?
                    .trim_start_matches(['C', 'c', 'G', 'g'])
                    .parse()
                    .ok()
                    .filter(|n| (2..=256).contains(n))?,
            ),
        };
        let digits: Option<Vec<_>> = table.chars().map(|digit| BASE_64.find(digit)).collect();
        Some((table, digits?, neighbours, states))
    });
    let Some((table, digits, neighbours, states)) = parts else {
        return Err(start.error("MAP needs 86, 22 or 6 digits of base 64"));
    };
    // Golly's two-state algorithms read a hexagonal table from the south, and its others do not.
    let is_from_the_south = neighbours == HEXAGONAL && states.is_none() && !has_suffix;
    let places: Vec<_> = match is_from_the_south {
        true => vec![7, 8, 3, 4, 5, 0, 1],
        false => bits::ones((neighbours | CENTRE).into()).collect(),
    };
    let spelling =
        spell(table, if is_from_the_south { MOORE } else { neighbours }, states.unwrap_or(2));
    let states = states.unwrap_or(2);
    let rule = Local::new(neighbours, states, |block| {
        let index =
            places.iter().fold(0, |index, place| index << 1 | usize::from(block >> place & 1));
        digits[index / 6] >> (5 - index % 6) & 1 == 1
    });
    if states > 2 && rule.lives(0) {
        return Err(start.error("a Generations rule cannot have B0, which is the first bit"));
    }
    *cursor = ahead;
    Ok(Some(Definition::new(spelling, Family::Local(rule))))
}

/// Any rule of range 1, spelled as a table. The neighbours are those of one of the three tables.
pub(super) fn define_map(rule: Local) -> Definition {
    let places: Vec<_> = bits::ones((rule.neighbours | CENTRE).into()).collect();
    let lives = |index: usize| {
        let cells = places.iter().rev().enumerate();
        index >> places.len() == 0
            && rule.lives(cells.map(|(bit, place)| ((index >> bit & 1) as Block) << place).sum())
    };
    let digit =
        |at: usize| (6 * at..6 * at + 6).fold(0, |all, bit| all << 1 | usize::from(lives(bit)));
    let digits = (0..(1usize << places.len()).div_ceil(6)).map(digit);
    let table: String = digits.map(|digit| char::from(BASE_64.as_bytes()[digit])).collect();
    Definition::new(spell(&table, rule.neighbours, rule.states), Family::Local(rule))
}

/// A hexagonal table in the usual order always has its number of states.
fn spell(table: &str, neighbours: Block, states: usize) -> String {
    match states > 2 || neighbours == HEXAGONAL {
        true => format!("MAP{table}/{states}"),
        false => format!("MAP{table}"),
    }
}
