//! Where copies of some shapes lie in a pattern, as a quadtree. Like a pattern's, its size follows the
//! different parts, so it can hold 10^12 copies.

use std::array;
use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::Pattern;
use super::builder::{NodeSink, TreeBuilder};
use super::leaf::{LEAF_LEVEL, Leaf};
use super::measure::occurrences;
use super::tree::{EMPTY, Id, Quadrants};
use super::windows::{Quadtree, Window, Windows};
use crate::base::{Coordinate, Count, Point, Result};
use crate::cells::list::{self, Cell};
use crate::cells::rows;
use crate::platform::memory::Claim;

/// The caller's number for a shape, and where that shape has its cell (0, 0). In [`Placements`], that counts from
/// the corner of a tile.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Placement {
    pub(crate) shape: u32,
    pub(crate) place: [i32; 2],
}

pub(crate) struct Placements {
    corner: Point,
    /// A tile is 2 to this power of cells a side.
    tile_level: usize,
    /// Those of each different tile in turn, and where each tile's end. The first tile is empty.
    placements: Vec<Placement>,
    ends: Vec<usize>,
    /// As in a pattern's tree.
    branches: Vec<Vec<Quadrants>>,
}

impl Quadtree for Placements {
    fn level(&self) -> usize {
        self.tile_level + self.branches.len()
    }

    fn root(&self) -> Id {
        Id::from(!self.placements.is_empty())
    }

    fn children(&self, level: usize, id: Id) -> Quadrants {
        let nodes = self.branches.get(level - self.tile_level - 1);
        nodes.map_or([id, EMPTY, EMPTY, EMPTY], |nodes| nodes[id as usize])
    }
}

impl Placements {
    /// The level of the smallest tiles whose windows go on for `margin` cells.
    pub(crate) fn level_for(margin: i64) -> usize {
        (margin.max(16) as u64).next_power_of_two().ilog2() as usize + 1
    }

    /// Shows `find` each different window of `pattern`, and has it add what lies in that window's tile.
    pub(crate) fn find(
        pattern: &Pattern,
        tile_level: usize,
        claim: &mut Claim,
        mut find: impl FnMut(&Window, &mut Vec<Placement>) -> Result<()>,
    ) -> Result<Self> {
        let source = pattern.tree();
        let Windows { corner, nodes, mut branches } =
            Windows::of(source, pattern.corner(), tile_level, claim)?;
        let (mut placements, mut ends, mut ids) = (Vec::new(), vec![0], vec![EMPTY]);
        for &nodes in &nodes[1..] {
            let before = placements.len();
            find(&Window { source, level: tile_level, nodes }, &mut placements)?;
            if placements.len() == before {
                ids.push(EMPTY);
                continue;
            }
            // The list grows by doubling.
            claim.grow(2 * size_of_val(&placements[before..]) as u128)?;
            ids.push(ends.len() as Id);
            ends.push(placements.len());
        }
        // Branches with nothing under them go.
        for level in &mut branches {
            let mut kept = vec![[EMPTY; 4]];
            let renumber = |children: &Quadrants| match children.map(|id| ids[id as usize]) {
                [EMPTY, EMPTY, EMPTY, EMPTY] => EMPTY,
                children => {
                    kept.push(children);
                    kept.len() as Id - 1
                }
            };
            ids = level.iter().map(renumber).collect();
            *level = kept;
        }
        Ok(Placements { corner, tile_level, placements, ends, branches })
    }

    fn tile(&self, id: Id) -> &[Placement] {
        let id = id as usize;
        &self.placements[self.ends[id.saturating_sub(1)]..self.ends[id]]
    }

    /// How many copies there are of each of the first so many shapes, which must be all.
    pub(crate) fn counts(&self, shapes: usize) -> Vec<Count> {
        match self.level() {
            ..60 => self.count_with::<u128>(shapes),
            _ => self.count_with::<BigUint>(shapes),
        }
    }

    fn count_with<N>(&self, shapes: usize) -> Vec<Count>
    where
        N: Clone + From<u8> + Into<BigUint> + for<'a> std::ops::AddAssign<&'a N>,
    {
        let mut counts = vec![N::from(0); shapes];
        for (id, times) in (0..).zip(occurrences::<N>(&self.branches, self.ends.len())) {
            self.tile(id).iter().for_each(|found| counts[found.shape as usize] += &times);
        }
        counts.into_iter().map(|count| Count(count.into())).collect()
    }

