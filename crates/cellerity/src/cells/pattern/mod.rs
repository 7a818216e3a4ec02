//! Cells as an immutable value: a corner, and a shared quadtree with 8 x 8 leaves.
//!
//! The tree may have any alignment, so moving a pattern only changes its corner. Whatever needs two
//! trees to line up, or a tree to lie on a file format's grid, takes a [`Tree::window`] first.
//!
//! Realigning can multiply the different squares of a regular pattern. Equality and hashing compare the trees
//! that start at the bounding box, whose nodes are numbered in one canonical order.

mod builder;
mod cells;
mod from_rows;
mod index;
mod leaf;
mod leaves;
mod measure;
mod placements;
mod reshape;
mod scatter;
mod strip;
mod to_rows;
mod transform;
mod tree;
mod windows;

use std::array;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

pub(crate) use builder::{NodeSink, TreeBuilder};
pub(crate) use from_rows::RowBuilder;
pub(crate) use leaf::{LEAF_LEVEL, Leaf, transpose as transpose_leaf};
pub(crate) use leaves::LeafBuilder;
pub(crate) use measure::extent;
use num_bigint::{BigInt, BigUint};
use once_cell::race::OnceBox;
pub(crate) use placements::{Placement, Placements};
pub(crate) use scatter::Scatter;
pub use transform::Transform;
pub(crate) use tree::{EMPTY, Id, Quadrants, Tree};
pub(crate) use windows::Window;

use super::grid::Grid;
use super::rows::occupied;
use crate::base::{Bounds, Coordinate, Count, Point, Rect, Result};

/// Cells on the infinite plane, each in a state from 0 to 255, of which finitely many are not in
/// state 0. It has a position, but no rule.
///
/// A pattern never changes, and is cheap to clone. Equal squares are stored once, and its methods
/// take time by the number of different squares, so 10^12 cells need not be much.
///
/// With the feature `files` it parses from any pattern format and prints as RLE, or with `{:#}` as a picture.
///
/// ```
/// use cellerity::{Pattern, Rect, Transform};
///
/// let glider = Pattern::from_live_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)])?;
/// assert_eq!(glider, "bo$2bo$3o!".parse()?);
///
/// let pair = glider.union(&glider.transformed(Transform::Rotate180).translated(20, 20));
/// assert_eq!(pair.population(), 10);
/// assert_eq!(pair.bounding_box(), Some(Rect::new(0, 0, 21, 21)));
/// assert_eq!(pair.cropped(&Rect::new(0, 0, 10, 10)), glider);
/// assert!(glider.cell_states().all(|(x, y, state)| pair.get(x, y) == state));
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Pattern {
    /// Where the tree's top left cell is.
    corner: Point,
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    tree: Tree,
    state_counts: OnceBox<Vec<Count>>,
    extent: OnceBox<Option<Rect>>,
}

impl Pattern {
    /// The pattern in which these cells, given as (x, y), are in state 1. They may come in any
    /// order, and more than once. It fails only for lack of memory.
    pub fn from_live_cells<C: Into<Coordinate>>(
        cells: impl IntoIterator<Item = (C, C)>,
    ) -> Result<Self> {
        Self::from_cell_states(cells.into_iter().map(|(x, y)| (x, y, 1)))
    }

    /// The pattern of these cells, given as (x, y, state). Where a cell comes twice, the later state counts.
    pub fn from_cell_states<C: Into<Coordinate>>(
        cells: impl IntoIterator<Item = (C, C, u8)>,
    ) -> Result<Self> {
        Self::from_cells_within(cells, None)
    }

    /// Like [`Pattern::from_cell_states`], within `cap` bytes.
    pub(crate) fn from_cells_within<C: Into<Coordinate>>(
        cells: impl IntoIterator<Item = (C, C, u8)>,
        cap: Option<u64>,
    ) -> Result<Self> {
        let mut scatter = Scatter::within(cap);
        for (x, y, state) in cells {
            scatter.set_anywhere(x.into(), y.into(), state);
            scatter.check_memory()?;
        }
        scatter.finish()
    }

    /// The pattern of cells whose places are machine words, made within `cap` bytes.
    pub(crate) fn from_places(
        cells: impl IntoIterator<Item = ([i64; 2], u8)>,
        cap: Option<u64>,
    ) -> Result<Self> {
        let mut scatter = Scatter::within(cap);
        for ([x, y], state) in cells {
            scatter.set(x, y, state);
            scatter.check_memory()?;
        }
        scatter.finish()
    }

    /// The cells of `grid`, with its top left cell at (0, 0). It fails only for lack of memory.
    pub fn from_grid(grid: &Grid) -> Result<Self> {
        let mut builder = RowBuilder::default();
        grid.send_rows(0, &mut builder)?;
        builder.finish(Point::default())
    }

    /// A copy of the cells in `area`. A grid that the memory cannot hold is refused.
    pub fn to_grid(&self, area: &Rect) -> Result<Grid> {
        let (width, height) = area.size();
        let mut grid = Grid::with_planes(width, height, self.tree().planes.len())?;
        self.cropped(area).send_rows(&area.corner(), &mut grid)?;
        Ok(grid)
    }

