//! When to survey the cells, and when to change engines. This only does sums: it has no cells and no clock.
//!
//! The engine with the latest cells is the *leader*. Dense and tiles take over from each other by their
//! forecasts. HashLife is in a [`Race`] with whichever of them is better, and the one of those two that is behind *trails*.
//! StreamLife gets a trial against HashLife.

use EngineKind::{Dense, HashLife, StreamLife, Tiles};

use super::check;
use super::forecast::Forecast;
use super::history::{EngineHistory, LEAST_SLICE, Timing, is_hashing};
use super::race::{Odds, Outlook, Race};
use super::stream_trial::StreamTrial;
use super::survey::Survey;
use super::trend::Trend;
use crate::base::EngineKind;
use crate::engine::Slice;
use crate::jobs::Options;
use crate::rule::Rule;

/// A plain engine takes over from the other if it should need this share of the time or less.
const WORTH_A_CHANGE: f64 = 0.85;

pub(super) struct Choice {
    pub(super) kind: EngineKind,
    pub(super) reason: String,
}

/// Who runs in a slice that is not the leader's alone.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    Trailing,
    /// Each on a thread of its own.
    Both,
}

/// A plain engine, and its pace.
type Plain = (EngineKind, f64);

pub(super) struct Planner {
    pub(super) forecast: Forecast,
    allowed: Vec<EngineKind>,
    ruled_out: Vec<EngineKind>,
    leader: Option<EngineHistory>,
    trailing: Option<EngineHistory>,
    race: Race,
    /// The one under way, or else the last, which failed.
    stream_trial: StreamTrial,
    whole: Timing,
    /// The generations of `whole` that earlier calls took, and those that this call has yet to take.
    earlier_generations: f64,
    remaining: f64,
    survey: Option<Survey>,
    /// What the last survey took, and the leader's bytes then and now.
    survey_seconds: Option<f64>,
    bytes: [f64; 2],
    /// The best plain engine at the last survey, if any has room.
    plain: Option<Plain>,
    trend: Trend,
    /// The most squares that have been changing since HashLife was given cells.
    most_changing: f64,
    /// A time of `whole`, to which some multiples of a survey's cost are added.
    next_survey: f64,
}

impl Planner {
    /// `leader` is the engine that has the cells, if any has.
    pub(super) fn new(leader: Option<EngineKind>, rule: &Rule, options: &Options) -> Self {
        let may_run = |&kind: &EngineKind| {
            check(kind, rule, options).is_ok()
                && (!options.ignores_cycles || matches!(kind, Dense | Tiles))
        };
        let forecast = Forecast::new(rule, options);
        Planner {
            allowed: [Dense, Tiles, HashLife, StreamLife].into_iter().filter(may_run).collect(),
            ruled_out: Vec::new(),
            leader: leader.map(|kind| EngineHistory::new(kind, 0.0)),
            trailing: None,
            race: Race::default(),
            stream_trial: StreamTrial::default(),
            whole: Timing::default(),
            earlier_generations: 0.0,
            remaining: 0.0,
            survey: None,
            survey_seconds: None,
            bytes: [1.0; 2],
            plain: None,
            trend: Trend::default(),
            most_changing: 0.0,
            next_survey: if forecast.is_tiny() { f64::INFINITY } else { LEAST_SLICE },
            forecast,
        }
    }

    pub(super) fn call_begins(&mut self) {
        self.earlier_generations = self.whole.generations;
    }

    /// Takes the generations left in this call, and the size of the leader.
    pub(super) fn slice_begins(&mut self, remaining: f64, bytes: f64) {
        (self.remaining, self.bytes[1]) = (remaining.min(1e100), bytes.max(1.0));
    }

    /// Whether the engine `old` stays in the race when `new` is given the leader's cells.
    pub(super) fn would_trail(&self, old: EngineKind, new: EngineKind) -> bool {
        match is_hashing(new) {
            true => self.plain.is_some_and(|plain| plain.0 == old),
            false => is_hashing(old),
        }
    }

