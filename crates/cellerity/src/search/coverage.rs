//! Which soups a search has counted.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::base::{Error, Result, excerpt};
use crate::jobs::batch::Ranges;

/// Soups are numbered below this, so that any JSON reader gets their numbers right.
const NUMBERS: u64 = 1 << 53;

const LONGEST_SEED: usize = 200;

/// The numbers of each seed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Coverage(BTreeMap<String, Ranges>);

impl Coverage {
    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, Range<u64>)> {
        self.0.iter().flat_map(|(seed, ranges)| ranges.iter().map(move |range| (&**seed, range)))
    }

    pub(super) fn count(&self) -> u64 {
        self.0.values().map(Ranges::count).fold(0, u64::saturating_add)
    }

    pub(super) fn missing(&self, seed: &str, numbers: Range<u64>) -> Ranges {
        self.0.get(seed).unwrap_or(&Ranges::default()).missing_from(numbers)
    }

    pub(super) fn insert(&mut self, seed: &str, numbers: Range<u64>) {
        if !numbers.is_empty() {
            self.0.entry(seed.into()).or_default().insert(numbers);
        }
    }

    /// Fails unless these are soups, and none has been counted.
    ///
    /// A soup is made from its seed and number joined, so soup 10 of `a1` is soup 0 of `a11`.
    pub(super) fn check_new(&self, seed: &str, numbers: Range<u64>) -> Result<()> {
        check(seed, &numbers)?;
        let stems = (0..=seed.len()).filter_map(|end| self.0.get_key_value(seed.get(..end)?));
        let under_a_shorter =
            stems.map(|(stem, ranges)| shared(stem, ranges, seed, numbers.clone()));
        let mut own = Ranges::default();
        own.insert(numbers.clone());
        let longer = self.0.range(format!("{seed}0")..format!("{seed}:"));
        let under_a_longer = longer.flat_map(|(other, ranges)| {
            ranges.iter().map(|range| shared(seed, &own, other, range))
        });
        match under_a_shorter.chain(under_a_longer).flatten().next() {
            None => Ok(()),
            Some(text) => Err(Error::Invalid(format!(
                "the soup {:?} would be counted twice (a soup is its seed and its number, joined)",
                excerpt(&text)
            ))),
        }
    }
}

pub(super) fn check(seed: &str, numbers: &Range<u64>) -> Result<()> {
    let cause = if seed.len() > LONGEST_SEED || seed.contains(char::is_control) {
        format!("a seed has at most {LONGEST_SEED} bytes, and no control characters")
    } else if numbers.end > NUMBERS {
        "soups are numbered below 2^53".into()
    } else if numbers.start > numbers.end {
        format!("the soups cannot go from {} down to {}", numbers.start, numbers.end)
    } else {
        return Ok(());
    };
    Err(Error::Invalid(cause))
}

/// The text of a soup that both have, where `seed` starts with `stem`.
fn shared(stem: &str, of_stem: &Ranges, seed: &str, numbers: Range<u64>) -> Option<String> {
    let number = match &seed[stem.len()..] {
        "" => of_stem.first_in(numbers),
        digits if digits.starts_with(['0', '+']) => None,
        digits => (1..=NUMBERS.ilog10() + 1).find_map(|length| {
            let (limit, lead) = (10u64.pow(length), digits.parse::<u64>().ok()?);
            let (least, base) =
                (if length == 1 { 0 } else { limit / 10 }, lead.checked_mul(limit)?);
            of_stem.first_in(
                base.checked_add(numbers.start.max(least))?
                    ..base.checked_add(numbers.end.min(limit))?,
            )
        }),
    };
    number.map(|number| format!("{stem}{number}"))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn soups_are_refused_just_when_their_texts_are_known() {
        let mut random = fastrand::Rng::with_seed(1);
        let seeds = ["", "1", "a", "a0", "a1", "a10", "a11", "a2", "a+1", "a1b", "é", "é1"];
        for _ in 0..300 {
            let (mut coverage, mut texts) = (Coverage::default(), HashSet::new());
            for _ in 0..8 {
                let (seed, start) = (seeds[random.usize(..seeds.len())], random.u64(..12).pow(2));
                let numbers = start..start + random.u64(..30);
                let new: HashSet<_> =
                    numbers.clone().map(|number| format!("{seed}{number}")).collect();
                assert_eq!(
                    coverage.check_new(seed, numbers.clone()).is_ok(),
                    new.is_disjoint(&texts)
                );
                coverage.insert(seed, numbers);
                texts.extend(new);
            }
        }
    }
}
