//! A fast, exact cellular-automaton engine: Conway's Life, Golly's other rule families and the
//! Rock-Paper-Scissors family, on the infinite plane and on bounded boards. See [`Rule`].
//!
//! ```
//! // Charles Corderman's acorn. A path or an apgcode would open too.
//! let mut universe = cellerity::Universe::open("acorn")?;
//! universe.advance(5206)?;
//! assert_eq!(universe.population(), 633);
//! # Ok::<(), cellerity::Error>(())
//! ```
//!
//! | To | Use | Feature |
//! |---|---|---|
//! | run cells for any number of generations, with progress and cancellation | [`Universe`] | |
//! | run a row under a rule of one dimension | [`Line`], [`evolve_rows`] | |
//! | make a rule of a closure | [`Rule::from_function`] | |
//! | move, turn, crop and combine cells as values | [`Pattern`] | |
//! | step one bounded [`Grid`] or thousands, or a matrix of your own | [`evolve`], [`step_life_in_place`] | |
//! | read and write any [`Format`] | [`PatternFile`], [`PatternReader`] | `files` |
//! | say what a pattern is, and count the objects that it leaves | [`Universe::identify`], [`Universe::census`] | `files` |
//! | find, replace and rewind objects, take a pattern apart, or compare two | [`PatternFile::matches`], [`PatternFile::split`], [`PatternFile::canonical`] | `files` |
//! | take the census of many soups, or of every collision of some objects | [`Search`], [`Collisions`] | `jobs` |
//! | find spaceships, oscillators, still lifes and parents to order | [`find`] | `jobs`, `sat` |
//! | run a pattern under every rule of a range | [`rulespace`] | `jobs` |
//! | run and sweep the stochastic Rock-Paper-Scissors lattice | [`ecology`] | `jobs` |
//! | keep a long job on disk as it goes | [`Checkpoint`] | `jobs` |
//! | draw PNG, SVG, GIF and plots, or the frames of your own viewer | [`Renderer`], [`Raster`] | `render` |
//! | store numbers, rules, patterns and results with serde | | `serde` |
//! | run on a graphics processor, or on MPI ranks | [`EngineKind::Gpu`], [`Cluster`] | `gpu`, `mpi` |
//!
//! All features but `sat`, `gpu` and `mpi` are on by default.
//!
//! A universe can also be read from text, or from any stream:
//!
//! ```
//! use cellerity::{Options, Universe};
//!
//! let acorn = "x = 7, y = 3, rule = B3/S23\nbo$3bo$2o2b3o!";
//! let universe = Universe::read(acorn.as_bytes(), None, &Options::default())?;
//! assert_eq!((universe.cell(0, 0), universe.cell(1, 0)), (0, 1));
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

// docs/architecture.md has the order of these layers.
#[cfg(feature = "files")]
mod analysis;
mod base;
mod cells;
#[cfg(feature = "jobs")]
mod cluster;
mod compile;
#[cfg(feature = "jobs")]
pub mod ecology;
mod engine;
#[cfg(feature = "jobs")]
pub mod find;
#[cfg(feature = "files")]
mod format;
#[cfg(feature = "files")]
mod io;
mod jobs;
mod platform;
#[cfg(feature = "render")]
mod render;
mod rule;
#[cfg(feature = "jobs")]
pub mod rulespace;
#[cfg(feature = "jobs")]
mod search;
mod simd;
mod universe;

pub use base::{
    Coordinate, Count, CutOff, EngineKind, Error, Rect, Requirement, Result, Stops, Topology,
    Warning,
};
pub use cells::{Grid, Metadata, Pattern, Row, Soup, Transform};
pub use engine::Adapter;
pub use jobs::Options;
/// The clock that the library uses. It is the standard library's, except in a browser.
#[doc(no_inline)]
pub use platform::Instant;
#[cfg(feature = "render")]
pub use render::{CellShape, Palette, PictureFormat, Raster, Renderer, Theme};
pub use rule::{NeighbourhoodKind, Rule};
pub use simd::InstructionSet;
pub use universe::{
    Line, Snapshot, Universe, evolve, evolve_from, evolve_rows, evolve_rows_with, evolve_with,
    step_life_in_place,
};
#[cfg(feature = "files")]
pub use {
    analysis::{
        Census, Identity, Limits, Match, Matches, PatternKind, Piece, Split, Target, common_name,
    },
    format::{Format, MatrixParser, PatternFile},
    io::{Destination, PatternReader, built_in_names, named_pattern, open_pattern, pattern_folder},
};
#[cfg(feature = "jobs")]
pub use {
    cluster::Cluster,
    io::{Checkpoint, Parts, Work},
    search::{Collision, Collisions, Search, Symmetry},
};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct ReadmeExamples;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tutorials/rust.md")]
struct TutorialExamples;
