//! How far a rule looks, and how it repeats in space and time. This is all that an engine knows of a rule's kind.

use crate::base::{Point, Rect, Surface, Topology};
use crate::cells::Pattern;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stencil {
    /// The most columns, and the most rows, between a cell and a neighbour.
    pub(crate) reach: [usize; 2],
    /// How many different steps the stored cells take in turn: 1, or 2 by the parity of the generation.
    pub(crate) phases: usize,
    pub(crate) period: Period,
}

/// Which cells a rule treats alike, by the parities of their columns and rows. Those are counted from
/// [`Topology::corner`]. An engine keeps its own origin *aligned*: on a cell that is treated as that one is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Period {
    #[default]
    Cell,
    /// Those whose column and row have an even sum, and all the others.
    Checkerboard,
    /// Those in the same corner of a block of 2 x 2.
    Block,
}

impl Stencil {
    /// Whether the next state follows from a 3 x 3 block.
    pub(crate) fn is_nearby(self) -> bool {
        self.reach == [1, 1]
    }

    /// The longer reach.
    pub(crate) fn range(self) -> usize {
        self.reach[0].max(self.reach[1])
    }
}

impl Period {
    /// How far a cell is to the right of and below the nearest aligned one. That one is never beyond the board.
    pub(crate) fn remainder(self, place: [i64; 2]) -> [i64; 2] {
        let parities @ [column, row] = place.map(|at| at & 1);
        match self {
            Period::Checkerboard if column != row => parities,
            Period::Cell | Period::Checkerboard => [0; 2],
            Period::Block => parities,
        }
    }

    /// The first cell from (0, 0) on, in reading order, that is treated as this one is.
    pub(crate) fn nearest_to_origin(self, place: [i64; 2]) -> [i64; 2] {
        match self.remainder(place) {
            [0, 1] if self == Period::Checkerboard => [1, 0],
            remainder => remainder,
        }
    }

    /// Whether cells that are moved so do the same, moved.
    pub(crate) fn allows(self, shift: [i64; 2]) -> bool {
        self.remainder(shift) == [0; 2]
    }

    /// Whether the period carries on across the edges that meet.
    pub(crate) fn fits(self, Topology { sides, surface }: Topology) -> bool {
        let is_even = sides.iter().all(|side| side % 2 == 0);
        self == Period::Cell || surface == Surface::Plane || surface == Surface::Torus && is_even
    }

    /// The nearest aligned cell that is neither to the right of `cell` nor below it.
    pub(crate) fn aligned(self, cell: &Point, topology: Topology) -> Point {
        if self == Period::Cell {
            return cell.clone();
        }
        let [right, down] = self.remainder(topology.parities(cell).map(i64::from));
        cell.moved(-right, -down)
    }

    /// `area`, with a column or a row more if its corner is not aligned.
    pub(crate) fn aligned_area(self, area: &Rect, topology: Topology) -> Rect {
        match self.aligned(&area.corner(), topology) {
            corner if corner == area.corner() => area.clone(),
            corner => area.union(&Rect::at(corner, 1, 1)),
        }
    }

    /// The same cells, in a tree whose corner is aligned.
    pub(crate) fn aligned_tree(self, pattern: &Pattern, topology: Topology) -> Pattern {
        match self.aligned(pattern.corner(), topology) {
            corner if corner == *pattern.corner() => pattern.clone(),
            corner => pattern.in_tree(&corner, pattern.tree().level() + 1),
        }
    }
}
