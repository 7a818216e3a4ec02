//! A universe from a file, and a file from a universe.

use std::io::{Read, Write};

use super::Universe;
use crate::engine::Loader;
use crate::error::Result;
use crate::file::{Cells, Contents, PatternFile};
use crate::format::{self, Body, Format, Purpose};
use crate::geometry::Rect;
use crate::options::Options;
use crate::rule::Rule;

impl Universe {
    /// Reads a pattern file as [`PatternFile::read`] does. RLE goes straight into the engine, so
    /// that a large board is not held twice.
    pub fn read(input: impl Read, rule: Option<&Rule>, options: &Options) -> Result<Self> {
        let (mut header, body) = format::open(input, rule, Purpose::Run)?;
        let rule = header.rule()?;
        let mut universe = match body {
            Body::Whole(pattern) => Universe::from_pattern(&pattern, &rule, options)?,
            Body::Stream(reader) => {
                let corner = reader.corner.clone();
                let size = reader.claimed_size.unwrap_or_default();
                let [width, height] = size.map(|side| side.try_into().unwrap_or(usize::MAX));
                let with_room_for = |width, height| {
                    Universe::empty(rule.clone(), &Rect::at(corner.clone(), width, height), options)
                };
                // The header's size saves growing the box, but it can be wrong.
                let mut universe = with_room_for(width, height).or_else(|_| with_room_for(0, 0))?;
                let mut loader = Loader::new(&mut *universe.engine, &corner, &rule, options);
                reader.read_cells(&mut header, &mut loader)?;
                loader.flush()?;
                universe
            }
        };
        (universe.generation, universe.metadata) = (header.generation, header.metadata);
        Ok(universe)
    }

    /// A universe with the file's cells, rule, generation and metadata.
    pub fn from_file(file: &PatternFile, options: &Options) -> Result<Self> {
        let universe = Universe::from_pattern(&file.pattern, &file.rule, options)?;
        let (generation, metadata) = (file.generation.clone(), file.metadata.clone());
        Ok(Universe { generation, metadata, ..universe })
    }

    /// Writes the cells, rule, generation and metadata as [`PatternFile::write`] does. For a cyclic
    /// rule, whose state 0 is a colour, the size and position are those of the whole board.
    pub fn write(&self, output: impl Write, format: Format) -> Result<Vec<String>> {
        let Universe { rule, generation, metadata, engine } = self;
        Contents { cells: Cells::Engine(&**engine), rule, generation, metadata }
            .write(output, format)
    }

    /// [`write`](Self::write) as RLE, which holds everything.
    pub fn write_rle(&self, output: impl Write) -> Result<()> {
        self.write(output, Format::Rle).map(drop)
    }
}
