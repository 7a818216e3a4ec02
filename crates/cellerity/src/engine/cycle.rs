//! Noticing that the cells repeat, by Brent's method: keep one earlier state, the anchor, compare
//! with it at intervals, and move it up each time that its age doubles.
//!
//! What is found is a multiple of the true period, which is as good for skipping ahead.

use sha2::{Digest, Sha256};

/// The interval between comparisons is a multiple of this. The commonest periods divide it.
pub(super) const INTERVAL: u64 = 60;

/// When to move the anchor.
#[derive(Default)]
pub(super) struct Schedule {
    age: u64,
    lifetime: u64,
}

impl Schedule {
    /// Notes that `steps` generations have passed, and returns the anchor's age.
    pub(super) fn pass(&mut self, steps: u64) -> u64 {
        self.age += steps;
        self.age
    }

    /// Whether the present state should become the anchor, which the caller then makes it.
    pub(super) fn renew(&mut self) -> bool {
        let due = self.age >= self.lifetime;
        if due {
            (self.age, self.lifetime) = (0, 2 * self.age);
        }
        due
    }
}

/// Finds a period in the raw storage of a board.
///
/// A small board is compared bit for bit. Of a large one there is no room for a second copy: its
/// start is compared bit for bit, and the rest by SHA-256. That hash is slower than many
/// generations, so it is taken only once the start has been seen to repeat.
#[derive(Default)]
pub(super) struct Detector {
    schedule: Schedule,
    start: Vec<u64>,
    rest: Option<[u8; 32]>,
    start_has_repeated: bool,
}

impl Detector {
    /// The most that a detector stores.
    pub(super) const BYTES: usize = 1 << 20;

    /// Looks at the board `steps` generations after the last look. It comes in pieces that are
    /// cut in the same way each time.
    pub(super) fn period<'a, I>(&mut self, steps: u64, pieces: I) -> Option<u64>
    where
        I: Iterator<Item = &'a [u64]> + Clone,
    {
        const WORDS: usize = Detector::BYTES / size_of::<u64>();
        let split = pieces.scan(0, |seen, piece| {
            let parts = piece.split_at(piece.len().min(WORDS.saturating_sub(*seen)));
            *seen += piece.len();
            Some(parts)
        });
        let start = split.clone().map(|(start, _)| start).take_while(|start| !start.is_empty());
        let rest = split.map(|(_, rest)| rest).filter(|rest| !rest.is_empty());

        let age = self.schedule.pass(steps);
        let mut stored = &self.start[..];
        if start.clone().all(|piece| stored.split_off(..piece.len()) == Some(piece)) {
            self.start_has_repeated = true;
            if self.start.len() < WORDS
                || self.rest.is_some_and(|hash| hash == digest(rest.clone()))
            {
                return Some(age);
            }
        }
        if self.schedule.renew() {
            self.start.clear();
            start.for_each(|piece| self.start.extend_from_slice(piece));
            self.rest = self.start_has_repeated.then(|| digest(rest));
        }
        None
    }
}

fn digest<'a>(pieces: impl Iterator<Item = &'a [u64]>) -> [u8; 32] {
    let mut hash = Sha256::new();
    pieces.for_each(|piece| hash.update(bytemuck::cast_slice(piece)));
    hash.finalize().into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The first period found in a board of `words` whose last word is `last(generation)`.
    fn first_period(words: usize, last: impl Fn(u64) -> u64) -> Option<u64> {
        let (mut board, mut detector) = (vec![7; words], Detector::default());
        (1..100).find_map(|generation| {
            board[words - 1] = last(generation);
            detector.period(1, board.chunks(1000))
        })
    }

    #[test]
    fn periods_are_found_in_small_and_large_boards() {
        for words in [10, Detector::BYTES / 8, Detector::BYTES / 8 + 1] {
            let settling =
                |generation| if generation < 20 { 100 + generation } else { generation % 7 };
            assert_eq!(first_period(words, settling), Some(7));
        }
    }

    #[test]
    fn a_change_past_the_stored_start_is_seen() {
        assert_eq!(first_period(Detector::BYTES / 8 + 1, |generation| generation), None);
    }
}
