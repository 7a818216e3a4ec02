//! Golly's suffix for a bounded board: `:T30,20`.

use super::cursor::Cursor;
use crate::base::{MAX_SIDE, Result, Surface, Topology};

/// `30`, `30*` or `30+7`.
#[derive(Clone, Copy)]
struct Side<'a> {
    start: Cursor<'a>,
    cells: u64,
    is_twisted: bool,
    shift: i64,
}

/// Reads the rest of the rule string. A side below `least_side` is raised to it.
pub(crate) fn parse(cursor: &mut Cursor, least_side: u64) -> Result<Topology> {
    if !cursor.take(':') {
        return Ok(Topology::UNBOUNDED);
    }
    let Some(letter) = "ptkcs".chars().find(|&letter| cursor.take(letter)) else {
        return Err(cursor.expected("P (a bounded plane) or T (a torus), or K, C or S"));
    };
    let width = side(cursor, "the board's width", least_side)?;
    let height = if letter != 's' && cursor.take(',') {
        side(cursor, "the board's height", least_side)?
    } else {
        Side { is_twisted: false, shift: 0, ..width }
    };
    if cursor.peek().is_some() {
        let example = if letter == 's' { "30" } else { "30,20" };
        return Err(cursor.expected(&format!("a size like {example} and nothing after it")));
    }
    let (sides, surface) = ([width.cells, height.cells], surface(letter, [width, height])?);
    Ok(if sides == [0, 0] { Topology::UNBOUNDED } else { Topology { sides, surface } })
}

fn side<'a>(cursor: &mut Cursor<'a>, what: &str, least: u64) -> Result<Side<'a>> {
    let start = *cursor;
    let cells = cursor.number(what)?.max(least);
    if cells > MAX_SIDE {
        return Err(start.error(format!("a side can be at most {MAX_SIDE} cells")));
    }
    let is_twisted = cursor.take('*');
    let sign = if cursor.take('-') { -1 } else { i64::from(cursor.take('+')) };
    let shift = if sign == 0 { 0 } else { cursor.number_in("a shift", 0..=MAX_SIDE)? as i64 };
    Ok(Side { start, cells, is_twisted, shift: sign * shift })
}

fn surface(letter: char, sides: [Side; 2]) -> Result<Surface> {
    let refuse = |is_wrong: &dyn Fn(&Side) -> bool, cause: &str| {
        let wrong = sides.iter().rfind(|side| is_wrong(side));
        wrong.map_or(Ok(()), |side| Err(side.start.error(cause)))
    };
    let [width, height] = sides;
    let shifted = sides.iter().position(|side| side.shift != 0);
    refuse(&|side| side.is_twisted && letter != 'k', "only a Klein bottle has a twist (*)")?;
    refuse(&|side| side.shift != 0 && !"tk".contains(letter), "this topology takes no shift")?;
    refuse(
        &|side| side.cells == 0 && (shifted.is_some() || !"pt".contains(letter)),
        "only a plane or an unshifted torus can have an infinite side (0)",
    )?;
    Ok(match (letter, shifted) {
        ('p', _) => Surface::Plane,
        ('c', _) => Surface::Cross,
        ('s', _) => Surface::Sphere,
        ('k', _) => {
            let axis = usize::from(!width.is_twisted);
            let other = sides[1 - axis];
            if other.is_twisted || other.shift != 0 {
                let cause = "a Klein bottle has one twisted side, and only that can be shifted";
                return Err(other.start.error(cause));
            }
            // Any shift comes to the same as 1, and on an odd side to none.
            let is_shifted = shifted.is_some() && sides[axis].cells.is_multiple_of(2);
            Surface::KleinBottle { axis, is_shifted }
        }
        _ if width.shift != 0 && height.shift != 0 => {
            return Err(height.start.error("the torus is shifted on both axes; only one can be"));
        }
        (_, Some(axis)) => match sides[axis].shift % sides[axis].cells as i64 {
            0 => Surface::Torus,
            shift => Surface::ShiftedTorus { axis, shift },
        },
        (_, None) => Surface::Torus,
    })
}
