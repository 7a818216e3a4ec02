//! Which sites meet in a group of draws, as [`Process::meet`] finds them, but in vectors.

use super::process::Process;
use super::random::{GROUP, Row};
use crate::simd::Shorts;

/// Up to so many sites are numbered in 16 bits. If that many are there, no number needs checking.
pub(super) const FEW_SITES: usize = 1 << 16;

/// The number of a site, in reading order.
pub(super) trait SiteIndex: Copy + Default {
    fn of<S: Shorts>(x: S, y: S, width: S) -> [Self; GROUP];
    fn index(self) -> usize;
    /// The states, cut to a length that spares checks if there is one.
    fn reach(states: &mut [u8]) -> &mut [u8];
}

impl SiteIndex for u16 {
    #[inline(always)]
    fn of<S: Shorts>(x: S, y: S, width: S) -> [Self; GROUP] {
        y.low_product(width).add(x).numbers()
    }

    #[inline(always)]
    fn index(self) -> usize {
        self.into()
    }

    #[inline(always)]
    fn reach(states: &mut [u8]) -> &mut [u8] {
        &mut states[..FEW_SITES]
    }
}

impl SiteIndex for u32 {
    #[inline(always)]
    fn of<S: Shorts>(x: S, y: S, width: S) -> [Self; GROUP] {
        let low = y.low_product(width).add(x);
        let has_carried = is_at_least(low, x).xor(S::splat(!0));
        let (low, high) = (low.numbers(), y.high_product(width).sub(has_carried).numbers());
        let mut numbers = [0; GROUP];
        for draw in 0..GROUP {
            numbers[draw] = u32::from(high[draw]) << 16 | u32::from(low[draw]);
        }
        numbers
    }

    #[inline(always)]
    fn index(self) -> usize {
        self as usize
    }

    #[inline(always)]
    fn reach(states: &mut [u8]) -> &mut [u8] {
        states
    }
}

/// The meetings of a group of draws.
#[derive(Default)]
#[repr(C, align(32))]
pub(super) struct Group<N> {
    pub(super) first: [N; GROUP],
    pub(super) second: [N; GROUP],
    /// Where the outcomes of each start in their table.
    pub(super) classes: Row,
}

/// The shape of the lattice, in each of a vector's numbers.
pub(super) struct Geometry<S> {
    sides: [S; 2],
    refused: [S; 2],
    has_eight: S,
    is_closed: S,
}

impl<S: Shorts> Geometry<S> {
    #[inline(always)]
    pub(super) fn new(process: &Process) -> Self {
        let ([across, along], model) = (process.axes, &process.model);
        Geometry {
            sides: [S::splat(across.side), S::splat(along.side)],
            refused: [S::splat(across.refused), S::splat(along.refused)],
            has_eight: S::splat(if model.neighbours == 8 { !0 } else { 0 }),
            is_closed: S::splat(if model.is_periodic { 0 } else { !0 }),
        }
    }

    /// Returns how many draws are kept. In a discarded one, and at a closed edge, a site meets itself.
    /// `IS_USUAL` says that the lattice is a torus with four neighbours.
    #[inline(always)]
    pub(super) fn find_pairs<N: SiteIndex, const IS_USUAL: bool>(
        &self,
        [columns, rows, choices]: [S; 3],
        group: &mut Group<N>,
    ) -> u32 {
        let ([width, height], zero) = (self.sides, S::splat(0));
        let (x, y) = (columns.high_product(width), rows.high_product(height));
        let shortfall = self.refused[0].excess(columns.low_product(width));
        let is_good = shortfall.or(self.refused[1].excess(rows.low_product(height))).equals(zero);

        // The table of partners, in arithmetic. A mask is -1, so the way is counted left and up.
        let is_upright = zero.exceeds(choices);
        let (mut left, mut up) = (is_good.and_not(is_upright), is_good.and(is_upright));
        if !IS_USUAL {
            let is_slanted = zero.exceeds(choices.add(choices)).and(self.has_eight);
            (left, up) = (left.sub(up.and(is_slanted)), up.add(left.and(is_slanted)));
            let is_outside = is_at_least(x.sub(left), width).or(is_at_least(y.sub(up), height));
            let is_blocked = is_outside.and(self.is_closed);
            (left, up) = (left.and_not(is_blocked), up.and_not(is_blocked));
        }
        // A side is below 2^15, so of a place and its images the one on the lattice is the least.
        let (mut other_x, other_y) = (x.sub(left), y.sub(up));
        if !IS_USUAL {
            other_x = other_x.min(other_x.add(width));
        }
        let (other_x, other_y) =
            (other_x.min(other_x.sub(width)), other_y.min(other_y.sub(height)));
        (group.first, group.second) = (N::of(x, y, width), N::of(other_x, other_y, width));
        is_good.count()
    }
}

#[inline(always)]
fn is_at_least<S: Shorts>(numbers: S, least: S) -> S {
    numbers.min(least).equals(least)
}
