//! Whose turn it is in the race, and for how long.

use super::Planner;
use crate::base::EngineKind::{self, HashLife, StreamLife};
use crate::engine::Slice;
use crate::engine::select::history::{EngineHistory, LEAST_SLICE, Timing, is_hashing};
use crate::engine::select::race::{Odds, Outlook};

/// Who runs in a slice that is not the leader's alone.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine::select) enum Turn {
    Trailing,
    /// Each on a thread of its own.
    Both,
}

impl Planner {
    /// How long an engine runs before it is looked at again.
    fn interval(&self) -> f64 {
        match self.next_survey {
            f64::INFINITY => f64::INFINITY,
            _ => (self.whole.seconds / 8.0).max(LEAST_SLICE),
        }
    }

    /// HashLife loses some work when it leaves a step, so it does so only once its credit is spent.
    pub(in crate::engine::select) fn slice(&self) -> Slice {
        let seconds = self.interval();
        Slice { seconds, most_seconds: self.credit().unwrap_or(f64::INFINITY).max(seconds) }
    }

    /// The next slice and who runs in it, unless it is the leader's alone.
    pub(in crate::engine::select) fn turn(&self) -> Option<(Turn, Slice)> {
        /// For so many seconds of a run, a core that would be idle may be given to the race.
        const AT_ONCE_FOR: f64 = 4.0;
        /// A shorter slice does not repay a thread.
        const LEAST_AT_ONCE: f64 = 1e-3;
        let (trailing, plain, odds) = (self.trailing.as_ref()?, self.outlook()?, self.odds());
        // A caller who waits for each of many short calls must not find one held up.
        let in_this_call = plain.stepping * self.remaining / self.horizon();
        let credit = self.race.credit(plain, odds);
        let is_hashlifes_turn = match trailing.is_hashing() {
            true => {
                credit >= LEAST_SLICE.max(self.race.loss / 16.0) && in_this_call > 2.0 * LEAST_SLICE
            }
            false => credit >= 0.0,
        };
        let has_idle_core = self.forecast.leaves_a_core(self.plain?.0, self.survey.as_ref()?)
            && self.whole.seconds < AT_ONCE_FOR
            && in_this_call > LEAST_AT_ONCE
            && odds != Odds::Poor;
        if !is_hashlifes_turn && has_idle_core {
            return Some((Turn::Both, Slice::of((2.0 * self.interval()).max(LEAST_AT_ONCE))));
        }
        let slice = match trailing.is_hashing() {
            true => {
                Slice { seconds: self.interval(), most_seconds: credit.min(in_this_call / 2.0) }
            }
            false => Slice::of(self.interval()),
        };
        (is_hashlifes_turn == trailing.is_hashing()).then_some((Turn::Trailing, slice))
    }

    /// Counts a slice of the leader's alone.
    pub(in crate::engine::select) fn ran(&mut self, slice: Timing) {
        self.whole.add(slice);
        let Some(leader) = &mut self.leader else { return };
        leader.add(slice);
        if leader.kind == StreamLife {
            self.stream_trial.ran(slice);
        }
        match (leader.is_hashing(), self.plain_pace()) {
            (true, Some(pace)) => self.race.hashlife_ran(slice.seconds, slice.generations * pace),
            _ => self.race.plain_ran(slice.seconds),
        }
        self.drop_outrun();
    }

    /// Counts a [`Turn`]. If `lead` is not 0, the engine that trailed is ahead by that, and leads.
    pub(in crate::engine::select) fn raced(
        &mut self,
        leaders: Option<Timing>,
        trailings: Timing,
        lead: f64,
    ) {
        let (seconds, pace) = (trailings.seconds, self.plain_pace().unwrap_or(0.0));
        let (Some(leader), Some(trailing)) = (&mut self.leader, &mut self.trailing) else { return };
        leaders.into_iter().for_each(|slice| leader.add(slice));
        trailing.add(trailings);
        self.whole
            .add(Timing { generations: leaders.unwrap_or_default().generations + lead, seconds });
        match (leaders, trailing.is_hashing()) {
            (None, true) => self.race.hashlife_ran(seconds, lead * pace),
            (None, false) => self.race.plain_ran(seconds),
            (Some(_), _) => self.race.both_ran(seconds),
        }
        if lead > 0.0 {
            std::mem::swap(leader, trailing);
        }
        self.drop_outrun();
    }

