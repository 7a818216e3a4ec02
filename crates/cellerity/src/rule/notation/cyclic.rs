//! The Rock-Paper-Scissors family, in MCell's notation: range, threshold, colours and
//! neighbourhood. `/GH` after that is Greenberg-Hastings, and `/W` lists what each colour wins over.

use super::cursor::Cursor;
use super::neighbourhood::RANGES;
use crate::base::{Result, cold_sort};
use crate::rule::family::cyclic::ring;
use crate::rule::family::{Cyclic, Definition, Family, Neighbourhood};

/// `None` if the text is not in this notation at all.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Option<Definition>> {
    let mut ahead = *cursor;
    if !(ahead.take('r') && ahead.number("a range").is_ok() && ahead.take('/')) {
        return Ok(None);
    }
    cursor.require("r")?;
    let range = cursor.number_in("the range", RANGES)? as usize;
    cursor.require("/t")?;
    let (mut at_threshold, _) = (*cursor, cursor.number("the threshold")?);
    cursor.require("/c")?;
    let colours = cursor.number_in("the number of colours", 2..=256)? as usize;
    cursor.require("/n")?;
    let (at_shape, neighbourhood) = (*cursor, Neighbourhood::parse(cursor, range, colours)?);
    if neighbourhood.is_weighted() || neighbourhood.is_triangular() {
        return Err(at_shape.error("a cyclic rule takes no weights and no triangular grid"));
    }
    let neighbours = neighbourhood.cells().count().max(1) as u64;
    let threshold = at_threshold.number_in("the threshold", 1..=neighbours)?;

    let mut rule =
        Cyclic { neighbourhood, threshold, predators: ring(colours), is_excitable: false };
    if cursor.take('/') {
        match cursor.peek() {
            Some('g') => rule.is_excitable = cursor.require("gh").map(|()| true)?,
            Some('w') => rule.predators = parse_wins(cursor, colours)?,
            _ => return Err(cursor.expected("GH, or W and what each colour wins over")),
        }
    }
    Ok(Some(Definition::new(spell(&rule), Family::Cyclic(rule))))
}

/// `W2+3,0+4,...`: colour 0 beats 2 and 3, colour 1 beats 0 and 4, and so on. `-` beats none.
fn parse_wins(cursor: &mut Cursor, colours: usize) -> Result<Vec<Vec<u8>>> {
    cursor.require("w")?;
    let mut predators = vec![Vec::new(); colours];
    for colour in 0..colours {
        if colour > 0 && !cursor.take(',') {
            return Err(cursor.expected(&format!("a comma and what colour {colour} beats")));
        }
        let mut has_more = !cursor.take('-');
        while has_more {
            let (start, prey) = (*cursor, cursor.number_in("a colour", 0..=colours as u64 - 1)?);
            if prey as usize == colour {
                return Err(start.error(format!("colour {colour} cannot beat itself")));
            }
            predators[prey as usize].push(colour as u8);
            has_more = cursor.take('+');
        }
    }
    for (prey, predators) in predators.iter_mut().enumerate() {
        cold_sort::by_key(predators, |&colour| (usize::from(colour) + colours - prey) % colours);
        predators.dedup();
    }
    Ok(predators)
}

fn spell(rule: &Cyclic) -> String {
    let Cyclic { neighbourhood, threshold, .. } = rule;
    let start =
        format!("R{}/T{threshold}/C{}/{neighbourhood}", neighbourhood.range, rule.colours());
    let wins = |colour| {
        let prey: Vec<_> = rule.prey_of(colour).map(|prey| prey.to_string()).collect();
        if prey.is_empty() { "-".into() } else { prey.join("+") }
    };
    match (rule.is_excitable, rule.is_a_ring()) {
        (true, _) => start + "/GH",
        (_, true) => start,
        _ => format!("{start}/W{}", (0..rule.colours()).map(wins).collect::<Vec<_>>().join(",")),
    }
}
