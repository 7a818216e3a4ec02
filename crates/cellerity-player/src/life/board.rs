//! Where a rule's board is.

use cellerity::{Coordinate, Count, Rect, Rule, Topology};

/// `area`, but with the board's extent along each axis on which that has an end.
pub fn board_along(area: &Rect, rule: &Rule) -> Rect {
    let extent = |side: Option<u64>, start: &Coordinate, length: &Count| match side {
        Some(side) => (Coordinate::from(-((side / 2) as i64)), Count::from(side)),
        None => (start.clone(), length.clone()),
    };
    let [across, down] = rule.topology().sides();
    let ((x, width), (y, height)) =
        (extent(across, &area.x, &area.width), extent(down, &area.y, &area.height));
    Rect { x, y, width, height }
}

pub(super) fn without_board(rule: &Rule) -> Rule {
    rule.clone().with_topology(Topology::UNBOUNDED)
}

/// The cell from which triangles point down and up in turn: the board's top left, or 0 on an endless axis.
pub(super) fn first_cell(rule: &Rule) -> Rect {
    board_along(&Rect::new(0, 0, 1, 1), rule)
}
