//! A document in an [`Archive`]. Its lattices are checkpoints, so each goes on site for site.

use std::collections::VecDeque;
use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use cellerity::Options;
use cellerity::ecology::{Lattice, Run, Schedule, Time};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::settings::Settings;
use super::{Document, Experiment};
use crate::archive::{Archivable, Archive};
use crate::undo::{UndoStack, Undoable};

#[derive(Serialize, Deserialize)]
pub(crate) struct StoredExperiment {
    lattice: u64,
    series: u64,
    /// A checkpoint does not say whether they are the model's usual ones.
    densities: Option<Vec<f64>>,
    given_states: Option<u64>,
    is_painted: bool,
}

pub(super) fn write_checkpoint(lattice: &Lattice, output: impl Write) -> Result<()> {
    let mut schedule = Schedule::default();
    schedule.time = Time::Units(lattice.time());
    Ok(Run::new(lattice.clone(), schedule, &Options::default())?.write(output)?)
}

pub(super) fn read_checkpoint(bytes: &[u8], options: &Options) -> Result<Lattice> {
    Ok(Run::read(bytes, options)?.lattice().clone())
}

impl Archivable for Document {
    fn store(&self, archive: &mut Archive) -> Result<Value> {
        Ok(serde_json::to_value(self.undo.store(&self.now, archive)?)?)
    }

    fn load(stored: Value, archive: &mut Archive) -> Result<Self> {
        let (now, undo) = UndoStack::load(serde_json::from_value(stored)?, archive)?;
        Ok(Document { now, undo })
    }

    fn is_drawn(&self) -> bool {
        self.undo.past().chain([&self.now]).any(|experiment| experiment.is_painted)
    }
}

impl Undoable for Experiment {
    type Stored = StoredExperiment;

    fn compacted(&self) -> Self {
        self.clone()
    }

    /// A site takes a few bytes in the lists of either method.
    fn bytes(experiments: &VecDeque<Self>) -> u64 {
        experiments.iter().map(|experiment| 8 * experiment.lattice.states().len() as u64).sum()
    }

    fn store(&self, archive: &mut Archive) -> Result<StoredExperiment> {
        let Experiment { settings, lattice, series, is_painted, .. } = self;
        let given_states = settings.given_states.as_ref();
        Ok(StoredExperiment {
            lattice: archive.blob_of(lattice, |output| write_checkpoint(lattice, output))?,
            series: archive.blob_of(series, |output| Ok(serde_json::to_writer(output, series)?))?,
            densities: settings.model.densities.clone(),
            given_states: given_states
                .map(|states| archive.blob_of(states, |output| Ok(output.write_all(states)?)))
                .transpose()?,
            is_painted: *is_painted,
        })
    }

    fn load(stored: StoredExperiment, archive: &mut Archive) -> Result<Self> {
        let lattice: Arc<Lattice> = archive.value_of(stored.lattice, |bytes, options| {
            Ok(read_checkpoint(bytes, options)?.into())
        })?;
        let series =
            archive.value_of(stored.series, |bytes, _| Ok(serde_json::from_slice(bytes)?))?;
        let mut settings = Settings::of(&lattice);
        settings.model.densities = stored.densities;
        settings.given_states = (stored.given_states)
            .map(|number| archive.value_of(number, |bytes, _| Ok(bytes.into())))
            .transpose()?;
        let (settings, options) = (settings.into(), archive.options.clone());
        Ok(Experiment { settings, lattice, series, is_painted: stored.is_painted, options })
    }
}
