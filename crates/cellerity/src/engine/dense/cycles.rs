//! What the dense engine shows to the cycle detector, and how often.

use sha2::{Digest as _, Sha256};

use super::engine::Dense;
use crate::base::Rect;
use crate::cells::for_each_strip;
use crate::engine::cycle::{CycleSearch, Digest, INTERVAL, digest_of_words};

/// How much of a bounded board is kept to be compared bit for bit.
pub(super) const SAMPLE_BYTES: usize = 1 << 20;

impl Dense {
    pub(super) fn look_spacing(&self) -> u64 {
        INTERVAL * self.board.efficient_run().div_ceil(INTERVAL).next_power_of_two()
    }

    pub(super) fn look_for_cycle(&mut self) {
        let search = std::mem::take(&mut self.search);
        self.search = match self.is_unbounded().then(|| self.measure().unwrap_or_default()) {
            Some(pattern) => self.look_at_pattern(search, &pattern),
            None => self.look_at_board(search),
        };
    }

    /// The digest of a bounded board's storage, or only of enough to tell most generations apart.
    pub(crate) fn digest(&self, is_whole: bool) -> Digest {
        let sample_lines = SAMPLE_BYTES / size_of::<u64>() / self.board.layout().line_words();
        digest_of_words(self.board.lines().take(if is_whole {
            usize::MAX
        } else {
            sample_lines.max(1)
        }))
    }

    /// The storage as it is, ghosts and all: if that repeats, so do the cells.
    fn look_at_board(&self, search: CycleSearch) -> CycleSearch {
        let layout = self.board.layout();
        let sample_lines = SAMPLE_BYTES / size_of::<u64>() / layout.line_words();
        // Even one line may be too long, and then its start has to do.
        let sample = self.board.lines().take(sample_lines.max(1));
        let sample = sample.map(|line| &line[..line.len().min(SAMPLE_BYTES / size_of::<u64>())]);
        let rest = || Some(digest_of_words(self.board.lines().skip(sample_lines)));
        search.look(Default::default(), sample, (sample_lines < layout.y.span).then_some(rest))
    }

    /// The cropped cells, wherever they are, so that spaceships are found too.
    fn look_at_pattern(&self, search: CycleSearch, pattern: &Rect) -> CycleSearch {
        let (width, height) = pattern.size();
        let sample = [width as u64, height as u64, self.board.counts().iter().sum()];
        let rest = || {
            let mut hash = Sha256::new();
            for_each_strip(pattern, |corner, window| {
                self.copy_to(corner, window);
                window.planes().for_each(|plane| hash.update(bytemuck::cast_slice(plane)));
                Ok(())
            })
            .ok()?;
            Some(hash.finalize().into())
        };
        search.look((pattern.corner(), self.period), [&sample[..]].into_iter(), Some(rest))
    }
}
