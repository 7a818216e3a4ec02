//! Rules in which the live cells of a 3 x 3 block decide whether its middle cell lives: Life-like,
//! isotropic, MAP, elementary and Generations rules.

use super::Background;

/// The cells of a 3 x 3 block, a bit each, in reading order from the lowest bit up.
pub(crate) type Block = u16;

pub(crate) const CENTRE: Block = 0b000_010_000;
pub(crate) const MOORE: Block = 0b111_101_111;
/// The neighbours on a hexagonal grid: all but the north-east and the south-west.
pub(crate) const HEXAGONAL: Block = 0b110_101_011;
pub(crate) const VON_NEUMANN: Block = 0b010_101_010;

/// How far a place of the block is right of and below its middle.
pub(crate) fn offset_of(place: usize) -> [i32; 2] {
    [place as i32 % 3 - 1, place as i32 / 3 - 1]
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Local {
    /// A bit for each block.
    outcomes: [u64; 8],
    pub(crate) neighbours: Block,
    /// A live cell that does not survive goes through those from 2 up, and cannot be born meanwhile.
    pub(crate) states: usize,
}

impl Local {
    /// `lives` is shown only the centre and `neighbours`.
    pub(crate) fn new(neighbours: Block, states: usize, lives: impl Fn(Block) -> bool) -> Self {
        let mut outcomes = [0; 8];
        for block in 0..512 {
            outcomes[usize::from(block / 64)] |=
                u64::from(lives(block & (neighbours | CENTRE))) << (block % 64);
        }
        Local { outcomes, neighbours, states }
    }

    /// Whether the middle of a block of true cells lives.
    pub(crate) fn lives(&self, block: Block) -> bool {
        self.outcomes[usize::from(block / 64)] >> (block % 64) & 1 == 1
    }

    /// Whether the middle of a block of stored cells is stored as alive, after a generation of this parity.
    pub(crate) fn stored_lives(&self, block: Block, phase: usize) -> bool {
        let [before, after] = self.background().inverts(phase);
        self.lives(if before { block ^ 511 } else { block }) != after
    }

    pub(crate) fn background(&self) -> Background {
        Background::of(self.lives(0), self.lives(511))
    }

    pub(crate) fn is_isotropic(&self) -> bool {
        let moved =
            |block: Block, to: fn(u16) -> u16| (0..9).map(|at| (block >> at & 1) << to(at)).sum();
        let mirrors: [fn(u16) -> u16; 2] = [|at| at % 3 * 3 + at / 3, |at| at / 3 * 3 + 2 - at % 3];
        (0..512).all(|block| {
            mirrors.iter().all(|&to| self.lives(moved(block, to)) == self.lives(block))
        })
    }

    /// The counts at which `lives` holds, if nothing but the count of neighbours matters to it.
    pub(crate) fn counts_of(&self, lives: impl Fn(Block) -> bool) -> Option<LifeLike> {
        let count = |block: Block| (block & self.neighbours).count_ones() as usize;
        let mut rule = LifeLike { birth: 0, survival: 0 };
        for block in (0..512).filter(|&block| lives(block)) {
            *(if block & CENTRE == 0 { &mut rule.birth } else { &mut rule.survival }) |=
                1 << count(block);
        }
        let agrees = |block| rule.lives(block & CENTRE != 0, count(block)) == lives(block);
        (0..512).all(agrees).then_some(rule)
    }
}

/// Birth and survival by count, as in `B3/S23`. Bit `n` of each set stands for `n` live neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LifeLike {
    pub(crate) birth: u16,
    pub(crate) survival: u16,
}

impl LifeLike {
    pub(crate) const CONWAY: LifeLike = LifeLike { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Whether a cell is alive in the next generation.
    pub(crate) fn lives(self, alive: bool, neighbours: usize) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}
