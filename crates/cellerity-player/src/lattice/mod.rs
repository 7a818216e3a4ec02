//! A stochastic lattice whose settings change while it runs, as an [`Experiment`], and its page.
//!
//! It may use the modules of the crate but `life`. The command line writes its files through [`csv`]
//! and [`picture`] too, so that they are the same as the page's.

mod archiving;
pub mod csv;
mod document;
mod experiment;
mod page;
pub mod picture;
mod playing;
mod series;
mod settings;

pub use self::document::{Document, Moment};
pub use self::experiment::Experiment;
pub use self::page::LatticePage;
pub use self::settings::{Setting, USUAL_SIDE};
