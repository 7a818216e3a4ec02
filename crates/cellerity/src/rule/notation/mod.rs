//! Parsing and printing rule strings. Each notation has a parser that gives a family and its one
//! canonical spelling, and [`parse`] tries them in turn.

mod birth_survival;
pub(super) mod cursor;
mod cyclic;
mod larger_than_life;
mod lookup;
mod neighbourhood;
pub(super) mod topology;

use self::cursor::Cursor;
use super::family::{Background, Definition, Family, Local};
use crate::base::Result;

pub(crate) const LIFE: &str = "B3/S23";

/// Reads up to the topology. `None` if the text is in no notation at all.
pub(crate) fn parse(cursor: &mut Cursor) -> Result<Option<Definition>> {
    // In this order, because the digits of a MAP rule can spell a suffix.
    let start = *cursor;
    let plain = parse_plain(cursor, false);
    if let Ok(Some(_)) = plain {
        return plain;
    }
    *cursor = start;
    parse_annotated(cursor)?.map_or(plain, |annotated| Ok(Some(annotated)))
}

fn parse_plain(cursor: &mut Cursor, has_suffix: bool) -> Result<Option<Definition>> {
    if cursor.take_name("life") {
        return birth_survival::parse(&mut Cursor::new(LIFE));
    }
    for parse in [
        &cyclic::parse as &dyn Fn(&mut Cursor) -> _,
        &larger_than_life::parse,
        &|cursor| lookup::parse_map(cursor, has_suffix),
        &lookup::parse_elementary,
        &birth_survival::parse,
    ] {
        match parse(cursor)? {
            Some(_) if !cursor.at_topology() => return Err(cursor.expected("the end of the rule")),
            Some(definition) => return Ok(Some(definition)),
            None => {}
        }
    }
    Ok(None)
}

/// A two-state rule with extra states that mark cells: `LifeHistory`, `B36/S23Super`.
fn parse_annotated(cursor: &mut Cursor) -> Result<Option<Definition>> {
    for (suffix, states) in [("History", 7), ("Super", 26), ("Investigator", 21)] {
        let mut ahead = *cursor;
        let Some(mut stem) = ahead.take_with_suffix(suffix) else { continue };
        let start = stem;
        let Some(base) = parse_plain(&mut stem, true)? else { continue };
        let stem = if base.spelling == LIFE { "Life" } else { &base.spelling };
        let spelling = format!("{stem}{suffix}");
        let Ok(Family::Local(rule @ Local { states: 2, .. })) = base.family else {
            let cause = format!("{suffix} goes only with a two-state rule such as B36/S23");
            return Err(start.error(cause));
        };
        if rule.background() == Background::Flashing {
            return Err(start.error(format!("{suffix} takes B0 only where a full block survives")));
        }
        *cursor = ahead;
        return Ok(Some(match suffix {
            "History" => Definition::new(spelling, Family::History(rule)),
            _ => {
                let why = format!("Golly's {suffix} rules cannot be run; its History rules can");
                Definition::opaque(spelling, states, why)
            }
        }));
    }
    Ok(None)
}
