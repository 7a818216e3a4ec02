//! Noticing that the cells repeat, by Brent's method: keep one earlier state, the anchor, compare
//! with it at intervals, and move it up each time that its age doubles.
//!
//! What is found is a multiple of the true period, which is as good for skipping ahead.

use std::hash::{Hash, Hasher};

use num_bigint::BigInt;
use sha2::{Digest as _, Sha256};

use crate::base::{Bounds, Coordinate, Count, Point, Result, bits};
use crate::cells::Pattern;
use crate::cells::rows::{self, RowSink};
use crate::jobs::Options;

/// The interval between looks is a multiple of this. The commonest periods divide it.
pub(super) const INTERVAL: u64 = 60;

/// SHA-256.
pub(super) type Digest = [u8; 32];

pub(super) fn digest_of(pattern: &Pattern) -> Digest {
    struct Sha256Hasher(Sha256);

    impl Hasher for Sha256Hasher {
        fn write(&mut self, bytes: &[u8]) {
            self.0.update(bytes);
        }

        fn finish(&self) -> u64 {
            bytemuck::pod_read_unaligned(&self.0.clone().finalize()[..8])
        }
    }

    let mut hasher = Sha256Hasher(Sha256::new());
    pattern.hash(&mut hasher);
    hasher.0.finalize().into()
}

/// Of the cells that `send` gives, however they are cut into words.
pub(super) fn digest_of_rows(send: impl FnOnce(&mut dyn RowSink) -> Result<()>) -> Option<Digest> {
    struct Sha256Sink(Sha256);

    impl RowSink for Sha256Sink {
        fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
            for bit in bits::ones(rows::occupied(planes)) {
                self.0.update(bytemuck::bytes_of(&[x + bit as u64, y]));
                self.0.update([rows::state_at(planes, bit)]);
            }
            Ok(())
        }
    }

    let mut sink = Sha256Sink(Sha256::new());
    send(&mut sink).ok().map(|()| sink.0.finalize().into())
}

pub(super) fn digest_of_words<'a>(pieces: impl Iterator<Item = &'a [u64]>) -> Digest {
    let add = |hash: Sha256, piece| hash.chain_update(bytemuck::cast_slice::<u64, u8>(piece));
    pieces.fold(Sha256::new(), add).finalize().into()
}

/// The cells repeat after `period` generations, this far away.
#[derive(Clone, Copy)]
pub(super) struct Cycle {
    pub(super) period: u64,
    pub(super) right: i64,
    pub(super) down: i64,
}

impl Cycle {
    pub(super) fn moved(&self, point: &Point, periods: &Count) -> Point {
        let periods = BigInt::from(periods.0.clone());
        let (x, y) = (&point.x.0 + &periods * self.right, &point.y.0 + periods * self.down);
        Point { x: Coordinate(x), y: Coordinate(y) }
    }
}

/// It goes on from one call to the next, until cells are written.
#[derive(Default)]
pub(super) struct CycleSearch {
    pub(super) found: Option<Cycle>,
    pub(super) since_look: u64,
    detector: Detector,
    anchor_corner: Point,
}

impl CycleSearch {
    /// `show` shows the detector the cells, given the generations since the last look. It returns
    /// what was seen, and where the cells are.
    pub(super) fn look(&mut self, show: impl FnOnce(&mut Detector, u64) -> (Look, Point)) {
        match show(&mut self.detector, std::mem::take(&mut self.since_look)) {
            (Look::Differs, _) => {}
            (Look::Anchored, corner) => self.anchor_corner = corner,
            (Look::Repeats(period), corner) => {
                let (right, down) = corner.offset_from(&self.anchor_corner);
                *self =
                    CycleSearch { found: Some(Cycle { period, right, down }), ..Self::default() };
            }
        }
    }
}

/// The search on a bounded board whose cells are on a device or on other machines. A look waits for
/// those, so looks are far apart.
pub(super) struct RemoteSearch {
    search: CycleSearch,
    spacing: u64,
}