    /// A plain engine that is far behind does better to begin again from the leader's cells.
    fn drop_outrun(&mut self) {
        let Some((plain, survey)) = self.trailing.as_ref().zip(self.survey) else { return };
        let (kind, pace) = (plain.kind, plain.recent.pace());
        let start_up = self.forecast.start_up(kind, &survey);
        if !plain.is_hashing()
            && self.lag(plain) * pace
                > start_up + self.survey_seconds.unwrap_or(0.0) + self.interval()
        {
            self.forecast.correct(kind, &survey, pace);
            (self.plain, self.trailing) = (Some((kind, pace)), None);
            self.schedule_survey();
        }
    }

    /// Whether the engine `old` stays in the race when `new` is given the leader's cells.
    pub(in crate::engine::select) fn would_trail(&self, old: EngineKind, new: EngineKind) -> bool {
        match is_hashing(new) {
            true => self.plain.is_some_and(|plain| plain.0 == old),
            false => is_hashing(old),
        }
    }

    pub(in crate::engine::select) fn has_trailing(&self) -> bool {
        self.trailing.is_some()
    }

    pub(in crate::engine::select) fn drop_trailing(&mut self) {
        self.trailing = None;
    }

    /// If HashLife had a cap of its own, it is not started again.
    pub(in crate::engine::select) fn race_ran_out_of_memory(&mut self) {
        self.ruled_out.extend(self.forecast.hashing_cap().map(|_| HashLife));
    }

    fn plain_pace(&self) -> Option<f64> {
        let (kind, forecast) = self.plain?;
        let running = self.running(kind).filter(|history| history.whole.generations > 0.0);
        Some(running.map_or(forecast, |history| history.recent.pace()))
    }

    /// `None` if no plain engine is known to have room.
    pub(super) fn outlook(&self) -> Option<Outlook> {
        /// Few cycles take more generations than this to find.
        const LONG_SEARCH: f64 = 25_000.0;
        let ((kind, _), survey) = (self.plain?, self.survey.as_ref()?);
        let growth = self.trend.growth(survey, self.whole.generations, self.horizon());
        let stepping = self.plain_pace()? * self.horizon() * growth;
        let looked_for = self.running(kind).map_or(0.0, |history| history.whole.generations);
        let may_cycle =
            !self.trend.is_spreading && looked_for < LONG_SEARCH.min(self.horizon() / 8.0);
        Some(Outlook { start_up: self.start_up(kind, survey), stepping, may_cycle })
    }

    fn odds(&self) -> Odds {
        /// In shorter steps, HashLife gains little from its memos.
        const SHORT_CALL: f64 = 32.0;
        let call = self.whole.generations - self.earlier_generations + self.remaining;
        if call < SHORT_CALL && self.earlier_generations > 0.0
            || self.survey.is_some_and(|survey| self.trend.is_busy_soup(&survey))
        {
            return Odds::Poor;
        }
        let hashing = self.running(HashLife).or(self.running(StreamLife));
        let seconds =
            hashing.map_or(f64::INFINITY, |one| one.extrapolate(self.remaining + self.lag(one)));
        match self.outlook() {
            _ if self.survey.is_some_and(|survey| survey.is_regular()) => Odds::Best,
            Some(plain) if seconds < plain.seconds() * self.remaining / self.horizon() => {
                Odds::Good
            }
            _ if self.forecast.has_patches() => Odds::Poor,
            _ => Odds::Unknown,
        }
    }

    fn lag(&self, history: &EngineHistory) -> f64 {
        (self.whole.generations - history.first_generation - history.whole.generations).max(0.0)
    }

    pub(super) fn credit(&self) -> Option<f64> {
        Some(self.race.credit(self.outlook()?, self.odds()))
    }

    pub(super) fn has_lost_race(&self) -> bool {
        self.credit().is_some_and(|credit| credit < 0.0)
    }

    /// Whether it would have time to show what it can do, after a survey of so many `seconds`.
    pub(super) fn may_start_hashlife(&self, seconds: f64) -> bool {
        let Some((survey, credit)) = self.survey.zip(self.credit()) else {
            return false;
        };
        let entry = self.forecast.start_up(HashLife, &survey);
        self.may_use(HashLife)
            && self.forecast.suits_hashing(&survey)
            && self.trailing.is_none()
            && credit > seconds + entry.max(self.race.loss)
    }
}
