//! When to change engines. This only does sums: it has no cells and no clock.
//!
//! What dense and tiles would take can be forecast. What HashLife would take cannot, and it starts
//! slowly even where it wins. So it gets a *trial* with a *loss limit*: the time that it may lose against
//! its rival before it is dropped. Loss limits are a small share of the time that the run has taken or
//! is expected to take, which bounds what a wrong guess costs. StreamLife is tried against HashLife
//! in the same way.

use EngineKind::{Dense, HashLife, StreamLife, Tiles};

use super::check;
use super::forecast::Forecast;
use super::history::{EngineHistory, LEAST_SLICE, Timing, Trial};
use super::survey::Survey;
use crate::base::EngineKind;
use crate::jobs::Options;
use crate::rule::Rule;

/// The share of a run's time so far that may be lost in trials.
const LOSS_SHARE: f64 = 0.06;

pub(super) struct Choice {
    pub(super) kind: EngineKind,
    pub(super) reason: String,
    trial: Option<Trial>,
}

/// A trial that HashLife lost to a forecast, which its rival has yet to live up to.
#[derive(Clone, Copy)]
struct LostTrial {
    hashlife_pace: f64,
    loss: f64,
}

pub(super) struct Planner {
    pub(super) forecast: Forecast,
    allowed: Vec<EngineKind>,
    ruled_out: Vec<EngineKind>,
    current: Option<EngineHistory>,
    whole: Timing,
    /// The generations of `whole` that earlier calls took.
    earlier_generations: f64,
    survey: Option<Survey>,
    survey_seconds: Option<f64>,
    /// The generations of `whole` at the first survey, and the squares that were changing.
    first_survey: Option<[f64; 2]>,
    /// A time of `whole`.
    next_survey: f64,
    /// The seconds lost in trials that failed.
    lost: f64,
    /// The loss limit of each one's last trial that failed.
    hashlife_failed: f64,
    streamlife_failed: f64,
    unconfirmed: Option<LostTrial>,
}

impl Planner {
    /// It takes the cells to be on a dense board until it is told otherwise.
    pub(super) fn new(rule: &Rule, options: &Options) -> Self {
        let may_run = |&kind: &EngineKind| {
            check(kind, rule, options).is_ok()
                && (!options.ignores_cycles || matches!(kind, Dense | Tiles))
        };
        let forecast = Forecast::new(rule, options);
        Planner {
            allowed: [Dense, Tiles, HashLife, StreamLife].into_iter().filter(may_run).collect(),
            ruled_out: Vec::new(),
            current: Some(EngineHistory::new(Dense, None)),
            whole: Timing::default(),
            earlier_generations: 0.0,
            survey: None,
            survey_seconds: None,
            first_survey: None,
            next_survey: if forecast.is_tiny() { f64::INFINITY } else { LEAST_SLICE },
            lost: 0.0,
            hashlife_failed: 0.0,
            streamlife_failed: 0.0,
            unconfirmed: None,
            forecast,
        }
    }

    pub(super) fn call_begins(&mut self) {
        self.earlier_generations = self.whole.generations;
    }

    pub(super) fn started(&mut self, choice: &Choice) {
        self.stopped();
        self.current = Some(EngineHistory::new(choice.kind, choice.trial));
        self.schedule_survey();
        // An engine is not offloadd by its first moments, when its memory is new and all tiles are awake.
        self.next_survey +=
            self.survey.map_or(0.0, |survey| 3.0 * self.forecast.start_up(choice.kind, &survey));
    }

    pub(super) fn stopped(&mut self) {
        if let Some(EngineHistory { kind, trial: Some(trial), recent, .. }) = self.current.take()
            && trial.loss > trial.loss_limit
        {
            self.lost += trial.loss;
            if kind == StreamLife {
                self.streamlife_failed = trial.loss_limit;
            } else {
                self.hashlife_failed = trial.loss_limit;
                self.unconfirmed =
                    Some(LostTrial { hashlife_pace: recent.pace(), loss: trial.loss });
            }
        }
    }

