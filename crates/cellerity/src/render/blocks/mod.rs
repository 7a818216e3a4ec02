//! Counting the cells in squares whose side is a power of two.

mod board;
mod tree;

use num_bigint::BigUint;

use self::tree::TreeBlocks;
use crate::base::{Coordinate, Count, Point, Rect, Result};
use crate::cells::{CellSource, Pattern, Storage};
use crate::rule::Rule;
use crate::universe::Universe;

/// Rows of blocks, each 2^`level` cells a side.
pub(super) struct Tiling {
    pub(super) corner: Point,
    pub(super) level: usize,
    pub(super) columns: usize,
    pub(super) rows: usize,
}

impl Tiling {
    /// The blocks that reach into `area`, of those that line up with `anchor`.
    pub(super) fn covering(area: &Rect, anchor: &Point, level: usize) -> Self {
        let corner = block_corner(&area.corner(), anchor, level);
        let [columns, rows] =
            [&area.x - &corner.x + &area.width, &area.y - &corner.y + &area.height]
                .map(|cells| usize::try_from(((cells.0 - 1) >> level) + 1).unwrap_or(usize::MAX));
        Tiling { corner, level, columns, rows }
    }

    pub(super) fn area(&self) -> Rect {
        let [width, height] =
            [self.columns, self.rows].map(|blocks| Count(BigUint::from(blocks) << self.level));
        Rect { x: self.corner.x.clone(), y: self.corner.y.clone(), width, height }
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    /// The share of its cells that are not in state 0. If it has any, this is not 0.
    pub(super) density: f32,
    /// The commonest but for state 0, or the lowest of those.
    pub(super) state: u8,
}

impl Block {
    /// Under a cyclic rule a block stands for its top left cell. The commonest colour would be the
    /// winner of many ties, and so would show a share that it does not have.
    fn sampled(state: u8) -> Self {
        Block { density: 1.0, state }
    }
}

/// A block that is being counted, a state at a time from state 1 up.
#[derive(Clone, Copy, Default)]
struct BlockCount {
    block: Block,
    commonest: f32,
}

impl BlockCount {
    #[inline]
    fn add(&mut self, state: u8, share: f32) {
        self.block.density += share;
        if share > self.commonest {
            (self.block.state, self.commonest) = (state, share);
        }
    }
}

/// A universe's cells, ready to be counted in blocks of one size.
pub(super) struct Sampler<'a> {
    source: Backing<'a>,
    rule: &'a Rule,
}

enum Backing<'a> {
    Tree(TreeBlocks),
    Board { engine: &'a dyn CellSource, cells: Option<Rect> },
}

impl<'a> Sampler<'a> {
    /// With `whole`, it serves any tiling within that one that lines up with it. Without, it serves those that
    /// line up with its [`anchor`](Self::anchor), which saves realigning a tree.
    pub(super) fn new(
        universe: &'a Universe,
        level: usize,
        whole: Option<&Tiling>,
    ) -> Result<Self> {
        let rule = universe.rule();
        let source = match universe.source().storage() {
            Storage::Board => {
                Backing::Board { engine: universe.source(), cells: universe.bounding_box() }
            }
            Storage::Rows | Storage::Tree => {
                let pattern = whole.into_iter().fold(universe.pattern()?, aligned);
                Backing::Tree(TreeBlocks::new(pattern, level, rule.is_cyclic()))
            }
        };
        Ok(Sampler { source, rule })
    }

    pub(super) fn anchor(&self) -> Point {
        match &self.source {
            Backing::Tree(blocks) => blocks.pattern.corner().clone(),
            Backing::Board { .. } => self.rule.topology().corner(),
        }
    }

    pub(super) fn bounding_box(&self) -> Option<Rect> {
        match &self.source {
            Backing::Tree(blocks) => blocks.pattern.bounding_box(),
            Backing::Board { cells, .. } => cells.clone(),
        }
    }

    /// Gives `visit` each block that is not empty, with its index in reading order.
    pub(super) fn for_each(&self, tiling: &Tiling, visit: impl FnMut(usize, Block)) -> Result<()> {
        match &self.source {
            Backing::Tree(blocks) => blocks.for_each(tiling, visit),
            Backing::Board { engine, cells } => {
                match cells.as_ref().and_then(|cells| cells.intersection(&tiling.area())) {
                    Some(area) if self.rule.is_cyclic() => {
                        board::sample(*engine, &area, tiling, visit)?
                    }
                    Some(area) => board::count(*engine, self.rule.states(), &area, tiling, visit)?,
                    None => {}
                }
            }
        }
        Ok(())
    }
}

/// At least the cells of `pattern` that are within `tiling`, in a tree whose nodes line up with its blocks.
fn aligned(pattern: Pattern, tiling: &Tiling) -> Pattern {
    let corner = block_corner(pattern.corner(), &tiling.corner, tiling.level);
    if corner == *pattern.corner() {
        return pattern;
    }
    pattern.cropped(&tiling.area()).in_tree(&corner, pattern.tree().level().max(tiling.level) + 1)
}

/// The top left cell of the block that holds `cell`, of those that line up with `anchor`.
fn block_corner(cell: &Point, anchor: &Point, level: usize) -> Point {
    let round = |at: &Coordinate, anchor: &Coordinate| anchor + ((at - anchor).0 >> level << level);
    Point { x: round(&cell.x, &anchor.x), y: round(&cell.y, &anchor.y) }
}

/// The share of a block that `cells` fill.
#[inline]
fn share(cells: f32, level: usize) -> f32 {
    // From level 63 on, it is all one how small a share is.
    cells * f32::from_bits((127 - 2 * level.min(63) as u32) << 23)
}
