//! Counting the sites in each of a few states.

use crate::simd::{Job, Vector};

/// Fills `counts`, which has room for every state.
pub(super) struct CountStates<'a> {
    pub(super) states: &'a [u8],
    pub(super) counts: &'a mut [u64],
}

impl Job for CountStates<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector>(self) {
        // A byte for each column of 64, so that a vector adds up as many sites as it compares.
        const WIDTH: usize = 64;
        self.counts.fill(0);
        let (rows, rest) = self.states.as_chunks::<WIDTH>();
        for block in rows.chunks(u8::MAX.into()) {
            for (state, count) in (0..).zip(&mut *self.counts) {
                let mut columns = [0u8; WIDTH];
                for row in block {
                    for (column, &site) in columns.iter_mut().zip(row) {
                        *column = column.wrapping_add((site == state).into());
                    }
                }
                *count += columns.iter().map(|&column| u64::from(column)).sum::<u64>();
            }
        }
        rest.iter().for_each(|&state| self.counts[usize::from(state)] += 1);
    }
}
