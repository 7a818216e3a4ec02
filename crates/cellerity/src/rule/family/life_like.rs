//! Birth and survival by the number of live neighbours: `B3/S23`.

/// Bit `n` of each set stands for `n` live neighbours.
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
