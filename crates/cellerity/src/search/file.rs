//! A search as JSON. docs/analysis.md describes the keys.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{Read, Write};
use std::ops::Range;

use serde::de::{self, MapAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::tally::{Finds, Tally};
use super::{Coverage, LastRun, Search};
use crate::analysis::limits::Limits;
use crate::analysis::replicator;
use crate::base::{CutOff, Error, Result, ensure, excerpt};
use crate::format::{self, json};
use crate::rule::Rule;

json::header!("cellerity-search", 2);

#[derive(Serialize, Deserialize)]
#[serde(expecting = "the results of a search")]
struct Stored {
    format: FormatName,
    version: Version,
    rule: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rule_file: Option<String>,
    symmetry: String,
    max_generations: u64,
    max_population: u64,
    soups: u64,
    counted: Vec<SoupRange>,
    /// Null means that the last run finished. The key is absent from files of the first release.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    unfinished: Option<Option<SoupRange>>,
    objects: Entries<String, u64>,
    samples: Entries<String, Vec<String>>,
    longest_lived: Vec<LongLived>,
    cut_off: Entries<CutOff, CutOffSoups>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    recounted: Option<Box<Stored>>,
}

#[derive(Serialize, Deserialize)]
struct SoupRange {
    seed: String,
    first: u64,
    soups: u64,
}

impl SoupRange {
    fn new(seed: &str, numbers: Range<u64>) -> Self {
        SoupRange { seed: seed.into(), first: numbers.start, soups: numbers.end - numbers.start }
    }

    fn numbers(&self) -> Range<u64> {
        self.first..self.first.saturating_add(self.soups)
    }
}

#[derive(Serialize, Deserialize)]
struct LongLived {
    soup: String,
    lifespan: u64,
}

#[derive(Serialize, Deserialize)]
struct CutOffSoups {
    soups: u64,
    samples: Vec<String>,
}

impl Search {
    /// Writes JSON that [`read`](Self::read) takes back whole. Use a
    /// [`Destination`](crate::Destination) to replace a file safely.
    pub fn write(&self, output: impl Write) -> Result<()> {
        json::write(&self.stored(), output)
    }

    fn stored(&self) -> Stored {
        let objects = self.objects();
        let rule_file = self.rule.file().filter(|_| self.has_whole_rule);
        let samples = objects.iter().map(|(code, _)| (code.clone(), self.samples(code).into()));
        let life = |(soup, lifespan)| LongLived { soup, lifespan };
        let cut_off = |(limit, soups, samples): (_, _, &[_])| {
            (limit, CutOffSoups { soups, samples: samples.into() })
        };
        let unfinished = match &self.last_run {
            LastRun::Finished => Some(None),
            LastRun::Unfinished(seed, numbers) => Some(Some(SoupRange::new(seed, numbers.clone()))),
            LastRun::Unknown => None,
        };
        Stored {
            format: FormatName,
            version: if self.is_version_1 { Version(1) } else { Version::LATEST },
            rule: self.rule.to_string(),
            rule_file: rule_file.map(|file| file.text.clone()),
            symmetry: self.symmetry.to_string(),
            max_generations: self.limits.generations,
            max_population: self.limits.population(0),
            soups: self.soups(),
            counted: self.counted().map(|(seed, numbers)| SoupRange::new(seed, numbers)).collect(),
            unfinished,
            samples: Entries(samples.collect()),
            objects: Entries(objects),
            longest_lived: self.longest_lived().iter().cloned().map(life).collect(),
            cut_off: Entries(self.cut_off().map(cut_off).collect()),
            recounted: self.recounted.as_ref().map(|again| Box::new(again.stored())),
        }
    }

    /// Reads what [`write`](Self::write) or `cellerity search --json` wrote, gzipped or not.
    pub fn read(input: impl Read) -> Result<Self> {
        let search = Self::from_stored(json::read(input, "search")?)?;
        let is_a_part =
            |again: &Search| search.is_version_1 && !again.is_version_1 && search.includes(again);
        ensure!(
            search.recounted.as_deref().is_none_or(is_a_part),
            "\"recounted\" is not a part of this search"
        );
        Ok(search)
    }

    fn from_stored(mut stored: Stored) -> Result<Self> {
        let recounted =
            stored.recounted.take().map(|again| Self::from_stored(*again)).transpose()?;
        let mut counted = Coverage::default();
        for run in &stored.counted {
            counted.check_new(&run.seed, run.numbers())?;
            counted.insert(&run.seed, run.numbers());
        }
        let (soups, listed) = (stored.soups, counted.count());
        ensure!(soups == listed, "\"soups\" is {soups}, but \"counted\" lists {listed}");
        let limits = Limits::default().with_generations(stored.max_generations);
        let rule = match &stored.rule_file {
            Some(text) => Rule::from_rule_file(text)?,
            None => Rule::parse_or_name(&stored.rule, &[])?.0,
        };
        Ok(Search {
            has_whole_rule: stored.rule_file.is_some() || Rule::name_in(&stored.rule).is_none(),
            // Otherwise its results are the same in both versions.
            is_version_1: stored.version.0 == 1
                && !stored.cut_off.0.is_empty()
                && stored.max_generations > replicator::LEAST_AGE,
            recounted: recounted.map(Box::new),
            rule,
            symmetry: stored.symmetry.parse()?,
            limits: limits.with_population(stored.max_population),
            counted,
            last_run: match &stored.unfinished {
                Some(None) => LastRun::Finished,
                Some(Some(run)) => LastRun::Unfinished(run.seed.clone(), run.numbers()),
                None => LastRun::Unknown,
            },
            tally: stored.into_tally()?,
        })
    }
}

impl Stored {
    fn into_tally(self) -> Result<Tally> {
        let (mut tally, mut samples) = (Tally::default(), BTreeMap::from_iter(self.samples.0));
        let fault = |code: &str, cause| Error::Invalid(format!("{:?} {cause}", excerpt(code)));
        for (code, count) in self.objects.0 {
            let is_a_word = code.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
            if !is_a_word || !format::apgcode::looks_like_one(&code) {
                return Err(fault(&code, "is in \"objects\", but is not an apgcode"));
            }
            let samples =
                samples.remove(&code).ok_or_else(|| fault(&code, "is missing from \"samples\""))?;
            tally.objects.insert(code, Finds { count, samples });
        }
        if let Some(code) = samples.keys().next() {
            return Err(fault(code, "is missing from \"objects\""));
        }
        let mut left = self.soups;
        for (limit, CutOffSoups { soups, samples }) in self.cut_off.0 {
            let too_many = || Error::Invalid("\"cut_off\" has more soups than there are".into());
            left = left.checked_sub(soups).ok_or_else(too_many)?;
            tally.cut_off.insert(limit, Finds { count: soups, samples });
        }
        tally.longest_lived =
            self.longest_lived.into_iter().map(|life| (life.soup, life.lifespan)).collect();
        // Adding puts the lists in order.
        let mut ordered = Tally::default();
        ordered.add(tally);
        Ok(ordered)
    }
}

fn present<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    input: D,
) -> std::result::Result<Option<T>, D::Error> {
    T::deserialize(input).map(Some)
}

/// A JSON object that keeps its order, and has no key twice.
struct Entries<K, V>(Vec<(K, V)>);

impl<K: Serialize, V: Serialize> Serialize for Entries<K, V> {
    fn serialize<S: Serializer>(&self, output: S) -> std::result::Result<S::Ok, S::Error> {
        output.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

impl<'de, K: Deserialize<'de> + Ord, V: Deserialize<'de>> Deserialize<'de> for Entries<K, V> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> std::result::Result<Self, D::Error> {
        input.deserialize_map(Entries(Vec::new()))
    }
}

impl<'de, K: Deserialize<'de> + Ord, V: Deserialize<'de>> de::Visitor<'de> for Entries<K, V> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut input: A) -> std::result::Result<Self, A::Error> {
        let mut entries = BTreeMap::new();
        while let Some((key, value)) = input.next_entry()? {
            if entries.insert(key, value).is_some() {
                return Err(de::Error::custom("this key is given twice"));
            }
        }
        Ok(Entries(entries.into_iter().collect()))
    }
}
