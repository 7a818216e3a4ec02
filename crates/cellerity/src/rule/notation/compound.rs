//! Rules that are made of others: two in turn (`B3/S1237|B2/S`), and one with marks (`B36/S23History`).

use super::cursor::Cursor;
use super::lookup::define_map;
use super::{LIFE, parse_plain};
use crate::base::{Error, Result};
use crate::rule::family::local::{HEXAGONAL, MOORE, VON_NEUMANN};
use crate::rule::family::{Background, Definition, Family, Local, Marked, Marks};
use crate::rule::names;

/// One rule or two. `None` if the text is in no notation at all.
pub(super) fn parse_alternating(
    cursor: &mut Cursor,
    has_suffix: bool,
) -> Result<Option<Definition>> {
    let mut ahead = *cursor;
    let Some(mut first) = ahead.take_through('|') else { return parse_plain(cursor, has_suffix) };
    let second = ahead;
    if { ahead }.take_through('|').is_some() {
        return Err(second.error("only two rules can alternate"));
    } else if take_marks(&mut { first }).is_some() {
        return Err(cursor.error("rules that alternate have one suffix, at the end"));
    }
    let (even, even_family) = parse_turn(&mut first, has_suffix)?;
    let (odd, odd_family) = parse_turn(&mut ahead, has_suffix)?;
    let kind = |family: &Family| {
        (family.is_hexagonal(), family.is_triangular(), family.counts_from_data())
    };
    if even_family.states() != odd_family.states() {
        return Err(second.error("rules that alternate must have the same number of states"));
    } else if kind(&even_family) != kind(&odd_family) {
        return Err(second.error("rules that alternate must be on the same grid, in one notation"));
    }
    *cursor = ahead;
    let family = Family::Alternating(Box::new([even_family, odd_family]));
    Ok(Some(Definition::new(format!("{even}|{odd}"), family)))
}

/// One of two rules that alternate, in a notation or by a built-in name.
fn parse_turn(cursor: &mut Cursor, has_suffix: bool) -> Result<(String, Family)> {
    let (start, mut after) = (*cursor, *cursor);
    let name = after.take_to_topology();
    let definition = match parse_plain(cursor, has_suffix) {
        Ok(Some(definition)) => definition,
        unparsed => names::find_any(name).ok_or_else(|| {
            let expected = || start.expected("a rule such as B3/S23, or a built-in name");
            unparsed.err().unwrap_or_else(expected)
        })?,
    };
    *cursor = after;
    match definition.family {
        Ok(family @ (Family::Local(_) | Family::Totalistic(_))) => match family.background() {
            Background::Dead => Ok((definition.spelling, family)),
            _ => Err(start.error("a rule that alternates cannot have B0")),
        },
        _ => Err(start.error("only rules of birth and survival can alternate")),
    }
}

/// If the rule proper ends in the suffix of some marks, moves past it, and returns what comes before it.
pub(in crate::rule) fn take_marks<'a>(cursor: &mut Cursor<'a>) -> Option<(Cursor<'a>, Marks)> {
    Marks::ALL.into_iter().find_map(|marks| Some((cursor.take_with_suffix(marks.suffix())?, marks)))
}

/// `None` unless the text is a notation and a suffix.
pub(super) fn parse_marked(cursor: &mut Cursor) -> Result<Option<Definition>> {
    let (start, mut ahead) = (*cursor, *cursor);
    let Some((mut stem, marks)) = take_marks(&mut ahead) else { return Ok(None) };
    let Some(base) = parse_alternating(&mut stem, true)? else { return Ok(None) };
    *cursor = ahead;
    marked(base, marks, start).map(Some)
}

/// A two-state rule of range 1 as a table, if a suffix cannot follow its own spelling.
fn as_map(base: &Definition) -> Option<Definition> {
    match &base.family {
        Ok(Family::File(file)) if file.states == 2 => {
            let table =
                [VON_NEUMANN, HEXAGONAL].into_iter().find(|&cells| cells == file.neighbours);
            let cells = |block| std::array::from_fn(|place| (block >> place & 1) as u8);
            Some(define_map(Local::new(table.unwrap_or(MOORE), 2, |block| {
                file.next_state(cells(block)) == 1
            })))
        }
        // A suffix would change the order in which a hexagonal table is read.
        Ok(Family::Local(rule))
            if rule.neighbours == HEXAGONAL && base.spelling.starts_with("MAP") =>
        {
            Some(define_map(rule.clone()))
        }
        _ => None,
    }
}

/// The rule with these marks, in place of any that it has.
pub(in crate::rule) fn with_marks(rule: &Definition, marks: Marks) -> Result<Definition> {
    let start = Cursor::new(&rule.spelling);
    let parsed = || super::parse(&mut { start }).ok().flatten();
    let base = unmarked(rule).or_else(|| as_map(rule)).or_else(parsed);
    marked(base.ok_or_else(|| unmarkable(marks, start))?, marks, start)
}

fn unmarkable(marks: Marks, start: Cursor) -> Error {
    start.error(format!("{} goes only with a two-state rule such as B36/S23", marks.suffix()))
}

/// `start` is where the rule is written.
pub(in crate::rule) fn marked(base: Definition, marks: Marks, start: Cursor) -> Result<Definition> {
    let base = as_map(&base).unwrap_or(base);
    let mark = |base| Marked::new(marks, base).map(|rule| Family::Marked(Box::new(rule)));
    let family = match base.family {
        Ok(Family::Alternating(rules)) => {
            let [even, odd] = rules.map(mark);
            even.zip(odd).map(|both| Family::Alternating(Box::new(both.into())))
        }
        other => other.ok().and_then(mark),
    };
    let family = family.ok_or_else(|| unmarkable(marks, start))?;
    // Before a suffix, a hexagonal table is in the usual order without saying so.
    let stem = match base.spelling.strip_suffix("/2") {
        Some(table) if family.is_hexagonal() && table.starts_with("MAP") => table,
        _ if base.spelling == LIFE => "Life",
        _ => &base.spelling,
    };
    Ok(Definition::new(format!("{stem}{}", marks.suffix()), family))
}

/// The two-state rule, if this one has marks.
pub(in crate::rule) fn unmarked(definition: &Definition) -> Option<Definition> {
    definition.family.as_ref().ok()?.marks()?;
    let (mut stem, _) = take_marks(&mut Cursor::new(&definition.spelling))?;
    parse_alternating(&mut stem, true).ok()?
}
