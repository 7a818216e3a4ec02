//! The tiles at the edge of a bounded board. Tile (0, 0) is in the board's corner, so those on the
//! far sides may be cut short, and a window may wrap round to tiles that do not line up with it.

use std::iter;

use super::mesh::{Id, Mesh, NOWHERE, Neighbours, Place};
use super::{CORE, HALO};
use crate::base::{Bounds, Edges, bits};
use crate::engine::squares::{SIDE, Square};

#[derive(Clone, Copy)]
pub(super) struct Rim {
    sides: [i64; 2],
    pub(super) edges: Edges,
}

/// Some columns, or rows, of a window that come from one tile.
#[derive(Clone, Copy)]
struct Piece {
    in_window: usize,
    tile: i64,
    in_core: usize,
    count: usize,
}

impl Rim {
    pub(super) fn new(bounds: Bounds) -> Self {
        Rim { sides: [bounds.width as i64, bounds.height as i64], edges: bounds.edges }
    }

    /// Whether the tile's window reaches beyond the board.
    #[inline]
    pub(super) fn has(&self, place: Place) -> bool {
        (0..2).any(|axis| {
            place[axis] == 0 || (place[axis] + 1) * CORE as i64 + HALO as i64 > self.sides[axis]
        })
    }

    pub(super) fn read_window(&self, mesh: &Mesh, id: Id, planes: &mut [Square]) {
        planes.fill(Square::default());
        self.for_each_part(mesh.place(id), |columns, rows| {
            let source = mesh.find([columns.tile, rows.tile]);
            if source == NOWHERE {
                return;
            }
            for (plane, window) in planes.iter_mut().enumerate() {
                let cells = &mesh.core(source, plane)[columns.in_core..][..columns.count];
                for (column, cells) in window.0[columns.in_window..].iter_mut().zip(cells) {
                    let piece = cells >> (HALO + rows.in_core) & bits::low_mask(rows.count) as u32;
                    *column |= piece << rows.in_window;
                }
            }
        });
    }

    /// The cells of the tile's window that are on the board without wrapping.
    pub(super) fn board(&self, place: Place) -> Square {
        let [columns, rows] = [0, 1].map(|axis| {
            let start = place[axis] * CORE as i64 - HALO as i64;
            let up_to = |end: i64| bits::low_mask((end - start).clamp(0, SIDE as i64) as usize);
            (up_to(self.sides[axis]) & !up_to(0)) as u32
        });
        Square(std::array::from_fn(|x| if columns >> x & 1 == 1 { rows } else { 0 }))
    }

    /// Wakes the tiles that this one's window shows, which are those whose windows show it, on the
    /// sides given.
    pub(super) fn wake_round(&self, mesh: &mut Mesh, place: Place, reached: Neighbours) {
        let side = |axis: usize, piece: Piece| match piece.in_window {
            ..HALO => 0,
            // A tile that is cut short has its far border somewhere in its middle.
            _ if piece.in_window == HALO || (place[axis] + 1) * CORE as i64 > self.sides[axis] => 1,
            _ => 2,
        };
        self.for_each_part(place, |columns, rows| {
            if reached >> (3 * side(1, rows) + side(0, columns)) & 1 == 1 {
                mesh.wake_at([columns.tile, rows.tile]);
            }
        });
    }

    #[inline]
    fn for_each_part(&self, [column, row]: Place, mut visit: impl FnMut(Piece, Piece)) {
        for columns in self.pieces(0, column) {
            self.pieces(1, row).for_each(|rows| visit(columns, rows));
        }
    }

    #[inline]
    fn pieces(&self, axis: usize, tile: i64) -> impl Iterator<Item = Piece> {
        let (side, core, halo) = (self.sides[axis], CORE as i64, HALO as i64);
        let start = tile * core - halo;
        let (mut next, mut end) = (start, side.min((tile + 1) * core) + halo);
        if self.edges == Edges::Closed {
            (next, end) = (next.max(0), end.min(side));
        }
        iter::from_fn(move || {
            // Dividing is slow, and seldom needed.
            let cell = if (0..side).contains(&next) { next } else { next.rem_euclid(side) };
            let in_window = (next - start) as usize;
            let count = (end - next).min(core - cell % core).min(side - cell);
            next += count;
            let (in_core, count) = ((cell % core) as usize, count as usize);
            (count > 0).then_some(Piece { in_window, tile: cell / core, in_core, count })
        })
    }
}
