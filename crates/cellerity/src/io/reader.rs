//! Reading with settings, and with a report of what was read.

use std::io::Read;
use std::path::{Path, PathBuf};

use super::{claim, pattern_folder};
use crate::base::{Result, Topology, Warning};
use crate::cells::{Pattern, RowBuilder};
use crate::format::{self, Body, Format, Header, Overrides, PatternFile, Purpose, SpooledRows};
use crate::jobs::Options;
use crate::rule::{FileKind, Rule, is_only_a_suffix, is_only_a_topology};
use crate::universe::Universe;

/// Reads pattern files in any [`Format`], plain, gzipped or in a zip archive, and tells what it noticed in the last.
///
/// Cells that have no position of their own are centred on a bounded board, and have their top left
/// at (0, 0) on the infinite plane. A cell off the board, or in a state that the rule lacks, is an
/// error. The input is read to its end, and needs no buffer.
///
/// ```
/// use cellerity::{Format, PatternReader};
///
/// let mut reader = PatternReader::new().with_rule("B3/S23:T10,10".parse()?);
/// let file = reader.read("Code: Select all\nx = 3, y = 1\n3o!".as_bytes())?;
/// assert_eq!(file.pattern.get(-1, 0), 1);
/// assert_eq!(reader.format(), Some(Format::Rle));
/// assert_eq!(reader.warnings()[0].to_string(), "line 2: the text before this line is left out");
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PatternReader {
    overrides: Overrides,
    format: Option<Format>,
    has_embedded_rule: bool,
    has_changed_rule: bool,
    warnings: Vec<Warning>,
}

impl PatternReader {
    /// A reader that takes each file's own rule.
    pub fn new() -> Self {
        Self::default()
    }

    /// A rule to go [in place of](Rule::in_place_of) the file's, which need then not be valid. From a
    /// History or Super rule to one with fewer marks, the live cells are kept and the other marks left out.
    #[must_use]
    pub fn with_rule(mut self, rule: Rule) -> Self {
        let Overrides { rule: given, rule_name, marks, .. } = &mut self.overrides;
        (*given, *rule_name, *marks) = (Some(rule), None, None);
        self
    }

    /// A rule, only a topology or only a suffix such as `History`, as [`Rule::overridden`] takes it. A rule file is looked for in the
    /// folders added so far. The bare name of a file's own rule means the rule that is saved in it.
    pub fn with_rule_text(mut self, text: &str) -> Result<Self> {
        let rule = Rule::life().overridden(text, &self.overrides.rule_folders)?;
        if is_only_a_topology(text) {
            return Ok(self.with_topology(rule.topology()));
        } else if let Some(marks) = rule.marks().filter(|_| is_only_a_suffix(text)) {
            let Overrides { rule: given, rule_name, topology, .. } = &mut self.overrides;
            (*given, *rule_name) = (None, None);
            *topology = topology.or(rule.names_topology().then(|| rule.topology()));
            self.overrides.marks = Some(marks);
            return Ok(self);
        }
        self = self.with_rule(rule);
        let name = Rule::name_in(text).filter(|name| FileKind::of(name).is_none());
        self.overrides.rule_name = name.map(Into::into);
        Ok(self)
    }

    /// A topology to take the place of the rule's.
    #[must_use]
    pub fn with_topology(mut self, topology: Topology) -> Self {
        self.overrides.topology = Some(topology);
        self
    }