    /// The shape and the place of each copy. They are found as they are asked for.
    pub(crate) fn copies(self: Arc<Self>) -> impl Iterator<Item = (usize, Point)> {
        let mut unvisited = vec![(self.level(), self.root(), self.corner.clone())];
        let tiles = std::iter::from_fn(move || {
            loop {
                let (level, id, corner) = unvisited.pop()?;
                if level == self.tile_level {
                    return Some((corner, self.tile(id).to_vec()));
                }
                let children = self.children(level, id).into_iter().enumerate().rev();
                for (quadrant, child) in children.filter(|&(_, child)| child != EMPTY) {
                    let [x, y] = [(&corner.x, quadrant % 2), (&corner.y, quadrant / 2)]
                        .map(|(at, half)| Coordinate(&at.0 + (BigInt::from(half) << (level - 1))));
                    unvisited.push((level - 1, child, Point { x, y }));
                }
            }
        });
        tiles.flat_map(|(corner, placements)| {
            placements.into_iter().map(move |Placement { shape, place: [x, y] }| {
                (shape as usize, corner.moved(x.into(), y.into()))
            })
        })
    }

    /// The pattern that has these cells for each copy of each shape. Where two overlap, the higher state wins.
    /// `poll` is called often, and can fail.
    pub(crate) fn draw(
        &self,
        shapes: &[Vec<Cell>],
        claim: &mut Claim,
        poll: impl Fn() -> Result<()>,
    ) -> Result<Pattern> {
        let places = shapes.iter().flatten().flat_map(|cell| cell.place());
        let Some(reach) = places.map(i64::abs).max().filter(|_| self.root() != EMPTY) else {
            return Ok(Pattern::default());
        };
        let level = Self::level_for(reach).max(self.tile_level);
        let Windows { corner, nodes, branches } = Windows::of(self, &self.corner, level, claim)?;
        let (mut builder, mut cells, mut claimed) = (TreeBuilder::default(), Vec::new(), 0);
        let mut ids = Vec::with_capacity(nodes.len());
        for nodes in nodes {
            let window = Window { source: self, level, nodes };
            let mut copies = Vec::new();
            window.for_each_node(self.tile_level, |id, corner| copies.push((id, corner)));
            cells.clear();
            for (id, corner) in copies {
                for &Placement { shape, place } in self.tile(id) {
                    let by = [0, 1].map(|axis| corner[axis] + i64::from(place[axis]));
                    let moved = list::moved(&shapes[shape as usize], by);
                    cells.extend(moved.filter(|cell| window.is_in_tile(cell.place())));
                    let bytes = 3 * builder.bytes() / 2 + list::bytes_for(cells.capacity());
                    claim.grow(bytes.saturating_sub(claimed))?;
                    claimed = claimed.max(bytes);
                }
                poll()?;
            }
            cells.sort_unstable();
            ids.push(node_of(&mut cells, level, &mut builder));
        }
        for (level, nodes) in (level + 1..).zip(branches) {
            let branch = |nodes: Quadrants| builder.branch(level, nodes.map(|id| ids[id as usize]));
            ids = nodes.into_iter().map(branch).collect();
        }
        Ok(Pattern::new(corner, builder.finish()))
    }
}

/// The node of some cells that lie in one square of this level. Of two in one place, the later counts.
fn node_of(cells: &mut [Cell], level: usize, builder: &mut TreeBuilder) -> Id {
    if cells.is_empty() {
        return EMPTY;
    } else if level == LEAF_LEVEL {
        let leaf = cells.iter().fold(Leaf::default(), |leaf, cell| {
            let [x, y] = cell.place();
            let bit = 1 << (8 * (y % 8) + x % 8);
            array::from_fn(|plane| leaf[plane] & !bit | rows::planes_of(bit, cell.state())[plane])
        });
        return builder.leaf(&leaf);
    }
    let quadrant = |cell: &Cell| {
        let [x, y] = cell.place().map(|at| (at >> (level - 1) & 1) as usize);
        x + 2 * y
    };
    cells.sort_by_key(quadrant);
    let mut children = [EMPTY; 4];
    for part in cells.chunk_by_mut(|one, other| quadrant(one) == quadrant(other)) {
        let at = quadrant(&part[0]);
        children[at] = node_of(part, level - 1, builder);
    }
    builder.branch(level, children)
}
