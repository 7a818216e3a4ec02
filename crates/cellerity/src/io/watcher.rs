//! From what a user watches for in a search to apgcodes, and the news of those.

use std::collections::HashMap;

use super::built_in::{self, simplified};
use crate::analysis::{Limits, common_name, replicator};
use crate::base::{Error, Result, ensure, excerpt};
use crate::format::{PatternFile, apgcode};
use crate::jobs::Options;
use crate::rule::Rule;
use crate::search::{KEPT, Search};
use crate::universe::Universe;

const LINEAR_GROWTH: &[&str] = &["yl", "zz_LINEAR"];

/// Each kind, and how its apgcodes start.
const KINDS: [(&str, &[&str]); 7] = [
    ("still-life", &["xs", "ov_s"]),
    ("oscillator", &["xp", "ov_p"]),
    ("spaceship", &["xq", "ov_q"]),
    ("linear-growth", LINEAR_GROWTH),
    ("gun", LINEAR_GROWTH),
    ("puffer", LINEAR_GROWTH),
    ("replicator", &[replicator::APGCODE]),
];

enum Wanted {
    Object(String),
    Prefix(String),
}

impl Search {
    /// A function that is given this search as it goes on, and returns each find that it has not returned
    /// before: an apgcode, and the text of a soup that makes it.
    ///
    /// Each of `wanted` is an object's name or apgcode, a kind such as `spaceship`, or a prefix such as
    /// `xp3`. An object is reported in up to ten soups, and each object of a kind or a prefix in one. It is
    /// an error to want what a search in this rule cannot count.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use cellerity::{Limits, Options, Rule, Search, Symmetry};
    ///
    /// let mut search = Search::new(&Rule::life(), Symmetry::default(), &Limits::default())?;
    /// let mut news = search.watcher(["pond", "spaceship"])?;
    /// search.run_with("k_test", 0..100, &Options::default(), |so_far| {
    ///     for (apgcode, soup) in news(so_far) {
    ///         println!("{apgcode} in {}", so_far.soup_name(&soup));
    ///     }
    ///     ControlFlow::Continue(())
    /// })?;
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn watcher<Texts: IntoIterator<Item: AsRef<str>>>(
        &self,
        wanted: Texts,
    ) -> Result<impl FnMut(&Search) -> Vec<(String, String)> + Send + use<Texts>> {
        let mut all = Vec::new();
        for text in wanted {
            let text = text.as_ref().trim();
            all.extend(parse(text, self.rule()).map_err(|error| {
                Error::Invalid(format!("cannot watch for {:?}: {error}", excerpt(text)))
            })?);
        }
        let (mut reported, mut soups) = (HashMap::<String, Vec<String>>::new(), 0);
        Ok(move |search: &Search| {
            let mut news = Vec::new();
            if std::mem::replace(&mut soups, search.soups()) == search.soups() {
                return news;
            }
            let mut report = |code: &String, samples: &[String], most: usize| {
                for soup in samples {
                    let earlier = reported.get(code).map_or(&[][..], |soups| soups);
                    if earlier.len() >= most {
                        break;
                    } else if !earlier.contains(soup) {
                        reported.entry(code.clone()).or_default().push(soup.clone());
                        news.push((code.clone(), soup.clone()));
                    }
                }
            };
            for wanted in &all {
                match wanted {
                    Wanted::Object(code) => report(code, search.samples(code), KEPT),
                    Wanted::Prefix(prefix) => (search.objects_with_prefix(prefix))
                        .for_each(|(code, samples)| report(code, samples, 1)),
                }
            }
            news
        })
    }
}

fn parse(text: &str, rule: &Rule) -> Result<Vec<Wanted>> {
    let word = simplified(text);
    let is_it = |kind: &str| word.strip_suffix('s').unwrap_or(&word) == simplified(kind);
    if let Some((_, prefixes)) = KINDS.iter().find(|kind| is_it(kind.0)) {
        check_possible(prefixes[0], None, rule)?;
        return Ok(prefixes.iter().map(|&prefix| Wanted::Prefix(prefix.into())).collect());
    } else if let Some(wanted) = parse_prefix(text, rule)? {
        return Ok(wanted);
    }
    let code = match built_in::find(text) {
        Some(known) => {
            let cause = "a search does not count it under that name; give an apgcode or a kind";
            let code = known.apgcode.ok_or(Error::Invalid(cause.into()))?;
            let is_named = code.starts_with('x') || common_name(code, rule).is_some();
            ensure!(is_named, "it has that name only in Life; give an apgcode or a kind");
            code
        }
        None if apgcode::looks_like_one(text) => text,
        None => {
            return Err(Error::Invalid(format!(
                "it is not an object's name or apgcode, a prefix such as xp3, or a kind \
                 (still-life, oscillator, spaceship, linear-growth, replicator){}",
                built_in::suggestion(text, &KINDS.map(|kind| kind.0))
            )));
        }
    };
    if code.starts_with('x') {
        return Ok(vec![Wanted::Object(as_counted(code, rule)?)]);
    }
    ensure!(is_given_without_cells(code), "a search gives no such apgcode");
    Ok(vec![Wanted::Object(code.into())])
}