    /// Another folder in which to look for the rule file that a pattern names, as
    /// [`Rule::parse_in`] does.
    #[must_use]
    pub fn with_rule_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.overrides.rule_folders.push(folder.into());
        self
    }

    /// A reader that looks for rule files in the folder of the pattern at `path`.
    pub(super) fn beside(path: &Path) -> Self {
        pattern_folder(path)
            .or(path.parent())
            .into_iter()
            .fold(Self::default(), Self::with_rule_folder)
    }

    pub(super) fn with_optional_rule(rule: Option<&Rule>) -> Self {
        rule.cloned().into_iter().fold(Self::default(), Self::with_rule)
    }

    /// Reads a file, whether or not its rule can be run.
    pub fn read(&mut self, input: impl Read) -> Result<PatternFile> {
        let (mut header, body) = self.open(input, Purpose::Look, None)?;
        let pattern = cells(body, &mut header, None)?;
        let (pattern, rule) = header.finish(pattern)?;
        self.take_report(&mut header, &rule);
        Ok(PatternFile { pattern, rule, generation: header.generation, metadata: header.metadata })
    }

    /// Reads a file to run it. RLE with a true header goes straight into the engine, so that a large
    /// board is not held twice, unless it gives its rule by a name, which its end could define.
    /// Under a cap, that and a macrocell file wait in a temporary file if they are large.
    pub fn read_universe(&mut self, input: impl Read, options: &Options) -> Result<Universe> {
        let (mut header, body) = self.open(input, Purpose::Run, options.memory)?;
        let body = match (body, options.memory) {
            (Body::Stream(reader), Some(cap)) if header.awaits_rule() => {
                let mut rows = SpooledRows::new(reader.corner.clone(), cap);
                reader.read_cells(&mut header, &mut rows)?;
                rows.finish()?
            }
            (body, _) => body,
        };
        let universe = match body {
            Body::Stream(reader) if !header.awaits_rule() => {
                Universe::from_stream(*reader, &mut header, options)?
            }
            Body::Spooled(spool) if !header.awaits_marks() => {
                Universe::from_spool(*spool, &mut header, options)?
            }
            body => {
                let pattern = cells(body, &mut header, options.memory)?;
                let (pattern, rule) = header.finish(pattern)?;
                Universe::from_pattern(&pattern, &rule, options)?
            }
        };
        self.take_report(&mut header, universe.rule());
        Ok(universe.with_history(header.generation, header.metadata))
    }

    /// The format of the last file, if it was read.
    pub fn format(&self) -> Option<Format> {
        self.format
    }

    /// Whether the last file had its rule's file in it, as a `@RULE` block or in its zip archive.
    pub fn has_embedded_rule(&self) -> bool {
        self.has_embedded_rule
    }

    /// Whether the rule or the topology that was given is not the one that is written in the last file.
    pub fn has_changed_rule(&self) -> bool {
        self.has_changed_rule
    }

    /// What was doubtful in the last file, if it was read.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    fn open<'a>(
        &mut self,
        input: impl Read + 'a,
        purpose: Purpose,
        cap: Option<u64>,
    ) -> Result<(Header, Body<'a>)> {
        (self.format, self.has_embedded_rule, self.has_changed_rule, self.warnings) =
            Default::default();
        let (header, body) = format::open(input, &self.overrides, purpose, cap)?;
        if let (Some(claim), Body::Whole(cells)) = (header.claim, &body) {
            claim::check(claim, cells, cap)?;
        }
        Ok((header, body))
    }

    fn take_report(&mut self, header: &mut Header, rule: &Rule) {
        self.has_changed_rule = header.settle_override(rule);
        self.has_embedded_rule = header.has_embedded_rule;
        (self.format, self.warnings) = (header.format, std::mem::take(&mut header.warnings));
    }
}

fn cells(body: Body, header: &mut Header, cap: Option<u64>) -> Result<Pattern> {
    match body {
        Body::Whole(pattern) => Ok(pattern),
        Body::Spooled(spool) => {
            let mut rows = RowBuilder::within(cap);
            spool.send_rows(&mut rows)?;
            rows.finish(spool.area().corner())
        }
        Body::Stream(reader) => {
            let (mut rows, corner) = (RowBuilder::default(), reader.corner.clone());
            reader.read_cells(header, &mut rows)?;
            rows.finish(corner)
        }
    }
}
