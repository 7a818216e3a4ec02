//! When to change engines. This only does sums: it has no cells and no clock.
//!
//! The engine with the latest cells is the *leader*. Dense and tiles take over from each other by their
//! forecasts. HashLife is in a [`Race`] with whichever of them is better, and the one of those two that is
//! behind *trails*. StreamLife gets a trial against HashLife.

mod surveys;
mod turns;

use EngineKind::{Dense, HashLife, StreamLife, Tiles};
pub(super) use turns::Turn;

use super::check;
use super::forecast::Forecast;
use super::history::{EngineHistory, LEAST_SLICE, Timing, is_hashing};
use super::race::Race;
use super::stream_trial::StreamTrial;
use super::survey::Survey;
use super::trend::Trend;
use crate::base::EngineKind;
use crate::jobs::Options;
use crate::rule::Rule;

/// A plain engine takes over from the other if it should need this share of the time or less.
const WORTH_A_CHANGE: f64 = 0.85;

pub(super) struct Choice {
    pub(super) kind: EngineKind,
    pub(super) reason: String,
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
    /// What the last survey took, and the leader's bytes then, or at its start, and now.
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
            bytes: [0.0; 2],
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
        if self.bytes[0] == 0.0 {
            self.bytes[0] = self.bytes[1];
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
        (self.leader, self.bytes[0]) = (Some(next), 0.0);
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
