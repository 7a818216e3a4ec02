//! Everything in a file but its cells, gathered in the same way for every format.

use std::fmt::Display;
use std::ops::Range;
use std::path::PathBuf;

use super::limits::MAX_COMMENT_BYTES;
use super::line::{Line, split_tag};
use super::rle::EMBEDDED_RULE;
use super::{Format, Metadata, Warning, check_fit};
use crate::error::{Error, Result};
use crate::geometry::Topology;
use crate::number::Count;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// Why a file is being read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    Look,
    /// A rule that no engine runs is then an error, at its place in the file.
    Run,
}

/// What the user says of the rule.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    pub(crate) rule: Option<Rule>,
    pub(crate) topology: Option<Topology>,
    pub(crate) rule_folders: Vec<PathBuf>,
}

pub(crate) struct Header {
    pub(crate) generation: Count,
    pub(crate) metadata: Metadata,
    pub(crate) format: Option<Format>,
    pub(crate) warnings: Vec<Warning>,
    /// The user's rule, or the file's once it has been parsed.
    rule: Option<Rule>,
    /// The file's rule, which is not parsed if the user gives another.
    rule_text: Option<(Line<'static>, Range<usize>)>,
    is_rule_settled: bool,
    /// Where the file names a rule that a `@RULE` block after the cells could define, and why that
    /// name leads nowhere if it does not.
    named_rule: Option<(Line<'static>, Range<usize>, Option<String>)>,
    /// A state that the rule of that name lacks, though the block's may have it.
    pub(super) lacking_state: Option<Error>,
    overrides: Overrides,
    purpose: Purpose,
    comment_bytes: usize,
}

impl Header {
    pub(super) fn new(overrides: &Overrides, purpose: Purpose) -> Self {
        Header {
            generation: Count::default(),
            metadata: Metadata::default(),
            format: None,
            warnings: Vec::new(),
            rule: overrides.rule.clone(),
            rule_text: None,
            is_rule_settled: false,
            named_rule: None,
            lacking_state: None,
            overrides: overrides.clone(),
            purpose,
            comment_bytes: 0,
        }
    }

    /// Notes the file's rule, in place of any before it. Blank text is no rule.
    pub(super) fn set_rule(&mut self, line: &Line, part: &str) -> Result<()> {
        if self.is_rule_settled {
            return Err(line.error(line.text.trim_start(), "the rule must come before the cells"));
        }
        let (start, length) = (line.offset_of(part.trim()), part.trim().len());
        if length > 0 {
            self.rule_text = Some((line.to_owned(), start..start + length));
        }
        Ok(())
    }

    /// Forgets the file's rule, so that it is Life.
    pub(super) fn reset_rule(&mut self) {
        self.rule_text = None;
    }

    pub(super) fn has_rule(&self) -> bool {
        self.rule.is_some() || self.rule_text.is_some()
    }

    /// The user's rule, or the file's, or Life.
    pub(crate) fn rule(&mut self) -> Result<Rule> {
        self.rule_with(Ok)
    }

    /// The same, where the file's rule is still to be completed from other lines.
    pub(super) fn rule_with(&mut self, complete: impl Fn(Rule) -> Result<Rule>) -> Result<Rule> {
        self.is_rule_settled = true;
        let rule = match (self.rule.take(), self.rule_text.take()) {
            (Some(rule), _) => rule,
            (None, Some((line, range))) => complete(self.parse_rule(&line, &line.text[range])?)?,
            (None, None) => complete(Rule::life())?,
        };
        let rule = self.overrides.topology.into_iter().fold(rule, Rule::with_topology);
        Ok(self.rule.insert(rule).clone())
    }

    fn parse_rule(&mut self, line: &Line, text: &str) -> Result<Rule> {
        let (rule, doubt) = Rule::parse_or_name(text, &self.overrides.rule_folders).map_err(
            |error| match error {
                Error::Rule { position, cause, .. } => {
                    let start = text.char_indices().nth(position - 1).map_or(text.len(), |at| at.0);
                    line.error(&text[start..], format!("bad rule: {cause}"))
                }
                other => other,
            },
        )?;
        if self.purpose == Purpose::Run && doubt.is_none() {
            line.locate(text, rule.family())?;
        }
        if let Some(name) = Rule::name_in(text) {
            let start = line.offset_of(name);
            self.named_rule = Some((line.to_owned(), start..start + name.len(), doubt));
        }
        Ok(rule)
    }

    /// Whether the rule can be known only at the end of the file.
    pub(crate) fn awaits_rule(&self) -> bool {
        self.named_rule.is_some()
    }

    /// The rule, once all of the file has been read.
    pub(crate) fn last_rule(&mut self, cells: &Pattern) -> Result<Rule> {
        let rule = self.rule()?;
        let Some((line, range, doubt)) = self.named_rule.take() else { return Ok(rule) };
        let name = &line.text[range.clone()];
        match (self.block_of(name), doubt) {
            (Some((_, Ok(own))), _) => {
                let own = own.with_topology(rule.topology());
                return line.locate(name, check_fit(cells, &own)).map(|()| own);
            }
            (Some((_, Err(error))), _) => {
                self.doubt(&line, range, format!("in its {EMBEDDED_RULE} block, {error}"))?
            }
            (None, Some(why)) => self.doubt(&line, range, why)?,
            (None, None) => {}
        }
        self.lacking_state.take().map_or(Ok(rule), Err)
    }

    /// Takes out a `@RULE` block that would be read for `rule` once the file is saved, and is not it.
    pub(crate) fn drop_rival_block(&mut self, rule: &Rule) {
        let rule = rule.clone().with_topology(Topology::UNBOUNDED);
        if self.overrides.rule.is_some()
            && let Some((start, own)) = self.block_of(&rule.to_string())
            && own.ok().as_ref() != Some(&rule)
        {
            self.metadata.comments.truncate(start);
            let message = format!(
                "the file's own {EMBEDDED_RULE} {rule} is left out, since another is given"
            );
            self.warnings.push(Warning::new(None, message));
        }
    }

    /// Where among the comments it starts, and its rule.
    fn block_of(&self, name: &str) -> Option<(usize, Result<Rule>)> {
        let (comments, name) =
            (&self.metadata.comments, name.strip_suffix(".rule").unwrap_or(name));
        let start = comments
            .iter()
            .position(|text| text.split_whitespace().take(2).eq([EMBEDDED_RULE, name]))?;
        Some((start, Rule::from_rule_file(&comments[start..].join("\n"))))
    }

    fn doubt(&mut self, line: &Line, rule: Range<usize>, why: String) -> Result<()> {
        if self.purpose == Purpose::Run {
            return Err(line.error(&line.text[rule], why));
        }
        self.warn(line.start.line, format!("the cells' states are not checked: {why}"));
        Ok(())
    }

    /// A line that starts with `#` and means nothing special in its format: `#N` is the name, `#O`
    /// the author, and all else a comment.
    pub(super) fn add_note(&mut self, line: &Line) -> Result<()> {
        let note = line.text.trim();
        match split_tag(note) {
            ("#N", name) => self.add_label(line, name, |metadata| &mut metadata.name),
            ("#O", author) => self.add_label(line, author, |metadata| &mut metadata.author),
            ("#" | "#C" | "#c" | "#D" | "#d", comment) => self.add_comment(line, comment),
            _ => {
                let unspaced =
                    note.strip_prefix("#C").filter(|s| !s.starts_with(char::is_alphabetic));
                self.add_comment(line, unspaced.unwrap_or(&note[1..]))
            }
        }
    }

    /// A second name or author is a comment.
    pub(super) fn add_label(
        &mut self,
        line: &Line,
        text: &str,
        field: fn(&mut Metadata) -> &mut Option<String>,
    ) -> Result<()> {
        match field(&mut self.metadata) {
            _ if text.trim().is_empty() => {}
            Some(_) => self.add_comment(line, text)?,
            label => *label = Some(text.trim().to_owned()),
        }
        Ok(())
    }

    pub(super) fn add_comment(&mut self, line: &Line, text: &str) -> Result<()> {
        self.comment_bytes += text.len() + size_of::<String>();
        if self.comment_bytes > MAX_COMMENT_BYTES {
            return Err(line.error(text, "the comments are too long: the limit is 64 MiB"));
        }
        self.metadata.comments.push(text.trim_end().to_owned());
        Ok(())
    }

    /// After a few, more warnings would only hide the first.
    pub(super) fn warn(&mut self, line: u64, message: impl Display) {
        const MOST_WARNINGS: usize = 10;
        match self.warnings.len() {
            ..MOST_WARNINGS => self.warnings.push(Warning::new(Some(line), message)),
            MOST_WARNINGS => {
                self.warnings.push(Warning::new(Some(line), "further warnings are left out"))
            }
            _ => {}
        }
    }
}
