//! A lattice that is changed while it is watched. It knows nothing of pages or sockets.

mod experiment;
mod history;
mod player;
mod recipe;

pub(crate) use self::experiment::Experiment;
pub(crate) use self::player::{Player, STRIDES, Session};
pub(crate) use self::recipe::Setting;