    /// `kind` has been given the leader's cells, which took `seconds`.
    pub(super) fn started(&mut self, kind: EngineKind, seconds: f64) {
        let mut next = EngineHistory::new(kind, self.whole.generations);
        let mut rivals = [self.leader.take(), self.trailing.take()].into_iter().flatten();
        self.trailing = rivals.find(|old| self.would_trail(old.kind, kind));
        if next.is_hashing() {
            self.most_changing = self.survey.map_or(0.0, |survey| survey.changing);
            self.race.hashlife_ran(seconds, 0.0);
        } else {
            self.race.plain_ran(seconds);
            next.surveyed = self.plain.map(|(_, forecast)| (3.0 * seconds, forecast));
        }
        self.leader = Some(next);
        self.schedule_survey();
        if !is_hashing(kind) {
            // It is judged soon, but not by its first moments, when its memory is new and all tiles are awake.
            self.next_survey = self.whole.seconds * (1.0 + 1.0 / 16.0) + 3.0 * seconds;
        }
    }

    /// Leaves out an engine that has run out of memory. No engine has the cells.
    pub(super) fn rule_out(&mut self, kind: EngineKind) {
        self.ruled_out.push(kind);
        self.leader = None;
    }

    pub(super) fn rule_in_all(&mut self) {
        self.ruled_out.clear();
    }

    /// How long an engine runs before it is looked at again.
    fn interval(&self) -> f64 {
        match self.next_survey {
            f64::INFINITY => f64::INFINITY,
            _ => (self.whole.seconds / 8.0).max(LEAST_SLICE),
        }
    }

    /// HashLife loses some work when it leaves a step, so it does so only once its credit is spent.
    pub(super) fn slice(&self) -> Slice {
        let seconds = self.interval();
        Slice { seconds, most_seconds: self.credit().unwrap_or(f64::INFINITY).max(seconds) }
    }