    /// Leaves out an engine that has run out of memory.
    pub(super) fn rule_out(&mut self, kind: EngineKind) {
        self.ruled_out.push(kind);
    }

    pub(super) fn rule_in_all(&mut self) {
        self.ruled_out.clear();
    }

    /// The seconds for which the engine may run before it is looked at again.
    pub(super) fn slice(&self) -> f64 {
        let current = self.current.as_ref();
        let in_trial = current
            .and_then(|current| current.trial)
            .map_or(f64::INFINITY, |trial| trial.loss_limit / 4.0);
        let to_survey = self.next_survey - self.whole.seconds;
        let usual = if to_survey == f64::INFINITY { to_survey } else { self.whole.seconds / 8.0 };
        usual.min(in_trial).max(LEAST_SLICE)
    }

    pub(super) fn ran(&mut self, slice: Timing) {
        self.whole.add(slice);
        if let Some(current) = &mut self.current {
            current.add(slice);
        }
    }

    /// `remaining` is the generations left in this call.
    pub(super) fn wants_survey(&self, remaining: f64) -> bool {
        /// A dense board takes about as long to survey as this many generations.
        const GENERATIONS_A_SURVEY: f64 = 200.0;
        let (Some(current), horizon) = (&self.current, self.horizon(remaining)) else {
            return true;
        };
        let pace = current.recent.pace();
        let seconds = match (current.kind, self.survey_seconds) {
            (Dense, _) | (_, None) => GENERATIONS_A_SURVEY * pace,
            (_, Some(seconds)) => seconds,
        };
        // A dense board's first survey is often its only use, so it has to cost little.
        let share = if self.survey_seconds.is_some() { 0.25 } else { LOSS_SHARE };
        let is_worthwhile = seconds < (share * pace * horizon).max(LEAST_SLICE);
        let has_slowed = current.trial.is_none()
            && current.surveyed.is_some_and(|(time, earlier_pace)| {
                pace > 2.0 * earlier_pace && current.whole.seconds > time + 3.0 * seconds
            });
        let is_due = self.whole.seconds >= self.next_survey || has_slowed;
        is_worthwhile && (is_due || current.has_lost() || self.try_streams(horizon).is_some())
    }

    /// `None` if there was no memory for one.
    pub(super) fn surveyed(&mut self, survey: Option<Survey>, seconds: f64) {
        (self.survey, self.survey_seconds) = (survey, Some(seconds));
        if let Some(current) = &mut self.current {
            current.surveyed = Some((current.whole.seconds, current.recent.pace()));
            if let (Dense | Tiles, Some(survey)) = (current.kind, &survey) {
                self.forecast.correct(current.kind, survey, current.recent.pace());
                if let Some(lost) = self.unconfirmed.take()
                    && current.recent.pace() > lost.hashlife_pace
                {
                    self.lost -= lost.loss;
                    self.hashlife_failed = 0.0;
                }
            }
        }
        let now = survey.map(|survey| [self.whole.generations, survey.changing]);
        self.first_survey = self.first_survey.or(now);
        self.schedule_survey();
    }

    pub(super) fn skip_survey(&mut self) {
        if let Some(current) = &mut self.current {
            current.surveyed = None;
        }
        self.schedule_survey();
    }

    /// Surveys take a small and shrinking share of the time. A trial is watched without them.
    fn schedule_survey(&mut self) {
        let is_on_trial = self.current.as_ref().is_some_and(|current| current.trial.is_some());
        let (growth, spacing) = if is_on_trial { (4.0, 100.0) } else { (1.25, 16.0) };
        self.next_survey =
            growth * self.whole.seconds + spacing * self.survey_seconds.unwrap_or(0.0);
    }

