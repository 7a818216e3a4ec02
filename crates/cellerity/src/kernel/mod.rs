//! Rules as circuits: neighbours in, next state out, one cell in each lane of a vector.
//!
//! A kernel knows nothing of how cells are stored, and an engine nothing of the rule. The engine
//! walks along a row and hands over each column of three cells once; the kernel sums it up, and
//! that summary serves the three cells beside which the column stands.

mod conway;
mod life_like;
mod rock_paper_scissors;
mod tally;

pub(crate) use conway::Conway;
use life_like::LifeLikeKernel;
use rock_paper_scissors::RockPaperScissors;

use crate::rule::{Family, LifeLike};
use crate::simd::Vector;

/// A rule of radius one whose states take `PLANES` bits. Vector `p` of a `[V; PLANES]` holds bit
/// `p` of each lane's state. Every method must be `#[inline(always)]`.
pub(crate) trait Kernel<const PLANES: usize>: Copy + Send + Sync {
    /// The state to put beyond a closed edge: one that has no effect on its neighbours.
    const OUTSIDE: u8;

    /// What the rule needs to know about three cells, one above the other.
    type Column<V: Vector>: Copy;

    /// Memory that [`Kernel::next`] keeps between calls.
    type Scratch<V: Vector>;

    fn scratch<V: Vector>() -> Self::Scratch<V>;

    fn column<V: Vector>(cells: [[V; PLANES]; 3]) -> Self::Column<V>;

    /// The next states of the middle cells of the two inner columns. Taking two at a time lets
    /// them share the gates that combine those columns.
    fn next<V: Vector>(
        &self,
        columns: [Self::Column<V>; 4],
        scratch: &mut Self::Scratch<V>,
    ) -> [[V; PLANES]; 2];
}

/// Work that is written once and compiled for every kernel.
pub(crate) trait KernelJob {
    type Output;

    fn run<const PLANES: usize, K: Kernel<PLANES>>(self, kernel: K) -> Self::Output;
}

/// The kernel for a rule that is known only at run time.
#[derive(Clone, Copy)]
pub(crate) enum CompiledRule {
    Conway,
    LifeLike(LifeLikeKernel),
    RockPaperScissors,
}

impl CompiledRule {
    pub(crate) fn new(family: Family) -> Self {
        match family {
            Family::LifeLike(LifeLike::CONWAY) => Self::Conway,
            Family::LifeLike(rule) => Self::LifeLike(LifeLikeKernel::new(rule)),
            Family::RockPaperScissors => Self::RockPaperScissors,
        }
    }

    pub(crate) fn run<J: KernelJob>(&self, job: J) -> J::Output {
        match *self {
            Self::Conway => job.run(Conway),
            Self::LifeLike(kernel) => job.run(kernel),
            Self::RockPaperScissors => job.run(RockPaperScissors),
        }
    }
}
