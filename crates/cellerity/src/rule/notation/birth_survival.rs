//! `B3/S23` and its extensions: Hensel's letters (`B2-a/S12`), the suffixes `H` and `V`, and
//! Generations (`345/2/4`, `B2/S345/C4`, `g4b2s345`).

use std::fmt;

use super::cursor::Cursor;
use crate::base::Result;
use crate::rule::family::hensel::{SHAPES, shape_of};
use crate::rule::family::local::{Block, CENTRE, HEXAGONAL, Local, MOORE, VON_NEUMANN};
use crate::rule::family::{Definition, Family};

fn all_shapes(count: usize) -> u16 {
    (1 << SHAPES[count].len().max(1)) - 1
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Birth,
    Survival,
}

/// One half of a rule string: perhaps a letter, then neighbour counts.
struct Half<'a> {
    start: Cursor<'a>,
    side: Option<Side>,
    /// For each count, a bit for each of its [`SHAPES`].
    shapes: [u16; 9],
    /// Where each count is written.
    places: [Option<Cursor<'a>>; 9],
}

/// `None` if the text is not in this notation at all.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Option<Definition>> {
    let mut ahead = *cursor;
    let mut states = None;
    if ahead.at_numbered('g') && ahead.take('g') {
        states = Some(ahead.states(2)?);
    }
    let first = parse_half(&mut ahead)?;
    let has_slash = ahead.take('/') || ahead.take('_');
    let second = parse_half(&mut ahead)?;
    let is_a_word = first.counts() == 0 && second.counts() == 0 && !ahead.at_topology();
    if !has_slash && (first.side.is_none() || is_a_word) {
        return Ok(None);
    }
    let mut neighbourhood = parse_neighbourhood(&mut ahead);
    if states.is_none() && ahead.take('/') {
        let _ = ahead.take('c') || ahead.take('g');
        states = Some(ahead.states(2)?);
        neighbourhood = neighbourhood.or_else(|| parse_neighbourhood(&mut ahead));
    }
    if !ahead.at_topology() {
        return Err(ahead.expected("a neighbour count from 0 to 8"));
    }
    let (birth, survival) = match (first.side, second.side) {
        (Some(one), Some(other)) if one == other => {
            return Err(second.start.error("a rule has one B part and one S part"));
        }
        (Some(Side::Birth), _) | (None, Some(Side::Survival)) => (first, second),
        // Bare digits give survival first.
        _ => (second, first),
    };
    *cursor = ahead;
    define(&birth, &survival, states.unwrap_or(2), neighbourhood).map(Some)
}

/// The suffix, and the neighbours.
type Suffix = (&'static str, Block);

fn parse_neighbourhood(cursor: &mut Cursor) -> Option<Suffix> {
    let hexagonal = cursor.take('h').then_some(("H", HEXAGONAL));
    hexagonal.or_else(|| cursor.take('v').then_some(("V", VON_NEUMANN)))
}

fn define(
    birth: &Half,
    survival: &Half,
    states: usize,
    neighbourhood: Option<Suffix>,
) -> Result<Definition> {
    let (suffix, cells) = neighbourhood.unwrap_or(("", MOORE));
    let neighbours = cells.count_ones() as usize;
    for half in [birth, survival] {
        if let Some(place) = half.places[neighbours + 1..].iter().flatten().next() {
            return Err(place.error(format!("a cell has only {neighbours} neighbours here")));
        }
        if neighbourhood.is_some() && half.has_letters() {
            return Err(half.start.error("letters go only with the eight-cell neighbourhood"));
        }
    }
    let spelling = match birth.places[0] {
        _ if states == 2 => format!("B{birth}/S{survival}{suffix}"),
        Some(zero) => return Err(zero.error("a Generations rule cannot have B0")),
        None => format!("{survival}/{birth}/{states}{suffix}"),
    };
    let rule = Local::new(cells, states, |block| {
        let half = if block & CENTRE == 0 { birth } else { survival };
        half.shapes[(block & cells).count_ones() as usize] >> shape_of(block) & 1 == 1
    });
    Ok(Definition::new(spelling, Family::Local(rule)))
}

fn parse_half<'a>(cursor: &mut Cursor<'a>) -> Result<Half<'a>> {
    let mut half = Half { start: *cursor, side: None, shapes: [0; 9], places: [None; 9] };
    if cursor.take('b') {
        half.side = Some(Side::Birth);
    } else if cursor.take('s') {
        half.side = Some(Side::Survival);
    }
    loop {
        let here = *cursor;
        let Some(count) = cursor.take_digit().map(|digit| digit as usize) else { return Ok(half) };
        if count == 9 {
            return Err(here.error("neighbour count 9: a cell has only 8 neighbours"));
        }
        half.shapes[count] |= parse_shapes(cursor, count)?;
        half.places[count] = Some(here);
    }
}

/// The letters after a count.
fn parse_shapes(cursor: &mut Cursor, count: usize) -> Result<u16> {
    let (is_negated, mut listed) = (cursor.take('-'), 0);
    while let Some(letter) = cursor.peek().filter(|&letter| SHAPES[4].contains(letter)) {
        let Some(shape) = SHAPES[count].find(letter) else {
            return Err(cursor.error(format!("neighbour count {count} has no letter {letter:?}")));
        };
        listed |= 1 << shape;
        cursor.take(letter);
    }
    match (is_negated, listed) {
        (true, 0) => Err(cursor.expected("a letter after the minus")),
        (false, 1..) => Ok(listed),
        _ => Ok(all_shapes(count) & !listed),
    }
}

impl Half<'_> {
    fn counts(&self) -> u16 {
        self.shapes.iter().rfold(0, |counts, &shapes| counts << 1 | u16::from(shapes != 0))
    }

    fn has_letters(&self) -> bool {
        (0..=8).any(|count| ![0, all_shapes(count)].contains(&self.shapes[count]))
    }
}

/// Letters are in order, and negated only where that is shorter.
impl fmt::Display for Half<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (count, &shapes) in self.shapes.iter().enumerate().filter(|(_, shapes)| **shapes != 0) {
            let letters = |bit: u16| -> String {
                let all = SHAPES[count].char_indices();
                all.filter(|(shape, _)| shapes >> shape & 1 == bit).map(|(_, name)| name).collect()
            };
            match (letters(1), letters(0)) {
                (_, absent) if absent.is_empty() => write!(formatter, "{count}")?,
                (present, absent) if absent.len() + 1 < present.len() => {
                    write!(formatter, "{count}-{absent}")?;
                }
                (present, _) => write!(formatter, "{count}{present}")?,
            }
        }
        Ok(())
    }
}