    /// Another engine, if the last survey calls for one.
    pub(super) fn choose(&mut self, remaining: f64) -> Option<Choice> {
        let (survey, horizon) = (self.survey?, self.horizon(remaining));
        let plain = self.best_plain(&survey, horizon);
        let Some(current) = self.current.as_ref().filter(|current| current.trial.is_some()) else {
            return self
                .try_hashlife(&survey, plain, horizon)
                .or_else(|| self.change_to(plain?, &survey, horizon));
        };
        if !current.has_lost() {
            return self.try_streams(horizon);
        }
        let (trial, plain_pace) = (current.trial?, plain.map_or(f64::MAX, |plain| plain.1));
        if current.kind == StreamLife {
            let [own, rival] = [current.recent.pace(), trial.rival_pace].map(time);
            let reason = format!("streamlife takes {own} a generation, and hashlife took {rival}");
            let trial = Some(Trial { rival_pace: plain_pace, loss: 0.0, ..trial });
            return Some(Choice { kind: HashLife, reason, trial });
        }
        // A pattern that has grown meanwhile justifies more.
        let loss_limit = plain.map_or(0.0, |plain| self.hashlife_odds(&survey, plain, horizon).1);
        if loss_limit > 1.25 * trial.loss {
            self.current.as_mut()?.trial =
                Some(Trial { rival_pace: plain_pace, loss_limit, ..trial });
            return None;
        }
        let choice = plain.and_then(|plain| self.change_to(plain, &survey, horizon));
        if choice.is_none() {
            // The rival has become slower too.
            self.current.as_mut()?.trial =
                Some(Trial { rival_pace: plain_pace, loss: 0.0, ..trial });
        }
        choice
    }

    /// A run that comes in many calls is expected to go on for as long again.
    fn horizon(&self, remaining: f64) -> f64 {
        remaining.max(self.earlier_generations)
    }

    fn may_use(&self, kind: EngineKind) -> bool {
        self.allowed.contains(&kind) && !self.ruled_out.contains(&kind)
    }

    /// Dense or tiles, with its pace.
    fn best_plain(&self, survey: &Survey, horizon: f64) -> Option<(EngineKind, f64)> {
        let current = self.current.as_ref().map(|history| history.kind);
        let fits = |kind| {
            current == Some(kind) || self.forecast.fits(kind, survey, current == Some(Dense))
        };
        let total = |&(kind, pace): &(EngineKind, f64)| {
            pace * horizon
                + if current == Some(kind) { 0.0 } else { self.forecast.start_up(kind, survey) }
        };
        let mut candidates = [Dense, Tiles].into_iter().filter(|&kind| self.may_use(kind));
        let paces = candidates
            .clone()
            .filter(|&kind| fits(kind))
            .map(|kind| (kind, self.forecast.pace(kind, survey)));
        // With nothing else to try, only the engine itself can tell that it has no room.
        let last_resort =
            candidates.next_back().filter(|_| current.is_none() && !self.may_use(HashLife));
        paces
            .min_by(|one, other| total(one).total_cmp(&total(other)))
            .or(last_resort.map(|kind| (kind, f64::MAX)))
    }

    fn change_to(
        &self,
        (kind, pace): (EngineKind, f64),
        survey: &Survey,
        horizon: f64,
    ) -> Option<Choice> {
        let rival = if kind == Dense { Tiles } else { Dense };
        let reason = match &self.current {
            None if pace == f64::MAX => "it is the last engine that may have room".into(),
            None => format!(
                "it should take {} a generation, where {rival} would take {}",
                time(pace),
                time(self.forecast.pace(rival, survey))
            ),
            Some(current) => {
                let saving = 0.85 * current.recent.pace() - pace;
                if current.kind == kind || saving * horizon < self.forecast.start_up(kind, survey) {
                    return None;
                }
                let (own, now) = (time(pace), time(current.recent.pace()));
                format!("it should take {own} a generation, where {} takes {now}", current.kind)
            }
        };
        Some(Choice { kind, reason, trial: None })
    }

