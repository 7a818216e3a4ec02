//! What the dense engine shows to the cycle detector, and how often.

use std::convert::Infallible;

use sha2::{Digest as _, Sha256};

use super::engine::Dense;
use crate::engine::cycle::{Detector, Digest, INTERVAL, Look};
use crate::engine::{Engine, for_each_strip};
use crate::geometry::{Point, Rect};

/// How much of a bounded board is kept to be compared bit for bit.
pub(super) const SAMPLE_BYTES: usize = 1 << 20;

/// The cells repeat after `period` generations, this far away.
#[derive(Clone, Copy)]
pub(super) struct Cycle {
    pub(super) period: u64,
    pub(super) right: i64,
    pub(super) down: i64,
}

/// It goes on from one call to the next, until cells are written.
#[derive(Default)]
pub(super) struct CycleSearch {
    pub(super) found: Option<Cycle>,
    detector: Detector,
    since_look: u64,
    anchor_corner: Point,
}

impl Dense {
    pub(super) fn steps_to_next_look(&self) -> u64 {
        if !self.options.detect_cycles || self.search.found.is_some() {
            return u64::MAX;
        }
        let interval = INTERVAL * self.board.efficient_run().div_ceil(INTERVAL).next_power_of_two();
        interval - self.search.since_look % interval
    }

    /// To be called after each `steps` generations, which are at most `steps_to_next_look`.
    pub(super) fn look_for_cycle(&mut self, steps: u64) {
        let is_due = steps == self.steps_to_next_look();
        self.search.since_look += steps;
        if !is_due {
            return;
        }
        let (steps, mut detector) = (
            std::mem::take(&mut self.search.since_look),
            std::mem::take(&mut self.search.detector),
        );
        let (look, corner) = if self.is_unbounded() {
            let pattern = self.measure().unwrap_or_else(|| Rect::new(0, 0, 0, 0));
            (self.look_at_pattern(&mut detector, steps, &pattern), pattern.corner())
        } else {
            (self.look_at_board(&mut detector, steps), Point::default())
        };
        self.search.detector = detector;
        match look {
            Look::Differs => {}
            Look::Anchored => self.search.anchor_corner = corner,
            Look::Repeats(period) => {
                let (right, down) = corner.offset_from(&self.search.anchor_corner);
                self.search = CycleSearch {
                    found: Some(Cycle { period, right, down }),
                    ..Default::default()
                };
            }
        }
    }

    /// The storage as it is, ghosts and all: if that repeats, so do the cells.
    fn look_at_board(&self, detector: &mut Detector, steps: u64) -> Look {
        let layout = self.board.layout();
        let sample_lines = SAMPLE_BYTES / size_of::<u64>() / layout.line_words();
        // Even one line may be too long, and then its start has to do.
        let sample = self.board.lines().take(sample_lines.max(1));
        let sample = sample.map(|line| &line[..line.len().min(SAMPLE_BYTES / size_of::<u64>())]);
        let rest = || {
            let mut hash = Sha256::new();
            self.board
                .lines()
                .skip(sample_lines)
                .for_each(|line| hash.update(bytemuck::cast_slice(line)));
            hash.finalize().into()
        };
        detector.look(steps, sample, (sample_lines < layout.y.span).then_some(rest))
    }

    /// The cropped cells, wherever they are, so that spaceships are found too.
    fn look_at_pattern(&self, detector: &mut Detector, steps: u64, pattern: &Rect) -> Look {
        let (width, height) = pattern.size();
        let sample = [width as u64, height as u64, self.board.count(1)];
        let rest = || -> Digest {
            let mut hash = Sha256::new();
            let Ok(()) = for_each_strip::<Infallible>(pattern, |corner, window| {
                self.read(corner, window);
                window.planes().for_each(|plane| hash.update(bytemuck::cast_slice(plane)));
                Ok(())
            });
            hash.finalize().into()
        };
        detector.look(steps, [&sample[..]].into_iter(), Some(rest))
    }
}
