//! Running a candidate on an engine, which knows nothing of how it was found.

use serde::{Deserialize, Serialize};

use super::query::Motion;
use super::template::Mark;
use super::{Goal, Query, Symmetry, Template, Wanted};
use crate::analysis::catalog::{Catalog, named_objects};
use crate::analysis::orbit::{Orbit, RunContext, Turn};
use crate::base::{Error, Point, Result};
use crate::cells::list::{self, Cell};

/// A candidate that has passed.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Verified {
    /// What comes back is in its smallest phase, near (0, 0). A parent is placed as if its child were there.
    pub(super) cells: Vec<Cell>,
    /// The same for all that differ only in place, phase and orientation.
    pub(super) key: Vec<Cell>,
}

pub(super) struct Verifier<'a> {
    pub(super) query: &'a Query,
    /// The rule's symmetries.
    pub(super) turns: &'a [Turn],
    pub(super) context: RunContext<'a>,
}

impl Verifier<'_> {
    /// `None` for what the methods leave to be sorted out here: a shorter period, or a still life that is not
    /// strict. Any other failure is an error, since nothing else that the method says could be trusted.
    pub(super) fn verify(&self, mut cells: Vec<Cell>) -> Result<Option<Verified>> {
        cells.sort_unstable();
        let holds = match (&self.query.goal, self.query.motion()) {
            _ if cells.is_empty() => false,
            (_, Some(motion)) => return self.periodic(&cells, motion),
            (Goal::Parent { child, generations, .. }, _) => {
                let (start, parity) = (self.context.pattern_of(&cells)?, self.query.parity());
                let end = self.context.after(&start, parity as u64, (*generations).into())?;
                let Point { x, y } = self.query.origin()?;
                end.translated(x, y) == *child
            }
            (Goal::Fill(template), _) => {
                let generations = self.run(&cells, template.steps().into())?;
                let later =
                    generations.iter().zip(0..).step_by(self.context.period_unit() as usize);
                let period =
                    later.skip(1).find(|(later, _)| **later == cells).map(|(_, time)| time);
                fits(template, &generations) && template.period.is_none_or(|it| Some(it) == period)
            }
            _ => false,
        };
        let key = holds.then(|| self.key([&cells])).ok_or_else(failure)?;
        Ok(Some(Verified { cells, key }))
    }

    /// Whether no orientation of these sorted cells comes before their own.
    pub(super) fn is_least(&self, cells: &Vec<Cell>) -> bool {
        self.key([cells]) == self.near_origin(cells)
    }

    fn periodic(&self, cells: &[Cell], motion: Motion) -> Result<Option<Verified>> {
        let (Motion { period, shift }, context) = (motion, &self.context);
        let mut phases = self.run(cells, period as u64)?;
        if !phases.pop().is_some_and(|last| list::moved(cells, shift).eq(last)) {
            return Err(failure());
        }
        let orbit = Orbit { phases, shift }.shortened(context);
        let is_still = matches!(self.query.goal, Goal::StillLife { .. });
        if orbit.phases.len() < period
            || is_still && Catalog::default().codes(&orbit, context)?.len() > 1
        {
            return Ok(None);
        }
        if self.query.wanted == Wanted::First && self.query.symmetry == Symmetry::None {
            // Where any find will do, it is shown without the objects that only lie beside it.
            let objects = named_objects(orbit.later(0), context)?.into_iter().map(|it| it.1);
            let whole = objects.filter(|object| object.phases.len() == period);
            let least = whole.min_by_key(|object| object.phases[0].len());
            if let Some(object) = least.filter(|object| object.phases[0].len() < cells.len()) {
                return self.periodic(&object.phases[0], motion);
            }
        }
        let phases = || orbit.phases.iter().step_by(context.period_unit() as usize);
        let smallest = phases().min_by_key(|phase| phase.len()).ok_or_else(failure)?;
        Ok(Some(Verified { cells: self.near_origin(smallest), key: self.key(phases()) }))
    }

    /// The cells of each generation from 0 to `last`.
    fn run(&self, cells: &[Cell], last: u64) -> Result<Vec<Vec<Cell>>> {
        let (context, mut generations) = (&self.context, Vec::new());
        let mut trial = context.universe(&context.pattern_of(cells)?.value, 0)?;
        let listed = context.list_each(&mut trial, last + 1, u64::MAX - 1, |_, cells| {
            generations.push(cells.value);
            Ok(())
        })?;
        (listed > last).then_some(generations).ok_or_else(failure)
    }

    fn key<'a>(&self, phases: impl IntoIterator<Item = &'a Vec<Cell>>) -> Vec<Cell> {
        let images = |phase: &'a Vec<Cell>| self.turns.iter().map(move |turn| turn.image(phase));
        let forms = phases.into_iter().flat_map(images).map(|image| self.near_origin(&image));
        forms.min().unwrap_or_default()
    }

    fn near_origin(&self, cells: &[Cell]) -> Vec<Cell> {
        list::moved(cells, self.context.shift_to_origin(list::corners(cells)[0])).collect()
    }
}

fn fits(template: &Template, generations: &[Vec<Cell>]) -> bool {
    let [width, height] = template.size();
    let is_inside = |[x, y]: [i64; 2]| (0..width).contains(&x) && (0..height).contains(&y);
    let keeps_marks = |place| {
        let mut stable = None;
        generations.iter().zip(0..).all(|(cells, generation)| {
            let state = list::within(cells, [place; 2]).next().map_or(0, |at| cells[at].state());
            match template.mark(generation, place) {
                Mark::State(drawn) => state == drawn,
                Mark::Stable => state == *stable.get_or_insert(state),
                Mark::Unknown => true,
            }
        })
    };
    generations.iter().flatten().all(|cell| is_inside(cell.place()))
        && (0..width).all(|x| (0..height).all(|y| keeps_marks([x, y])))
}

fn failure() -> Error {
    Error::Invalid("a find does not do what was asked when it is run".into())
}
