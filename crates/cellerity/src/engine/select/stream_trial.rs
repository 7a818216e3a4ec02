//! StreamLife's trial against HashLife. They are one engine, so they cannot race: StreamLife takes over, and
//! hands back if it loses too much. All times are in seconds.

use super::history::{EngineHistory, Timing};
use super::survey::Survey;
use crate::base::EngineKind;

#[derive(Clone, Copy, Default)]
pub(super) struct StreamTrial {
    pub(super) hashlife_pace: f64,
    /// Since StreamLife was last ahead. An old lead does not count.
    loss: f64,
    most_loss: f64,
}

impl StreamTrial {
    /// The trial to follow this one, if that is promising. The run has taken `elapsed`, and is expected to go
    /// on for `horizon` generations.
    ///
    /// Opposed streams show as a HashLife that gains nothing from longer steps. StreamLife's first step can
    /// take a few times as long as all of HashLife's so far.
    pub(super) fn next(
        &self,
        leader: &EngineHistory,
        survey: &Survey,
        [elapsed, start_up]: [f64; 2],
        horizon: f64,
    ) -> Option<Self> {
        const SHARE: f64 = 0.06;
        let [earlier, pace] = leader.epoch_paces;
        let most_loss = SHARE * elapsed - self.loss
            + (SHARE * pace * horizon).min(8.0 * elapsed + 16.0 * start_up);
        let is_promising = leader.kind == EngineKind::HashLife
            && survey.opposed > (survey.changing / 5.0).max(64.0)
            && pace > 0.7 * earlier
            && earlier > 0.0
            && most_loss > (16.0 * start_up + 4.0 * leader.whole.seconds).max(2.0 * self.most_loss);
        is_promising.then_some(StreamTrial { hashlife_pace: pace, loss: 0.0, most_loss })
    }

    pub(super) fn ran(&mut self, slice: Timing) {
        self.loss = (self.loss + slice.seconds - slice.generations * self.hashlife_pace).max(0.0);
    }

    pub(super) fn is_lost(&self, leader: &EngineHistory) -> bool {
        leader.kind == EngineKind::StreamLife
            && self.loss > self.most_loss
            && leader.recent.pace() > self.hashlife_pace
    }
}
