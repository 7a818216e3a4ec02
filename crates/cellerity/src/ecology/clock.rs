//! Which steps are meetings. What a seed gives here is a promise to users, and must never change.
//!
//! Each step has a random fraction of its own, and is a meeting if that is below the chance of one.
//! The fractions are compared a binary digit at a time, in blocks of steps, and each digit settles half
//! of those that are left. Those take the next digit, in their order, from consecutive bits of one
//! stream. So the meetings in a block, or in any first part of one, are counted from two bits a step.

use std::ops::Range;

use super::random::{self, KeyUse, ONE};
use crate::base::bits::low_mask;
use crate::base::random::hash;
use crate::simd::{Cpu, Job, Vector};

const BLOCK: u64 = 1 << 12;

#[derive(Clone, Copy)]
pub(super) struct Clock {
    key: u64,
    /// The step at which its first block starts.
    start: u64,
    chance: u64,
    cpu: Cpu,
}

impl Clock {
    /// `chance` is that of a meeting, as a fraction of [`ONE`].
    pub(super) fn new(seed: u64, start: u64, chance: u64, cpu: Cpu) -> Self {
        Clock { key: hash(random::key(seed, KeyUse::Clock), start), start, chance, cpu }
    }

    /// How many of these steps are meetings.
    pub(super) fn meetings(&self, steps: Range<u64>) -> u64 {
        match self.chance {
            ONE => steps.end - steps.start,
            _ => self.cpu.run(Meetings(self, steps.start - self.start..steps.end - self.start)),
        }
    }

    /// Which of these steps is the meeting that has `earlier` before it among them.
    pub(super) fn step_of(&self, mut earlier: u64, mut steps: Range<u64>) -> u64 {
        while steps.end - steps.start > 1 {
            let middle = steps.start.midpoint(steps.end);
            match earlier.checked_sub(self.meetings(steps.start..middle)) {
                Some(left) => (earlier, steps.start) = (left, middle),
                None => steps.end = middle,
            }
        }
        steps.start
    }

    /// How many of the first `steps` of a block are meetings.
    #[inline(always)]
    fn meetings_in(&self, block: u64, steps: u64) -> u64 {
        let (key, mut unsettled, mut meetings) = (hash(self.key, block), steps, 0);
        let (mut digits, mut stream) = (self.chance << 1, 0);
        while digits != 0 && unsettled != 0 {
            let (whole, rest) = (stream + unsettled / 64, unsettled as usize % 64);
            let mut ones = u64::from((hash(key, whole) & low_mask(rest)).count_ones());
            for word in stream..whole {
                ones += u64::from(hash(key, word).count_ones());
            }
            if digits >> 63 == 1 {
                (meetings, unsettled) = (meetings + unsettled - ones, ones);
            } else {
                unsettled -= ones;
            }
            (digits, stream) = (digits << 1, stream + BLOCK / 64);
        }
        meetings
    }
}

/// A job only so that bits are counted by an instruction.
struct Meetings<'a>(&'a Clock, Range<u64>);

impl Job for Meetings<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<V: Vector>(self) -> u64 {
        let Meetings(clock, Range { start, end }) = self;
        let mut meetings = clock.meetings_in(end / BLOCK, end % BLOCK);
        for block in start / BLOCK..end / BLOCK {
            meetings += clock.meetings_in(block, BLOCK);
        }
        meetings - clock.meetings_in(start / BLOCK, start % BLOCK)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn clock(start: u64, chance: f64) -> Clock {
        Clock::new(1, start, random::fraction_of(chance), Cpu::new(None).unwrap())
    }

    #[test]
    fn single_steps_add_up_to_any_stretch() {
        let mut random = fastrand::Rng::with_seed(1);
        for chance in [0.0, 0.01, 0.5, 0.85, 1.0] {
            let (clock, steps) = (clock(77, chance), 77..77 + 3 * BLOCK);
            let meetings: Vec<_> =
                steps.clone().filter(|&at| clock.meetings(at..at + 1) == 1).collect();
            for _ in 0..50 {
                let start = random.u64(steps.clone());
                let stretch = start..random.u64(start..=steps.end);
                let within: Vec<_> = meetings.iter().filter(|at| stretch.contains(at)).collect();
                assert_eq!(clock.meetings(stretch.clone()), within.len() as u64);
                for (earlier, &&step) in (0..).zip(&within).step_by(997) {
                    assert_eq!(clock.step_of(earlier, stretch.clone()), step);
                }
            }
        }
    }

    /// Steps that depended on each other would give stretches another variance.
    #[test]
    fn meetings_are_binomial() {
        const STRETCHES: u64 = 4000;
        for (chance, length) in [(0.85, 1), (0.85, 7), (1.0 / 3.0, 100), (0.001, 5000), (0.6, 9000)]
        {
            let (clock, mean) = (clock(0, chance), chance * length as f64);
            let counts = (0..STRETCHES).map(|at| clock.meetings(at * length..(at + 1) * length));
            let scores = counts.map(|count| (count as f64 - mean) / (mean * (1.0 - chance)).sqrt());
            let [drift, spread] = [1, 2]
                .map(|power| scores.clone().map(|z| z.powi(power)).sum::<f64>() / STRETCHES as f64);
            assert!(drift.abs() < 0.06 && (spread - 1.0).abs() < 0.1, "{chance}: {drift} {spread}");
        }
    }
}
