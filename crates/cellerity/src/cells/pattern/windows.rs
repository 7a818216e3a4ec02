//! Looking at every part of a quadtree together with what lies round it, and at equal parts only once.
//!
//! The plane is cut into square *tiles*. A tile is the middle of a *window*, which is two by two nodes and so
//! twice as wide. The windows make a quadtree of their own, in which equal ones are one node.

use std::array;

use hashbrown::HashMap;
use num_bigint::BigInt;

use super::leaf::{self, LEAF_LEVEL};
use super::tree::{EMPTY, Id, Quadrants, Tree};
use crate::base::{Coordinate, Point, Result};
use crate::platform::memory::Claim;

/// A quadtree in which each level numbers its own nodes, from [`EMPTY`] up.
pub(crate) trait Quadtree {
    fn level(&self) -> usize;

    fn root(&self) -> Id;

    /// Above its own level, the root stands for a larger square with the root in its corner.
    fn children(&self, level: usize, id: Id) -> Quadrants;

    /// Gives `visit` each node of level `bottom` in this one that is not empty, with its corner.
    #[inline]
    fn for_each_node(
        &self,
        (level, id): (usize, Id),
        [x, y]: [i64; 2],
        bottom: usize,
        visit: &mut impl FnMut(Id, [i64; 2]),
    ) {
        if level == bottom {
            return if id != EMPTY {
                visit(id, [x, y])
            };
        }
        for (at, child) in (0..4).zip(self.children(level, id)).filter(|part| part.1 != EMPTY) {
            let corner = [x + ((at % 2) << (level - 1)), y + ((at / 2) << (level - 1))];
            self.for_each_node((level - 1, child), corner, bottom, visit);
        }
    }
}

impl Quadtree for Tree {
    fn level(&self) -> usize {
        Tree::level(self)
    }

    fn root(&self) -> Id {
        Tree::root(self)
    }

    #[inline]
    fn children(&self, level: usize, id: Id) -> Quadrants {
        Tree::children(self, level, id)
    }
}

/// The tiles whose windows are not empty.
pub(super) struct Windows {
    /// The top left cell of the root's first tile.
    pub(super) corner: Point,
    /// The nodes of each different window. The first is empty.
    pub(super) nodes: Vec<Quadrants>,
    /// For each level from the one above the tiles up, the children of each node. The root is node 1 of the last.
    pub(super) branches: Vec<Vec<Quadrants>>,
}

impl Windows {
    /// `corner` is that of `source`, and a tile is 2^`level` cells a side. `claim` grows by their memory.
    pub(super) fn of(
        source: &impl Quadtree,
        corner: &Point,
        level: usize,
        claim: &mut Claim,
    ) -> Result<Self> {
        /// A window, its children, and its place in a table that may be growing.
        const BYTES_A_WINDOW: u128 = 128;
        const BETWEEN_CLAIMS: usize = 1 << 10;
        let top = source.level().max(level);
        // The source is in a different corner of each of the first four.
        let first =
            |at: usize| array::from_fn(|part| if part == 3 - at { source.root() } else { EMPTY });
        let mut nodes: Vec<Quadrants> = [[EMPTY; 4]].into_iter().chain((0..4).map(first)).collect();
        let mut branches = vec![vec![[EMPTY; 4], [1, 2, 3, 4]]];
        let mut ids = HashMap::new();
        for level in (level + 1..=top).rev() {
            let (mut below, mut branch) = (vec![[EMPTY; 4]], Vec::with_capacity(nodes.len()));
            for (index, window) in nodes.iter().enumerate() {
                if index % BETWEEN_CLAIMS == BETWEEN_CLAIMS - 1 {
                    claim.grow(BETWEEN_CLAIMS as u128 * BYTES_A_WINDOW)?;
                }
                let [nw, ne, sw, se] = window.map(|id| source.children(level, id));
                let parts = [
                    nw,
                    [nw[1], ne[0], nw[3], ne[2]],
                    [nw[2], nw[3], sw[0], sw[1]],
                    [nw[3], ne[2], sw[1], se[0]],
                ];
                branch.push(parts.map(|part| match part {
                    [EMPTY, EMPTY, EMPTY, EMPTY] => EMPTY,
                    _ => *ids.entry(part).or_insert_with(|| {
                        below.push(part);
                        below.len() as Id - 1
                    }),
                }));
            }
            ids.clear();
            branches.push(branch);
            nodes = below;
        }
        branches.reverse();
        let shift = (BigInt::from(1) << (level - 1)) - (BigInt::from(1) << top);
        let [x, y] = corner.axes().map(|at| Coordinate(at + &shift));
        Ok(Windows { corner: Point { x, y }, nodes, branches })
    }
}

/// One tile and what lies round it. Places count from the tile's top left cell.
pub(crate) struct Window<'a, Source = Tree> {
    pub(super) source: &'a Source,
    pub(super) level: usize,
    pub(super) nodes: Quadrants,
}

impl<Source: Quadtree> Window<'_, Source> {
    /// The tile's side. The window goes on for half of that all round.
    pub(crate) fn side(&self) -> i64 {
        1 << self.level
    }

    pub(crate) fn is_in_tile(&self, place: [i64; 2]) -> bool {
        place.iter().all(|at| (0..self.side()).contains(at))
    }

    pub(crate) fn nodes(&self) -> Quadrants {
        self.nodes
    }

    /// Gives `visit` each node of level `bottom` that is not empty, with its corner.
    #[inline]
    pub(crate) fn for_each_node(&self, bottom: usize, mut visit: impl FnMut(Id, [i64; 2])) {
        for (at, id) in (0..4).zip(self.nodes) {
            let corner = [at % 2, at / 2].map(|far| far * self.side() - self.side() / 2);
            self.source.for_each_node((self.level, id), corner, bottom, &mut visit);
        }
    }
}

impl Window<'_> {
    /// Gives `visit` each leaf of the tile itself that is not empty, with its corner.
    #[inline]
    pub(crate) fn for_each_leaf_of_tile(&self, mut visit: impl FnMut(Id, [i64; 2])) {
        for (at, id) in (0..4).zip(self.nodes) {
            let inner = self.source.children(self.level, id)[3 - at as usize];
            let corner = [at % 2, at / 2].map(|far| far * self.side() / 2);
            self.source.for_each_node((self.level - 1, inner), corner, LEAF_LEVEL, &mut visit);
        }
    }

    /// The 8 x 8 cells from this place on, as a function of the bit plane. It must be in the window.
    #[inline]
    pub(crate) fn square(&self, place: [i64; 2]) -> impl Fn(usize) -> u64 {
        let [x, y] = place.map(|at| (at + self.side() / 2) as usize);
        let leaves = [[x, y], [x + 8, y], [x, y + 8], [x + 8, y + 8]].map(|at| self.leaf_at(at));
        move |plane| leaf::window(leaves.map(|id| self.source.word(id, plane)), x % 8, y % 8)
    }

    #[inline]
    fn leaf_at(&self, [x, y]: [usize; 2]) -> Id {
        let quadrant = |level: usize| (x >> level & 1) + 2 * (y >> level & 1);
        if (x | y) >> (self.level + 1) != 0 {
            return EMPTY;
        }
        (LEAF_LEVEL + 1..=self.level).rfold(self.nodes[quadrant(self.level)], |id, level| {
            self.source.children(level, id)[quadrant(level - 1)]
        })
    }
}
