//! From version 1 of a search to version 2.
//!
//! Version 1 cut off the soups that have a replicator, and version 2 counts them. Every other soup has the same
//! result in both. Running soups can take long, so a search stays of version 1, and is written as that, until
//! it is run or is merged with one of version 2.

use std::ops::ControlFlow;

use super::Search;
use super::tally::{KEPT, Tally};
use crate::base::{Result, ensure};
use crate::jobs::Options;

impl Search {
    /// Runs the soups that were cut off again. Until that is done, the search keeps its results as they were.
    pub(super) fn migrate(
        &mut self,
        options: &Options,
        mut watch: impl FnMut(&Search) -> ControlFlow<()>,
    ) -> Result<()> {
        if !self.is_version_1 {
            return Ok(());
        }
        let mut again = Search::new(&self.rule, self.symmetry, &self.limits)?;
        if self.cut_off().all(|(_, count, texts)| count == texts.len() as u64) {
            let texts = self.cut_off().flat_map(|(.., texts)| texts);
            for (seed, number) in texts.filter_map(|text| seed_and_number(text)) {
                again.distribute(seed, number..number + 1, options, |_| watch(self))?;
            }
            let cut_off = self.cut_off().map(|(_, count, _)| count).sum::<u64>();
            ensure!(again.soups() == cut_off, "its \"cut_off\" lists texts that are not soups");
            again.tally.add(Tally { cut_off: Default::default(), ..self.tally.clone() });
        } else {
            again = self.recount(again, options, watch)?;
        }
        (self.tally, self.is_version_1, self.recounted) = (again.tally, false, None);
        Ok(())
    }

    /// Runs all the soups again. That can take as long as the search did, so its progress is kept with the search.
    fn recount(
        &mut self,
        mut again: Search,
        options: &Options,
        mut watch: impl FnMut(&Search) -> ControlFlow<()>,
    ) -> Result<Search> {
        if let Some(earlier) = &self.recounted {
            (again.counted, again.tally) = (earlier.counted.clone(), earlier.tally.clone());
        }
        options.warn(format_args!(
            "the search is of version 1, which lists only {KEPT} of the soups that it cut off, so its soups are \
             run again to count their replicators; {} of {} are left",
            self.soups() - again.soups(),
            self.soups()
        ));
        for (seed, numbers) in self.counted.clone().iter() {
            again.distribute(seed, numbers, options, |so_far| {
                self.recounted = Some(Box::new(so_far.clone()));
                watch(self)
            })?;
        }
        Ok(again)
    }

    /// It grows whenever there is something new to save.
    pub(crate) fn progress(&self) -> u128 {
        let recounted = self.recounted.as_ref().map_or(0, |again| again.soups());
        u128::from(self.soups())
            + u128::from(if self.is_version_1 { recounted } else { self.soups() })
    }
}

/// Any way to part a soup's text into a seed and a number gives the same soup.
pub(super) fn seed_and_number(text: &str) -> Option<(&str, u64)> {
    let digit = text.chars().last()?.to_digit(10)?;
    Some((&text[..text.len() - 1], digit.into()))
}
