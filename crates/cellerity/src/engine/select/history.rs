//! How one engine has done since it took over. A *pace* is in seconds a generation.

use crate::base::EngineKind;
/// The shortest slice of a run, in seconds. A shorter one tells little.
pub(super) const LEAST_SLICE: f64 = 2e-4;

/// Generations taken, and the seconds that they took.
#[derive(Clone, Copy, Default)]
pub(super) struct Timing {
    pub(super) generations: f64,
    pub(super) seconds: f64,
}

impl Timing {
    pub(super) fn add(&mut self, other: Timing) {
        self.generations += other.generations;
        self.seconds += other.seconds;
    }

    pub(super) fn pace(&self) -> f64 {
        self.seconds / self.generations.max(1.0)
    }
}

#[derive(Clone, Copy)]
pub(super) struct Trial {
    pub(super) rival_pace: f64,
    /// The seconds that it may lose against that.
    pub(super) loss_limit: f64,
    /// The seconds that it has lost since it was last ahead. An old lead does not count.
    pub(super) loss: f64,
}

#[derive(Default)]
pub(super) struct EngineHistory {
    pub(super) kind: EngineKind,
    pub(super) trial: Option<Trial>,
    pub(super) whole: Timing,
    /// The time since the generations last doubled, and the paces of the two such spans before.
    epoch: Timing,
    pub(super) epoch_paces: [f64; 2],
    /// The older slices weigh less.
    pub(super) recent: Timing,
    /// The seconds of `whole` and the pace of `recent`, at the last survey.
    pub(super) surveyed: Option<(f64, f64)>,
}

impl EngineHistory {
    pub(super) fn new(kind: EngineKind, trial: Option<Trial>) -> Self {
        EngineHistory { kind, trial, ..EngineHistory::default() }
    }

    pub(super) fn add(&mut self, slice: Timing) {
        self.whole.add(slice);
        self.epoch.add(slice);
        if 2.0 * self.epoch.generations >= self.whole.generations.max(1.0) {
            self.epoch_paces = [self.epoch_paces[1], std::mem::take(&mut self.epoch).pace()];
        }
        let kept = 0.5f64.powf(slice.seconds / (self.whole.seconds / 16.0).max(LEAST_SLICE));
        self.recent.generations *= kept;
        self.recent.seconds *= kept;
        self.recent.add(slice);
        if let Some(trial) = &mut self.trial {
            trial.loss =
                (trial.loss + slice.seconds - slice.generations * trial.rival_pace).max(0.0);
        }
    }

    pub(super) fn has_lost(&self) -> bool {
        self.trial.is_some_and(|trial| {
            trial.loss > trial.loss_limit && self.recent.pace() > trial.rival_pace
        })
    }
}
