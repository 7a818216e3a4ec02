//! `auto`: the turns of the engine that is behind in the race, and its taking the lead.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::history::Timing;
use super::planner::{Planner, Turn};
use super::{Holder, Selector};
use crate::base::{Count, EngineKind, Error, Result};
use crate::engine::{Run, Slice};
use crate::platform::{Instant, memory, threads};

/// An engine with cells of its own, of the leader's generation or an earlier one. It keeps what it has
/// learnt of them: HashLife's memos, or how far a plain engine has looked for a cycle.
pub(super) struct Trailing {
    pub(super) kind: EngineKind,
    pub(super) holder: Holder,
    pub(super) generation: Count,
}

/// What each engine has done in a turn, and by how many generations the one that trailed is ahead.
pub(super) struct Progress {
    leaders: Option<Timing>,
    trailings: Timing,
    lead: f64,
}

impl Trailing {
    fn advance(
        &mut self,
        end: &Count,
        slice: Slice,
        watch: &mut dyn FnMut(&Count) -> ControlFlow<()>,
    ) -> Result<()> {
        let steps = end.checked_sub(&self.generation).unwrap_or_default();
        Run::new(&mut self.generation, steps, watch)
            .for_slice(slice, |run| self.holder.advance(run))
    }
}

impl Selector {
    /// Gives the engine that trails a slice if that is due, and returns whether it was.
    pub(super) fn race(&mut self, planner: &mut Planner, run: &mut Run) -> Result<bool> {
        self.make_room_for(self.holder.bytes());
        if self.trailing.is_none() || !planner.has_trailing() || self.engine().is_none() {
            self.trailing = None;
            planner.drop_trailing();
        }
        let Some((turn, slice)) = planner.turn() else {
            self.holder.leave_room(self.trailing_bytes(), 0);
            return Ok(false);
        };
        let (progress, outcome) = self.take_turn(turn, slice, run);
        planner.raced(progress.leaders, progress.trailings, progress.lead);
        if self.trailing.is_none() {
            planner.race_ran_out_of_memory();
        }
        outcome.map(|()| true)
    }

    /// There must be an engine that trails.
    pub(super) fn take_turn(
        &mut self,
        turn: Turn,
        slice: Slice,
        run: &mut Run,
    ) -> (Progress, Result<()>) {
        let mut trailing = self.trailing.take().expect("an engine trails");
        let threads = usize::from(turn == Turn::Both);
        self.holder.leave_room(trailing.holder.bytes(), threads);
        trailing.holder.leave_room(self.holder.bytes(), threads);

        let (start, end) = (Instant::now(), run.generation() + run.remaining());
        let (before, trailing_before) = (run.generation().clone(), trailing.generation.clone());
        let [of_leader, of_trailing] = match turn {
            Turn::Trailing => [Ok(()), trailing.advance(&end, slice, &mut |_| run.watch())],
            Turn::Both => self.advance_beside(&mut trailing, run, slice),
        };
        let since = |now: &Count, earlier| now.checked_sub(earlier).unwrap_or_default();
        let (seconds, lead) =
            (start.elapsed().as_secs_f64(), since(&trailing.generation, run.generation()));
        let timing = |generations: Count| Timing { generations: generations.to_f64(), seconds };
        let leaders = (turn == Turn::Both).then(|| timing(since(run.generation(), &before)));
        let trailings = timing(since(&trailing.generation, &trailing_before));
        let progress = Progress { leaders, trailings, lead: lead.to_f64() };

        // An engine that is short of memory is given all of it.
        let is_short = |outcome: &Result<()>| matches!(outcome, Err(Error::OutOfMemory { .. }));
        let keeps_both = !is_short(&of_leader) && !is_short(&of_trailing);
        let recorded = if lead == 0 { Ok(()) } else { self.swap(&mut trailing, lead, run) };
        self.trailing = keeps_both.then_some(trailing);
        let is_unfinished = *run.remaining() != 0;
        let mut outcomes = [of_leader, of_trailing, recorded].into_iter();
        (
            progress,
            outcomes.find(|one| one.is_err() && !is_short(one) && is_unfinished).unwrap_or(Ok(())),
        )
    }

    /// Advances the leader on this thread, and `trailing` on another.
    fn advance_beside(
        &mut self,
        trailing: &mut Trailing,
        run: &mut Run,
        slice: Slice,
    ) -> [Result<()>; 2] {
        let (end, is_over) = (run.generation() + run.remaining(), OnceLock::new());
        let mut watch = |_: &Count| {
            is_over.get().map_or(ControlFlow::Continue(()), |&()| ControlFlow::Break(()))
        };
        threads::scope(|scope| {
            let helper = threads::spawn(scope, || trailing.advance(&end, slice, &mut watch));
            let outcome = run.for_slice(slice, |run| self.holder.advance(run));
            if outcome.is_err() || *run.remaining() == 0 {
                let _ = is_over.set(());
            }
            match helper.map(threads::join) {
                Ok(Err(Error::Cancelled)) | Err(_) => [outcome, Ok(())],
                Ok(of_trailing) => [outcome, of_trailing],
            }
        })
    }

    fn swap(&mut self, trailing: &mut Trailing, lead: Count, run: &mut Run) -> Result<()> {
        std::mem::swap(&mut self.holder, &mut trailing.holder);
        std::mem::swap(&mut self.kind, &mut trailing.kind);
        trailing.generation = run.generation().clone();
        let generation = trailing.generation.abridged();
        self.options.log(format_args!(
            "{} from generation {generation}: it has passed {}",
            self.kind, trailing.kind
        ));
        run.record(lead)
    }

    pub(super) fn trailing_bytes(&self) -> u128 {
        self.trailing.as_ref().map_or(0, |trailing| trailing.holder.bytes())
    }

    /// Drops the engine that trails, unless it and a leader of this size have ample room to grow.
    pub(super) fn make_room_for(&mut self, leader_bytes: u128) {
        let bytes = 4 * (leader_bytes + self.trailing_bytes());
        self.trailing.take_if(|_| memory::check(bytes, self.options.memory).is_err());
    }
}
