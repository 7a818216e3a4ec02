//! Running an experiment.
//!
//! A lattice can stop anywhere without changing its future. So each time slice runs a copy of the
//! present, and a pause only drops that copy.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use cellerity::Error;
use cellerity::ecology::Lattice;

use super::{Document, Moment};
use crate::player::{Playable, Watch};
use crate::text::to_digits;

/// For each speed, the lattice's time that passes in one frame.
const STEPS: [f64; 10] = [0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 20.0, 50.0, LONGEST_STEP];
pub(super) const LONGEST_STEP: f64 = 100.0;

/// A run of an experiment.
pub struct Run {
    end_time: f64,
    /// The present that it was copied from, and the copy.
    reached: Option<(Arc<Lattice>, Lattice)>,
}

impl Playable for Document {
    type Moment = Moment;
    /// A later time, or else one step forward.
    type Goal = Option<f64>;
    type Run = Run;

    const STEP: Option<f64> = None;
    const TIME_SLICE: Duration = Duration::from_millis(50);
    const SPEEDS: usize = STEPS.len();
    const USUAL_SPEED: usize = 3;

    fn speed_name(speed: usize) -> String {
        format!("{} a frame", STEPS[speed])
    }

    fn frame_period(&self, _speed: usize) -> Duration {
        Duration::from_secs(1) / 60
    }

    fn moment(&self) -> Moment {
        self.moment_of(self.now.clone())
    }

    /// A run ends at a multiple of the step, so that times are round again after a pause within one.
    fn plan(&self, time: Option<f64>, speed: usize) -> Result<Run> {
        let steps_taken = to_digits(self.now.lattice.time() / STEPS[speed], 14).floor();
        let end_time = time.unwrap_or(to_digits((steps_taken + 1.0) * STEPS[speed], 14));
        Ok(Run { end_time, reached: None })
    }

    fn advance(&mut self, run: &mut Run, watch: Watch) -> Result<bool> {
        let now = &self.now.lattice;
        run.reached.take_if(|(copied, _)| !Arc::ptr_eq(copied, now));
        let (_, lattice) =
            run.reached.get_or_insert_with(|| (Arc::clone(now), Lattice::clone(now)));
        match lattice.advance_to_with(run.end_time.max(lattice.time()), None, |_| watch(true)) {
            Ok(()) => Ok(true),
            Err(Error::Cancelled) => Ok(false),
            Err(error) => Err(error.into()),
        }
    }

    fn reached(&self, run: &mut Run) -> Result<Option<Moment>> {
        Ok(run.reached.take().map(|(_, lattice)| self.moment_of(self.now.advanced_to(lattice))))
    }

    fn accept(&mut self, moment: &Moment) {
        self.now.clone_from(&moment.experiment);
    }

    fn is_over(&self) -> bool {
        self.now.lattice.is_at_rest()
    }
}
