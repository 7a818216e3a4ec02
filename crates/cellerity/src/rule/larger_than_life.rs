//! Rules of a larger range: Golly's `R5,C0,M1,S34..58,B34..45,NM`, Kellie Evans's
//! `5,34,45,34,58`, Catagolue's `r5b34t45s34t58`, and HROT's `R5,C2,S33-57,B34-45`.

use std::ops::RangeInclusive;

use super::cursor::Cursor;
use super::definition::{Definition, Kind};
use crate::error::Result;

pub(super) const RANGES: RangeInclusive<u64> = 1..=500;

/// `None` if the text is not in these notations at all.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Option<Definition>> {
    let mut ahead = *cursor;
    let has_prefix = ahead.take('g') && ahead.number("states").is_ok();
    let has_letter = ahead.take('r');
    let (range, states, rest) = match (ahead.number("a range").is_ok(), has_letter, ahead.peek()) {
        (true, true, Some(',')) if !has_prefix => parse_golly(cursor)?,
        (true, false, Some(',')) if !has_prefix => parse_short(cursor, ["", ",", ",", ",", ","])?,
        (true, true, Some('b')) => parse_short(cursor, ["r", "b", "t", "s", "t"])?,
        _ => return Ok(None),
    };
    let spelling = format!("R{range},C{},{rest}", if states == 2 { 0 } else { states });
    Ok(Some(Definition::Described { kind: Kind::LargerThanLife { range }, spelling, states }))
}

/// The range, the states, and the canonical spelling of the rest.
type Parts = (u64, usize, String);

/// Five numbers, birth first, each after its mark.
fn parse_short(cursor: &mut Cursor, marks: [&str; 5]) -> Result<Parts> {
    let states = if cursor.take('g') { cursor.states(2)? } else { 2 };
    cursor.require(marks[0])?;
    let range = cursor.number_in("the range", RANGES)?;
    let birth = parse_interval(cursor, marks[1], marks[2])?;
    let survival = parse_interval(cursor, marks[3], marks[4])?;
    Ok((range, states, spell(1, &[survival], &[birth], "M")))
}

fn parse_golly(cursor: &mut Cursor) -> Result<Parts> {
    cursor.require("r")?;
    let range = cursor.number_in("the range", RANGES)?;
    cursor.require(",c")?;
    let states = cursor.states(0)?;
    cursor.require(",")?;
    let (middle, survival, birth) = if cursor.take('m') {
        let middle = cursor.number_in("M", 0..=1)?;
        (
            middle,
            vec![parse_interval(cursor, ",s", "..")?],
            vec![parse_interval(cursor, ",b", "..")?],
        )
    } else {
        (0, parse_list(cursor, "s")?, parse_list(cursor, ",b")?)
    };
    let shape = if cursor.at_topology() { "M".into() } else { parse_neighbourhood(cursor)? };
    Ok((range, states, spell(middle, &survival, &birth, &shape)))
}

/// The least and the most neighbours.
type Interval = (u64, u64);

/// As HROT only if Larger than Life cannot say it, since Golly 3.3 has no HROT.
fn spell(middle: u64, survival: &[Interval], birth: &[Interval], shape: &str) -> String {
    if let ([(s_least, s_most)], [(b_least, b_most)]) = (survival, birth)
        && (middle == 1 || ["M", "N", "C"].contains(&shape))
    {
        return format!("M{middle},S{s_least}..{s_most},B{b_least}..{b_most},N{shape}");
    }
    let item = |&(least, most): &Interval| {
        if least == most { least.to_string() } else { format!("{least}-{most}") }
    };
    let [survival, birth] =
        [survival, birth].map(|list| list.iter().map(item).collect::<Vec<_>>().join(","));
    let shape = if shape == "M" { String::new() } else { format!(",N{shape}") };
    format!("S{survival},B{birth}{shape}")
}

fn parse_count(cursor: &mut Cursor, least: u64) -> Result<u64> {
    // Weighted neighbourhoods count far past the number of cells.
    cursor.number_in("a neighbour count", least..=i32::MAX as u64)
}

fn parse_interval(cursor: &mut Cursor, before: &str, between: &str) -> Result<Interval> {
    cursor.require(before)?;
    let least = parse_count(cursor, 0)?;
    cursor.require(between)?;
    Ok((least, parse_count(cursor, least)?))
}

/// `3,5-7`, or nothing.
fn parse_list(cursor: &mut Cursor, before: &str) -> Result<Vec<Interval>> {
    cursor.require(before)?;
    let mut items = Vec::new();
    while cursor.peek().is_some_and(|next| next.is_ascii_digit()) {
        let least = parse_count(cursor, 0)?;
        let most = if cursor.take('-') { parse_count(cursor, least)? } else { least };
        items.push((least, most));
        if !(cursor.at_numbered(',') && cursor.take(',')) {
            break;
        }
    }
    Ok(items)
}

fn parse_neighbourhood(cursor: &mut Cursor) -> Result<String> {
    cursor.require(",n")?;
    let (start, shape) = (*cursor, cursor.take_to_topology().to_ascii_uppercase());
    let is_valid = match shape.strip_prefix(['@', 'W']) {
        // A mask or weights, and perhaps the grid on which to draw them.
        Some(digits) => (digits.trim_end_matches(['H', 'L']).split(','))
            .all(|digits| !digits.is_empty() && digits.chars().all(|c| c.is_ascii_hexdigit())),
        None => shape.len() == 1 && "MNC2BD+X*#HA3LG".contains(&shape),
    };
    if is_valid { Ok(shape) } else { Err(start.expected("a neighbourhood such as M, N or C")) }
}
