//! Patterns and rules from a page's text. None of it is ever taken as a path.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use cellerity::{PatternFile, PatternReader, Rule, named_pattern};

use super::Storage;
use crate::life::board::without_board;

const MOST_DROPPED_RULES: usize = 32;

pub(super) struct Opener {
    storage: Arc<dyn Storage>,
    /// From rule files that were dropped on a page, the latest last. They win over any of the same name
    /// but one that a pattern brings.
    dropped: Mutex<Vec<Rule>>,
}

pub(super) struct Opened {
    pub(super) file: PatternFile,
    pub(super) warnings: Vec<String>,
}

impl Opener {
    /// The first rule may have come from a file that a page cannot name.
    pub(super) fn new(storage: Arc<dyn Storage>, first: &Rule) -> Self {
        Opener { storage, dropped: Mutex::new(vec![without_board(first)]) }
    }

    pub(super) fn add_rule(&self, name: &str, bytes: &[u8]) -> Result<Rule> {
        let rule = Rule::read_rule_file(name, bytes)?;
        let mut dropped = self.dropped();
        dropped.push(rule.clone());
        let excess = dropped.len().saturating_sub(MOST_DROPPED_RULES);
        dropped.drain(..excess);
        Ok(rule)
    }

    /// Reads a rule as `--rule` takes it, to stand in the place of `in_use`.
    pub(super) fn rule(&self, text: &str, in_use: &Rule) -> Result<Rule> {
        let (name, board) =
            text.trim().split_at(text.trim().find(':').unwrap_or(text.trim().len()));
        let known =
            if name.is_empty() { Some(without_board(in_use)) } else { self.dropped_as(name) };
        Ok(match known {
            Some(rule) if board.starts_with(':') => rule.overridden(board, &[])?,
            Some(rule) if !name.is_empty() => rule.with_topology(in_use.topology()),
            _ => self.storage.parse_rule(text)?.in_place_of(in_use),
        })
    }

    /// Reads a file, or takes the built-in pattern that it names. `rule` is as `--rule` takes it.
    pub(super) fn file(&self, bytes: &[u8], rule: Option<&str>) -> Result<Opened> {
        let bytes = resolve_name(bytes);
        let Some(text) = rule else { return self.pattern(bytes) };
        let own = self.pattern(bytes).map_or_else(|_| Rule::life(), |own| own.file.rule);
        read(&mut PatternReader::new().with_rule(self.rule(text, &own)?), bytes)
    }

    /// Reads a pattern under its own rule.
    pub(super) fn pattern(&self, bytes: &[u8]) -> Result<Opened> {
        let mut reader = self.storage.reader();
        let own = read(&mut reader, bytes)?;
        match self.dropped_as(&without_board(&own.file.rule).to_string()) {
            Some(rule) if !reader.has_embedded_rule() && rule != without_board(&own.file.rule) => {
                read(
                    &mut PatternReader::new()
                        .with_rule(rule.with_topology(own.file.rule.topology())),
                    bytes,
                )
            }
            _ => Ok(own),
        }
    }

    fn dropped_as(&self, name: &str) -> Option<Rule> {
        self.dropped().iter().rfind(|rule| rule.to_string() == name).cloned()
    }

    fn dropped(&self) -> MutexGuard<'_, Vec<Rule>> {
        self.dropped.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The text of the built-in pattern that `bytes` name, or else those bytes.
pub(super) fn resolve_name(bytes: &[u8]) -> &[u8] {
    const LONGEST_NAME: usize = 64;
    let name = str::from_utf8(bytes).ok().filter(|name| name.len() <= LONGEST_NAME);
    name.and_then(|name| named_pattern(name.trim())).map_or(bytes, str::as_bytes)
}

/// Reads a pattern under `rule`, whatever rule it names.
pub(super) fn pattern_under(rule: &Rule, bytes: &[u8]) -> Result<Opened> {
    read(&mut PatternReader::new().with_rule(without_board(rule)), bytes)
}

fn read(reader: &mut PatternReader, bytes: &[u8]) -> Result<Opened> {
    let file = reader.read(bytes)?;
    let warnings = reader.warnings().iter().map(|warning| match warning.to_string() {
        text if text.contains("no rule file named") => {
            text + "; drop that file here with the pattern"
        }
        text => text,
    });
    Ok(Opened { file, warnings: warnings.collect() })
}
