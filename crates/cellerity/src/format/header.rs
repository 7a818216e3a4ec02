//! Everything in a file but its cells, gathered in the same way for every format.

use std::fmt::Display;
use std::ops::Range;
use std::path::PathBuf;

use super::Format;
use super::apgcode::Prefix;
use super::bundle::Bundle;
use super::embedded::{self, END_MARK};
use super::input::Input;
use super::limits::MAX_COMMENT_BYTES;
use super::line::{Line, split_tag};
use crate::base::{Count, Error, Result, Topology, Warning, excerpt};
use crate::cells::{Metadata, Pattern};
use crate::rule::fit::check_fit;
use crate::rule::{self, LARGEST_FILE, Marks, Rule};

/// Why a file is being read.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Purpose {
    #[default]
    Look,
    /// A rule that no engine runs is then an error, at its place in the file.
    Run,
}

/// What the user says of the rule.
#[derive(Clone, Debug, Default)]
pub(crate) struct Overrides {
    pub(crate) rule: Option<Rule>,
    /// The name of `rule`, if it was given by its name alone.
    pub(crate) rule_name: Option<String>,
    /// Marks for the file's own rule, in place of any that it has.
    pub(crate) marks: Option<Marks>,
    pub(crate) topology: Option<Topology>,
    pub(crate) rule_folders: Vec<PathBuf>,
}

