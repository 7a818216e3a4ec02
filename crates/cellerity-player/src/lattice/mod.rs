//! A stochastic lattice whose settings change while it runs, as an [`Experiment`], and its page.
//!
//! It may use `text`, `player` and `protocol`. The command line writes its files through [`csv`]
//! and [`picture`] too, so that they are the same as the page's.

pub mod csv;
mod experiment;
mod page;
pub mod picture;
mod playing;
mod series;
mod settings;

pub use self::experiment::Experiment;
pub use self::page::LatticePage;
pub use self::settings::Setting;
