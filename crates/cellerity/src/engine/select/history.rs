//! How one engine has done since it was given the cells. A *pace* is in seconds a generation.

use crate::base::EngineKind;

/// The shortest slice of a run, in seconds. A shorter one tells little.
pub(super) const LEAST_SLICE: f64 = 2e-4;

/// Whether it is HashLife or StreamLife. The others are the *plain* engines.
pub(super) fn is_hashing(kind: EngineKind) -> bool {
    matches!(kind, EngineKind::HashLife | EngineKind::StreamLife)
}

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

#[derive(Default)]
pub(super) struct EngineHistory {
    pub(super) kind: EngineKind,
    /// The generations that the run had taken before.
    pub(super) first_generation: f64,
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
    pub(super) fn new(kind: EngineKind, first_generation: f64) -> Self {
        EngineHistory { kind, first_generation, ..EngineHistory::default() }
    }

    pub(super) fn is_hashing(&self) -> bool {
        is_hashing(self.kind)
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
    }

    /// The seconds for so many more generations, if each doubling of them goes on costing as many times
    /// the one before as the last did. HashLife shows by this that it has begun to reuse its memos.
    pub(super) fn extrapolate(&self, generations: f64) -> f64 {
        let [earlier, pace] = self.epoch_paces;
        if earlier == 0.0 {
            return generations * self.whole.pace();
        }
        let done = self.whole.generations - self.epoch.generations;
        let last = pace * done / 2.0;
        let factor = (2.0 * pace / earlier).max(self.epoch.seconds / last).max(1.01);
        let doublings = ((self.whole.generations + generations) / done).log2();
        let ahead = last * factor * (factor.powf(doublings) - 1.0) / (factor - 1.0);
        (ahead - self.epoch.seconds).max(self.epoch.seconds / 2.0)
    }
}
