//! Turning and mirroring hexagons and triangles as they are seen. They turn by a sixth.

use anyhow::{Result, ensure};
use cellerity::{CellShape, Coordinate, Pattern, Rule, Transform};

use super::board::first_cell;

type Cell = (Coordinate, Coordinate);

/// `None` for squares, which a pattern can turn itself.
pub(super) fn turned(
    cells: &Pattern,
    transform: Transform,
    rule: &Rule,
) -> Result<Option<Pattern>> {
    const MOST_CELLS: u64 = 250_000;
    let shape = CellShape::of(rule);
    let turn = match shape {
        CellShape::Hexagon => hexagon,
        CellShape::Triangle => triangle,
        _ => return Ok(None),
    };
    ensure!(
        cells.population() <= MOST_CELLS,
        "at most {MOST_CELLS} {shape}s can be turned at once"
    );
    let corner = first_cell(rule);
    let turned = cells.cell_states().map(|(x, y, state)| {
        let (x, y) = turn((x - &corner.x, y - &corner.y), transform);
        (x + &corner.x, y + &corner.y, state)
    });
    Ok(Some(Pattern::from_cell_states(turned)?))
}

/// Each row lies half a cell left of the one above.
fn hexagon((x, y): Cell, transform: Transform) -> Cell {
    match transform {
        Transform::Rotate90 => (&x - y, x),
        Transform::Rotate270 => (y.clone(), y - x),
        Transform::MirrorLeftRight => (&y - x, y),
        _ => (x - &y, -y),
    }
}

/// A triangle is where its row crosses two slanted strips, and a turn exchanges the three.
fn triangle((x, y): Cell, transform: Transform) -> Cell {
    let rising = (&x + &y + i64::from(is_odd(&(&x + &y)))) / 2;
    let falling = &x - &rising;
    match transform {
        Transform::Rotate90 => (falling - y - 1, rising),
        Transform::Rotate270 => (rising + y, -falling - 1),
        Transform::MirrorLeftRight => (-x, y),
        _ => (x + 1, -y),
    }
}

fn is_odd(number: &Coordinate) -> bool {
    number / 2 * 2 != *number
}
