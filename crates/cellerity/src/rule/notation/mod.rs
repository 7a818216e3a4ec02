//! Parsing and printing rule strings. Each notation has a parser that gives a family and its one
//! canonical spelling, and [`parse`] tries them in turn.

mod birth_survival;
pub(super) mod compound;
pub(super) mod cursor;
mod cyclic;
mod larger_than_life;
mod lookup;
mod margolus;
pub(crate) mod mcell;
mod mcell_line;
mod neighbourhood;
pub(super) mod topology;
pub(super) mod wolfram;

pub(super) use birth_survival::write_half;
pub(super) use margolus::define as define_margolus;

use self::cursor::Cursor;
use super::family::{Definition, Local};
use crate::base::Result;

pub(crate) const LIFE: &str = "B3/S23";

/// Reads up to the topology. `None` if the text is in no notation at all.
pub(crate) fn parse(cursor: &mut Cursor) -> Result<Option<Definition>> {
    // In this order, because the digits of a MAP rule can spell a suffix.
    let start = *cursor;
    let plain = compound::parse_alternating(cursor, false);
    if let Ok(Some(_)) = plain {
        return plain;
    }
    *cursor = start;
    compound::parse_marked(cursor)?.map_or(plain, |marked| Ok(Some(marked)))
}

/// Any rule of range 1, by birth and survival if that can spell it.
pub(super) fn define_local(rule: Local) -> Definition {
    birth_survival::spell(&rule).unwrap_or_else(|| lookup::define_map(rule))
}

fn parse_plain(cursor: &mut Cursor, has_suffix: bool) -> Result<Option<Definition>> {
    if cursor.take_name("life") {
        return birth_survival::parse(&mut Cursor::new(LIFE));
    }
    for parse in [
        &cyclic::parse as &dyn Fn(&mut Cursor) -> _,
        &mcell::parse,
        &mcell_line::parse,
        &margolus::parse,
        &larger_than_life::parse,
        &|cursor| lookup::parse_map(cursor, has_suffix),
        &wolfram::parse,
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
