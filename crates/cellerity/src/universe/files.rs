//! A universe from a file, and a file from a universe.

use std::io::{Read, Write};

use super::Universe;
use crate::engine::Loader;
use crate::error::Result;
use crate::file::{Cells, Contents, PatternFile, PatternReader};
use crate::format::{Format, Header, Metadata, Warning, rle};
use crate::geometry::{Rect, Topology};
use crate::number::Count;
use crate::options::Options;
use crate::pattern::RowBuilder;
use crate::rows::{self, RowSink};
use crate::rule::Rule;

impl Universe {
    /// Reads a pattern file as [`PatternReader::read_universe`] does, but without its warnings.
    /// `rule`, if given, takes the place of the file's rule and topology.
    pub fn read(input: impl Read, rule: Option<&Rule>, options: &Options) -> Result<Self> {
        PatternReader::with_optional_rule(rule).read_universe(input, options)
    }

    pub(crate) fn from_stream(
        reader: rle::Reader,
        header: &mut Header,
        options: &Options,
    ) -> Result<Self> {
        let (rule, corner) = (header.rule()?, reader.corner.clone());
        let with_room_for = |size: [u64; 2]| {
            let [width, height] = size.map(|side| side.try_into().unwrap_or(usize::MAX));
            let area = Rect::at(corner.clone(), width, height);
            Universe::empty(rule.clone(), &area, options).map(|universe| (universe, size))
        };
        let (mut universe, size) = with_room_for(reader.claimed_size.unwrap_or_default())
            .or_else(|_| with_room_for([0; 2]))?;
        let mut sink = Overflowing {
            loader: Loader::new(&mut *universe.engine, &corner, &rule, options),
            room: if rule.topology() == Topology::UNBOUNDED { size } else { [u64::MAX; 2] },
            overflow: RowBuilder::default(),
        };
        reader.read_cells(header, &mut sink)?;
        sink.loader.flush()?;
        let overflow = sink.overflow.finish(corner.clone())?;
        if overflow.is_empty() {
            return Ok(universe);
        }
        let whole = universe.pattern()?.union(&overflow);
        drop(universe);
        Universe::from_pattern(&whole, &rule, options)
    }

    /// A universe with the file's cells, rule, generation and metadata.
    pub fn from_pattern_file(file: &PatternFile, options: &Options) -> Result<Self> {
        let universe = Universe::from_pattern(&file.pattern, &file.rule, options)?;
        Ok(universe.with_history(file.generation.clone(), file.metadata.clone()))
    }

    pub(crate) fn with_history(self, generation: Count, metadata: Metadata) -> Self {
        Universe { generation, metadata, ..self }
    }

    /// Writes the cells, rule, generation and metadata as [`PatternFile::write`] does. For a cyclic
    /// rule, whose state 0 is a colour, the size and position are those of the whole board.
    pub fn write(&self, output: impl Write, format: Format) -> Result<Vec<Warning>> {
        let Universe { rule, generation, metadata, engine } = self;
        Contents { cells: Cells::Engine(&**engine), rule, generation, metadata }
            .write(output, format)
    }

    /// [`write`](Self::write) as RLE, which holds everything, and without the warnings.
    pub fn write_rle(&self, output: impl Write) -> Result<()> {
        self.write(output, Format::Rle).map(drop)
    }
}

/// A header's size can be missing or wrong. Growing the engine's box for each strip beyond it would
/// take quadratic time, so those cells are kept aside until their extent is known.
struct Overflowing<'a> {
    loader: Loader<'a>,
    room: [u64; 2],
    overflow: RowBuilder,
}

impl RowSink for Overflowing<'_> {
    #[inline]
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
        if x + u64::from(rows::occupied(planes).ilog2()) < self.room[0] && y < self.room[1] {
            self.loader.word(x, y, planes)
        } else {
            self.overflow.word(x, y, planes)
        }
    }

    fn run(&mut self, x: u64, y: u64, length: u64, state: u8) -> Result<()> {
        if x + length <= self.room[0] && y < self.room[1] {
            self.loader.run(x, y, length, state)
        } else {
            self.overflow.run(x, y, length, state)
        }
    }
}
