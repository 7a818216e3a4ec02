//! Cells as a stream of rows: what readers, writers, patterns and engines hand to each other.

use crate::base::{Result, bits};

/// A state has this many bits.
pub(crate) const MAX_PLANES: usize = 8;

/// A stream is at most this many cells wide and high, so sums of positions cannot overflow.
pub(crate) const MAX_EXTENT: u64 = 1_000_000_000_000_000_000;

/// Takes the cells that are not in state 0, in reading order, counted from a corner that the sender
/// chooses. A call that fails must have changed nothing.
pub(crate) trait RowSink {
    /// The 64 cells from `x` on. Bit `i` of `planes[p]` is bit `p` of the state of cell `x + i`.
    /// At least one is not in state 0.
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()>;

    /// `length` cells from `x` on, in one state that is not 0.
    fn run(&mut self, x: u64, y: u64, length: u64, state: u8) -> Result<()> {
        (0..length).step_by(64).try_for_each(|start| {
            let cells = bits::low_mask((length - start).min(64) as usize);
            self.word(x + start, y, &planes_of(cells, state)[..bits::bit_length(state)])
        })
    }
}

/// The planes of a word in which the cells marked are in `state`, and the others in state 0.
#[inline]
pub(crate) fn planes_of(cells: u64, state: u8) -> [u64; MAX_PLANES] {
    std::array::from_fn(|plane| cells & u64::from(state >> plane & 1).wrapping_neg())
}

/// The cells that are not in state 0.
#[inline]
pub(crate) fn occupied(planes: &[u64]) -> u64 {
    planes.iter().fold(0, |cells, plane| cells | plane)
}

#[inline]
pub(crate) fn state_at(planes: &[u64], bit: usize) -> u8 {
    planes.iter().rfold(0, |state, plane| state << 1 | (plane >> bit) as u8 & 1)
}

/// Adds to the count of each state but 0.
#[inline]
pub(crate) fn count_states(planes: &[u64], counts: &mut [u64]) {
    let mut uncounted = occupied(planes);
    while uncounted != 0 {
        let state = state_at(planes, uncounted.trailing_zeros() as usize);
        let cells = in_state(planes, state);
        counts[usize::from(state)] += u64::from(cells.count_ones());
        uncounted &= !cells;
    }
}

/// The cells that are in `state`.
#[inline]
pub(crate) fn in_state(planes: &[u64], state: u8) -> u64 {
    let pairs = planes.iter().zip(planes_of(!0, state));
    pairs.fold(!0, |same, (plane, wanted)| same & !(plane ^ wanted))
}
