//! When the cells are surveyed, and what is learnt from that.

use super::Planner;
use crate::base::EngineKind::{Dense, Tiles};
use crate::engine::select::history::{EngineHistory, LEAST_SLICE};
use crate::engine::select::survey::Survey;

impl Planner {
    pub(in crate::engine::select) fn wants_survey(&self) -> bool {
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
        // But one whose box keeps growing gets ever slower, to step and to survey.
        let has_grown = leader.kind == Dense && self.bytes[1] > 2.0 * self.bytes[0];
        let share = match self.survey_seconds {
            _ if has_grown => 0.5,
            Some(_) => 0.15,
            None => 0.06,
        };
        let is_worthwhile = seconds < (share * pace * self.horizon()).max(LEAST_SLICE);
        let is_called_for = if leader.is_hashing() {
            self.has_lost_race() && self.trailing.is_none()
                || self.stream_trial.is_lost(leader)
                || self.next_stream_trial().is_some()
        } else {
            leader.surveyed.is_some_and(|(time, earlier_pace)| {
                let has_slowed = pace > 2.0 * earlier_pace;
                has_slowed && leader.whole.seconds > time + 3.0 * seconds
            }) || has_grown
                || self.may_start_hashlife(2.0 * seconds)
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
    pub(in crate::engine::select) fn surveyed(&mut self, survey: Option<Survey>, seconds: f64) {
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
        if survey.is_chaotic()
            || !self.forecast.suits_hashing(&survey)
            || 2.0 * survey.changing + 16.0 < self.most_changing
        {
            self.trailing.take_if(|trailing| trailing.is_hashing());
        }
    }

    pub(in crate::engine::select) fn skip_survey(&mut self) {
        (self.survey, self.plain) = (None, None);
        self.leader.iter_mut().for_each(|leader| leader.surveyed = None);
        self.schedule_survey();
    }

    /// Surveys take a small and shrinking share of the time. HashLife's race is judged without them.
    pub(super) fn schedule_survey(&mut self) {
        let is_hashing = self.leader.as_ref().is_some_and(EngineHistory::is_hashing);
        self.next_survey = self.whole.seconds * if is_hashing { 4.0 } else { 1.25 };
    }
}
