//! The symmetries that a find can be asked to have, and those that a rule has.

use crate::analysis::orbit::{Turn, turns};
use crate::base::named_variants;
use crate::cells::Transform::{self, *};
use crate::rule::family::local::{CENTRE, MOORE, VON_NEUMANN};
use crate::rule::{Family, Period};

/// What every phase of a find is to have. It is about the centre of the box, and the names from `C2` on are those of
/// Logic Life Search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Symmetry {
    /// `none`, `C1` or `asymmetric`: any pattern, symmetric or not.
    #[default]
    None,
    /// `odd`: a mirror along a ship's heading, or else upright, through a line of cells.
    Odd,
    /// `even`: that mirror, between two lines of cells.
    Even,
    /// `gutter`: as `odd`, and the line stays empty.
    Gutter,
    /// `C2`: a half turn.
    HalfTurn,
    /// `C4`: a quarter turn.
    QuarterTurn,
    /// `D2|`: left and right are mirror images.
    LeftRight,
    /// `D2-`: top and bottom are.
    TopBottom,
    /// `D2\`: a mirror from the top left to the bottom right.
    Diagonal,
    /// `D2/`: a mirror from the bottom left to the top right.
    Antidiagonal,
    /// `D4+`: both mirrors along the axes.
    BothAxes,
    /// `D4X`: both diagonal mirrors.
    BothDiagonals,
    /// `D8`: all four mirrors.
    Square,
}

named_variants!(
    Symmetry,
    "a symmetry",
    None = "none" | "C1" | "asymmetric",
    Odd = "odd",
    Even = "even",
    Gutter = "gutter",
    HalfTurn = "C2",
    QuarterTurn = "C4",
    LeftRight = "D2|",
    TopBottom = "D2-",
    Diagonal = "D2\\",
    Antidiagonal = "D2/",
    BothAxes = "D4+",
    BothDiagonals = "D4X",
    Square = "D8"
);

impl Symmetry {
    /// Whether it is `odd`, `even` or `gutter`.
    pub(super) fn follows_heading(self) -> bool {
        matches!(self, Self::Odd | Self::Even | Self::Gutter)
    }

    /// The axis that [such a mirror](Self::follows_heading) reverses, for what moves so.
    pub(super) fn axis_across([right, down]: [i64; 2]) -> usize {
        usize::from(right != 0 && down == 0)
    }

    /// Its group, without the identity.
    pub(super) fn turns(self, displacement: [i64; 2]) -> Vec<Turn> {
        let group: &[Transform] = match self {
            Self::None => &[],
            Self::Odd | Self::Even | Self::Gutter => {
                &[[MirrorLeftRight, MirrorTopBottom][Self::axis_across(displacement)]]
            }
            Self::HalfTurn => &[Rotate180],
            Self::QuarterTurn => &[Rotate90, Rotate180, Rotate270],
            Self::LeftRight => &[MirrorLeftRight],
            Self::TopBottom => &[MirrorTopBottom],
            Self::Diagonal => &[MirrorDiagonal],
            Self::Antidiagonal => &[MirrorAntidiagonal],
            Self::BothAxes => &[MirrorLeftRight, MirrorTopBottom, Rotate180],
            Self::BothDiagonals => &[MirrorDiagonal, MirrorAntidiagonal, Rotate180],
            Self::Square => &Transform::ALL[1..],
        };
        group.iter().map(|&transform| transform.into()).collect()
    }
}

/// Every way to turn cells that the rule is known not to tell apart, the identity first. A census needs all of the
/// square's or the hexagon's, but here a rule may have only some, or be a table whose cases have to be tried.
pub(super) fn turns_of(family: &Family) -> Vec<Turn> {
    const MOST_CASES: u32 = 1 << 21;
    let (mut kept, stencil) = (turns(family), family.stencil());
    let states = if family.has_plain_blocks() { 2 } else { family.states() as u32 };
    let places = match family {
        Family::File(file) if file.neighbours & !VON_NEUMANN == 0 => VON_NEUMANN | CENTRE,
        _ => MOORE | CENTRE,
    };
    let is_small = states.checked_pow(places.count_ones()).is_some_and(|cases| cases <= MOST_CASES);
    if kept.len() == 1 && is_small && stencil.is_nearby() && stencil.period == Period::Cell {
        for turn in Transform::ALL[1..].iter().map(|&transform| Turn::from(transform)) {
            let follows = kept.iter().any(|one| kept.iter().any(|&other| one.then(other) == turn));
            kept.extend((follows || turn.keeps(family, states, places)).then_some(turn));
        }
    }
    kept
}
