//! A set of job numbers.

use std::ops::Range;

/// The ranges are in order, and neither empty nor touching.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Ranges(Vec<Range<u64>>);

impl Ranges {
    pub(crate) fn iter(&self) -> impl Iterator<Item = Range<u64>> {
        self.0.iter().cloned()
    }

    pub(crate) fn count(&self) -> u64 {
        self.iter().map(|range| range.end - range.start).sum()
    }

    pub(crate) fn insert(&mut self, mut range: Range<u64>) {
        if range.is_empty() {
            return;
        }
        let first = self.0.partition_point(|other| other.end < range.start);
        let end = self.0.partition_point(|other| other.start <= range.end);
        if first < end {
            range = range.start.min(self.0[first].start)..range.end.max(self.0[end - 1].end);
        }
        self.0.splice(first..end, [range]);
    }

    /// The least number of `range` that is in the set.
    pub(crate) fn first_in(&self, range: Range<u64>) -> Option<u64> {
        let next = self.0.get(self.0.partition_point(|other| other.end <= range.start))?;
        Some(next.start.max(range.start)).filter(|&first| first < range.end)
    }

    /// The numbers of `range` that are not in the set.
    pub(crate) fn missing_from(&self, range: Range<u64>) -> Ranges {
        let (mut missing, mut next) = (Ranges::default(), range.start);
        for present in self.iter() {
            missing.insert(next..present.start.min(range.end));
            next = next.max(present.end);
        }
        missing.insert(next..range.end);
        missing
    }

    /// Removes the lowest numbers that are in a row, and at most `count` of them.
    pub(super) fn take(&mut self, count: u64) -> Option<Range<u64>> {
        let first = self.0.first_mut()?;
        if first.end - first.start <= count {
            return Some(self.0.remove(0));
        }
        first.start += count;
        Some(first.start - count..first.start)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_hold_what_a_plain_set_holds() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut any_range = || (random.u64(..50), random.u64(..8));
        for _ in 0..300 {
            let (mut ranges, mut plain) = (Ranges::default(), [false; 60]);
            for _ in 0..10 {
                let [new, asked] =
                    [any_range(), any_range()].map(|(start, length)| start..start + length);
                ranges.insert(new.clone());
                new.for_each(|number| plain[number as usize] = true);
                let has = |number: &u64| plain[*number as usize];
                assert!(ranges.iter().flatten().eq((0..60).filter(has)));
                assert!(ranges.0.windows(2).all(|pair| pair[0].end < pair[1].start));
                assert_eq!(ranges.first_in(asked.clone()), asked.clone().find(has));
                let missing = ranges.missing_from(asked.clone());
                assert!(missing.iter().flatten().eq(asked.filter(|number| !has(number))));
            }
        }
    }
}
