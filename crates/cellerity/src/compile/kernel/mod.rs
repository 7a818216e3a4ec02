//! Rules as circuits: neighbours in, next state out, one cell in each lane of a vector.
//!
//! A kernel knows nothing of how cells are stored, and an engine nothing of the rule.
//!
//! The commonest rules have a [`Kernel`] that is compiled with the engines. The engine walks along
//! a row and hands over each column of three cells once; the kernel sums it up, and that summary
//! serves the three cells beside which the column stands. Every other rule becomes circuits at run
//! time, which an engine wires to its own memory.
//!
//! The fixed kernels take these gates for each vector of cells, with two inputs or with three: 17 or 8.5 for
//! Conway's rule, 35 or 18 for any other Life-like rule, and 24 or 14 for Rock-Paper-Scissors. In a long
//! run, the dense engine changes to a circuit from `row`, which takes about 21 or 10 for a Life-like rule.

mod adders;
mod block;
mod compiled;
mod conway;
mod counting;
mod diagram;
mod life_like;
mod lookup;
mod margolus;
mod nearby;
mod questions;
mod rock_paper_scissors;
mod row;
mod stages;
mod tabulate;
mod view;

#[cfg(any(feature = "gpu", feature = "sat"))]
pub(crate) use compiled::whole_circuits;
pub(crate) use compiled::{
    CompiledRule, Programs, cached, one_circuit, outside, planes, relative_cost, running_stages,
    stages,
};
pub(crate) use conway::Conway;
pub(crate) use stages::Stages;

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

    fn run_programs(self, programs: &Programs) -> Self::Output;
}