    /// Whether every cell is in state 0.
    pub fn is_empty(&self) -> bool {
        self.tree().root() == EMPTY
    }

    /// The number of cells that are not in state 0.
    pub fn population(&self) -> Count {
        Count::total(self.state_counts())
    }

    /// How many squares of 64 x 64 cells hold any that are not in state 0. An engine that does not hash needs
    /// memory for each. Where the squares lie is not specified.
    pub fn occupied_squares(&self) -> Count {
        const LEVEL: usize = 6;
        let tree = self.tree();
        let times = tree.occurrences::<num_bigint::BigUint>(LEVEL.min(tree.level()));
        if self.is_empty() { Count::default() } else { Count(times.iter().sum()) }
    }

    /// Each state that occurs, other than 0, with its number of cells. The lowest comes first.
    pub fn population_by_state(&self) -> Vec<(u8, Count)> {
        (1..=u8::MAX).zip(self.state_counts().iter().cloned()).filter(|(_, n)| *n != 0).collect()
    }

    /// The smallest rectangle round the cells that are not in state 0, if there are any.
    pub fn bounding_box(&self) -> Option<Rect> {
        let mut area = self.shared.extent.get_or_init(|| self.tree().extent().into()).clone()?;
        area.x.0 += &self.corner.x.0;
        area.y.0 += &self.corner.y.0;
        Some(area)
    }

    /// A copy that is moved right and down. It shares its cells with `self`.
    #[must_use]
    pub fn translated(&self, right: impl Into<Coordinate>, down: impl Into<Coordinate>) -> Self {
        let corner = Point { x: &self.corner.x + right, y: &self.corner.y + down };
        Pattern { corner, shared: Arc::clone(&self.shared) }
    }

    /// A copy that is turned or mirrored about the cell (0, 0).
    #[must_use]
    pub fn transformed(&self, transform: Transform) -> Self {
        let (exchanges, negates) = transform.steps();
        let [x, y] = array::from_fn(|axis| {
            let start = self.corner.axes()[axis ^ usize::from(exchanges)].clone();
            Coordinate(if negates[axis] { 1 - start - self.side() } else { start })
        });
        Self::new(Point { x, y }, self.tree().transformed(transform))
    }

    /// Only the cells within `area`, where they are.
    #[must_use]
    pub fn cropped(&self, area: &Rect) -> Self {
        let [across, down] = [0, 1].map(|axis| {
            let start = area.corner().axes()[axis] - self.corner.axes()[axis];
            let end = &start + BigInt::from([&area.width, &area.height][axis].0.clone());
            let (first, last) = (start.max(BigInt::ZERO), end.min(self.side()) - 1);
            (first <= last).then(|| [first, last].map(|at| at.into_parts().1))
        });
        match across.zip(down).filter(|_| !self.is_empty()) {
            Some(([left, right], [top, bottom])) => {
                Self::new(self.corner.clone(), self.tree().cropped(&[left, top], &[right, bottom]))
            }
            None => Self::default(),
        }
    }

    /// The cells of either pattern. Where both have one, it is in the state that it has in `self`.
    #[must_use]
    pub fn union(&self, other: &Pattern) -> Self {
        self.combined(other, |ours, theirs| {
            let taken = occupied(&ours);
            array::from_fn(|plane| ours[plane] | theirs[plane] & !taken)
        })
    }

    /// The cells of `self` at which `other` is not in state 0.
    #[must_use]
    pub fn intersection(&self, other: &Pattern) -> Self {
        self.combined(other, |ours, theirs| ours.map(|plane| plane & occupied(&theirs)))
    }

    /// The cells of `self` at which `other` is in state 0.
    #[must_use]
    pub fn difference(&self, other: &Pattern) -> Self {
        self.combined(other, |ours, theirs| ours.map(|plane| plane & !occupied(&theirs)))
    }

    /// The cells of either pattern at which the other is in state 0.
    #[must_use]
    pub fn symmetric_difference(&self, other: &Pattern) -> Self {
        self.combined(other, |ours, theirs| {
            let alone = occupied(&ours) ^ occupied(&theirs);
            array::from_fn(|plane| (ours[plane] | theirs[plane]) & alone)
        })
    }

    /// Whether each cell of `self` that is not in state 0 is in the same state in `other`.
    pub fn is_subset(&self, other: &Pattern) -> bool {
        other.intersection(self) == *self
    }

    fn combined(&self, other: &Pattern, combine: impl Fn(Leaf, Leaf) -> Leaf) -> Self {
        let boxes = [self, other].into_iter().filter_map(Pattern::bounding_box);
        let Some(area) = boxes.reduce(|one, other| one.union(&other)) else { return self.clone() };
        // On the grid of the larger tree, which then keeps its nodes as they are.
        let larger = if self.tree().level() < other.tree().level() { other } else { self };
        let (level, start) = (larger.tree().level(), area.corner());
        let [x, y] = [0, 1].map(|axis| {
            let own = larger.corner.axes()[axis];
            Coordinate(own + ((start.axes()[axis] - own) >> level << level))
        });
        let corner = Point { x, y };
        let level = level.max(level_to_hold(&area.union(&Rect::at(corner.clone(), 0, 0))));
        let [ours, theirs] = [self, other].map(|pattern| pattern.in_tree(&corner, level));
        Self::new(corner, ours.tree().combined(theirs.tree(), combine))
    }

