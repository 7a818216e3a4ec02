//! The shape of a rule's cells, and how their square array is laid out to show it.
//!
//! Each cell has a *box* of one column by one row, and its shape is drawn round the middle of that.
//! Lengths are in columns.

use crate::base::named_variants;
use crate::rule::Rule;

/// The distance between two rows of hexagons that are one unit wide.
pub(super) const HEXAGON_ROW: f64 = 0.866_025_403_784_438_6;

/// The shape in which a rule's cells are drawn. It prints as `square`, `hexagon` or `triangle`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CellShape {
    /// Most rules have these.
    Square,
    /// Each row lies half a cell left of the row above.
    Hexagon,
    /// Each is two columns wide, and [points down or up](Rule::is_triangular) in turn.
    Triangle,
}

named_variants!(
    CellShape,
    "a shape",
    Square = "square",
    Hexagon = "hexagon",
    Triangle = "triangle"
);

impl CellShape {
    /// The shape of this rule's cells.
    pub fn of(rule: &Rule) -> Self {
        match rule {
            _ if rule.is_hexagonal() => Self::Hexagon,
            _ if rule.is_triangular() => Self::Triangle,
            _ => Self::Square,
        }
    }

    /// How far each row lies left of the row above.
    #[inline]
    pub(super) fn shear(self) -> f64 {
        if self == Self::Hexagon { 0.5 } else { 0.0 }
    }

    #[inline]
    pub(super) fn row_height(self) -> f64 {
        match self {
            Self::Square => 1.0,
            Self::Hexagon => HEXAGON_ROW,
            Self::Triangle => 2.0 * HEXAGON_ROW,
        }
    }

    /// The width and height that so many columns and rows take up.
    pub(super) fn extent(self, [columns, rows]: [f64; 2]) -> [f64; 2] {
        match self {
            Self::Square => [columns, rows],
            Self::Hexagon => [columns + (rows - 1.0) / 2.0, (rows + 1.0 / 3.0) * HEXAGON_ROW],
            Self::Triangle => [columns + 1.0, rows * self.row_height()],
        }
    }

    /// How far a place is inside a cell, if it is so many columns and rows from the middle of the
    /// cell's box. Outside the cell, this is negative.
    #[inline]
    pub(super) fn depth(self, [right, down]: [f64; 2], points_down: bool) -> f64 {
        match self {
            Self::Square => 0.5 - right.abs().max(down.abs()),
            Self::Hexagon => {
                let towards = [right - down / 2.0, down - right / 2.0, (right + down) / 2.0];
                0.5 - towards.into_iter().map(f64::abs).fold(0.0, f64::max)
            }
            Self::Triangle => {
                let from_base = 0.5 + if points_down { down } else { -down };
                (2.0 * from_base).min(1.0 - from_base - right.abs()) * HEXAGON_ROW
            }
        }
    }
}
