//! The cells of a ring, of a row between dead ends, or of an infinite line.

use std::ops::Range;

use super::RowStepper;
use crate::base::{Coordinate, Point, Result};
use crate::cells::Grid;
use crate::engine::Run;
use crate::engine::cycle::CycleSearch;
use crate::rule::Period;

#[derive(Clone, PartialEq)]
pub(crate) struct DenseRow {
    /// It has all the planes of its rule.
    pub(crate) cells: Grid,
    pub(crate) left: Coordinate,
    pub(crate) beyond: Beyond,
}

/// What lies beyond a row's cells.
#[derive(Clone, PartialEq)]
pub(crate) enum Beyond {
    Dead,
    /// The same cells again.
    Ring,
    /// A ring, unrolled for ever. It evolves too.
    Background(Box<DenseRow>),
}

impl DenseRow {
    pub(crate) fn ring(cells: Grid, left: Coordinate) -> Self {
        DenseRow { cells, left, beyond: Beyond::Ring }
    }

    /// A ring that has `cells` again and again. It is long enough to be copied a word at a time.
    pub(crate) fn repeating(cells: Grid, left: Coordinate) -> Result<Self> {
        let width = cells.width() * (256 / cells.width()).max(1);
        Ok(Self::ring(Self::ring(cells, left.clone()).window(&left, width)?, left))
    }

    /// The cells from `left` on, wherever that is.
    pub(crate) fn window(&self, left: &Coordinate, width: usize) -> Result<Grid> {
        let (own, offset) = (self.cells.width() as i64, &self.left - left);
        let mut window = Grid::with_planes(width, 1, self.cells.plane_count())?;
        let place = offset.to_i64().filter(|place| (-own..width as i64).contains(place));
        match (&self.beyond, place) {
            (Beyond::Ring, _) => {
                let first = ((offset % own).to_i64().expect("it is less than a width") - own) % own;
                (first..width as i64)
                    .step_by(own as usize)
                    .for_each(|at| window.add((at, 0), &self.cells));
                return Ok(window);
            }
            (Beyond::Background(background), None) => return background.window(left, width),
            (Beyond::Background(background), Some(place)) => {
                for (start, end) in [(0, place), (place + own, width as i64)] {
                    let part = background.window(&(left + start), (end - start).max(0) as usize)?;
                    window.add((start, 0), &part);
                }
            }
            (Beyond::Dead, _) => {}
        }
        place.into_iter().for_each(|place| window.add((place, 0), &self.cells));
        Ok(window)
    }

    /// How many cells differ from the background, or else from state 0, in the lowest `planes` bits, and in which
    /// columns.
    pub(crate) fn differences(&self, planes: usize) -> Result<(u64, Option<Range<usize>>)> {
        self.differences_in(planes, 0, self.cells.width())
    }

    fn differences_in(
        &self,
        planes: usize,
        first: usize,
        width: usize,
    ) -> Result<(u64, Option<Range<usize>>)> {
        let (cells, mut marks) =
            (self.cells.columns(first..first + width), Grid::with_planes(width, 1, 1)?);
        let usual = match &self.beyond {
            Beyond::Background(background) => {
                background.window(&(&self.left + first as i64), width)?
            }
            Beyond::Dead | Beyond::Ring => Grid::with_planes(width, 1, planes)?,
        };
        for (ours, theirs) in cells.planes().zip(usual.planes()).take(planes) {
            let pairs = ours.iter().zip(theirs);
            marks
                .plane_mut(0)
                .iter_mut()
                .zip(pairs)
                .for_each(|(mark, (one, other))| *mark |= one ^ other);
        }
        let count = marks.occupied_words().map(|(.., cells)| u64::from(cells.count_ones())).sum();
        Ok((count, marks.extent().map(|cells| cells.x)))
    }

    /// Steps until `run` is finished.
    pub(in crate::engine) fn advance(&mut self, stepper: &RowStepper, run: &mut Run) -> Result<()> {
        let is_finite = !matches!(self.beyond, Beyond::Background(_));
        let (mut search, options) = (CycleSearch::default(), &stepper.options);
        while let Some(steps) = run.next_steps(stepper.leg(self.cells.width()) as u64) {
            let steps = stepper.rounded(steps as usize);
            *self = self.after(stepper, steps)?;
            run.record(steps as u64)?;
            if is_finite && search.is_on(options) && run.next_steps(1).is_some() {
                search.since_look = steps as u64;
                search = search.look(
                    (Point::default(), Period::Cell),
                    self.cells.planes(),
                    None::<fn() -> _>,
                );
                search.skip(run, &mut Point::default());
            }
        }
        Ok(())
    }

    /// The row after one leg.
    pub(in crate::engine) fn after(
        &self,
        stepper: &RowStepper,
        generations: usize,
    ) -> Result<Self> {
        let (width, spoilt) = (self.cells.width(), generations * stepper.range);
        let widened = |by: usize| self.window(&(&self.left - by as i64), width + 2 * by);
        let (left, beyond) = (self.left.clone(), self.beyond.clone());
        Ok(match &self.beyond {
            Beyond::Dead => {
                DenseRow { cells: stepper.between_ends(&self.cells, generations)?, left, beyond }
            }
            Beyond::Ring => Self::ring(stepper.interior(&widened(spoilt)?, generations)?, left),
            Beyond::Background(background) => {
                let cells = stepper.interior(&widened(2 * spoilt)?, generations)?;
                let beyond = Beyond::Background(Box::new(background.after(stepper, generations)?));
                DenseRow { cells, left: left - spoilt as i64, beyond }.trimmed(4 * spoilt)?
            }
        })
    }

    /// Leaves to the background up to `most` cells at each end that are as it is.
    fn trimmed(self, most: usize) -> Result<Self> {
        let (width, planes) = (self.cells.width(), self.cells.plane_count());
        let most = most.min(width);
        let start = self.differences_in(planes, 0, most)?.1.map_or(most, |cells| cells.start);
        let end = width - most
            + self.differences_in(planes, width - most, most)?.1.map_or(0, |cells| cells.end);
        Ok(match (start, end.max(start)) {
            // A copy would take longer than stepping so few.
            (start, end) if end - start > width - width / 16 => self,
            (start, end) => DenseRow {
                cells: self.cells.columns(start..end),
                left: &self.left + start as i64,
                ..self
            },
        })
    }
}
