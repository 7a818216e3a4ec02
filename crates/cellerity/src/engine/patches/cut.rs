//! How the board is cut into patches, and which of them each one's window shows.

use std::array;

use crate::base::{EngineKind, Surface, Topology};

/// The column and row of a patch, counted in patches.
pub(super) type Place = [i64; 2];

/// A rectangle of a window that comes from one patch.
#[derive(Clone, Copy)]
pub(super) struct Piece {
    /// `None` beyond a closed edge.
    pub(super) source: Option<Place>,
    pub(super) in_source: [usize; 2],
    /// Where it lies, counted from the top left cell of the window's own patch.
    pub(super) in_window: [isize; 2],
    pub(super) size: [usize; 2],
}

/// Patch (0, 0) is in the board's corner, so those on the far sides may be cut short.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) topology: Topology,
    /// The sides of a patch: whole words wide and whole leaves high, unless it spans the board.
    pub(super) sides: [usize; 2],
    pub(super) reach: [usize; 2],
    /// Whether most patches are likely to be awake, so that it does not pay to see where one changed.
    pub(super) is_full: bool,
}

impl Cut {
    pub(super) fn new(kind: EngineKind, topology: Topology, reach: [usize; 2]) -> Self {
        let wanted = match (kind, topology.sides[0]) {
            (EngineKind::Dense, 0) => [512, 256],
            (EngineKind::Dense, ..=1024) => [1024, 256],
            (EngineKind::Dense, _) => [2048, 128],
            _ => [128, 64],
        };
        let sides = array::from_fn(|axis| {
            // Most of a window should be its own patch.
            let (wanted, unit) = (wanted[axis].max(2 * reach[axis]), [64, 8][axis]);
            match topology.sides[axis] as usize {
                0 => wanted.next_multiple_of(unit),
                side if side <= wanted => side,
                side => side.div_ceil(side.div_ceil(wanted)).next_multiple_of(unit),
            }
        });
        let is_full = kind == EngineKind::Dense && topology.area().is_some();
        Cut { topology, sides, reach, is_full }
    }

    /// The words of a row, with an empty gap after the cells that is as wide as a window needs.
    pub(super) fn row_words(&self) -> usize {
        (self.sides[0] + 2 * self.reach[0]).div_ceil(64)
    }

    pub(super) fn plane_words(&self) -> usize {
        self.row_words() * self.sides[1]
    }

    pub(super) fn corner(&self, place: Place) -> [i64; 2] {
        array::from_fn(|axis| place[axis] * self.sides[axis] as i64)
    }

    /// The size of the part of a patch that is on the board.
    pub(super) fn size(&self, place: Place) -> [usize; 2] {
        array::from_fn(|axis| match self.topology.sides[axis] as i64 {
            0 => self.sides[axis],
            side => self.sides[axis].min((side - self.corner(place)[axis]) as usize),
        })
    }

    /// The patch that has a cell of the board, and where in it.
    pub(super) fn locate(&self, cell: [i64; 2]) -> (Place, [usize; 2]) {
        let sides = self.sides.map(|side| side as i64);
        let place = array::from_fn(|axis| cell[axis].div_euclid(sides[axis]));
        (place, array::from_fn(|axis| cell[axis].rem_euclid(sides[axis]) as usize))
    }

    /// All of a patch's window, with the patch itself first.
    pub(super) fn pieces(&self, place: Place) -> Vec<Piece> {
        let (corner, mut pieces) = (self.corner(place), Vec::new());
        let piece = |start: [i64; 2], size: [usize; 2]| {
            let source = self.topology.resolve(start).map(|cell| self.locate(cell));
            let in_window = array::from_fn(|axis| (start[axis] - corner[axis]) as isize);
            let (source, in_source) = (source.map(|at| at.0), source.map_or([0; 2], |at| at.1));
            Piece { source, in_source, in_window, size }
        };
        let is_upright = matches!(self.topology.surface, Surface::Plane | Surface::Torus);
        for (top, height) in self.spans(place, 1) {
            for (left, width) in self.spans(place, 0) {
                if is_upright || self.topology.has([left, top]) {
                    pieces.push(piece([left, top], [width, height]));
                    continue;
                }
                // Across a twisted or shifted edge, cells that still lie side by side go together.
                let by_columns =
                    matches!(self.topology.surface, Surface::KleinBottle { axis: 0, .. });
                for at in 0..width * height {
                    let (x, y) = if by_columns {
                        (at / height, at % height)
                    } else {
                        (at % width, at / width)
                    };
                    let cell = piece([left + x as i64, top + y as i64], [1; 2]);
                    if !pieces
                        .last_mut()
                        .is_some_and(|last| last.in_window != [0; 2] && last.take_on(&cell))
                    {
                        pieces.push(cell);
                    }
                }
            }
        }
        let own = pieces.iter().position(|piece| piece.in_window == [0; 2]);
        pieces.swap(0, own.expect("a window has its patch"));
        pieces
    }

    /// A window along one axis, cut where a patch or the board ends: starts and lengths.
    fn spans(&self, place: Place, axis: usize) -> impl Iterator<Item = (i64, usize)> {
        let (board, patch) = (self.topology.sides[axis] as i64, self.sides[axis] as i64);
        let (start, reach) = (self.corner(place)[axis], self.reach[axis] as i64);
        let (mut next, end) = (start - reach, start + self.size(place)[axis] as i64 + reach);
        std::iter::from_fn(move || {
            let cell = next.checked_rem_euclid(board).unwrap_or(next);
            let to_edge = if board == 0 { patch } else { board - cell };
            let length = (end - next).min(patch - cell.rem_euclid(patch)).min(to_edge);
            next += length;
            (length > 0).then_some((next - length, length as usize))
        })
    }
}

impl Piece {
    /// Grows by `cell` if that comes next in a row or a column, in the window and in the source.
    fn take_on(&mut self, cell: &Piece) -> bool {
        let comes_next = |&axis: &usize| {
            let mut next = *self;
            next.in_source[axis] += self.size[axis];
            next.in_window[axis] += self.size[axis] as isize;
            self.size[1 - axis] == 1
                && (next.source, next.in_source, next.in_window)
                    == (cell.source, cell.in_source, cell.in_window)
        };
        [0, 1].into_iter().find(comes_next).map(|axis| self.size[axis] += 1).is_some()
    }
}
