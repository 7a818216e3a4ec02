//! The cells on a device as an [`Engine`].

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::cells::Cells;
use super::device::Opener;
use crate::base::{Count, Error, Point, Rect, Result};
use crate::cells::{CellSource, Grid, Pattern, Storage};
use crate::engine::cycle::{CycleSearch, digest_of_words, remote_spacing};
use crate::engine::{Engine, Fillable, Run};
use crate::jobs::Options;
use crate::platform::{Instant, threads};
use crate::rule::Rule;

pub(super) struct Gpu {
    /// Looking at them can fetch them.
    cells: Mutex<Cells>,
    /// The board's top left cell.
    origin: Point,
    search: CycleSearch,
    options: Options,
}

impl Gpu {
    pub(super) fn new(
        open: Opener,
        transfer_time: Arc<Mutex<Duration>>,
        rule: &Rule,
        options: &Options,
    ) -> Result<Self> {
        let cells = Cells::new(open, transfer_time, rule, options)?;
        let (origin, search) = (rule.topology().corner(), CycleSearch::default());
        Ok(Gpu { cells: cells.into(), origin, search, options: options.clone() })
    }

    fn cells(&self) -> MutexGuard<'_, Cells> {
        threads::lock(&self.cells)
    }

    fn take_steps(&mut self, run: &mut Run) -> Result<()> {
        let Gpu { cells, search, options, origin } = self;
        let cells = cells.get_mut().unwrap_or_else(PoisonError::into_inner);
        let spacing = remote_spacing(cells.code.bounds);
        loop {
            if search.found.is_some_and(|cycle| *run.remaining() >= cycle.period) {
                // A copy from before the leap could not be gone back to.
                cells.fetch()?;
                search.skip(run, origin);
            }
            let Some(most) = run.next_steps(search.steps_to_next_look(spacing, options)) else {
                return Ok(());
            };
            let steps = cells.step(most, run)?;
            let recorded = run.record(steps);
            if search.count(steps, spacing, options) {
                let findings = cells.survey()?;
                let rest = || Some(digest_of_words(cells.fetch().ok()?.planes()));
                *search = std::mem::take(search).look(
                    Default::default(),
                    [&findings.counts[..]].into_iter(),
                    Some(rest),
                );
            }
            recorded?;
        }
    }
}

impl CellSource for Gpu {
    fn storage(&self) -> Storage {
        Storage::Board
    }

    fn state_counts(&self) -> Vec<Count> {
        self.cells().findings().counts[1..].iter().map(|&count| count.into()).collect()
    }

    fn bounding_box(&self) -> Option<Rect> {
        Some(self.cells().findings().extent.as_ref()?.placed_at(&self.origin))
    }

    fn read(&self, corner: &Point, window: &mut Grid) -> Result<()> {
        window.add(self.origin.offset_from(corner), self.cells().present());
        Ok(())
    }

    fn pattern(&self, room: Option<u64>) -> Result<Pattern> {
        // Making the tree counts as fetching, since the processor's engines may have one already.
        let (start, before) = (Instant::now(), *threads::lock(&self.cells().transfer_time));
        let pattern = self.pattern_in(&self.bounding_box().unwrap_or_default(), room);
        *threads::lock(&self.cells().transfer_time) = before + start.elapsed();
        pattern
    }
}

impl Engine for Gpu {
    fn advance(&mut self, run: &mut Run) -> Result<()> {
        let outcome = self.take_steps(run);
        let finished = self.cells().finish();
        let outcome = finished.and(outcome);
        if let Err(Error::Device(_)) = outcome {
            run.go_back(self.cells().give_up_device());
            self.search = CycleSearch::default();
        }
        outcome
    }

    fn bytes(&self) -> u128 {
        self.cells().bytes()
    }
}

impl Fillable for Gpu {
    fn write(&mut self, corner: &Point, window: &Grid) -> Result<()> {
        self.cells().present_mut().add(corner.offset_from(&self.origin), window);
        self.search = CycleSearch::default();
        Ok(())
    }
}