    /// Counts a slice of the leader's alone.
    pub(super) fn ran(&mut self, slice: Timing) {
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
    pub(super) fn raced(&mut self, leaders: Option<Timing>, trailings: Timing, lead: f64) {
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

    pub(super) fn has_trailing(&self) -> bool {
        self.trailing.is_some()
    }

    pub(super) fn drop_trailing(&mut self) {
        self.trailing = None;
    }

    /// The next slice and who runs in it, unless it is the leader's alone.
    pub(super) fn turn(&self) -> Option<(Turn, Slice)> {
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

    pub(super) fn wants_survey(&self) -> bool {
        /// A dense board takes about as long to survey as this many generations.
        const GENERATIONS_A_SURVEY: f64 = 200.0;
        let Some(leader) = &self.leader else { return true };
        let pace = leader.recent.pace();
        let seconds = match (leader.kind, self.survey_seconds) {
            (Dense, _) | (_, None) => GENERATIONS_A_SURVEY * pace,
            (Tiles, Some(seconds)) => seconds * (self.bytes[1] / self.bytes[0]).clamp(1.0, 8.0),
            (_, Some(seconds)) => seconds,
        };
        // A dense board's first survey is often its only use, so it has to cost little.
        let share = if self.survey_seconds.is_some() { 0.15 } else { 0.06 };
        let is_worthwhile = seconds < (share * pace * self.horizon()).max(LEAST_SLICE);
        let is_called_for = if leader.is_hashing() {
            self.has_lost_race() && self.trailing.is_none()
                || self.stream_trial.is_lost(leader)
                || self.next_stream_trial().is_some()
        } else {
            leader.surveyed.is_some_and(|(time, earlier_pace)| {
                let has_slowed = pace > 2.0 * earlier_pace;
                has_slowed && leader.whole.seconds > time + 3.0 * seconds
            }) || self.may_start_hashlife(2.0 * seconds)
        };
        let spacing = match self.survey_seconds {
            None if self.forecast.has_patches() => 4.0,
            None => 1.0,
            Some(_) if leader.is_hashing() => 100.0,
            Some(_) if self.forecast.is_trying_patches(leader.kind) => 0.0,
            Some(_) => 16.0,
        };
        is_worthwhile
            && (self.whole.seconds >= self.next_survey + spacing * seconds || is_called_for)
    }

    /// `None` if there was no memory for one.
    pub(super) fn surveyed(&mut self, survey: Option<Survey>, seconds: f64) {
        (self.survey, self.survey_seconds, self.bytes[0]) = (survey, Some(seconds), self.bytes[1]);
        self.schedule_survey();
        if let Some(leader) = &mut self.leader {
            leader.surveyed = Some((leader.whole.seconds, leader.recent.pace()));
        }
        let Some(survey) = survey else { return self.plain = None };
        if let Some(leader) = self.leader.as_ref().filter(|leader| !leader.is_hashing()) {
            self.forecast.correct(leader.kind, &survey, leader.recent.pace());
        }
        self.trend.add(&survey, self.whole.generations);
        // HashLife does better to begin again after the chaos than to work through it.
        self.most_changing = self.most_changing.max(survey.changing);
        if survey.is_chaotic() || 2.0 * survey.changing + 16.0 < self.most_changing {
            self.trailing.take_if(|trailing| trailing.is_hashing());
        }
    }

    pub(super) fn skip_survey(&mut self) {
        (self.survey, self.plain) = (None, None);
        self.leader.iter_mut().for_each(|leader| leader.surveyed = None);
        self.schedule_survey();
    }

    /// Surveys take a small and shrinking share of the time. HashLife's race is judged without them.
    fn schedule_survey(&mut self) {
        let is_hashing = self.leader.as_ref().is_some_and(EngineHistory::is_hashing);
        self.next_survey = self.whole.seconds * if is_hashing { 4.0 } else { 1.25 };
    }

    /// Another leader, if the last survey calls for one.
    pub(super) fn choose(&mut self) -> Option<Choice> {
        let survey = self.survey?;
        // The plain engine that trails is the one that the race is run against.
        if self.trailing.as_ref().is_none_or(EngineHistory::is_hashing) {
            self.plain = self.best_plain(&survey);
        }
        let Some(leader) = self.leader.as_ref().filter(|leader| leader.is_hashing()) else {
            return self.start_hashlife().or_else(|| self.change_to(self.plain?, &survey));
        };
        // Without this margin, the next survey could be called for at once.
        let is_out_of_credit = self.credit().is_some_and(|credit| credit < self.race.loss / 4.0);
        if let Some((kind, pace)) =
            self.plain.filter(|_| is_out_of_credit && self.trailing.is_none())
        {
            let (own, lost) = (time(pace), time(self.race.loss));
            let reason = format!("it should take {own} a generation, and hashing has lost {lost}");
            Some(Choice { kind, reason })
        } else if self.stream_trial.is_lost(leader) {
            let [own, rival] = [leader.recent.pace(), self.stream_trial.hashlife_pace].map(time);
            let reason = format!("streamlife takes {own} a generation, and hashlife took {rival}");
            Some(Choice { kind: HashLife, reason })
        } else {
            self.stream_trial = self.next_stream_trial()?;
            let (axis, pace) = (survey.busiest_axis, time(self.stream_trial.hashlife_pace));
            let reason =
                format!("ships pass each other {axis}, and hashlife stays at {pace} a generation");
            Some(Choice { kind: StreamLife, reason })
        }
    }

    /// A run that comes in many calls is expected to go on for as long again.
    fn horizon(&self) -> f64 {
        self.remaining.max(self.earlier_generations)
    }

    fn may_use(&self, kind: EngineKind) -> bool {
        self.allowed.contains(&kind) && !self.ruled_out.contains(&kind)
    }

    fn start_up(&self, kind: EngineKind, survey: &Survey) -> f64 {
        self.running(kind).map_or_else(|| self.forecast.start_up(kind, survey), |_| 0.0)
    }

    fn running(&self, kind: EngineKind) -> Option<&EngineHistory> {
        self.leader.iter().chain(&self.trailing).find(|history| history.kind == kind)
    }

    fn best_plain(&self, survey: &Survey) -> Option<Plain> {
        let leader = self.leader.as_ref().map(|history| history.kind);
        let fits =
            |kind| leader == Some(kind) || self.forecast.fits(kind, survey, leader == Some(Dense));
        let total = |&(kind, pace): &Plain| match self.running(kind) {
            Some(_) => WORTH_A_CHANGE * pace * self.horizon(),
            None => pace * self.horizon() + self.forecast.start_up(kind, survey),
        };
        let mut candidates = [Dense, Tiles].into_iter().filter(|&kind| self.may_use(kind));
        let paces = candidates
            .clone()
            .filter(|&kind| fits(kind))
            .map(|kind| (kind, self.forecast.pace(kind, survey)));
        // With nothing else to try, only the engine itself can tell that it has no room.
        let last_resort =
            candidates.next_back().filter(|_| leader.is_none() && !self.may_use(HashLife));
        paces
            .min_by(|one, other| total(one).total_cmp(&total(other)))
            .or(last_resort.map(|kind| (kind, f64::MAX)))
    }

    fn change_to(&self, (kind, pace): Plain, survey: &Survey) -> Option<Choice> {
        let rival = if kind == Dense { Tiles } else { Dense };
        let reason = match &self.leader {
            None if pace == f64::MAX => "it is the last engine that may have room".into(),
            None => format!(
                "it should take {} a generation, where {rival} would take {}",
                time(pace),
                time(self.forecast.pace(rival, survey))
            ),
            Some(leader) => {
                let saving = (WORTH_A_CHANGE * leader.recent.pace() - pace) * self.horizon();
                if leader.kind == kind || saving < self.forecast.start_up(kind, survey) {
                    return None;
                }
                let (own, now) = (time(pace), time(leader.recent.pace()));
                format!("it should take {own} a generation, where {} takes {now}", leader.kind)
            }
        };
        Some(Choice { kind, reason })
    }

    fn plain_pace(&self) -> Option<f64> {
        let (kind, forecast) = self.plain?;
        let running = self.running(kind).filter(|history| history.whole.generations > 0.0);
        Some(running.map_or(forecast, |history| history.recent.pace()))
    }

    /// `None` if no plain engine is known to have room.
    fn outlook(&self) -> Option<Outlook> {
        /// Few cycles take more generations than this to find.
        const LONG_SEARCH: f64 = 12_000.0;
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
            _ => Odds::Unknown,
        }
    }

    fn lag(&self, history: &EngineHistory) -> f64 {
        (self.whole.generations - history.first_generation - history.whole.generations).max(0.0)
    }

    fn credit(&self) -> Option<f64> {
        Some(self.race.credit(self.outlook()?, self.odds()))
    }

    fn has_lost_race(&self) -> bool {
        self.credit().is_some_and(|credit| credit < 0.0)
    }

    /// Whether it would have time to show what it can do, after a survey of so many `seconds`.
    fn may_start_hashlife(&self, seconds: f64) -> bool {
        let Some((survey, credit)) = self.survey.zip(self.credit()) else {
            return false;
        };
        let entry = self.forecast.start_up(HashLife, &survey);
        self.may_use(HashLife)
            && self.trailing.is_none()
            && credit > seconds + entry.max(self.race.loss)
    }

    fn start_hashlife(&self) -> Option<Choice> {
        let reason = match self.plain.zip(self.outlook()) {
            None if self.may_use(HashLife) => "no other engine has room for the cells".into(),
            Some(((rival, _), plain)) if self.may_start_hashlife(0.0) => {
                format!("{rival} would take {}, so it is worth a try", time(plain.seconds()))
            }
            _ => return None,
        };
        Some(Choice { kind: HashLife, reason })
    }

    fn next_stream_trial(&self) -> Option<StreamTrial> {
        let (leader, survey) = (self.leader.as_ref()?, self.survey.as_ref()?);
        let seconds = [self.whole.seconds, self.forecast.start_up(StreamLife, survey)];
        self.stream_trial
            .next(leader, survey, seconds, self.horizon())
            .filter(|_| self.may_use(StreamLife))
    }
}

fn time(seconds: f64) -> String {
    let units = [
        (3.156e7, "years"),
        (86_400.0, "days"),
        (3600.0, "h"),
        (1.0, "s"),
        (1e-3, "ms"),
        (1e-6, "µs"),
    ];
    match units.into_iter().find(|unit| seconds >= unit.0).unwrap_or((1e-9, "ns")) {
        (unit, name) if seconds / unit < 10.0 => format!("{:.1} {name}", seconds / unit),
        (unit, name) if seconds / unit < 1e6 => format!("{:.0} {name}", seconds / unit),
        _ => "over a million years".into(),
    }
}
