//! What stands for the GPU engine in a build without it.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::{Adapter, Fillable};
use crate::base::{Error, Result};
use crate::jobs::Options;
use crate::rule::Rule;

pub(super) type Opener = fn() -> Result<Adapter>;
pub(super) use {chosen_adapter as open_any, chosen_adapter as open_real};

fn absent<T>() -> Result<T> {
    let cause = "this build has no GPU engine; the Python package has one, and so has a build with \
                 --features gpu";
    Err(Error::Device(cause.into()))
}

pub(super) fn adapters() -> Option<Vec<Adapter>> {
    None
}

pub(super) fn chosen_adapter() -> Result<Adapter> {
    absent()
}

pub(super) fn gates(_: &Rule) -> Result<usize> {
    absent()
}

pub(super) fn create(
    _: Opener,
    _: Arc<Mutex<Duration>>,
    _: &Rule,
    _: &Options,
) -> Result<Box<dyn Fillable>> {
    absent()
}