    fn try_hashlife(
        &self,
        survey: &Survey,
        plain: Option<(EngineKind, f64)>,
        horizon: f64,
    ) -> Option<Choice> {
        self.may_use(HashLife).then_some(())?;
        let start_up = self.forecast.start_up(HashLife, survey);
        let Some((rival, rival_pace)) = plain else {
            let trial = Some(Trial { rival_pace: f64::MAX, loss_limit: start_up, loss: 0.0 });
            return Some(Choice {
                kind: HashLife,
                reason: "no other engine has room for the cells".into(),
                trial,
            });
        };
        let (expected, loss_limit) = self.hashlife_odds(survey, (rival, rival_pace), horizon);
        let way_back = self.forecast.start_up(rival, survey);
        let entry = if self.is_regular(survey) { start_up } else { 2.0 * (start_up + way_back) };
        (loss_limit > entry.max(2.0 * self.hashlife_failed)).then(|| Choice {
            kind: HashLife,
            reason: format!("{rival} would take {}, so it is worth a try", time(expected)),
            trial: Some(Trial { rival_pace, loss_limit, loss: 0.0 }),
        })
    }

    /// The seconds that a rival would take for the rest of the run, and the loss limit that they justify.
    fn hashlife_odds(
        &self,
        survey: &Survey,
        (rival, pace): (EngineKind, f64),
        horizon: f64,
    ) -> (f64, f64) {
        let is_running = self.current.as_ref().is_some_and(|current| current.kind == rival);
        let start_up = if is_running { 0.0 } else { self.forecast.start_up(rival, survey) };
        let expected = pace * horizon * self.growth(survey, horizon) + start_up;
        // HashLife is likelier to win a long run, and one whose squares are mostly copies.
        let share = match (0.15 * (horizon / 1e4).sqrt()).clamp(0.15, 0.3) {
            _ if survey.is_chaotic() => LOSS_SHARE,
            share if self.is_regular(survey) => share.max(0.25),
            share => share,
        };
        (expected, self.loss_limit(share * expected, self.forecast.start_up(HashLife, survey)))
    }

    fn is_regular(&self, survey: &Survey) -> bool {
        survey.occupied > 4.0 * survey.different && self.hashlife_failed == 0.0
    }

    /// The mean work to come over the work now, if the pattern grows on as it has so far.
    fn growth(&self, survey: &Survey, horizon: f64) -> f64 {
        let Some([generations, changing]) = self.first_survey else { return 1.0 };
        // A few squares more or less are chance.
        let added = survey.changing - changing - 2.0 * survey.changing.sqrt();
        let age = (self.whole.generations - generations).max(1.0);
        1.0 + (added / survey.changing.max(1.0)).max(0.0) * horizon.min(1e30) / age / 2.0
    }

    /// Opposed streams show as a HashLife that gains nothing from longer steps. StreamLife's first
    /// step can take a few times as long as all of HashLife's so far.
    fn try_streams(&self, horizon: f64) -> Option<Choice> {
        let (current, survey) = (self.current.as_ref()?, self.survey.as_ref()?);
        let [earlier, pace] = current.epoch_paces;
        let start_up = self.forecast.start_up(StreamLife, survey);
        let loss_limit = self.loss_limit(LOSS_SHARE * pace * horizon, current.whole.seconds);
        let is_promising = current.kind == HashLife
            && self.may_use(StreamLife)
            && survey.opposed > (survey.changing / 5.0).max(64.0)
            && pace > 0.7 * earlier
            && earlier > 0.0
            && loss_limit
                > (8.0 * start_up + 4.0 * current.whole.seconds).max(2.0 * self.streamlife_failed);
        is_promising.then(|| Choice {
            kind: StreamLife,
            reason: format!(
                "ships pass each other {}, and hashlife stays at {} a generation",
                survey.busiest_axis,
                time(pace)
            ),
            trial: Some(Trial { rival_pace: pace, loss_limit, loss: 0.0 }),
        })
    }

    /// `share` is what the rest of the run would justify. Even in a run that only HashLife could
    /// finish, it is not left to lose for long, since it may do better once the chaos has settled.
    fn loss_limit(&self, share: f64, start_up: f64) -> f64 {
        let longest = 0.25 + self.whole.seconds / 2.0 + 8.0 * start_up;
        LOSS_SHARE * self.whole.seconds + share.min(longest) - self.lost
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
