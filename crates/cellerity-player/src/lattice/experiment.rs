//! A lattice, how it was made and how it has fared.

use std::sync::Arc;

use anyhow::Result;
use cellerity::Options;
use cellerity::ecology::Lattice;

use super::playing::LONGEST_STEP;
use super::series::Series;
use super::settings::{Setting, Settings};

/// A lattice with its settings and its densities so far.
///
/// A clone shares the sites, so an experiment serves as its own snapshot.
#[derive(Clone)]
pub struct Experiment {
    pub(super) settings: Arc<Settings>,
    pub(super) lattice: Arc<Lattice>,
    pub(super) series: Arc<Series>,
    /// Whether the user has changed any sites, which no file then has.
    pub(super) is_painted: bool,
    pub(super) options: Options,
}

impl Experiment {
    /// The lattice of `cellerity ecology serve` without flags.
    pub fn usual(options: Options) -> Result<Self> {
        Self::new(Settings::default(), options)
    }

    /// Starts at random, from the model, size and seed of `start`.
    pub fn random(start: &Lattice, options: Options) -> Result<Self> {
        Self::new(Settings::of(start), options)
    }

    /// Starts from the very sites of `start`, and restarts from them too until a setting calls for a
    /// random start.
    pub fn from_sites(start: &Lattice, options: Options) -> Result<Self> {
        let given_states = Some(start.states().into());
        Self::new(Settings { given_states, ..Settings::of(start) }, options)
    }

    pub(super) fn new(settings: Settings, options: Options) -> Result<Self> {
        let lattice = settings.lattice(&options)?;
        Self::going_on(settings, lattice, options)
    }

    /// Goes on from `lattice`, whose past is not known.
    pub(super) fn going_on(settings: Settings, lattice: Lattice, options: Options) -> Result<Self> {
        settings.check_size()?;
        check_rates(&lattice)?;
        let (series, settings, lattice) =
            (Series::new(&lattice).into(), settings.into(), lattice.into());
        Ok(Experiment { settings, lattice, series, is_painted: false, options })
    }

    /// The sites as they are now.
    pub fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    /// At time 0, with the present rates.
    pub(super) fn restarted(&self) -> Result<Self> {
        Self::new(Settings::clone(&self.settings), self.options.clone())
    }

    /// With a setting changed to `text`, as its flag would take it; `None` if that is no change. A rate acts on
    /// the lattice as it is, and anything else starts it again.
    pub(super) fn with(&self, setting: &Setting, text: &str) -> Result<Option<Self>> {
        let settings = self.settings.with(setting, text)?;
        if settings == *self.settings {
            return Ok(None);
        } else if !setting.is_a_rate() {
            return Self::new(settings, self.options.clone()).map(Some);
        }
        let mut lattice = self.lattice().clone();
        lattice.set_model(&settings.model)?;
        check_rates(&lattice)?;
        Ok(Some(self.changed_to(settings, lattice)))
    }

    /// With some sites in `state`. What is painted at time 0 is part of the start.
    pub(super) fn painted(&self, sites: &[usize], state: u8) -> Result<Self> {
        let (mut settings, mut lattice) = (Settings::clone(&self.settings), self.lattice().clone());
        lattice.set_states(sites, state)?;
        if lattice.time() == 0.0 {
            (settings.model.densities, settings.model.single) = (None, None);
            settings.given_states = Some(lattice.states().into());
            lattice = settings.lattice(&self.options)?;
        }
        Ok(Experiment { is_painted: true, ..self.changed_to(settings, lattice) })
    }

    fn changed_to(&self, settings: Settings, lattice: Lattice) -> Self {
        let mut next =
            Experiment { settings: settings.into(), lattice: lattice.into(), ..self.clone() };
        Arc::make_mut(&mut next.series).note_rates(&next.lattice);
        next
    }

    /// This experiment, once it has run on to `lattice`.
    pub(super) fn advanced_to(&self, lattice: Lattice) -> Self {
        let mut later = Experiment { lattice: Arc::new(lattice), ..self.clone() };
        Arc::make_mut(&mut later.series).add(&later.lattice);
        later
    }
}

/// Refuses rates so high that a frame would have more steps than can be counted.
fn check_rates(lattice: &Lattice) -> Result<()> {
    Ok(lattice.check_time(lattice.time() + LONGEST_STEP)?)
}
