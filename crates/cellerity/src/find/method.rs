//! The seam between the three ways to search and all that they share.

use std::ops::ControlFlow;
use std::sync::Mutex;

use serde::{Deserialize, Serialize};

use super::tasks::Task;
use super::verify::{Verified, Verifier};
use super::{Goal, Query, Wanted, rows, sat, still};
use crate::analysis::orbit::Turn;
use crate::base::Result;
use crate::cells::list::Cell;
use crate::platform::threads;

/// What the tasks in the queue are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Pass {
    /// Any one find, so a method may drop what another part of the search will do as well.
    Any,
    /// Every find within the bound.
    Every,
    /// Whether a pattern with no parent in its margin has an *orphan*: a part that has none at all.
    Orphan,
}

/// A way to search. The task with no data is the whole search.
pub(super) trait Method: Sync {
    /// What one thread runs its tasks with.
    fn runner(&self) -> Runner<'_>;

    /// The bytes that the threads share, and those that each needs at least, under this bound on the population.
    fn bytes(&self, bound: Option<u64>) -> [u128; 2];

    /// The most tasks that a thread takes at once.
    fn longest_run(&self) -> u64;

    /// In [`Pass::Any`], what takes repeated work out of new tasks. It may use so many bytes.
    fn merger(&self, _room: u128) -> Option<Merger<'_>> {
        None
    }
}

pub(super) type Runner<'a> = Box<dyn FnMut(&Task, &mut Job) -> Result<()> + 'a>;
pub(super) type Merger<'a> = Box<dyn FnMut(Task) -> Option<Task> + 'a>;

/// The choice depends on the query alone, since a checkpoint's tasks are those of one method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum MethodKind {
    Rows,
    Growth,
    Sat,
}

impl MethodKind {
    pub(super) fn of(query: &Query) -> Result<Self> {
        match query.goal {
            Goal::Ship { .. } => rows::check(query).map(|()| Self::Rows),
            Goal::ShipInBox { .. } | Goal::Oscillator { .. } if rows::suits(query) => {
                Ok(Self::Rows)
            }
            Goal::StillLife { size: None, .. } => still::check(query).map(|()| Self::Growth),
            Goal::StillLife { .. } if still::check(query).is_ok() => Ok(Self::Growth),
            _ => sat::check().map(|()| Self::Sat),
        }
    }

    /// `turns` are the rule's symmetries.
    pub(super) fn method<'a>(
        self,
        query: &'a Query,
        turns: &[Turn],
    ) -> Result<Box<dyn Method + 'a>> {
        match self {
            Self::Rows => rows::method(query, turns),
            Self::Growth => still::method(query),
            Self::Sat => sat::method(query),
        }
    }
}

/// What has come of one task.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Report {
    /// What is left of it.
    pub(super) tasks: Vec<Task>,
    pub(super) finds: Vec<Verified>,
    /// The choices that it has tried.
    pub(super) steps: u64,
    /// The front of a pattern with its depth, if that is deeper than any before.
    pub(super) partial: Option<(u32, Vec<Cell>)>,
    /// In [`Pass::Orphan`]: the cells can be made, with others round them.
    pub(super) has_parent: bool,
}

/// What the tasks of one round know of the search so far.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Progress {
    pub(super) pass: Pass,
    /// The most live cells of a find that would be of use.
    pub(super) bound: Option<u64>,
    /// The depth of the deepest partial pattern.
    pub(super) deepest: u32,
}

/// One task's exchanges with the search.
pub(super) struct Job<'a> {
    pub(super) progress: Progress,
    pub(super) report: Report,
    pub(super) verifier: &'a Verifier<'a>,
    /// The finds of the whole round, in case it is stopped before they are reported.
    pub(super) unreported: &'a Mutex<Vec<Verified>>,
    /// The bytes that this thread may take.
    #[cfg_attr(not(feature = "sat"), expect(dead_code))]
    pub(super) room: u128,
}

impl Job<'_> {
    /// Reports a candidate if it passes. Breaks if the task need not go on.
    pub(super) fn offer(&mut self, cells: Vec<Cell>) -> Result<ControlFlow<()>> {
        let fits =
            |find: &Verified| self.progress.bound.is_none_or(|most| find.population() <= most);
        let Some(find) = self.verifier.verify(cells)?.filter(fits) else {
            return Ok(ControlFlow::Continue(()));
        };
        let wanted = self.verifier.query.wanted;
        if wanted == Wanted::Fewest {
            self.progress.bound = Some(find.population() - 1);
        }
        threads::lock(self.unreported).push(find.clone());
        self.report.finds.push(find);
        let is_enough = wanted == Wanted::First || self.progress.pass == Pass::Any;
        Ok(if is_enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }
}

impl Verified {
    pub(super) fn population(&self) -> u64 {
        self.cells.len() as u64
    }
}
