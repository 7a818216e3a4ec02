//! What stands for the GPU engine in a build without it.

use super::{Engine, Run, Windowed};
use crate::adapter::Adapter;
use crate::error::{Error, Result};
use crate::options::Options;
use crate::rule::Rule;

fn absence() -> Error {
    Error::Device(
        "this build has no GPU engine; the Python package has one, and so has a build with \
         --features gpu"
            .into(),
    )
}

pub(crate) fn adapters() -> Option<Vec<Adapter>> {
    None
}

pub(crate) fn chosen_adapter() -> Result<Adapter> {
    Err(absence())
}

pub(super) fn check(_: &Rule) -> Result<()> {
    Err(absence())
}

pub(super) fn create_empty(_: &Rule, _: &Options) -> Result<Box<dyn Windowed>> {
    Err(absence())
}

#[derive(Default)]
pub(crate) struct Offload;

impl Offload {
    pub(crate) fn advance(
        &mut self,
        engine: &mut Box<dyn Engine>,
        run: &mut Run,
        _: &Rule,
        _: &Options,
    ) -> Result<()> {
        engine.advance(run)
    }
}
