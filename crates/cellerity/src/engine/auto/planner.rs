//! When to change engines. This only does sums: it has no cells and no clock.
//!
//! What dense and tiles would take can be forecast. What HashLife would take cannot, and it starts
//! slowly even where it wins. So it gets a *trial* with a *stake*: the time that it may lose against
//! its rival before it is dropped. Stakes are a small share of the time that the run has taken or
//! is expected to take, which bounds what a wrong guess costs. StreamLife is tried against HashLife
//! in the same way.

use EngineKind::{Dense, HashLife, StreamLife, Tiles};

use super::forecast::Forecast;
use super::stint::{LEAST_SLICE, Stint, Stretch, Trial};
use crate::engine::check;
use crate::engine::survey::Survey;
use crate::options::{EngineKind, Options};
use crate::rule::Rule;

/// Of the time that a run has taken, the share that may be lost in trials.
const STAKE: f64 = 0.06;

pub(super) struct Choice {
    pub(super) kind: EngineKind,
    pub(super) reason: String,
    trial: Option<Trial>,
}

/// A trial that HashLife lost to a forecast, which its rival has yet to live up to.
#[derive(Clone, Copy)]
struct Verdict {
    hashlife_pace: f64,
    loss: f64,
}

pub(super) struct Planner {
    pub(super) forecast: Forecast,
    allowed: Vec<EngineKind>,
    ruled_out: Vec<EngineKind>,
    stint: Option<Stint>,
    whole: Stretch,
    /// Of `whole`, those of earlier calls.
    earlier_generations: f64,
    survey: Option<Survey>,
    survey_seconds: Option<f64>,
    /// The generations of `whole` at the first survey, and the squares that were changing.
    first_survey: Option<[f64; 2]>,
    /// A time of `whole`.
    next_survey: f64,
    /// The seconds lost in trials that failed.
    lost: f64,
    /// The stake of each one's last trial that failed.
    hashlife_failed: f64,
    streamlife_failed: f64,
    unconfirmed: Option<Verdict>,
}

