//! What a pattern is like, as far as the choice of an engine goes.

use super::support::needs_patches;
use crate::base::{EngineKind, Result};
use crate::cells::{Id, Pattern};
use crate::engine::hashlife::{Axis, SHIP_PERIOD};
use crate::engine::squares::{SIDE, Square, Stepper};
use crate::jobs::Options;
use crate::rule::Rule;

/// The level of the squares that are counted.
const LEVEL: usize = SIDE.ilog2() as usize;

/// The most squares that are stepped.
const SAMPLE: usize = 512;

/// Counts are of squares of 32 x 32 on the pattern's own grid.
#[derive(Clone, Copy, Default)]
pub(super) struct Survey {
    /// The sides of the bounding box.
    pub(super) sides: [f64; 2],
    pub(super) occupied: f64,
    pub(super) different: f64,
    /// The nodes of the pattern's tree from 16 x 16 up, and the bytes of the whole tree.
    pub(super) nodes: f64,
    pub(super) bytes: f64,
    /// The squares that are not the same four generations later.
    pub(super) changing: f64,
    /// The different leaves of 8 x 8, of which a square has 16.
    pub(super) leaves: f64,
    /// The axis with the most ships that go against the others.
    pub(super) busiest_axis: Axis,
    /// The squares that hold only those ships.
    pub(super) opposed: f64,
}

impl Survey {
    /// Whether it is like a young soup, of which HashLife could reuse next to nothing.
    pub(super) fn is_chaotic(&self) -> bool {
        self.is_busy() && self.changing > self.occupied / 2.0 && self.leaves > 7.0 * self.occupied
    }

    pub(super) fn is_busy(&self) -> bool {
        self.changing > 64.0
    }

    /// Whether its squares are mostly copies.
    pub(super) fn is_regular(&self) -> bool {
        self.occupied > 4.0 * self.different
    }

    pub(super) fn of(
        pattern: &Pattern,
        rule: &Rule,
        phase: usize,
        options: &Options,
    ) -> Result<Self> {
        let sides = pattern
            .bounding_box()
            .map_or([0.0; 2], |area| [area.width.to_f64(), area.height.to_f64()]);
        if pattern.is_empty() {
            return Ok(Survey::default());
        }
        let pattern = pattern.in_tree(pattern.corner(), pattern.tree().level().max(LEVEL));
        let tree = pattern.tree();
        let mut times: Vec<f64> = tree.occurrences(LEVEL);
        times.iter_mut().for_each(|times| *times = times.min(1e100));
        let occupied = times.iter().sum::<f64>();

        let counts = Survey {
            sides,
            occupied,
            different: tree.node_count(LEVEL) as f64,
            nodes: (LEVEL - 1..=tree.level()).map(|level| tree.node_count(level) as f64).sum(),
            bytes: tree.bytes() as f64,
            changing: occupied,
            leaves: tree.node_count(3) as f64,
            ..Survey::default()
        };
        // A square cannot tell four generations of such a rule, so all are taken to be changing.
        if needs_patches(EngineKind::Auto, rule)? {
            return Ok(counts);
        }
        let stepper = Stepper::new(rule, options)?;

        // At even steps through all the occurrences, so that a common square is not missed.
        let (mut sample, mut passed, stride) =
            (Vec::new(), 0.0, (occupied / SAMPLE as f64).max(1.0));
        for (id, times) in times.iter().enumerate() {
            let picks = ((passed + times) / stride).floor() - (passed / stride).floor();
            sample.extend((picks >= 1.0).then_some((id as Id, picks * stride)));
            passed += times;
        }
        let planes_of = |&(id, _): &(Id, f64)| {
            (0..stepper.planes).map(move |plane| {
                Square::of_quadrants(
                    tree.children(LEVEL, id).map(|id| tree.columns(id, plane)).each_ref(),
                )
            })
        };
        let before: Vec<_> = sample.iter().flat_map(planes_of).collect();
        let mut after = before.clone();
        stepper.step(&mut after, phase, SHIP_PERIOD);

        let (mut changing, mut moving) = (0.0, [[0.0; 2]; Axis::ALL.len()]);
        let squares = before.chunks(stepper.planes).zip(after.chunks(stepper.planes));
        for ((before, after), &(_, weight)) in squares.zip(&sample) {
            if before
                .iter()
                .zip(after)
                .all(|(before, after)| after.is_moved(before, [0; 2], SHIP_PERIOD))
            {
                continue;
            }
            changing += weight;
            for (axis, ways) in Axis::ALL.into_iter().zip(&mut moving) {
                if let Some(way) =
                    axis.drifts(&before[0], &after[0]).iter().position(|&drifts| drifts)
                {
                    ways[way] += weight;
                }
            }
        }
        let traffic = Axis::ALL
            .into_iter()
            .zip(moving)
            .map(|(axis, [back, forth])| (axis, back.min(forth), back + forth));
        let (busiest_axis, opposed, _) = traffic
            .reduce(|best, next| if (next.1, next.2) > (best.1, best.2) { next } else { best })
            .expect("there are axes");
        Ok(Survey { changing, busiest_axis, opposed, ..counts })
    }
}
