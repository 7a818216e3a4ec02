use std::fmt;
use std::ops::Range;

use num_bigint::BigInt;

use crate::base::number::{Coordinate, Count};

/// A cell's position. Engines keep one of these as an origin and count from it in machine words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Point {
    pub(crate) x: Coordinate,
    pub(crate) y: Coordinate,
}

impl Point {
    /// The top left cell of a rectangle centred on (0, 0), as Golly centres it.
    pub(crate) fn centring(width: u64, height: u64) -> Self {
        Point::default().moved(-((width / 2) as i64), -((height / 2) as i64))
    }

    pub(crate) fn axes(&self) -> [&BigInt; 2] {
        [&self.x.0, &self.y.0]
    }

    pub(crate) fn moved(&self, right: i64, down: i64) -> Self {
        Point { x: Coordinate(&self.x.0 + right), y: Coordinate(&self.y.0 + down) }
    }

    /// How far right of and below `origin` this point is. Distances beyond any board's reach are
    /// clamped, with room left to add a board's side without overflow.
    pub(crate) fn offset_from(&self, origin: &Point) -> (i64, i64) {
        const FAR: i64 = 1 << 61;
        let distance = |to: &Coordinate, from: &Coordinate| {
            let exact: BigInt = &to.0 - &from.0;
            i64::try_from(&exact).unwrap_or(if to < from { -FAR } else { FAR }).clamp(-FAR, FAR)
        };
        (distance(&self.x, &origin.x), distance(&self.y, &origin.y))
    }
}

/// The part of `within` that `length` cells from `start` on cover.
pub(crate) fn overlap(start: i64, length: usize, within: Range<usize>) -> Range<usize> {
    let covered = overlap_i64(start, length, within.start as i64..within.end as i64);
    covered.start as usize..covered.end as usize
}

/// [`overlap`], for cells that need not fit in memory as a grid.
pub(crate) fn overlap_i64(start: i64, length: usize, within: Range<i64>) -> Range<i64> {
    let clamp = |position: i64| position.clamp(within.start, within.end);
    clamp(start)..clamp(start.saturating_add_unsigned(length as u64))
}

/// The columns and rows of a board or grid in which there are cells not in state 0.
#[derive(Clone)]
pub(crate) struct Extent {
    pub(crate) x: Range<usize>,
    pub(crate) y: Range<usize>,
}

impl Extent {
    pub(crate) fn union(self, other: Extent) -> Extent {
        Extent {
            x: self.x.start.min(other.x.start)..self.x.end.max(other.x.end),
            y: self.y.start.min(other.y.start)..self.y.end.max(other.y.end),
        }
    }

    pub(crate) fn placed_at(&self, origin: &Point) -> Rect {
        Rect::at(origin.moved(self.x.start as i64, self.y.start as i64), self.x.len(), self.y.len())
    }
}

/// A rectangle of cells.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Rect {
    /// The leftmost column.
    pub x: Coordinate,
    /// The top row.
    pub y: Coordinate,
    /// The number of columns.
    pub width: Count,
    /// The number of rows.
    pub height: Count,
}

impl Rect {
    /// The rectangle whose top left cell is (`x`, `y`).
    pub fn new(x: i64, y: i64, width: u64, height: u64) -> Self {
        Rect { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }

    pub(crate) fn at(corner: Point, width: usize, height: usize) -> Self {
        Self::with_sides(corner, [width as u64, height as u64])
    }

    /// For cells that need not fit in memory as a grid. In a browser, a `usize` has only 32 bits.
    pub(crate) fn with_sides(Point { x, y }: Point, [width, height]: [u64; 2]) -> Self {
        Rect { x, y, width: width.into(), height: height.into() }
    }

    /// From cell `first` to cell `last`, both counted from `origin`. `None` if they are the wrong way round.
    pub(crate) fn between(origin: &Point, first: [i64; 2], last: [i64; 2]) -> Option<Self> {
        let side = |axis: usize| (last[axis] - first[axis] + 1) as u64;
        (first[0] <= last[0])
            .then(|| Rect::with_sides(origin.moved(first[0], first[1]), [side(0), side(1)]))
    }

    pub(crate) fn corner(&self) -> Point {
        Point { x: self.x.clone(), y: self.y.clone() }
    }

    /// The smallest rectangle round both.
    pub(crate) fn union(&self, other: &Rect) -> Rect {
        let span = |sides: [(&Coordinate, &Count); 2]| {
            let start = sides[0].0.min(sides[1].0).clone();
            let [one, other] =
                sides.map(|(from, length)| (&from.0 - &start.0).magnitude() + &length.0);
            (start, Count(one.max(other)))
        };
        let (x, width) = span([(&self.x, &self.width), (&other.x, &other.width)]);
        let (y, height) = span([(&self.y, &self.height), (&other.y, &other.height)]);
        Rect { x, y, width, height }
    }

    /// What both have, if anything.
    pub(crate) fn intersection(&self, other: &Rect) -> Option<Rect> {
        let span = |sides: [(&Coordinate, &Count); 2]| {
            let start = sides[0].0.max(sides[1].0).clone();
            let [one, other] = sides.map(|(from, length)| &from.0 + BigInt::from(length.0.clone()));
            let length = Count((one.min(other) - &start.0).to_biguint()?);
            (length != 0).then_some((start, length))
        };
        let (x, width) = span([(&self.x, &self.width), (&other.x, &other.width)])?;
        let (y, height) = span([(&self.y, &self.height), (&other.y, &other.height)])?;
        Some(Rect { x, y, width, height })
    }

    /// Width and height, saturated: a side that saturates never passes a memory check.
    pub(crate) fn size(&self) -> (usize, usize) {
        let side = |count: &Count| count.at_most(isize::MAX as u64) as usize;
        (side(&self.width), side(&self.height))
    }

    /// Width and height as distances, saturated.
    pub(crate) fn sides(&self) -> [i64; 2] {
        [&self.width, &self.height].map(|side| side.at_most(i64::MAX as u64) as i64)
    }

    /// The column and row of each block that it meets, in reading order, unless they are over `most`.
    /// The blocks have these `sides`, and block (0, 0) has its corner at `origin`.
    pub(crate) fn blocks(
        &self,
        origin: &Point,
        sides: [usize; 2],
        most: usize,
    ) -> Option<impl Iterator<Item = [i64; 2]> + use<>> {
        let corner: [i64; 2] = self.corner().offset_from(origin).into();
        let size = self.sides();
        let [columns, rows] = [0, 1].map(|axis| {
            let last = corner[axis].saturating_add(size[axis]) - 1;
            let [first, last] = [corner[axis], last].map(|at| at.div_euclid(sides[axis] as i64));
            first..last + 1
        });
        let count = |range: &Range<i64>| u128::from(range.end.abs_diff(range.start));
        let is_empty = size.contains(&0);
        (count(&columns) * count(&rows) <= most as u128).then(move || {
            let rows = if is_empty { 0..0 } else { rows };
            rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
        })
    }
}

/// `30 x 20 at (-15, -10)`.
impl fmt::Display for Rect {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Rect { x, y, width, height } = self;
        write!(formatter, "{width} x {height} at ({x}, {y})")
    }
}
