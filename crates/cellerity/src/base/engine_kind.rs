//! The names of the engines and of what they require, which options and errors both use.

use super::{Error, named_variants};

/// A way of storing and stepping cells. All give the same cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever suits the job. It measures as it goes, and may change engines in mid-run.
    #[default]
    Auto,
    /// One cell at a time, written to be checked by eye. It is slow, and takes no short cuts.
    Reference,
    /// Hundreds of cells in each instruction, in place, on every core.
    Dense,
    /// Only the parts that are changing, in small tiles. Empty space costs nothing.
    Tiles,
    /// Gosper's HashLife: each different square is worked out once. A regular pattern can be taken
    /// to any generation. It runs ranges up to 8, on the infinite plane or on a torus whose sides are
    /// powers of two.
    HashLife,
    /// HashLife that keeps apart streams of spaceships which pass each other, as in Goucher's
    /// StreamLife. It runs only Conway's rule on the infinite plane.
    StreamLife,
    /// A bounded plane or a torus on a graphics processor, or on software that stands in for one.
    /// It needs the crate's feature `gpu`.
    Gpu,
}

named_variants! {
    EngineKind, "an engine", Auto = "auto", Reference = "reference", Dense = "dense", Tiles = "tiles",
    HashLife = "hashlife", StreamLife = "streamlife", Gpu = "gpu"
}

impl EngineKind {
    /// Every kind, whether or not this build has it.
    pub fn all() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied()
    }
}

/// What an engine can require of a job. [`Error::Unsupported`] names the one that was not met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Requirement {
    /// The rule's definition is known, and has a meaning on its board.
    RunnableRule,
    /// The rule is Conway's.
    Life,
    /// The rule has range 1.
    RangeOne,
    /// The rule has a range of at most 16.
    ShortRange,
    /// The rule has a range of at most 8, or of at most 4 if its step depends on whether the generation is odd.
    HashableRange,
    /// If the rule tells odd columns or rows from even ones, as on a triangular grid, a torus has even sides.
    EvenSides,
    /// The rule's states, with one for the outside of a closed edge, fit in eight bits.
    FewStates,
    /// The rule's circuit is small enough to compile.
    SmallCircuit,
    /// The board is the infinite plane.
    InfinitePlane,
    /// If the board has edges, it is a torus with no shift, and its sides are powers of two.
    PowerOfTwoTorus,
    /// The board has edges.
    BoundedBoard,
    /// The board is a plane or a torus with two finite sides, and with no shift or twist.
    PlainEdges,
    /// The pattern is at most 10^18 cells wide and high.
    SmallExtent,
    /// The background of an infinite line is of one state, which comes to a period of 1 or 2.
    UniformBackground,
    /// The job runs in one process, and not on a cluster.
    OneProcess,
}

impl Requirement {
    /// The error for a job that `engine` cannot run, because it does not meet this requirement.
    pub(crate) fn unmet(self, engine: EngineKind, cause: impl ToString) -> Error {
        Error::Unsupported { engine, requirement: self, cause: cause.to_string() }
    }
}
