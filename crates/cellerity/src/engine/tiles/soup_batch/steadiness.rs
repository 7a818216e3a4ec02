//! Noticing that the number of a soup's waking cells repeats.

/// The longest period that is noticed, in counts.
const LONGEST_LAG: usize = 10;

#[derive(Default)]
pub(super) struct Steadiness {
    /// The latest first.
    counts: [u32; LONGEST_LAG],
    /// For each lag, how many counts running have been the same as that long before.
    repeats: [u32; LONGEST_LAG],
}

impl Steadiness {
    #[inline(always)]
    pub(super) fn add(&mut self, count: u32) {
        for (repeats, earlier) in self.repeats.iter_mut().zip(self.counts) {
            *repeats = if earlier == count && count > 0 { *repeats + 1 } else { 0 };
        }
        self.counts.copy_within(..LONGEST_LAG - 1, 1);
        self.counts[0] = count;
    }

    /// For how many counts it has repeated.
    #[inline(always)]
    pub(super) fn length(&self) -> u32 {
        self.repeats.into_iter().max().unwrap_or(0)
    }
}
