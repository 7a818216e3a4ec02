//! A rule from wherever the user points, and as text that needs no file beside it.

use std::io::{self, ErrorKind};
use std::path::{self, PathBuf};

use super::notation::topology;
use super::{Cursor, Family, Rule, RuleFile};
use crate::base::{Result, Topology};
use crate::platform::files::is_file;

pub(crate) fn is_only_a_topology(text: &str) -> bool {
    text.trim_start().starts_with(':')
}

impl Rule {
    /// This rule as it takes the place of `old`: on that one's board, unless it was given a topology of
    /// its own. `:T0,0` and [`with_topology`](Self::with_topology) can ask for the infinite plane.
    ///
    /// ```
    /// use cellerity::Rule;
    ///
    /// let old: Rule = "B3/S23:T30,20".parse()?;
    /// assert_eq!("HighLife".parse::<Rule>()?.in_place_of(&old).to_string(), "B36/S23:T30,20");
    /// assert_eq!("HighLife:T0,0".parse::<Rule>()?.in_place_of(&old).to_string(), "B36/S23");
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    #[must_use]
    pub fn in_place_of(self, old: &Rule) -> Self {
        match self.names_topology || old.topology == Topology::UNBOUNDED {
            true => self,
            false => self.with_topology(old.topology),
        }
    }

    pub(crate) fn names_topology(&self) -> bool {
        self.names_topology
    }

    /// The topology at the end of a rule string, whatever comes before it.
    pub(crate) fn topology_in(text: &str) -> Result<Topology> {
        let mut cursor = Cursor::new(text);
        cursor.take_to_topology();
        topology::parse(&mut cursor, 0)
    }

    /// The rule that a user asks for [in the place of](Self::in_place_of) this one. Besides what
    /// [`parse_in`](Self::parse_in) takes, `text` can be only a topology for this rule (`:T100,80`),
    /// or the path of a rule file (`rules/My.rule`). So it is not for text from a file.
    pub fn overridden(self, text: &str, folders: &[PathBuf]) -> Result<Self> {
        if is_only_a_topology(text) {
            let topology = format!("{}{text}", Self::life()).parse::<Self>()?.topology;
            return Ok(self.with_topology(topology));
        }
        Ok(Self::parse_or_load(text, folders)?.in_place_of(&self))
    }

    fn parse_or_load(text: &str, folders: &[PathBuf]) -> Result<Self> {
        let Some((stem, topology)) = (text.to_ascii_lowercase().rfind(".rule"))
            .map(|at| (&text[..at], &text[at + ".rule".len()..]))
            .filter(|(_, topology)| topology.is_empty() || topology.starts_with(':'))
        else {
            return Self::parse_in(text, folders);
        };
        if !is_file(format!("{stem}.rule")) {
            let hint = if text.contains(".rule") { "" } else { "; its ending must be lower case" };
            let cause = format!("there is no file {stem}.rule{hint}");
            return Err(io::Error::new(ErrorKind::NotFound, cause).into());
        }
        let (folder, name) = stem.split_at(stem.rfind(path::is_separator).map_or(0, |at| at + 1));
        Self::parse_in(&format!("{name}.rule{topology}"), &[folder.into()])
    }

    /// Text from which [`from_source`](Self::from_source) makes this rule again, on any machine and
    /// in any later release: the canonical form, and under it the rule's file if it has one.
    ///
    /// ```
    /// use cellerity::Rule;
    ///
    /// let rule: Rule = "WireWorld:T10".parse()?;
    /// assert!(rule.source().starts_with("WireWorld:T10,10\n@RULE WireWorld"));
    /// assert_eq!(Rule::from_source(&rule.source())?, rule);
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn source(&self) -> String {
        self.file().map_or_else(|| self.to_string(), |file| format!("{self}\n{}", file.text))
    }

    /// The file that defines it, if one does.
    pub(crate) fn file(&self) -> Option<&RuleFile> {
        if let Ok(Family::File(file)) = &self.definition.family { Some(file) } else { None }
    }

    /// The rule whose [`source`](Self::source) this is.
    pub fn from_source(source: &str) -> Result<Self> {
        let Some((spelling, file)) = source.split_once('\n') else {
            return Ok(Self::parse_or_name(source, &[])?.0);
        };
        Ok(Self::from_rule_file(file)?
            .in_place_of(&Self::life().on_exactly(Self::topology_in(spelling)?)))
    }
}
