//! How a pattern's author wants it played.

use std::num::NonZero;
use std::time::Duration;

use cellerity::Count;
use serde::{Deserialize, Serialize};

use super::speed;

/// The part of a LifeViewer script that concerns time. The page reads the script, and does the rest.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Script {
    pub(super) pace: Option<Pace>,
    /// Playing pauses at this generation.
    pub(super) stop_at: Option<u64>,
    /// Playing goes back to the start in place of this generation.
    pub(super) loop_at: Option<u64>,
}

/// It stands in for the nearest of the speeds, since a step is often a pattern's period.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Pace {
    step: NonZero<u32>,
    frames_a_second: NonZero<u8>,
}

impl Pace {
    pub(super) fn speed(self) -> usize {
        speed::nearest(f64::from(self.step.get()) * f64::from(self.frames_a_second.get()))
    }

    pub(super) fn name(self) -> String {
        match (self.step.get(), self.frames_a_second) {
            (1, frames) => format!("{frames} a second"),
            (step, frames) => format!("{step} × {frames} a second"),
        }
    }
}

impl Script {
    fn pace_at(&self, speed: usize) -> Option<Pace> {
        self.pace.filter(|pace| pace.speed() == speed)
    }

    pub(super) fn frame_period(&self, speed: usize) -> Duration {
        let own = |pace: Pace| Duration::from_secs(1) / pace.frames_a_second.get().into();
        self.pace_at(speed).map_or_else(|| speed::frame_period(speed), own)
    }

    /// The generations in a frame that starts at `now`.
    pub(super) fn step(&self, speed: usize, now: &Count) -> Count {
        let own = |pace: Pace| u64::from(pace.step.get()).into();
        self.pace_at(speed).map_or_else(|| speed::step(speed, now), own)
    }

    /// Where a step forward from `now` ends.
    pub(super) fn next(&self, speed: usize, now: &Count, start: &Count) -> Count {
        let target = now + self.step(speed, now);
        let is_reached = |&at: &u64| *now < at && target >= at;
        match (self.stop_at.filter(is_reached), self.loop_at.filter(is_reached)) {
            (Some(stop), end) if end.is_none_or(|end| stop < end) => stop.into(),
            (_, Some(_)) => start.clone(),
            (_, None) => target,
        }
    }
}
