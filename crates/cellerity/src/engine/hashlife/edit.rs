//! Changing some cells in place. Only the nodes on the border of the area are made anew, and all memos are kept.

use std::array;

use super::leaves::{self, Plane};
use super::store::{LEAF_LEVEL, TableId};
use super::table::Id;
use super::worker::{UnlessStopped, Worker};
use crate::base::bits;
use crate::cells::{EMPTY, Quadrants};

/// The highest root in which an area can be given in machine words.
pub(super) const HIGHEST_LEVEL: usize = 60;

/// The node `old`, with the cells of `new` in an area. That is given by its first cell and the one beyond its
/// last, counted from the node's corner.
pub(super) fn spliced(
    worker: &mut Worker,
    planes: usize,
    level: usize,
    [old, new]: [Id; 2],
    area: [[i64; 2]; 2],
) -> UnlessStopped<Id> {
    let side = 1 << level;
    let [first, end] = area.map(|corner| corner.map(|at| at.clamp(0, side)));
    if old == new || first[0] >= end[0] || first[1] >= end[1] {
        return Ok(old);
    } else if (first, end) == ([0; 2], [side; 2]) {
        return Ok(new);
    } else if level == LEAF_LEVEL {
        let rows = (bits::low_mask(end[1] as usize) ^ bits::low_mask(first[1] as usize)) as u16;
        // The two leaves are side by side in the top half of a square.
        let squares = leaves::squares(worker, planes, &[[old, new, EMPTY, EMPTY]]);
        let plane = |columns: [u32; 32]| -> Plane {
            let mask = |x: usize| if (first[0]..end[0]).contains(&(x as i64)) { rows } else { 0 };
            array::from_fn(|x| columns[x] as u16 & !mask(x) | columns[x + 16] as u16 & mask(x))
        };
        let cells: Vec<_> = squares.iter().map(|square| bytemuck::cast(plane(square.0))).collect();
        return Ok(leaves::ids(worker, planes, &cells)?[0]);
    }
    let (both, mut children): (Vec<Quadrants>, _) =
        (worker.keys(TableId::nodes(level), &[old, new]), [EMPTY; 4]);
    for (part, child) in children.iter_mut().enumerate() {
        let area =
            area.map(|[x, y]| [x - part as i64 % 2 * side / 2, y - part as i64 / 2 * side / 2]);
        *child = spliced(worker, planes, level - 1, [both[0][part], both[1][part]], area)?;
    }
    Ok(worker.ids(TableId::nodes(level), &[children])?[0])
}
