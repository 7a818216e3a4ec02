//! What stands for the solver in a build without it.

use super::Query;
use super::method::Method;
use crate::base::{Error, Result};

fn absent() -> Error {
    Error::Invalid("this search needs the SAT solver; build Cellerity with the feature sat".into())
}

pub(super) fn check() -> Result<()> {
    Err(absent())
}

pub(super) fn method(_: &Query) -> Result<Box<dyn Method>> {
    Err(absent())
}
