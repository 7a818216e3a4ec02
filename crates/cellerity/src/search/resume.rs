//! Going on from a checkpoint.

use std::ops::Range;

use super::migrate::seed_and_number;
use super::{Search, TRIAL_SOUPS};
use crate::base::{Result, ensure, never_cancel};
use crate::jobs::Options;
use crate::rule::Rule;

/// What the last run was asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) enum LastRun {
    #[default]
    Finished,
    Unfinished(String, Range<u64>),
    /// The first release did not store it.
    Unknown,
}

impl Search {
    /// The seed, the first number and the number of soups that this search was asked for: the defaults
    /// for resuming it. A file need not say the last of them.
    pub fn asked(&self) -> Option<(&str, u64, Option<u64>)> {
        if let LastRun::Unfinished(seed, numbers) = &self.last_run {
            return Some((seed, numbers.start, Some(numbers.end - numbers.start)));
        }
        let (seed, Range { start, end }) =
            self.counted().reduce(|(seed, first), (_, last)| (seed, first.start..last.end))?;
        Some(match self.last_run {
            // Only until the trial is over can a search lack its first soup.
            LastRun::Unknown => (seed, if end <= TRIAL_SOUPS { 0 } else { start }, None),
            _ => (seed, start, end.checked_sub(start)),
        })
    }

    /// For a search that has no soups yet, and is to have these: takes those of its checkpoint. Besides
    /// what [`merge`](Self::merge) refuses, it is an error if that has any others.
    pub fn resume(&mut self, saved: &Search, seed: &str, numbers: Range<u64>) -> Result<()> {
        let asked = numbers.end.saturating_sub(numbers.start);
        ensure!(
            saved.soups() + saved.missing(seed, numbers) == asked,
            "it has soups other than those that are asked for"
        );
        self.merge(saved)
    }

    /// Whether some of its soups do the same again in `rule`. That tells its rule file from another of
    /// that name, where only the name was stored.
    pub(super) fn replays_in(&self, rule: &Rule) -> Result<bool> {
        let options = Options::default().with_threads(1);
        let settled = self.longest_lived().iter().map(|(text, lifespan)| (text, Some(*lifespan)));
        let cut_off = self.cut_off().find_map(|(_, _, texts)| texts.first());
        for (text, lifespan) in settled.chain(cut_off.map(|text| (text, None))) {
            let Some((seed, number)) = seed_and_number(text) else { continue };
            let mut again = Search::new(rule, self.symmetry, &self.limits)?;
            again.distribute(seed, number..number + 1, &options, |_| never_cancel(()))?;
            let mut due =
                self.tally.objects.iter().filter(|(_, finds)| finds.samples.contains(text));
            if again.longest_lived().first().map(|(_, lifespan)| *lifespan) != lifespan
                || due.any(|(code, _)| again.samples(code).is_empty())
            {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
