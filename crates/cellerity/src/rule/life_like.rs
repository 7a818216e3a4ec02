//! Birth and survival by the number of live cells among eight neighbours: `B3/S23`.

use std::fmt;

/// Bit `n` of each set stands for `n` live neighbours. Bit 0 of `birth` is never set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LifeLike {
    pub(super) birth: u16,
    pub(super) survival: u16,
}

impl LifeLike {
    pub(crate) const CONWAY: LifeLike = LifeLike { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Whether a cell is alive in the next generation.
    pub(crate) fn lives(self, alive: bool, neighbours: usize) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
    }
}

impl fmt::Display for LifeLike {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (label, alive) in [("B", false), ("/S", true)] {
            formatter.write_str(label)?;
            for count in (0..=8).filter(|&count| self.lives(alive, count)) {
                write!(formatter, "{count}")?;
            }
        }
        Ok(())
    }
}
