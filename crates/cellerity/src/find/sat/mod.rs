//! Searches in a box, by the SAT solver CaDiCaL.
//!
//! `step` turns a rule's circuit into clauses, and `encode` lays those over the `layer`s of a query. A task is a
//! *cube*: the values of the first few cells, counted from the middle. A cube that takes too long is cut into four,
//! each with more time, so a long search has work for many threads, and its checkpoint is the cubes that are left.

mod encode;
mod formula;
mod layer;
mod step;

use hashbrown::HashSet;

use self::encode::{Encoder, Populations};
use self::formula::{Effort, Formula, Literal};
use self::layer::Layer;
use super::method::{Job, Method, Pass, Runner};
use super::tasks::Task;
use super::{Goal, Query, Wanted};
use crate::base::Result;

/// A few seconds, for the whole search and then for each cut in turn. A new cube has to learn everything again.
const CONFLICTS: [u64; 4] = [50_000, 200_000, 800_000, 1_600_000];
const CELLS_A_CUT: usize = 2;

/// A cube with so many solutions is cut too, so that they are reported as the search goes.
const SOLUTIONS_A_TASK: usize = 1000;

/// The least that a thread has for what its solver learns.
const LEAST_ROOM: u128 = 4 << 20;

pub(super) fn check() -> Result<()> {
    Ok(())
}

pub(super) fn method(query: &Query) -> Result<Box<dyn Method + '_>> {
    Ok(Box::new(Cubes { query, encoder: Encoder::new(query)? }))
}

struct Cubes<'a> {
    query: &'a Query,
    encoder: Encoder<'a>,
}

impl Method for Cubes<'_> {
    fn runner(&self) -> Runner<'_> {
        Box::new(|task, job| self.run(&task.data, job))
    }

    fn bytes(&self, bound: Option<u64>) -> [u128; 2] {
        [0, self.encoder.bytes(self.most_cells(bound)) + LEAST_ROOM]
    }

    fn longest_run(&self) -> u64 {
        1
    }
}

impl Cubes<'_> {
    fn exact_cells(&self) -> Option<u64> {
        let Goal::StillLife { cells, .. } = self.query.goal else { return None };
        cells.map(u64::from)
    }

    fn most_cells(&self, bound: Option<u64>) -> Option<u64> {
        bound.into_iter().chain(self.exact_cells()).min()
    }

    fn run(&self, cube: &[u32], job: &mut Job) -> Result<()> {
        let context = &job.verifier.context;
        let watch = || context.call_watch();
        let conflicts = CONFLICTS[(cube.len() / CELLS_A_CUT).min(CONFLICTS.len() - 1)];
        let most = self.most_cells(job.progress.bound);
        let room = job.room - self.encoder.bytes(most);
        let mut formula = Formula::new(Effort::new(conflicts, room / 2, &watch));
        let layers = match job.progress.pass {
            Pass::Orphan => vec![self.encoder.encode_orphan(&mut formula)],
            _ => self.encoder.encode(&mut formula),
        };
        context.poll()?;
        let variables = from_the_middle(&layers[0]);
        for (&variable, &value) in variables.iter().zip(cube) {
            formula.add([if value == 1 { variable } else { -variable }]);
        }
        let is_done = match job.progress.pass {
            Pass::Orphan => formula.solve().inspect(|&can| job.report.has_parent = can).is_some(),
            _ => self.offer_solutions(&mut formula, &layers, &variables, job)?,
        };
        context.poll()?;
        job.report.steps = formula.conflicts();
        if most.is_none() && job.progress.bound.is_some() {
            // Counting the cells takes memory, which the next round allows for.
            job.report.tasks.push(Task::deepest_first(cube.into()));
        }
        for values in (0..1 << CELLS_A_CUT).filter(|_| !is_done) {
            let more = (0..CELLS_A_CUT).map(|cell| values >> cell & 1);
            job.report.tasks.push(Task::deepest_first(cube.iter().copied().chain(more).collect()));
        }
        Ok(())
    }

    /// Looks briefly within each narrower margin, since a parent tends to fill all the room that it has.
    fn has_close_parent(&self, formula: &mut Formula, parent: &Layer) -> bool {
        const MOST_TRIED: u32 = 3;
        const CONFLICTS: i32 = 500;
        let (Goal::Parent { margin, .. }, Wanted::First) = (&self.query.goal, self.query.wanted)
        else {
            return false;
        };
        (0..MOST_TRIED.min(*margin)).any(|narrower| {
            let inner = parent.area.grown([i64::from(narrower) - i64::from(*margin); 2]);
            let outside = parent.area.places().filter(|&place| !inner.contains(place));
            formula
                .solve_soon(outside.flat_map(|place| parent.cell(place)).map(|bit| -bit), CONFLICTS)
        })
    }

    /// Returns whether it has come to an end.
    fn offer_solutions(
        &self,
        formula: &mut Formula,
        layers: &[Layer],
        variables: &[Literal],
        job: &mut Job,
    ) -> Result<bool> {
        let held_to = self.most_cells(job.progress.bound);
        let populations = held_to.map(|most| Populations::new(formula, layers, most));
        if let Some((counts, most)) = populations.as_ref().zip(held_to) {
            counts.add_most(formula, most);
            counts.add_least(formula, self.exact_cells().unwrap_or(0));
        }
        if self.has_close_parent(formula, &layers[0])
            && job.offer(layers[0].solution(formula))?.is_break()
        {
            return Ok(true);
        }
        for _ in 0..SOLUTIONS_A_TASK {
            match formula.solve() {
                Some(true) => {}
                outcome => return Ok(outcome.is_some()),
            }
            let differs =
                |&variable: &Literal| if formula.holds(variable) { -variable } else { variable };
            let another: Vec<_> = variables.iter().map(differs).collect();
            if job.offer(layers[0].solution(formula))?.is_break() {
                return Ok(true);
            }
            formula.add(another);
            match (job.progress.bound.filter(|_| self.query.wanted == Wanted::Fewest), &populations)
            {
                (Some(most), Some(counts)) => counts.add_most(formula, most),
                (Some(_), None) => return Ok(true),
                (None, _) => {}
            }
        }
        Ok(false)
    }
}

/// Each variable of a layer once.
fn from_the_middle(layer: &Layer) -> Vec<Literal> {
    let mut places: Vec<_> = layer.area.places().collect();
    places.sort_by_key(|&place| layer.area.offset(place).iter().map(|way| way * way).sum::<i64>());
    let mut seen = HashSet::new();
    places
        .into_iter()
        .flat_map(|at| layer.cell(at))
        .copied()
        .filter(|&it| seen.insert(it))
        .collect()
}
