//! The cells as one cell's circuit sees them.

use crate::compile::circuit::{Builder, Wire};
use crate::rule::StateSet;
use crate::rule::family::local::offset_of;

#[derive(Clone, Copy)]
pub(super) struct View {
    pub(super) planes: usize,
    pub(super) states: usize,
    /// How far the cell is to the right of the first of its row.
    pub(super) right: i32,
    /// For a two-state rule under marks, the states that it sees as 1.
    pub(super) alive: Option<StateSet>,
}

impl View {
    pub(super) fn new(planes: usize, states: usize) -> Self {
        View { planes, states, right: 0, alive: None }
    }

    pub(super) fn with_alive(self, alive: StateSet) -> Self {
        View { alive: Some(alive), ..self }
    }

    /// The planes of the cell so far right and down.
    pub(super) fn cell(self, builder: &mut Builder, [right, down]: [i32; 2]) -> Vec<Wire> {
        let cell = builder.inputs(0, self.planes, [self.right + right, down]);
        match self.alive {
            Some(alive) => {
                vec![builder.is_among(&cell, self.states, |state| alive.contains(state))]
            }
            None => cell,
        }
    }

    /// The planes of the cell in a place of the 3 x 3 block, in reading order.
    pub(super) fn in_block(self, builder: &mut Builder, place: usize) -> Vec<Wire> {
        self.cell(builder, offset_of(place))
    }

    pub(super) fn own(self, builder: &mut Builder) -> Vec<Wire> {
        self.cell(builder, [0; 2])
    }

    /// Whether the cell in a place of the block is in state 1.
    pub(super) fn is_alive(self, builder: &mut Builder, place: usize) -> Wire {
        let cell = self.in_block(builder, place);
        builder.is(&cell, 1)
    }

    /// Whether the cell's column is odd, and whether its row is.
    pub(super) fn parities(self, builder: &mut Builder) -> [Wire; 2] {
        let [column, row] = builder.parities();
        [column.inverted_if(self.right % 2 != 0), row]
    }

    /// Whether the cell's neighbourhood is upside down on a triangular grid.
    pub(super) fn points_up(self, builder: &mut Builder) -> Wire {
        let [column, row] = self.parities(builder);
        builder.xor(column, row)
    }
}
