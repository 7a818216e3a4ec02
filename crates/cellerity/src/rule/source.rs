//! A rule from wherever the user points, and as text that needs no file beside it.

use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use super::{Cursor, Family, Rule, topology};
use crate::error::Result;

pub(crate) fn is_only_a_topology(text: &str) -> bool {
    text.trim_start().starts_with(':')
}

impl Rule {
    /// The rule that a user asks for in the place of this one. Besides what
    /// [`parse_in`](Self::parse_in) takes, `text` can be only a topology for this rule (`:T100,80`),
    /// or the path of a rule file (`rules/My.rule`). So it is not for text from a file.
    pub fn overridden(self, text: &str, folders: &[PathBuf]) -> Result<Self> {
        if is_only_a_topology(text) {
            let topology = format!("{}{text}", Self::life()).parse::<Self>()?.topology;
            return Ok(self.with_topology(topology));
        }
        let Some((stem, topology)) = (text.rsplit_once(".rule"))
            .filter(|(_, topology)| topology.is_empty() || topology.starts_with(':'))
        else {
            return Self::parse_in(text, folders);
        };
        if !Path::new(&format!("{stem}.rule")).is_file() {
            let cause = format!("there is no file {stem}.rule");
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
        match &self.definition.family {
            Ok(Family::File(file)) => format!("{self}\n{}", file.text),
            _ => self.to_string(),
        }
    }

    /// The reverse of [`source`](Self::source).
    pub fn from_source(source: &str) -> Result<Self> {
        let Some((spelling, file)) = source.split_once('\n') else {
            return Ok(Self::parse_or_name(source, &[])?.0);
        };
        let mut cursor = Cursor::new(spelling);
        cursor.take_to_topology();
        Ok(Self::from_rule_file(file)?.with_topology(topology::parse(&mut cursor, 0)?))
    }
}