/// Reads `xp`, `xp3` or `xp3_`. `None` if the text is no prefix.
fn parse_prefix(text: &str, rule: &Rule) -> Result<Option<Vec<Wanted>>> {
    let text = text.strip_suffix('_').unwrap_or(text).to_lowercase();
    let Some((letters, digits)) = text.split_at_checked(2) else { return Ok(None) };
    let number = digits.parse::<u64>().ok();
    let oversized = |letter: &str| format!("ov_{letter}");
    let wanted = match (letters, number) {
        ("yl" | "zz" | "ov", _) if digits.is_empty() => vec![Wanted::Prefix(letters.into())],
        ("xs" | "xp" | "xq", _) if digits.is_empty() => {
            vec![Wanted::Prefix(letters.into()), Wanted::Prefix(oversized(&letters[1..]))]
        }
        ("yl", Some(number)) => vec![Wanted::Prefix(format!("yl{number}_"))],
        ("xs" | "xp" | "xq", Some(number)) => vec![
            Wanted::Prefix(format!("{letters}{number}_")),
            Wanted::Object(format!("{}{number}", oversized(&letters[1..]))),
        ],
        _ => return Ok(None),
    };
    check_possible(letters, number, rule).map(|()| Some(wanted))
}

/// Fails for a prefix that no object of this rule can have.
fn check_possible(letters: &str, number: Option<u64>, rule: &Rule) -> Result<()> {
    ensure!(number != Some(0), "no object has a period or a population of 0");
    ensure!((letters, number) != ("xp", Some(1)), "what has period 1 is a still life, xs");
    let is_odd = number.is_some_and(|period| period % 2 == 1) && matches!(letters, "xp" | "xq");
    ensure!(!rule.has_phases() || letters != "xs" && !is_odd, "every period is even in this rule");
    let is_in_life = !matches!((letters, number), ("xs", Some(..4)) | ("xq", Some(1)));
    ensure!(is_in_life || *rule != Rule::life(), "Life has no such object");
    Ok(())
}

/// The apgcode under which a census counts these cells, which may be of any phase and orientation.
fn as_counted(code: &str, rule: &Rule) -> Result<String> {
    let file = PatternFile::read(code.as_bytes(), Some(rule))?;
    let universe = Universe::from_pattern_file(&file, &Options::default().with_threads(1))?;
    let limits = Limits::default();
    let found = universe.identify(&limits)?.apgcode.filter(|_| !file.pattern.is_empty());
    ensure!(
        found.is_some_and(|found| found.split('_').next() == code.split('_').next()),
        "its cells are no such object in {}",
        excerpt(&rule.to_string())
    );
    match &universe.census(&limits)?.objects[..] {
        [(code, 1)] => Ok(code.clone()),
        parts => {
            let parts = parts.iter().map(|(code, _)| common_name(code, rule).unwrap_or(code));
            let parts = excerpt(&parts.collect::<Vec<_>>().join(", "));
            Err(Error::Invalid(format!("a search counts it as its parts ({parts})")))
        }
    }
}

/// Whether a search can give this code to something that grows, or that is too large to spell out.
fn is_given_without_cells(code: &str) -> bool {
    let is_a_number = |text: &str| text.parse::<i128>().is_ok_and(|it| it.to_string() == text);
    match code.split('_').collect::<Vec<_>>()[..] {
        ["ov", rest] => rest.strip_prefix(['s', 'p', 'q']).is_some_and(is_a_number),
        [period, lag, sum, digest] => {
            let is_hex = digest.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f'));
            period.strip_prefix("yl").is_some_and(is_a_number)
                && [lag, sum].into_iter().all(is_a_number)
                && is_hex
                && digest.len() == 32
        }
        _ => matches!(code, "zz_LINEAR" | replicator::APGCODE),
    }
}
