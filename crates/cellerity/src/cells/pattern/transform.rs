//! The rotations and reflections of the square grid.

use std::array;

use super::leaf;
use super::tree::Tree;

/// One of the eight ways to turn or mirror a [`Pattern`](crate::Pattern). Each leaves the cell
/// (0, 0) where it is. x grows to the right and y grows down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(rename_all = "snake_case"))]
pub enum Transform {
    /// (x, y) stays where it is.
    Identity,
    /// A quarter turn clockwise: (x, y) goes to (-y, x).
    Rotate90,
    /// (x, y) goes to (-x, -y).
    Rotate180,
    /// A quarter turn anticlockwise: (x, y) goes to (y, -x).
    Rotate270,
    /// (x, y) goes to (-x, y).
    MirrorLeftRight,
    /// (x, y) goes to (x, -y).
    MirrorTopBottom,
    /// (x, y) goes to (y, x).
    MirrorDiagonal,
    /// (x, y) goes to (-y, -x).
    MirrorAntidiagonal,
}

impl Transform {
    /// All eight.
    pub const ALL: [Transform; 8] = [
        Self::Identity,
        Self::Rotate90,
        Self::Rotate180,
        Self::Rotate270,
        Self::MirrorLeftRight,
        Self::MirrorTopBottom,
        Self::MirrorDiagonal,
        Self::MirrorAntidiagonal,
    ];

    /// Whether x and y are exchanged, and whether each is negated after that.
    pub(crate) fn steps(self) -> (bool, [bool; 2]) {
        match self {
            Self::Identity => (false, [false, false]),
            Self::Rotate90 => (true, [true, false]),
            Self::Rotate180 => (false, [true, true]),
            Self::Rotate270 => (true, [false, true]),
            Self::MirrorLeftRight => (false, [true, false]),
            Self::MirrorTopBottom => (false, [false, true]),
            Self::MirrorDiagonal => (true, [false, false]),
            Self::MirrorAntidiagonal => (true, [true, true]),
        }
    }
}

impl Tree {
    /// Turned or mirrored within its own square.
    pub(super) fn transformed(&self, transform: Transform) -> Tree {
        let (exchanges, [negates_x, negates_y]) = transform.steps();
        let square = |square| {
            let square = if exchanges { leaf::transpose(square) } else { square };
            let square = if negates_x { leaf::mirror_left_right(square) } else { square };
            if negates_y { leaf::mirror_top_bottom(square) } else { square }
        };
        self.rearranged(square, |[nw, ne, sw, se]| {
            let parts = if exchanges { [nw, sw, ne, se] } else { [nw, ne, sw, se] };
            array::from_fn(|part| {
                parts[part ^ usize::from(negates_x) ^ usize::from(negates_y) << 1]
            })
        })
    }
}
