//! The dense engine: every cell, every generation, in place, one cell in each lane of a vector.
//!
//! The board is cut into as many *sub-boards* as a vector has lanes, and each vector holds the same
//! cell of every sub-board. A neighbour is then simply another vector, with no shifting. One row
//! of all the sub-boards is a *line*; the lines are shared among threads in *bands*.
//!
//! ```text
//!  a board cut 2 x 2        a line: ghost, cells, ghost     a band
//!  +-------+-------+                                        | halo  |
//!  | a b c | d e f |        lane 0:   f | a b c | d         | line  |
//!  | . . . | . . . |        lane 1:   c | d e f | a         | line  |
//!  +-------+-------+        lane 2:   l | g h i | j         |  ...  |
//!  | g h i | j k l |        lane 3:   i | j k l | g         | halo  |
//!  | . . . | . . . |                (on a torus)
//!  +-------+-------+
//! ```
//!
//! Cells move between lanes only at the rims of the sub-boards: into a *ghost* vector at each end
//! of a line, and into *halo* lines above and below a band. With halos several lines deep, a band
//! takes that many generations in one *pass* through the cache.

mod band;
mod batch;
mod board;
mod cycles;
mod engine;
mod growing;
mod lanes;
mod layout;
mod line;
mod plan;
mod seam;
mod step;
mod survey;
#[cfg(test)]
mod tests;
mod transfer;

pub(super) use batch::evolve_batch;
pub(super) use engine::Dense;
