//! A universe from a file, and a file from a universe.

use std::io::{Read, Write};
use std::path::Path;

use super::write::Contents;
use super::{Destination, PatternReader, open_pattern};
use crate::base::{Rect, Result, Warning};
use crate::engine::{Intake, Selector};
use crate::format::{Format, Header, PatternFile, Spool, rle};
use crate::jobs::Options;
use crate::rule::{Rule, fit};
use crate::universe::{Snapshot, Universe};

impl Universe {
    /// Opens a pattern file, a built-in pattern or whatever else [`open_pattern`] finds under `name`,
    /// with the default options. A rule file may lie beside the pattern's.
    ///
    /// ```
    /// let mut universe = cellerity::Universe::open("acorn")?;
    /// universe.advance(5206)?;
    /// assert_eq!(universe.population(), 633);
    /// # Ok::<(), cellerity::Error>(())
    /// ```
    pub fn open(name: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(name, &Options::default())
    }

    /// [`open`](Self::open), with options, which are also [told](Options::with_warnings) the file's warnings.
    pub fn open_with(name: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let mut reader = PatternReader::beside(name.as_ref());
        let universe = reader.read_universe(open_pattern(name)?, options)?;
        reader.warnings().iter().for_each(|warning| options.report(warning));
        Ok(universe)
    }

    /// [`write`](Self::write) to a [`Destination`], in the format of the path's extension.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<Vec<Warning>> {
        let format = Format::from_path(&path)?;
        Destination::new(path)?.save(|output| self.write(output, format))
    }

    /// Reads a pattern file as [`PatternReader::read_universe`] does, but without its warnings.
    /// `rule`, if given, goes [in place of](Rule::in_place_of) the file's.
    pub fn read(input: impl Read, rule: Option<&Rule>, options: &Options) -> Result<Self> {
        PatternReader::with_optional_rule(rule).read_universe(input, options)
    }

    pub(super) fn from_stream(
        reader: rle::Reader,
        header: &mut Header,
        options: &Options,
    ) -> Result<Self> {
        let (rule, corner) = (header.rule()?, reader.corner.clone());
        let size = reader.claimed_size.unwrap_or_default();
        let [width, height] = size.map(|side| side.try_into().unwrap_or(usize::MAX));
        let mut intake = Intake::new(Rect::at(corner, width, height), &rule, options)?;
        reader.read_cells(header, &mut intake)?;
        intake.finish().map(Universe::new)
    }

    pub(super) fn from_spool(spool: Spool, header: &mut Header, options: &Options) -> Result<Self> {
        let outline = spool.outline()?;
        let rule = header.last_rule(&outline)?;
        fit::check_fit(&outline, &rule)?;
        let mut intake = Intake::new(spool.area(), &rule, options)?;
        spool.send_rows(&mut intake)?;
        drop(spool);
        intake.finish().map(Universe::new)
    }

    /// A universe with the file's cells, rule, generation and metadata.
    pub fn from_pattern_file(file: &PatternFile, options: &Options) -> Result<Self> {
        let universe = Universe::from_pattern(&file.pattern, &file.rule, options)?;
        Ok(universe.with_history(file.generation.clone(), file.metadata.clone()))
    }

    /// A copy of the cells, rule, generation and metadata. It fails only for lack of memory.
    pub fn pattern_file(&self) -> Result<PatternFile> {
        Ok(PatternFile {
            pattern: self.pattern()?,
            rule: self.rule().clone(),
            generation: self.generation().clone(),
            metadata: self.metadata().clone(),
        })
    }

    /// Writes the cells, rule, generation and metadata as [`PatternFile::write`] does. For a cyclic
    /// rule, whose state 0 is a colour, the size and position are those of the whole board.
    pub fn write(&self, output: impl Write, format: Format) -> Result<Vec<Warning>> {
        let (rule, generation, metadata) = (self.rule(), self.generation(), self.metadata());
        let memory = self.options().memory.map(|cap| (cap, &self.selector));
        Contents { cells: self.source(), rule, generation, metadata }.write(output, format, memory)
    }

    /// [`write`](Self::write) as RLE, which holds everything, and without the warnings.
    pub fn write_rle(&self, output: impl Write) -> Result<()> {
        self.write(output, Format::Rle).map(drop)
    }
}

impl Snapshot {
    /// The file's cells, even under a rule that cannot be run. `options` are for running them later.
    pub fn from_pattern_file(file: &PatternFile, options: &Options) -> Result<Self> {
        file.check()?;
        let universe = Universe::new(Selector::parked(file.pattern.clone(), &file.rule, options));
        let universe = universe.with_history(file.generation.clone(), file.metadata.clone());
        Ok(Self::new(universe, file.pattern.tree().bytes()))
    }
}
