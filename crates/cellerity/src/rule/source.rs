//! A rule from wherever the user points, and as text that needs no file beside it.

use std::io::{self, ErrorKind, Read};
use std::path::{self, PathBuf};

use super::file::{Contents, FileKind};
use super::notation::{compound, topology};
use super::{Cursor, FileText, Rule, find};
use crate::base::{Result, Topology};
use crate::platform::files::is_file;

/// Rule files that are in no folder, as those of a zip archive.
pub(crate) trait RuleArchive {
    /// The path and the bytes of each file for the rule of this name, the best first.
    fn open(&self, name: &str) -> impl Iterator<Item = (&str, Result<impl Read>)>;
}

pub(crate) fn is_only_a_topology(text: &str) -> bool {
    text.trim_start().starts_with(':')
}

/// Whether the text names marks and no rule for them, as `History` and `Super:T64` do.
pub(crate) fn is_only_a_suffix(text: &str) -> bool {
    let stem = compound::take_marks(&mut Cursor::new(text));
    stem.is_some_and(|(mut stem, _)| stem.take_to_topology().is_empty())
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
    /// [`parse_in`](Self::parse_in) takes, `text` can be only a topology for this rule (`:T100,80`), only a suffix for it
    /// (`History`), or the path of a rule file (`rules/My.rule`, `My.table`, `My.tree`). So it is not for text from a file.
    pub fn overridden(self, text: &str, folders: &[PathBuf]) -> Result<Self> {
        if is_only_a_topology(text) {
            let topology = format!("{}{text}", Self::life()).parse::<Self>()?.topology;
            return Ok(self.with_topology(topology));
        }
        let rule = Self::parse_or_load(text, folders)?.in_place_of(&self);
        match rule.marks().filter(|_| is_only_a_suffix(text)) {
            Some(marks) => Ok(Rule { definition: self.with_marks(marks)?.definition, ..rule }),
            None => Ok(rule),
        }
    }

    fn parse_or_load(text: &str, folders: &[PathBuf]) -> Result<Self> {
        // A path can have colons of its own.
        let ends = [Some(text.len()), text.rfind(':')].into_iter().flatten();
        let Some(path) = ends.map(|end| &text[..end]).find(|path| FileKind::of(path).is_some())
        else {
            return Self::parse_in(text, folders);
        };
        if !is_file(path) {
            return Err(
                io::Error::new(ErrorKind::NotFound, format!("there is no file {path}")).into()
            );
        }
        let (folder, name) = text.split_at(path.rfind(path::is_separator).map_or(0, |at| at + 1));
        Self::parse_in(name, &[folder.into()])
    }

    /// The rule in the bytes of a `.rule`, `.table` or `.tree` file, on the infinite plane. The file's
    /// name tells which it is, and is the rule's name for the last two. No file is opened by that name.
    ///
    /// ```
    /// let table = "n_states:2\nneighborhood:vonNeumann\nsymmetries:rotate4\n010001\n";
    /// let rule = cellerity::Rule::read_rule_file("Spread.table", table.as_bytes())?;
    /// assert_eq!(rule.to_string(), "Spread");
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn read_rule_file(file_name: &str, input: impl Read) -> Result<Self> {
        Self::from_contents(Contents::read(file_name.as_ref(), input)?, [])
    }

    /// If `text` has only colours, its rule may be in `folders`.
    pub(crate) fn from_rule_file_in(text: &str, folders: &[PathBuf]) -> Result<Self> {
        let contents = Contents::parse(text)?;
        let name = contents.name.clone();
        Self::from_contents(contents, find::load_all(&name, folders))
    }

    /// The rule of this name, if `archive` has a file for it.
    pub(crate) fn from_archive(
        archive: &impl RuleArchive,
        name: &str,
        folders: &[PathBuf],
    ) -> Option<Result<Self>> {
        let name = FileKind::stem(name);
        let mut files =
            archive.open(name).map(|(path, input)| find::read_named(path.as_ref(), input?, name));
        let first = files.next()?;
        Some(
            first
                .and_then(|it| Self::from_contents(it, files.chain(find::load_all(name, folders)))),
        )
    }

    fn from_contents(
        contents: Contents,
        others: impl IntoIterator<Item = Result<Contents>>,
    ) -> Result<Self> {
        Self::finish(find::define(contents, others)?, Cursor::new(""))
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
    pub(crate) fn file(&self) -> Option<&FileText> {
        self.definition.file.as_ref()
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