    /// Drops the levels that only hold empty space.
    pub(crate) fn new(mut corner: Point, mut tree: Tree) -> Self {
        let mut moved = [BigUint::ZERO; 2];
        while let Some(quadrant) = tree.shed_root() {
            for (axis, moved) in moved.iter_mut().enumerate() {
                moved.set_bit(tree.level() as u64, quadrant >> axis & 1 == 1);
            }
        }
        let [right, down] = moved.map(BigInt::from);
        corner.x.0 += right;
        corner.y.0 += down;
        Self::from_tree(corner, tree)
    }

    pub(crate) fn from_tree(corner: Point, tree: Tree) -> Self {
        Pattern { corner, shared: Arc::new(Shared { tree, ..Shared::default() }) }
    }

    pub(crate) fn corner(&self) -> &Point {
        &self.corner
    }

    pub(crate) fn tree(&self) -> &Tree {
        &self.shared.tree
    }

    /// The cells that a tree of this corner and level would hold, in such a tree.
    pub(crate) fn in_tree(&self, corner: &Point, level: usize) -> Self {
        if (corner, level) == (&self.corner, self.tree().level()) {
            return self.clone();
        }
        Self::from_tree(corner.clone(), self.tree().window(self.offset_of(corner), level))
    }

    /// Like [`Pattern::in_tree`], but fails if making that tree would take more than `cap` bytes.
    pub(crate) fn in_tree_within(&self, corner: &Point, level: usize, cap: u64) -> Result<Self> {
        if (corner, level) == (&self.corner, self.tree().level()) {
            return Ok(self.clone());
        }
        let mut builder = TreeBuilder::within(Some(cap));
        self.send_nodes(corner, level, &mut builder, None)?;
        Ok(Self::from_tree(corner.clone(), builder.finish()))
    }

    /// Where `point` is, counted from the tree's corner.
    pub(crate) fn offset_of(&self, point: &Point) -> [BigInt; 2] {
        [0, 1].map(|axis| point.axes()[axis] - self.corner.axes()[axis])
    }

    /// A copy that is moved by `shift` on a torus, so that what leaves at one edge enters at the other.
    pub(crate) fn wrapped(&self, shift: Point, bounds: Bounds) -> Self {
        let board = Rect::at(bounds.corner(), bounds.width, bounds.height);
        let both_ways = |shift: Coordinate, side: i64| {
            let near = shift % side;
            [if near < 0 { &near + side } else { &near - side }, near]
        };
        let across = both_ways(shift.x, bounds.width as i64);
        let down = both_ways(shift.y, bounds.height as i64);
        let pieces =
            (0..4).map(|part| self.translated(&across[part % 2], &down[part / 2]).cropped(&board));
        pieces.fold(Pattern::default(), |all, piece| all.union(&piece))
    }

    /// The one form that equal patterns have in common.
    pub(crate) fn in_smallest_tree(&self) -> Self {
        let Some(area) = self.bounding_box() else { return Self::default() };
        let offset = self.offset_of(&area.corner());
        Self::from_tree(area.corner(), self.tree().window(offset, level_to_hold(&area)))
    }

    /// The number of cells in state 1, in state 2, and so on up to the highest that occurs.
    pub(crate) fn state_counts(&self) -> &[Count] {
        self.shared.state_counts.get_or_init(|| self.tree().state_counts().into())
    }

    /// An upper estimate of the runs of equal cells, not in state 0, along the rows.
    pub(crate) fn runs(&self) -> f64 {
        self.tree().runs()
    }

    fn side(&self) -> BigInt {
        BigInt::from(1) << self.tree().level()
    }
}

fn level_to_hold(area: &Rect) -> usize {
    LEAF_LEVEL.max(((&area.width).max(&area.height).0.clone() - 1u8).bits() as usize)
}

/// Patterns are equal if every cell is in the same state. Position counts.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.bounding_box() == other.bounding_box()
            && (Arc::ptr_eq(&self.shared, &other.shared)
                || self.state_counts() == other.state_counts()
                    && self.in_smallest_tree().tree() == other.in_smallest_tree().tree())
    }
}

impl Eq for Pattern {}

impl Hash for Pattern {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let smallest = self.in_smallest_tree();
        (&smallest.corner, smallest.tree()).hash(hasher);
    }
}

/// The population, the box, and a picture of its top left corner.
impl fmt::Debug for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(area) = self.bounding_box() else { return write!(formatter, "Pattern, empty") };
        write!(formatter, "Pattern of {} cells, {area}", self.population())?;
        let (width, height) = area.size();
        match self.to_grid(&Rect::at(area.corner(), width.min(100), height.min(40))) {
            Ok(corner) => write!(formatter, ": {corner:?}"),
            Err(_) => Ok(()),
        }
    }
}
