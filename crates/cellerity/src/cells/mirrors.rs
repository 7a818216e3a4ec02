//! Cells that are symmetric about the axes, kept as their *fundamental part*: those with no negative coordinate
//! across a mirror.

use super::list::{self, Cell};

/// For x and for y, whether there is a mirror, and if so its *offset*: 0 if it runs through the cells at 0, and 1
/// if it runs between them and those at -1.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Mirrors(pub(crate) [Option<i64>; 2]);

impl Mirrors {
    pub(crate) const NONE: Mirrors = Mirrors([None; 2]);

    /// How many parts make the whole.
    #[inline]
    pub(crate) fn parts(self) -> u32 {
        1 << self.0.iter().flatten().count()
    }

    /// Those in which the image of a box with this top left cell is within `gap` of the box.
    #[inline]
    pub(crate) fn near(self, corner: [i64; 2], gap: [i64; 2]) -> Mirrors {
        Mirrors(
            [0, 1].map(|axis| self.0[axis].filter(|offset| 2 * corner[axis] + offset <= gap[axis])),
        )
    }

    /// The cells and each of their images, in order.
    pub(crate) fn images(self, cells: &[Cell]) -> Vec<Vec<Cell>> {
        let mut images = vec![cells.to_vec()];
        for (axis, offset) in self.axes() {
            let mirrored =
                |cells: &Vec<Cell>| cells.iter().map(|&cell| image(cell, axis, offset)).collect();
            images.extend(images.iter().map(mirrored).collect::<Vec<_>>());
        }
        images.iter_mut().for_each(|cells| cells.sort_unstable());
        images
    }

    /// Adds the images of `cells`, and puts all in order.
    pub(crate) fn unfold(self, cells: &mut Vec<Cell>) {
        for (axis, offset) in self.axes() {
            (0..cells.len()).for_each(|index| cells.push(image(cells[index], axis, offset)));
        }
        cells.sort_unstable();
        cells.dedup();
    }

    /// What a clump of the fundamental part is in the whole, where it joins the images within `gap` of it, and how
    /// many such clumps there are. `room` is kept only for its memory.
    #[inline]
    pub(crate) fn whole<'a>(
        self,
        clump: &'a [Cell],
        gap: [i64; 2],
        room: &'a mut Vec<Cell>,
    ) -> (&'a [Cell], u32) {
        let near = if self == Self::NONE { self } else { self.near(list::corners(clump)[0], gap) };
        if near == Self::NONE {
            return (clump, self.parts());
        }
        clump.clone_into(room);
        near.unfold(room);
        (room, self.parts() / near.parts())
    }

    fn axes(self) -> impl Iterator<Item = (usize, i64)> {
        (0..2).filter_map(move |axis| Some((axis, self.0[axis]?)))
    }
}

fn image(cell: Cell, axis: usize, offset: i64) -> Cell {
    let mut place = cell.place();
    place[axis] = -place[axis] - offset;
    Cell::new(place, cell.state())
}