impl RemoteSearch {
    /// A period is found after up to `spacing` times its length, and a small board is not run for speed.
    pub(super) fn new(Bounds { width, height, .. }: Bounds) -> Self {
        let is_small = width.saturating_mul(height) <= 1 << 16;
        RemoteSearch {
            search: CycleSearch::default(),
            spacing: INTERVAL * if is_small { 2 } else { 16 },
        }
    }

    /// For when the cells have been changed.
    pub(super) fn start_again(&mut self) {
        self.search = CycleSearch::default();
    }

    pub(super) fn period(&self) -> Option<u64> {
        self.search.found.map(|cycle| cycle.period)
    }

    pub(super) fn steps_to_next_look(&self, options: &Options) -> u64 {
        let is_on = options.detect_cycles && self.search.found.is_none();
        if is_on { self.spacing - self.search.since_look } else { u64::MAX }
    }

    /// Counts `steps` generations, at most those to the next look. Returns whether that is due.
    pub(super) fn count(&mut self, steps: u64, options: &Options) -> bool {
        let is_due = steps == self.steps_to_next_look(options);
        self.search.since_look += steps;
        is_due
    }

    /// See [`Detector::look`].
    pub(super) fn look(&mut self, sample: &[u64], digest: impl FnMut() -> Option<Digest>) {
        self.search.look(|detector, steps| {
            (detector.look(steps, [sample].into_iter(), Some(digest)), Point::default())
        });
    }
}

#[derive(Debug, PartialEq)]
pub(super) enum Look {
    /// The cells are as they were this many generations ago.
    Repeats(u64),
    /// The cells have become the anchor.
    Anchored,
    Differs,
}

/// There may be no room for a copy of the cells. So a state is a *sample*, which is kept and
/// compared bit for bit, and a digest of whatever the sample leaves out. A digest takes as long as
/// many generations, so none is taken until a sample has been seen to repeat.
#[derive(Default)]
pub(super) struct Detector {
    age: u64,
    lifetime: u64,
    sample: Vec<u64>,
    digest: Option<Digest>,
    sample_has_repeated: bool,
}

impl Detector {
    /// Looks at the cells `steps` generations after the last look. The sample is always of the
    /// same length, and `rest` is `None` if it is all that there is. A digest that could not be
    /// taken matches nothing.
    pub(super) fn look<'a>(
        &mut self,
        steps: u64,
        sample: impl Iterator<Item = &'a [u64]> + Clone,
        mut rest: Option<impl FnMut() -> Option<Digest>>,
    ) -> Look {
        self.age += steps;
        let mut kept = &self.sample[..];
        if sample.clone().all(|piece| kept.split_off(..piece.len()) == Some(piece)) {
            self.sample_has_repeated = true;
            if rest
                .as_mut()
                .is_none_or(|rest| self.digest.is_some_and(|digest| Some(digest) == rest()))
            {
                return Look::Repeats(self.age);
            }
        }
        if self.age < self.lifetime {
            return Look::Differs;
        }
        (self.age, self.lifetime) = (0, 2 * self.age);
        self.sample.clear();
        sample.for_each(|piece| self.sample.extend_from_slice(piece));
        self.digest = rest.filter(|_| self.sample_has_repeated).and_then(|mut rest| rest());
        Look::Anchored
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `state` gives the sample and the rest at each generation.
    fn first_period(state: impl Fn(u8) -> (u8, Option<u8>)) -> Option<u64> {
        let mut detector = Detector::default();
        (1..=255).map(state).find_map(|(sample, rest)| {
            let (sample, rest) = ([sample.into()], rest.map(|rest| move || Some([rest; 32])));
            match detector.look(1, [&sample[..]].into_iter(), rest) {
                Look::Repeats(period) => Some(period),
                _ => None,
            }
        })
    }

    #[test]
    fn a_period_is_one_of_both_the_sample_and_the_rest() {
        let settling = |generation| if generation < 20 { 100 + generation } else { generation % 7 };
        assert_eq!(first_period(|generation| (settling(generation), None)), Some(7));
        assert_eq!(
            first_period(|generation| (generation % 2, Some(settling(generation)))),
            Some(14)
        );
        assert_eq!(first_period(|generation| (0, Some(generation))), None);
    }
}
