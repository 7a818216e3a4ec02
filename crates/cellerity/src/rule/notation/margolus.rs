//! Block rules: LifeViewer's `M0,8,4,…,15` and MCell's `MS,D0;8;4;…;15`. With `/` and a number of states after
//! that, the states from 2 up are walls.

use super::cursor::Cursor;
use crate::base::Result;
use crate::rule::family::{Definition, Family, Margolus};

/// `None` if the text is not in this notation at all.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Option<Definition>> {
    let mut ahead = *cursor;
    let has_prefix = ahead.take_word("ms,d") || ahead.take('m');
    let start = ahead;
    if !(has_prefix && ahead.number("a block").is_ok() && matches!(ahead.peek(), Some(',' | ';'))) {
        return Ok(None);
    }
    *cursor = start;
    let mut table = [0; 16];
    for (block, next) in table.iter_mut().enumerate() {
        if block > 0 && !cursor.take(',') && !cursor.take(';') {
            return Err(
                cursor.error(format!("a Margolus rule lists 16 blocks, and this has {block}"))
            );
        }
        *next = cursor.number_in("a block", 0..=15)? as u8;
    }
    let rule = Margolus { table, states: if cursor.take('/') { cursor.states(2)? } else { 2 } };
    let why = match (table[0], table[15], rule.states) {
        (0, ..) | (15, 0 | 15, 2) => return Ok(Some(define(rule))),
        (15, 0 | 15, _) => "with walls, an empty block must stay empty",
        _ => "an empty block must stay empty, or else fill up while a full one empties or stays",
    };
    Err(start.error(why))
}

pub(in crate::rule) fn define(rule: Margolus) -> Definition {
    let table = rule.table.map(|next| next.to_string()).join(",");
    let walls = if rule.states > 2 { format!("/{}", rule.states) } else { String::new() };
    Definition::new(format!("M{table}{walls}"), Family::Margolus(rule))
}
