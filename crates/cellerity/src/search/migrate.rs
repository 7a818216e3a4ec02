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
    /// Runs the soups that were cut off again. `watch` is shown the search as it was, and after an error it is
    /// unchanged.
    pub(super) fn migrate(
        &mut self,
        options: &Options,
        mut watch: impl FnMut(&Search) -> ControlFlow<()>,
    ) -> Result<()> {
        if !self.is_version_1 {
            return Ok(());
        }
        let mut again = Search::new(&self.rule, self.symmetry, &self.limits)?;
        let is_each_listed = self.cut_off().all(|(_, count, texts)| count == texts.len() as u64);
        let soups: Vec<_> = match is_each_listed {
            true => {
                let texts = self.cut_off().flat_map(|(.., texts)| texts);
                texts
                    .filter_map(|text| seed_and_number(text))
                    .map(|(seed, at)| (seed, at..at + 1))
                    .collect()
            }
            false => {
                options.warn(format_args!(
                    "the search is of version 1, which lists only {KEPT} of the soups that it cut off, so \
                     all {} are run again to count their replicators",
                    self.soups()
                ));
                self.counted().collect()
            }
        };
        for (seed, numbers) in soups {
            again.distribute(seed, numbers, options, |_| watch(self))?;
        }
        if is_each_listed {
            let cut_off = self.cut_off().map(|(_, count, _)| count).sum::<u64>();
            ensure!(again.soups() == cut_off, "its \"cut_off\" lists texts that are not soups");
            again.tally.add(Tally { cut_off: Default::default(), ..self.tally.clone() });
        }
        (self.tally, self.is_version_1) = (again.tally, false);
        Ok(())
    }
}

/// Any way to part a soup's text into a seed and a number gives the same soup.
pub(super) fn seed_and_number(text: &str) -> Option<(&str, u64)> {
    let digit = text.chars().last()?.to_digit(10)?;
    Some((&text[..text.len() - 1], digit.into()))
}