impl Planner {
    /// It takes the cells to be on a dense board until it is told otherwise.
    pub(super) fn new(rule: &Rule, options: &Options) -> Self {
        let may_run = |&kind: &EngineKind| {
            check(kind, rule, options).is_ok()
                && (options.detect_cycles || matches!(kind, Dense | Tiles))
        };
        let forecast = Forecast::new(rule, options);
        Planner {
            allowed: [Dense, Tiles, HashLife, StreamLife].into_iter().filter(may_run).collect(),
            ruled_out: Vec::new(),
            stint: Some(Stint::new(Dense, None)),
            whole: Stretch::default(),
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
        self.stint = Some(Stint::new(choice.kind, choice.trial));
        self.schedule_survey();
        // An engine is not judged by its first moments, when its memory is new and all tiles are awake.
        self.next_survey +=
            self.survey.map_or(0.0, |survey| 3.0 * self.forecast.start_up(choice.kind, &survey));
    }

    pub(super) fn stopped(&mut self) {
        if let Some(Stint { kind, trial: Some(trial), recent, .. }) = self.stint.take()
            && trial.loss > trial.stake
        {
            self.lost += trial.loss;
            if kind == StreamLife {
                self.streamlife_failed = trial.stake;
            } else {
                self.hashlife_failed = trial.stake;
                self.unconfirmed = Some(Verdict { hashlife_pace: recent.pace(), loss: trial.loss });
            }
        }
    }

    /// For lack of memory.
    pub(super) fn rule_out(&mut self, kind: EngineKind) {
        self.ruled_out.push(kind);
    }

    pub(super) fn rule_in_all(&mut self) {
        self.ruled_out.clear();
    }

    /// The seconds for which the engine may run before it is looked at again.
    pub(super) fn slice(&self) -> f64 {
        let stint = self.stint.as_ref();
        let in_trial =
            stint.and_then(|stint| stint.trial).map_or(f64::INFINITY, |trial| trial.stake / 4.0);
        let to_survey = self.next_survey - self.whole.seconds;
        let usual = if to_survey == f64::INFINITY { to_survey } else { self.whole.seconds / 8.0 };
        usual.min(in_trial).max(LEAST_SLICE)
    }

    pub(super) fn ran(&mut self, generations: f64, seconds: f64) {
        let slice = Stretch { generations, seconds };
        self.whole.add(slice);
        if let Some(stint) = &mut self.stint {
            stint.add(slice);
        }
    }

    /// `remaining` is the generations left in this call.
    pub(super) fn wants_survey(&self, remaining: f64) -> bool {
        /// A dense board takes about as long to survey as this many generations.
        const GENERATIONS_A_SURVEY: f64 = 200.0;
        let (Some(stint), horizon) = (&self.stint, self.horizon(remaining)) else { return true };
        let pace = stint.recent.pace();
        let seconds = match (stint.kind, self.survey_seconds) {
            (Dense, _) | (_, None) => GENERATIONS_A_SURVEY * pace,
            (_, Some(seconds)) => seconds,
        };
        // A dense board's first survey is often its only use, so it has to cost little.
        let share = if self.survey_seconds.is_some() { 0.25 } else { STAKE };
        let is_worthwhile = seconds < (share * pace * horizon).max(LEAST_SLICE);
        let has_slowed = stint.trial.is_none()
            && stint.surveyed.is_some_and(|(time, earlier_pace)| {
                pace > 2.0 * earlier_pace && stint.whole.seconds > time + 3.0 * seconds
            });
        let is_due = self.whole.seconds >= self.next_survey || has_slowed;
        is_worthwhile && (is_due || stint.has_lost() || self.try_streams(horizon).is_some())
    }

    /// `None` if there was no memory for one.
    pub(super) fn surveyed(&mut self, survey: Option<Survey>, seconds: f64) {
        (self.survey, self.survey_seconds) = (survey, Some(seconds));
        if let Some(stint) = &mut self.stint {
            stint.surveyed = Some((stint.whole.seconds, stint.recent.pace()));
            if let (Dense | Tiles, Some(survey)) = (stint.kind, &survey) {
                self.forecast.correct(stint.kind, survey, stint.recent.pace());
                if let Some(verdict) = self.unconfirmed.take()
                    && stint.recent.pace() > verdict.hashlife_pace
                {
                    self.lost -= verdict.loss;
                    self.hashlife_failed = 0.0;
                }
            }
        }
        let now = survey.map(|survey| [self.whole.generations, survey.changing]);
        self.first_survey = self.first_survey.or(now);
        self.schedule_survey();
    }

    pub(super) fn skip_survey(&mut self) {
        if let Some(stint) = &mut self.stint {
            stint.surveyed = None;
        }
        self.schedule_survey();
    }

    /// Surveys take a small and shrinking share of the time. A trial is watched without them.
    fn schedule_survey(&mut self) {
        let is_on_trial = self.stint.as_ref().is_some_and(|stint| stint.trial.is_some());
        let (growth, spacing) = if is_on_trial { (4.0, 100.0) } else { (1.25, 16.0) };
        self.next_survey =
            growth * self.whole.seconds + spacing * self.survey_seconds.unwrap_or(0.0);
    }

    /// Another engine, if the last survey calls for one.
    pub(super) fn choose(&mut self, remaining: f64) -> Option<Choice> {
        let (survey, horizon) = (self.survey?, self.horizon(remaining));
        let plain = self.best_plain(&survey, horizon);
        let Some(stint) = self.stint.as_ref().filter(|stint| stint.trial.is_some()) else {
            return self
                .try_hashlife(&survey, plain, horizon)
                .or_else(|| self.change_to(plain?, &survey, horizon));
        };
        if !stint.has_lost() {
            return self.try_streams(horizon);
        }
        let (trial, plain_pace) = (stint.trial?, plain.map_or(f64::MAX, |plain| plain.1));
        if stint.kind == StreamLife {
            let [own, rival] = [stint.recent.pace(), trial.rival_pace].map(time);
            let reason = format!("streamlife takes {own} a generation, and hashlife took {rival}");
            let trial = Some(Trial { rival_pace: plain_pace, loss: 0.0, ..trial });
            return Some(Choice { kind: HashLife, reason, trial });
        }
        // A pattern that has grown meanwhile justifies more.
        let stake = plain.map_or(0.0, |plain| self.hashlife_odds(&survey, plain, horizon).1);
        if stake > 1.25 * trial.loss {
            self.stint.as_mut()?.trial = Some(Trial { rival_pace: plain_pace, stake, ..trial });
            return None;
        }
        let choice = plain.and_then(|plain| self.change_to(plain, &survey, horizon));
        if choice.is_none() {
            // The rival has become slower too.
            self.stint.as_mut()?.trial = Some(Trial { rival_pace: plain_pace, loss: 0.0, ..trial });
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
        let current = self.stint.as_ref().map(|stint| stint.kind);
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
        let reason = match &self.stint {
            None if pace == f64::MAX => "it is the last engine that may have room".into(),
            None => format!(
                "it should take {} a generation, where {rival} would take {}",
                time(pace),
                time(self.forecast.pace(rival, survey))
            ),
            Some(stint) => {
                let saving = 0.85 * stint.recent.pace() - pace;
                if stint.kind == kind || saving * horizon < self.forecast.start_up(kind, survey) {
                    return None;
                }
                let (own, current) = (time(pace), time(stint.recent.pace()));
                format!("it should take {own} a generation, where {} takes {current}", stint.kind)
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
            let trial = Some(Trial { rival_pace: f64::MAX, stake: start_up, loss: 0.0 });
            return Some(Choice {
                kind: HashLife,
                reason: "no other engine has room for the cells".into(),
                trial,
            });
        };
        let (expected, stake) = self.hashlife_odds(survey, (rival, rival_pace), horizon);
        let way_back = self.forecast.start_up(rival, survey);
        let entry = if self.is_regular(survey) { start_up } else { 2.0 * (start_up + way_back) };
        (stake > entry.max(2.0 * self.hashlife_failed)).then(|| Choice {
            kind: HashLife,
            reason: format!("{rival} would take {}, so it is worth a try", time(expected)),
            trial: Some(Trial { rival_pace, stake, loss: 0.0 }),
        })
    }

    /// The seconds that a rival would take for the rest of the run, and the stake that they justify.
    fn hashlife_odds(
        &self,
        survey: &Survey,
        (rival, pace): (EngineKind, f64),
        horizon: f64,
    ) -> (f64, f64) {
        let is_running = self.stint.as_ref().is_some_and(|stint| stint.kind == rival);
        let start_up = if is_running { 0.0 } else { self.forecast.start_up(rival, survey) };
        let expected = pace * horizon * self.growth(survey, horizon) + start_up;
        // HashLife is likelier to win a long run, and one whose squares are mostly copies.
        let share = match (0.15 * (horizon / 1e4).sqrt()).clamp(0.15, 0.3) {
            _ if survey.is_chaotic() => STAKE,
            share if self.is_regular(survey) => share.max(0.25),
            share => share,
        };
        (expected, self.stake(share * expected, self.forecast.start_up(HashLife, survey)))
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
        let (stint, survey) = (self.stint.as_ref()?, self.survey.as_ref()?);
        let [earlier, pace] = stint.epoch_paces;
        let start_up = self.forecast.start_up(StreamLife, survey);
        let stake = self.stake(STAKE * pace * horizon, stint.whole.seconds);
        let is_promising = stint.kind == HashLife
            && self.may_use(StreamLife)
            && survey.opposed > (survey.changing / 5.0).max(64.0)
            && pace > 0.7 * earlier
            && earlier > 0.0
            && stake
                > (8.0 * start_up + 4.0 * stint.whole.seconds).max(2.0 * self.streamlife_failed);
        is_promising.then(|| Choice {
            kind: StreamLife,
            reason: format!(
                "ships pass each other {}, and hashlife stays at {} a generation",
                survey.busiest_axis,
                time(pace)
            ),
            trial: Some(Trial { rival_pace: pace, stake, loss: 0.0 }),
        })
    }

    /// `share` is what the rest of the run would justify. Even in a run that only HashLife could
    /// finish, it is not left to lose for long, since it may do better once the chaos has settled.
    fn stake(&self, share: f64, start_up: f64) -> f64 {
        let patience = 0.25 + self.whole.seconds / 2.0 + 8.0 * start_up;
        STAKE * self.whole.seconds + share.min(patience) - self.lost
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
