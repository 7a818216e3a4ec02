//! A lattice, how it was made and how it has fared. A change that fails leaves it as it was.

use std::ops::ControlFlow;
use std::sync::Arc;

use anyhow::Result;
use cellerity::ecology::{Lattice, Model};
use cellerity::{Error, Options};
use serde_json::Value;

use super::STRIDES;
use super::history::History;
use super::recipe::{Recipe, Setting};
use crate::commands::ecology::start_args::{StartArgs, USUAL_SIDE};

#[derive(Clone)]
pub(crate) struct Experiment {
    recipe: Recipe,
    options: Options,
    lattice: Lattice,
    history: History,
}

impl Experiment {
    /// That of `ecology run` without flags.
    pub(crate) fn usual() -> Result<Self> {
        let (model, size) = (Model::default(), [USUAL_SIDE; 2]);
        Self::new(Recipe { model, size, seed: 0, given_states: None }, Options::default())
    }

    pub(in crate::commands::ecology) fn from_args(
        args: &StartArgs,
        options: Options,
    ) -> Result<Self> {
        let start = args.lattice(None, || Ok(0), &options)?;
        let recipe = Recipe {
            model: start.model().clone(),
            size: [start.width(), start.height()],
            seed: start.seed(),
            given_states: args.pattern.is_some().then(|| Arc::from(start.states())),
        };
        Self::new(recipe, options)
    }

    fn new(recipe: Recipe, options: Options) -> Result<Self> {
        let lattice = recipe.lattice(&options)?;
        check_pace(&lattice)?;
        Ok(Experiment { history: History::new(&lattice), recipe, options, lattice })
    }

    pub(crate) fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    pub(crate) fn history(&self) -> &History {
        &self.history
    }

    /// The text of each [`Setting`], by its name.
    pub(crate) fn settings(&self) -> Value {
        self.recipe.texts(&self.lattice)
    }

    /// Whether all sites are alike, so that nothing more can happen.
    pub(super) fn is_over(&self) -> bool {
        self.lattice.counts().contains(&(self.lattice.states().len() as u64))
    }

    /// With the present rates.
    pub(super) fn restart(&mut self) -> Result<()> {
        *self = Self::new(self.recipe.clone(), self.options.clone())?;
        Ok(())
    }

    /// A rate acts on the lattice as it is. Anything else starts it again.
    pub(super) fn set(&mut self, setting: Setting, text: &str) -> Result<()> {
        let recipe = self.recipe.with(setting, text)?;
        if setting.is_a_rate() {
            let mut lattice = self.lattice.clone();
            lattice.set_model(&recipe.model)?;
            check_pace(&lattice)?;
            self.history.note_rates(&lattice);
            (self.recipe, self.lattice) = (recipe, lattice);
        } else {
            *self = Self::new(recipe, self.options.clone())?;
        }
        Ok(())
    }

    /// Goes on to `goal`, unless told to stop on the way. Says whether it got there.
    pub(super) fn advance(
        &mut self,
        goal: f64,
        mut must_stop: impl FnMut() -> bool,
    ) -> Result<bool> {
        let watch =
            |_| if must_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let has_arrived =
            match self.lattice.advance_to_with(goal.max(self.lattice.time()), None, watch) {
                Ok(()) => true,
                Err(Error::Cancelled) => false,
                Err(error) => return Err(error.into()),
            };
        self.history.add(&self.lattice);
        Ok(has_arrived)
    }
}

/// Refuses rates so high that a frame would have more steps than can be counted.
fn check_pace(lattice: &Lattice) -> Result<()> {
    Ok(lattice.check_time(lattice.time() + STRIDES[STRIDES.len() - 1])?)
}