#[derive(Default)]
pub(crate) struct Header {
    pub(crate) generation: Count,
    pub(crate) metadata: Metadata,
    pub(crate) format: Option<Format>,
    pub(crate) warnings: Vec<Warning>,
    /// What an apgcode says of its cells, if neither the user nor the file gives its rule.
    pub(crate) claim: Option<Prefix>,
    /// Whether the rule is that of a `@RULE` block in the file, or of a file in its archive.
    pub(crate) has_embedded_rule: bool,
    /// The archive that the pattern is in.
    pub(super) bundle: Option<Bundle>,
    /// Whether the file has promised its end mark, which has not come yet.
    pub(super) awaits_end_mark: bool,
    /// The checksum of the rule file that the pattern must be run under.
    pub(super) rule_checksum: Option<u32>,
    /// The board that the file itself gives, once the rule has been settled.
    pub(super) own_topology: Topology,
    /// The rule, once it has been settled.
    rule: Option<Rule>,
    /// The file's rule. If the user gives another, only its topology can be parsed.
    rule_text: Option<(Line<'static>, Range<usize>)>,
    /// Where the file names a rule that a `@RULE` block after the cells could define, and why that
    /// name leads nowhere if it does not.
    named_rule: Option<(Line<'static>, Range<usize>, Option<String>)>,
    /// The user's rule, if it has fewer marks than the file's. Until the cells have been read, `rule` is the file's.
    reduced_rule: Option<Rule>,
    /// A state that the rule of that name lacks, though the block's may have it.
    pub(super) lacking_state: Option<Error>,
    overrides: Overrides,
    purpose: Purpose,
    comment_bytes: usize,
    /// The bytes of the comments from the first `@RULE` line on, which have a limit of their own.
    block_bytes: usize,
    /// How many comments there were at the end mark, which no block goes beyond.
    block_end: Option<usize>,
}

impl Header {
    pub(super) fn new(overrides: &Overrides, purpose: Purpose) -> Self {
        Header { overrides: overrides.clone(), purpose, ..Header::default() }
    }

    /// Notes the file's rule, in place of any before it. Blank text is no rule.
    pub(super) fn set_rule(&mut self, line: &Line, part: &str) -> Result<()> {
        if self.rule.is_some() {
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
        self.overrides.rule.is_some() || self.rule_text.is_some()
    }

    /// The user's rule, or the file's, or Life.
    pub(crate) fn rule(&mut self) -> Result<Rule> {
        self.rule_with(Ok)
    }

    /// Like [`Header::rule`], but `complete` can add to the file's rule from other lines, such as its board.
    pub(super) fn rule_with(&mut self, complete: impl Fn(Rule) -> Result<Rule>) -> Result<Rule> {
        if let Some(rule) = &self.rule {
            return Ok(rule.clone());
        }
        self.prefer_own_rule();
        let rule = match (self.overrides.rule.clone(), self.rule_text.clone()) {
            (Some(rule), _) if rule.names_topology() || self.overrides.topology.is_some() => rule,
            (Some(rule), Some((line, range))) => {
                let text = &line.text[range];
                complete(rule.with_topology(located(&line, text, Rule::topology_in(text))?))?
            }
            (Some(rule), None) => complete(rule)?,
            (None, Some((line, range))) => complete(self.parse_rule(&line, &line.text[range])?)?,
            (None, None) => complete(self.with_users_marks(Rule::life())?)?,
        };
        let text = self.rule_text.as_ref().map(|(line, range)| &line.text[range.clone()]);
        // Under the user's rule, the file's need not be valid.
        let own = text.and_then(|text| Rule::topology_in(text).ok()).unwrap_or_default();
        let stand_in = if rule.is_one_dimensional() { rule.clone() } else { Rule::life() };
        self.own_topology = complete(stand_in.on_exactly(own)).map_or(own, |it| it.topology());
        let rule = self.overrides.topology.into_iter().fold(rule, Rule::with_topology);
        let rule = self.defer_reduction(rule);
        Ok(self.rule.insert(rule).clone())
    }

    /// Makes a board that the user has not chosen this wide, with a warning, if it is narrower. Returns whether it was.
    pub(super) fn widen_own_board(&mut self, width: u64) -> bool {
        let Topology { sides: [side, height], surface } = self.own_topology;
        let is_own = self.overrides.topology.is_none()
            && !self.overrides.rule.as_ref().is_some_and(Rule::names_topology);
        let is_narrow = is_own && (1..width).contains(&side);
        if is_narrow {
            self.own_topology = Topology { sides: [width, height], surface };
            self.rule = self.rule.take().map(|rule| rule.on_exactly(self.own_topology));
            let message = format!(
                "the row has {width} cells, so its board of {side} is widened to hold them"
            );
            self.warnings.push(Warning::new(None, message));
        }
        is_narrow
    }

    /// How far to move cells that have a position, so that the user's board leaves their parities as they are.
    pub(super) fn realignment(&self) -> [i64; 2] {
        self.rule.as_ref().map_or([0; 2], |rule| rule.realignment_from(self.own_topology))
    }

    fn with_users_marks(&self, rule: Rule) -> Result<Rule> {
        self.overrides.marks.map_or(Ok(rule.clone()), |marks| rule.with_marks(marks))
    }

    /// The rule under which to read the cells: the file's, if the user's has fewer marks.
    fn defer_reduction(&mut self, rule: Rule) -> Rule {
        let text = self.rule_text.as_ref().filter(|_| self.overrides.rule.is_some());
        let own = text.and_then(|(line, range)| Rule::marked_in(&line.text[range.clone()]));
        let Some(own) = own.filter(|own| own.reduction_to(&rule).is_some()) else { return rule };
        own.on_exactly(self.reduced_rule.insert(rule).topology())
    }

    /// Whether the cells are read under a rule that has other marks than the one that they will have.
    pub(crate) fn awaits_marks(&self) -> bool {
        self.reduced_rule.is_some() || self.overrides.marks.is_some()
    }

    /// The cells and their rule, once all of the file has been read.
    pub(crate) fn finish(&mut self, cells: Pattern) -> Result<(Pattern, Rule)> {
        let own = self.last_rule(&cells)?;
        let rule =
            self.reduced_rule.take().map_or_else(|| self.with_users_marks(own.clone()), Ok)?;
        let Some(states) = own.reduction_to(&rule) else {
            if rule != own {
                check_fit(&cells, &rule)?;
            }
            return Ok((cells, rule));
        };
        if cells.state_counts().len() >= rule.states() {
            let message =
                "the live cells are kept, and the marks that this rule lacks are left out";
            self.warnings.push(Warning::new(None, message));
        }
        Ok((cells.with_states(&states), rule))
    }

    /// A user who gives the name that the file gives means the file's rule, which a block can define.
    fn prefer_own_rule(&mut self) {
        let Overrides { rule, rule_name, topology, .. } = &mut self.overrides;
        let own = self.rule_text.as_ref().map(|(line, range)| &line.text[range.clone()]);
        if rule_name.is_some() && own.and_then(Rule::name_in) == rule_name.as_deref() {
            let named = rule.take().filter(Rule::names_topology).map(|rule| rule.topology());
            *topology = topology.or(named);
        }
    }

    fn parse_rule(&mut self, line: &Line, text: &str) -> Result<Rule> {
        let name = Rule::name_in(text);
        if let Some(Ok(own)) = name.and_then(|name| self.take_block(line, name)) {
            return Ok(own.with_topology(located(line, text, Rule::topology_in(text))?));
        }
        let folders = &self.overrides.rule_folders;
        let bundled = self.bundle.as_ref().zip(name);
        let bundled = bundled.and_then(|(bundle, name)| Rule::from_archive(bundle, name, folders));
        let (rule, doubt) = match bundled.transpose()? {
            Some(own) => {
                self.has_embedded_rule = true;
                (own.with_topology(located(line, text, Rule::topology_in(text))?), None)
            }
            None => located(line, text, Rule::parse_or_name(text, folders))?,
        };
        if self.purpose == Purpose::Run && doubt.is_none() {
            line.locate(text, rule.family())?;
        }
        if let Some(name) = name {
            let start = line.offset_of(name);
            self.named_rule = Some((line.to_owned(), start..start + name.len(), doubt));
        }
        Ok(rule)
    }

    /// Whether the rule can be known only at the end of the file.
    pub(crate) fn awaits_rule(&self) -> bool {
        self.named_rule.is_some() || self.awaits_marks()
    }

    /// The rule, once all of the file has been read.
    pub(crate) fn last_rule(&mut self, cells: &Pattern) -> Result<Rule> {
        let rule = self.rule()?;
        let Some((line, range, doubt)) = self.named_rule.take() else { return Ok(rule) };
        let name = &line.text[range.clone()];
        let checksum = rule.file().map(|file| file.checksum);
        match (self.take_block(&line, name), doubt) {
            (Some(Ok(own)), _) => {
                let own = own.with_topology(rule.topology());
                return line.locate(name, check_fit(cells, &own)).map(|()| own);
            }
            (Some(Err(error)), _) => {
                self.doubt(&line, range, format!("in its @RULE block, {error}"))?
            }
            (None, Some(why)) => self.doubt(&line, range, why)?,
            (None, None) if self.rule_checksum.is_some_and(|due| Some(due) != checksum) => {
                return Err(Error::Invalid(format!(
                    "the {} that was found is another rule than the one that this was made with; \
                     give that one's file as the rule",
                    excerpt(name)
                )));
            }
            (None, None) => {}
        }
        self.lacking_state.take().map_or(Ok(rule), Err)
    }

    /// The rule of this name, if a block defines it. The block then leaves the comments, since the rule
    /// has its text.
    fn take_block(&mut self, line: &Line, name: &str) -> Option<Result<Rule>> {
        let block = self.block_of(name)?;
        let own = self.parse_block(&block);
        // A block of only colours stays, since no rule has its text.
        if let Some(own) = own.as_ref().ok().filter(|own| own.is_from_a_file()) {
            self.metadata.comments.drain(block);
            self.has_embedded_rule = true;
            // Whoever has edited the file beside the pattern would expect it to count.
            let folders = &self.overrides.rule_folders;
            if let Some(path) = rule::file_in(name, folders)
                && Rule::parse_in(name, folders).is_ok_and(|found| found != *own)
            {
                let file = path.file_name().unwrap_or_default().to_string_lossy();
                let message = format!(
                    "the rule that is saved in the pattern is used; {file} differs from it"
                );
                self.warn(line.start.line, message);
            }
        }
        Some(own)
    }

    /// Whether the user has made `rule` differ from the one that is written in the file. The block of
    /// that one is taken out, unless it is somebody's own text that could still be saved.
    pub(crate) fn settle_override(&mut self, rule: &Rule) -> bool {
        let Overrides { rule: given, marks, topology, .. } = &self.overrides;
        let is_overridden = given.is_some() || marks.is_some() || topology.is_some();
        let Some((line, range)) = self.rule_text.take().filter(|_| is_overridden) else {
            return is_overridden && *rule != Rule::life();
        };
        let text = &line.text[range];
        let block = Rule::name_in(text).and_then(|name| self.block_of(name));
        let Some(block) = block.filter(|_| self.overrides.rule.is_some()) else {
            return text != rule.to_string();
        };
        let is_the_same = |own: Rule| own.with_topology(rule.topology()) == *rule;
        let is_given_again = self.parse_block(&block).is_ok_and(is_the_same);
        if is_given_again || self.block_end.is_some() {
            self.metadata.comments.drain(block);
        } else if rule.is_from_a_file() && Rule::name_in(text) == Rule::name_in(&rule.to_string()) {
            self.metadata.comments.drain(block);
            let message =
                "the file's own @RULE block is left out, since another of its name is given";
            self.warnings.push(Warning::new(None, message));
        }
        !is_given_again || text != rule.to_string()
    }

    /// The place among the comments of the `@RULE` block with this name.
    fn block_of(&self, name: &str) -> Option<Range<usize>> {
        let comments = &self.metadata.comments;
        let end = self.block_end.map_or(comments.len(), |end| end.min(comments.len()));
        Some(embedded::find(&comments[..end], name)?..end)
    }

    fn parse_block(&self, block: &Range<usize>) -> Result<Rule> {
        let text = self.metadata.comments[block.clone()].join("\n");
        Rule::from_rule_file_in(&text, &self.overrides.rule_folders)
    }

    /// Notes that the end mark has been read.
    pub(super) fn end_block(&mut self) {
        self.awaits_end_mark = false;
        self.block_end.get_or_insert(self.metadata.comments.len());
    }

    /// Fails if the file has ended without the end mark that it promised.
    pub(super) fn check_end_mark(&self, input: &mut Input) -> Result<()> {
        let cause =
            format!("the file is cut off: its first line says that it ends with {END_MARK}");
        if self.awaits_end_mark { Err(input.error(cause)) } else { Ok(()) }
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
        let is_in_block = self.block_bytes > 0 || embedded::starts_a_block(text);
        *if is_in_block { &mut self.block_bytes } else { &mut self.comment_bytes } +=
            text.len() + size_of::<String>();
        if self.comment_bytes > MAX_COMMENT_BYTES {
            return Err(line.error(text, "the comments are too long: the limit is 64 MiB"));
        } else if self.block_bytes as u64 > 2 * LARGEST_FILE {
            return Err(line.error(text, "the @RULE block is too long for a rule file"));
        }
        self.metadata.comments.push(text.trim_end().to_owned());
        Ok(())
    }

    /// Adds a warning. Only the first few are kept, since more would hide them.
    pub(super) fn warn(&mut self, line: u64, message: impl Display) {
        const MOST_WARNINGS: usize = 10;
        let is_last = self.warnings.len() == MOST_WARNINGS;
        let message: &dyn Display =
            if is_last { &"further warnings are left out" } else { &message };
        if self.warnings.len() <= MOST_WARNINGS {
            self.warnings.push(Warning::new(Some(line), message));
        }
    }
}

/// Gives an error in the rule string `text` its place in the file.
fn located<T>(line: &Line, text: &str, outcome: Result<T>) -> Result<T> {
    outcome.map_err(|error| match error {
        Error::Rule { position, cause, .. } => {
            let start = text.char_indices().nth(position - 1).map_or(text.len(), |at| at.0);
            line.error(&text[start..], format!("bad rule: {cause}"))
        }
        other => other,
    })
}
