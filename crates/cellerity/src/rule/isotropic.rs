//! An isotropic rule as one word, which is far cheaper to make and to print than a [`Rule`].

use std::fmt;

use super::family::hensel::{SHAPES, shape_of};
use super::family::local::{Block, CENTRE};
use super::notation::write_half;
use super::{Family, LifeLike, Rule};

/// The first bit of each count of neighbours: 0 to 8 for birth, and then 0 to 8 for survival.
const STARTS: [u32; 19] = {
    let (mut starts, mut count) = ([0; 19], 0);
    while count < 18 {
        let letters = SHAPES[count % 9].len() as u32;
        starts[count + 1] = starts[count] + if letters == 0 { 1 } else { letters };
        count += 1;
    }
    starts
};

/// An isotropic two-state rule of range 1. It has a bit for each of the 102 *transitions* that leaves a cell
/// alive, from `B0` and `B1c` at the bottom to `S8` at the top.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Isotropic(pub(crate) u128);

impl Isotropic {
    /// Every transition.
    pub(crate) const ALL: u128 = (1 << STARTS[18]) - 1;

    /// `None` if the rule is of another kind. Its topology is left out.
    pub(crate) fn of(rule: &Rule) -> Option<Self> {
        let Ok(Family::Local(rule)) = rule.family() else { return None };
        let living = (0..512).filter(|&block| rule.lives(block));
        (rule.states == 2 && rule.is_isotropic())
            .then(|| Isotropic(living.fold(0, |all, block| all | Self::bit(block))))
    }

    /// The transition that decides the middle of a block.
    pub(crate) fn bit(block: Block) -> u128 {
        let half = if block & CENTRE == 0 { 0 } else { 9 };
        1 << (STARTS[half + (block & !CENTRE).count_ones() as usize] + shape_of(block) as u32)
    }

    /// The transitions of each count, from `B0` to `B8` and then from `S0` to `S8`.
    pub(crate) fn counts() -> impl Iterator<Item = u128> {
        STARTS.windows(2).map(|pair| (1 << pair[1]) - (1 << pair[0]))
    }

    /// `None` unless it has all of each count or none of it.
    pub(crate) fn as_life_like(self) -> Option<LifeLike> {
        let mut counts = 0u32;
        for (place, all) in Self::counts().enumerate() {
            match self.0 & all {
                0 => {}
                some if some == all => counts |= 1 << place,
                _ => return None,
            }
        }
        Some(LifeLike { birth: counts as u16 & 511, survival: (counts >> 9) as u16 })
    }

    pub(crate) fn to_rule(self) -> Rule {
        self.to_string().parse().expect("it is the rule's canonical spelling")
    }
}

impl fmt::Display for Isotropic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut shapes = [0; 18];
        for ((shapes, all), start) in shapes.iter_mut().zip(Self::counts()).zip(STARTS) {
            *shapes = ((self.0 & all) >> start) as u16;
        }
        for (side, shapes) in ["B", "/S"].into_iter().zip(shapes.chunks(9)) {
            formatter.write_str(side)?;
            write_half(formatter, shapes, |count| SHAPES[count])?;
        }
        Ok(())
    }
}
