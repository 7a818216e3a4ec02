//! Whether a cell lives, under a rule that looks at where its neighbours are and not only at how many.
//!
//! A rule that is the same when mirrored needs only the blocks that are one way round. So each block is first
//! mirrored into that position, which takes fewer gates than the rows of the table that it saves.

use crate::compile::circuit::{Builder, Wire};
use crate::rule::family::local::Block;

/// The places of a block are in reading order.
const NORTH: usize = 1;
const WEST: usize = 3;
const EAST: usize = 5;
const SOUTH: usize = 7;

struct Mirror {
    /// The edge cells that it exchanges. In the position that is kept, the first is alive if the second is.
    edges: &'static [[usize; 2]],
    corners: &'static [[usize; 2]],
}

/// After the first two, the column and the row each have their edge cells in order. So the third keeps that order.
const MIRRORS: [Mirror; 3] = [
    Mirror { edges: &[[NORTH, SOUTH]], corners: &[[0, 6], [2, 8]] },
    Mirror { edges: &[[WEST, EAST]], corners: &[[0, 2], [6, 8]] },
    Mirror { edges: &[[NORTH, WEST], [SOUTH, EAST]], corners: &[[2, 6]] },
];

impl Mirror {
    fn of(&self, block: usize) -> usize {
        self.edges.iter().chain(self.corners).fold(block, |block, &[one, other]| {
            let differ = (block >> one ^ block >> other) & 1;
            block ^ differ << one ^ differ << other
        })
    }

    fn keeps(&self, block: usize) -> bool {
        self.edges.iter().all(|&[first, second]| block >> first & 1 >= block >> second & 1)
    }

    fn apply(&self, builder: &mut Builder, cells: &mut [Wire; 9]) {
        let mut is_needed = Wire::FALSE;
        for &[first, second] in self.edges {
            let [a, b] = [cells[first], cells[second]];
            let is_out_of_order = builder.and(!a, b);
            is_needed = builder.or(is_needed, is_out_of_order);
            (cells[first], cells[second]) = (builder.or(a, b), builder.and(a, b));
        }
        for &[one, other] in self.corners {
            [cells[one], cells[other]] = builder.swap_if(is_needed, [cells[one], cells[other]]);
        }
    }
}

pub(super) fn lives(
    builder: &mut Builder,
    mut cells: [Wire; 9],
    rule: impl Fn(Block) -> bool,
) -> Wire {
    let table: Vec<_> = (0..1 << 9).map(rule).collect();
    let is_symmetry =
        |mirror: &&Mirror| (0..1 << 9).all(|block| table[block] == table[mirror.of(block)]);
    let mirrors: Vec<_> = MIRRORS.iter().take_while(is_symmetry).collect();
    mirrors.iter().for_each(|mirror| mirror.apply(builder, &mut cells));

    let matters =
        |&place: &usize| (0..1 << 9).any(|block| table[block] != table[block ^ 1 << place]);
    let places: Vec<_> = (0..9).filter(matters).collect();
    builder.function(&places.iter().map(|&place| cells[place]).collect::<Vec<_>>(), |row| {
        let block = places.iter().enumerate().map(|(bit, place)| (row >> bit & 1) << place).sum();
        mirrors.iter().all(|mirror| mirror.keeps(block)).then_some(table[block])
    })
}
