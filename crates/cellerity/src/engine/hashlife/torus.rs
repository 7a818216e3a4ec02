//! A torus whose sides are powers of two, as the plane that is tiled with copies of it.
//!
//! The root is one square of that plane, with its corner at the board's. A larger square is four copies of the
//! one below, so it takes one node a level.

use super::evolve::Step;
use super::root::Root;
use super::store::{BASE_LEVEL, TableId};
use super::table::Id;
use super::worker::{UnlessStopped, Worker};
use crate::base::Rect;
use crate::cells::{EMPTY, Pattern, Quadrants};

/// The smallest root that is whole copies of the board, as a pattern with that tree.
pub(super) fn tiled(pattern: &Pattern, board: &Rect) -> Pattern {
    let (width, height) = board.size();
    let level = BASE_LEVEL.max(width.max(height).ilog2() as usize);
    let doublings = |side: usize| (side.ilog2() as usize..level).map(|bit| 1i64 << bit);
    let shifts = doublings(width).map(|x| [x, 0]).chain(doublings(height).map(|y| [0, y]));
    let copies = shifts.fold(pattern.clone(), |all, [x, y]| all.union(&all.translated(x, y)));
    copies.in_tree(&board.corner(), level)
}

pub(super) fn advanced(root: &Root, worker: &mut Worker, step: &Step) -> UnlessStopped<Root> {
    let (top, mut id) = (root.level_needed(&step.distance), root.layers[0]);
    for level in root.level + 1..top {
        id = worker.ids(TableId::nodes(level), &[[id; 4]])?[0];
    }
    [id] = step.advance_root(worker, top, [[id; 4]])?;
    // The centre starts a whole number of roots from the corner, so its own corner is the root's.
    for level in (root.level + 1..top).rev() {
        id = worker.keys::<Quadrants<Id>>(TableId::nodes(level), &[id])[0][0];
    }
    Ok(Root { layers: [id, EMPTY], ..root.clone() })
}
