//! Golly's suffix for a bounded board: `:T30,20`.

use super::cursor::Cursor;
use crate::error::Result;
use crate::geometry::{Edges, MAX_SIDE, Topology};

/// Reads the rest of the rule string.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Topology> {
    if !cursor.take(':') {
        return Ok(Topology::UNBOUNDED);
    }
    let edges = if cursor.take('p') {
        Edges::Closed
    } else if cursor.take('t') {
        Edges::Wrapped
    } else if matches!(cursor.peek(), Some('k' | 'c' | 's')) {
        return Err(cursor.error("Klein bottles, cross-surfaces and spheres are not supported"));
    } else {
        return Err(cursor.expected("P (a bounded plane) or T (a torus)"));
    };
    let start = *cursor;
    let width = side(cursor, "the board's width")?;
    let height = if cursor.take(',') { side(cursor, "the board's height")? } else { width };
    if cursor.peek().is_some() {
        return Err(cursor.expected("a size like 30,20 and nothing after it"));
    }
    match (width, height) {
        (0, 0) => Ok(Topology::UNBOUNDED),
        (0, _) | (_, 0) => Err(start.error("boards with one infinite side (0) are not supported")),
        _ => Topology::bounded(width, height, edges),
    }
}

fn side(cursor: &mut Cursor, what: &str) -> Result<u64> {
    let start = *cursor;
    let cells = cursor.number(what)?;
    if cells > MAX_SIDE {
        return Err(start.error(format!("a side can be at most {MAX_SIDE} cells")));
    }
    if matches!(cursor.peek(), Some('+' | '-')) {
        return Err(cursor.error("shifted tori are not supported"));
    }
    Ok(cells)
}
