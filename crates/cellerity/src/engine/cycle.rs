//! Noticing that the cells repeat, by Brent's method: keep one earlier state, the anchor, compare
//! with it at intervals, and move it up each time that its age doubles.
//!
//! What is found is a multiple of the true period, which is as good for skipping ahead.

use std::hash::{Hash, Hasher};

use sha2::{Digest as _, Sha256};

use super::Run;
use crate::base::{Bounds, Coordinate, Count, Point, Result, bits};
use crate::cells::Pattern;
use crate::cells::rows::{self, RowSink};
use crate::jobs::Options;
use crate::rule::Period;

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

/// The digest of the cells that `send` gives, however they are cut into words.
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
        let periods = Coordinate::from(periods);
        Point { x: &point.x + &periods * self.right, y: &point.y + periods * self.down }
    }
}

/// The search goes on from one call to the next, until cells are written.
///
/// There may be no room for a copy of the cells. So a state is a *sample*, which is kept and
/// compared bit for bit, and a digest of whatever the sample leaves out. A digest takes as long as
/// many generations, so none is taken until a sample has been seen to repeat.
#[derive(Default)]
pub(super) struct CycleSearch {
    pub(super) found: Option<Cycle>,
    pub(super) since_look: u64,
    /// The generations since the anchor was taken, and those after which it is replaced.
    age: u64,
    lifetime: u64,
    sample: Vec<u64>,
    digest: Option<Digest>,
    corner: Point,
    sample_has_repeated: bool,
}

impl CycleSearch {
    pub(super) fn is_on(&self, options: &Options) -> bool {
        !options.ignores_cycles && self.found.is_none()
    }

    /// Looks are `spacing` generations apart.
    pub(super) fn steps_to_next_look(&self, spacing: u64, options: &Options) -> u64 {
        if self.is_on(options) { spacing - self.since_look % spacing } else { u64::MAX }
    }

    /// Counts `steps` generations, at most those to the next look. Returns whether that is due.
    pub(super) fn count(&mut self, steps: u64, spacing: u64, options: &Options) -> bool {
        let is_due = steps == self.steps_to_next_look(spacing, options);
        self.since_look += steps;
        is_due
    }

    /// Looks at cells whose top left is at `corner`, and which may have moved as `period` allows. The sample is always of the same length, and `rest`
    /// is `None` if the sample is all that there is. A digest that could not be taken matches nothing.
    pub(super) fn look<'a>(
        mut self,
        (corner, period): (Point, Period),
        sample: impl Iterator<Item = &'a [u64]> + Clone,
        mut rest: Option<impl FnMut() -> Option<Digest>>,
    ) -> Self {
        self.age += std::mem::take(&mut self.since_look);
        let mut kept = &self.sample[..];
        let (right, down) = corner.offset_from(&self.corner);
        if period.allows([right, down])
            && sample.clone().all(|piece| kept.split_off(..piece.len()) == Some(piece))
        {
            self.sample_has_repeated = true;
            if rest
                .as_mut()
                .is_none_or(|rest| self.digest.is_some_and(|digest| Some(digest) == rest()))
            {
                return CycleSearch {
                    found: Some(Cycle { period: self.age, right, down }),
                    ..Self::default()
                };
            }
        }
        if self.age >= self.lifetime {
            (self.age, self.lifetime, self.corner) = (0, 2 * self.age, corner);
            self.sample.clear();
            sample.for_each(|piece| self.sample.extend_from_slice(piece));
            self.digest = rest.filter(|_| self.sample_has_repeated).and_then(|mut rest| rest());
        }
        self
    }

    /// If the cycle is known, takes the whole periods that remain of `run`, and moves `origin` with the cells.
    pub(super) fn skip(&self, run: &mut Run, origin: &mut Point) {
        if let Some(cycle) = self.found {
            let periods = run.periods_left(cycle.period);
            *origin = cycle.moved(origin, &periods);
            run.skip(periods, cycle.period);
        }
    }
}

/// The spacing of looks at a board on a device or on other machines, which each look has to wait for.
/// A period is found after up to this many times its length, and a small board is not run for speed.
pub(super) fn remote_spacing(Bounds { width, height, .. }: Bounds) -> u64 {
    INTERVAL * if width.saturating_mul(height) <= 1 << 16 { 2 } else { 16 }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `state` gives the sample and the rest at each generation.
    fn first_period(state: impl Fn(u8) -> (u8, Option<u8>)) -> Option<u64> {
        let mut search = CycleSearch::default();
        (1..=255).map(state).find_map(|(sample, rest)| {
            let (sample, rest) = ([sample.into()], rest.map(|rest| move || Some([rest; 32])));
            search.since_look = 1;
            search = std::mem::take(&mut search).look(
                Default::default(),
                [&sample[..]].into_iter(),
                rest,
            );
            search.found.map(|cycle| cycle.period)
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
