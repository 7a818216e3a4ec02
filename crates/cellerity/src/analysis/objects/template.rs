//! One phase and orientation of an object, as squares of 8 x 8 cells to compare with a pattern's.

use hashbrown::HashMap;

use crate::analysis::orbit::RunContext;
use crate::base::Result;
use crate::cells::list::Cell;
use crate::cells::{Leaf, Window, rows};

/// Where the first square lies from the anchor. It then holds all of a glider and the cells round it.
pub(super) const FIRST_SQUARE: [i64; 2] = [-3, -1];

struct Square {
    /// From the anchor.
    corner: [i64; 2],
    /// The cells that have to be as in `planes`.
    mask: u64,
    planes: Leaf,
}

/// Its *anchor* is its first cell in reading order.
pub(super) struct Template {
    /// Counted from the anchor.
    pub(super) cells: Vec<Cell>,
    /// Where the anchor is in the turned object.
    pub(super) anchor: [i64; 2],
    squares: Vec<Square>,
}

impl Template {
    /// There is at least one cell. All others within `clearance` of them have to be in state 0.
    pub(super) fn new(cells: &[Cell], clearance: i64, context: &RunContext) -> Result<Self> {
        let places = cells.iter().map(|cell| cell.place());
        let anchor = places.min_by_key(|&[x, y]| (y, x)).expect("there is a cell");
        let cells: Vec<_> = cells.iter().map(|cell| cell.moved(anchor.map(|at| -at))).collect();
        let mut squares = HashMap::<[i64; 2], (u64, Leaf)>::new();
        for cell in &cells {
            let [x, y] = [0, 1].map(|axis| cell.place()[axis] - FIRST_SQUARE[axis]);
            let (_, planes) = squares.entry([x >> 3, y >> 3]).or_default();
            let own = rows::planes_of(1 << (8 * (y & 7) + (x & 7)), cell.state());
            planes.iter_mut().zip(own).for_each(|(plane, own)| *plane |= own);
            for down in -clearance..=clearance {
                // A hexagon's neighbours lack the north-east and the south-west.
                let slant = if context.has_hexagons() { down } else { 0 };
                let [first, last] = [x - clearance + slant.max(0), x + clearance + slant.min(0)];
                for column in first >> 3..=last >> 3 {
                    let [from, to] = [first, last].map(|at| (at - 8 * column).clamp(0, 7));
                    let row: u64 = 0xff << from & 0xff >> (7 - to);
                    squares.entry([column, (y + down) >> 3]).or_default().0 |=
                        row << (8 * ((y + down) & 7));
                }
            }
            context.poll()?;
        }
        let square = |(at, (mask, planes)): ([i64; 2], _)| Square {
            corner: [0, 1].map(|axis| 8 * at[axis] + FIRST_SQUARE[axis]),
            mask,
            planes,
        };
        let mut squares: Vec<_> = squares.into_iter().map(square).collect();
        // Live cells are the likeliest to differ.
        squares
            .sort_by_key(|it| (it.corner != FIRST_SQUARE, it.planes == Leaf::default(), it.corner));
        Ok(Template { cells, anchor, squares })
    }

    /// The mask of the first square, and its lowest bit plane. Nearly every place fails on these.
    pub(super) fn first_word(&self) -> [u64; 2] {
        [self.squares[0].mask, self.squares[0].planes[0]]
    }

    /// How far from the anchor it looks.
    pub(super) fn reach(&self) -> i64 {
        let corners = self.squares.iter().flat_map(|square| square.corner);
        corners.map(|at| (-at).max(at + 8)).max().unwrap_or(0)
    }

    pub(super) fn bytes(&self) -> u128 {
        (size_of_val(&self.squares[..]) + 2 * size_of_val(&self.cells[..])) as u128
    }

    /// Whether it stands with its anchor at this place. It looks at so many bit planes.
    #[inline]
    pub(super) fn is_at(&self, window: &Window, [x, y]: [i64; 2], planes: usize) -> bool {
        // The first word has been compared.
        let known = usize::from(planes == 1);
        self.squares[known..].iter().all(|Square { corner, mask, planes: wanted }| {
            let found = window.square([x + corner[0], y + corner[1]]);
            (0..planes).all(|plane| found(plane) & mask == wanted[plane])
        })
    }
}
