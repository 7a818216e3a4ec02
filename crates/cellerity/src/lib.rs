//! A fast, exact cellular-automaton engine: Conway's Life, Golly's other rule families and the
//! Rock-Paper-Scissors family, on the infinite plane and on bounded boards. See [`Rule`].
//!
//! - [`Universe`] runs a pattern file, a [`Soup`] or a [`Grid`], for any number of generations,
//!   with progress and cancellation.
//! - [`Pattern`] is cells as a value, to move, turn, crop and combine. A [`PatternReader`] reads a
//!   [`PatternFile`] in any [`Format`], and the file writes itself.
//! - [`Universe::identify`] says what a pattern is, [`Universe::census`] counts the objects that it
//!   leaves, and a [`Search`] does so for many soups.
//! - A [`Renderer`] draws a universe as PNG or SVG, or its run as a GIF or a plot. For a viewer of your
//!   own, take a [`Snapshot`] and ask it for a [`Raster`].
//! - [`ecology`] is the stochastic Rock-Paper-Scissors lattice, with sweeps over its mobility.
//! - A [`Checkpoint`] keeps a long job on disk as it goes.
//! - The features `gpu` and `mpi` add [`EngineKind::Gpu`] and [`Cluster`].
//! - [`evolve`] steps one bounded [`Grid`], or thousands side by side.
//! - [`step_life_in_place`] steps a matrix of your own.
//!
//! ```
//! use cellerity::{Options, Universe};
//!
//! // Charles Corderman's acorn.
//! let acorn = "x = 7, y = 3, rule = B3/S23\nbo$3bo$2o2b3o!";
//! let mut universe = Universe::read(acorn.as_bytes(), None, &Options::default())?;
//! universe.advance(5206)?;
//! assert_eq!(universe.population(), 633);
//! # Ok::<(), cellerity::Error>(())
//! ```
//!
//! The engine is chosen as the run goes, so a regular pattern can be taken to any generation:
//!
//! ```
//! use cellerity::{Count, Options, Universe};
//!
//! let gun = cellerity::named_pattern("gosper-gun").expect("it is built in").parse()?;
//! let mut universe = Universe::from_pattern_file(&gun, &Options::default())?;
//! universe.advance("1e18".parse::<Count>()?)?;
//! assert_eq!(universe.population(), 166_666_666_666_666_713);
//! # Ok::<(), cellerity::Error>(())
//! ```
//!
//! A board that has settled answers for any generation at once:
//!
//! ```
//! use cellerity::{Count, Options, Soup, Universe};
//!
//! let soup = Soup::new(100, 100)?.with_seed(42);
//! let mut universe = Universe::from_soup(&soup, &"B3/S23:P100,100".parse()?, &Options::default())?;
//! universe.advance("1e30".parse::<Count>()?)?;
//! universe.write_rle(std::io::stdout())?;
//! # Ok::<(), cellerity::Error>(())
//! ```

// What only a higher layer calls is unused when that layer is left out.
#![cfg_attr(not(all(feature = "jobs", feature = "render")), allow(dead_code, unused_imports))]

// Each layer uses only those before it; see docs/architecture.md.
mod base;

mod platform;
mod simd;

mod cells;

mod rule;

mod compile;

#[cfg(feature = "files")]
mod format;

mod jobs;

mod engine;

mod universe;

#[cfg(feature = "files")]
mod analysis;
#[cfg(feature = "jobs")]
pub mod ecology;

#[cfg(feature = "jobs")]
mod search;

#[cfg(feature = "files")]
mod io;
#[cfg(feature = "render")]
mod render;

#[cfg(feature = "jobs")]
mod cluster;

pub use base::{
    Coordinate, Count, CutOff, EngineKind, Error, Rect, Requirement, Result, Stops, Topology,
    Warning,
};
pub use cells::{Grid, Metadata, Pattern, Soup, Transform};
pub use engine::Adapter;
pub use jobs::Options;
#[cfg(feature = "render")]
pub use render::{Palette, PictureFormat, Raster, Renderer, Theme};
pub use rule::Rule;
pub use simd::InstructionSet;
pub use universe::{Snapshot, Universe, evolve, evolve_with, step_life_in_place};
#[cfg(feature = "files")]
pub use {
    analysis::{Census, Identity, Limits, PatternKind, common_name},
    format::{Format, PatternFile},
    io::{Destination, PatternReader, built_in_names, named_pattern, open_pattern},
};
#[cfg(feature = "jobs")]
pub use {
    cluster::Cluster,
    io::{Checkpoint, Parts, Work},
    search::{Search, Symmetry},
};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct ReadmeExamples;
