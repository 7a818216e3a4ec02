//! The stochastic Rock-Paper-Scissors lattice of Reichenbach, Mobilia and Frey (Nature 448, 2007),
//! and its relatives.
//!
//! A [`Model`] says what can happen between two neighbouring sites, and how often. A [`Lattice`] is one run
//! of it, and a [`Run`] samples a lattice and can be saved on the way. A [`Sweep`] makes many runs, at the
//! sizes and mobilities of a [`Plan`], and counts those that lose their diversity. A seed gives the same run
//! on every machine, with any [`Options`](crate::Options).
//!
//! ```
//! use cellerity::Options;
//! use cellerity::ecology::{Lattice, Model, Movement};
//!
//! let mut model = Model::default();
//! model.movement = Movement::Mobility(vec![1e-2]);
//! let mut lattice = Lattice::new(&model, 30, 30, 1, &Options::default())?;
//! lattice.advance_to(900.0)?;
//! assert_eq!(lattice.survivors(), 1);
//! # Ok::<(), cellerity::Error>(())
//! ```

// Layer 10: it may use `format`, `jobs` and the layers below those. It uses none of the engines, since
// random sequential updates leave nothing to do for many cells at once. A site is a byte.
//
// `process` says in plain code what a step does, and is the reference for `vectorised`. Lattices that shared
// their choice of sites could be stepped far faster, one in each lane of a vector, but their outcomes would
// be correlated and the confidence intervals wrong. So every run is stepped alone.

mod clock;
mod count;
mod group;
mod lattice;
mod model;
mod pattern_file;
mod process;
mod random;
mod record;
mod run;
mod sweep;
mod table;
mod time;
mod vectorised;

pub use lattice::Lattice;
pub use model::{Model, Movement, Predation};
pub use run::{Run, Schedule};
pub use sweep::{Plan, Point, Sweep};
pub use time::{Time, sample_times};
