//! Writing cells in any format, and saying what that format leaves out.

use std::io::{BufWriter, Write};

use super::object;
use crate::base::{Count, Error, Point, Rect, Result, Warning, excerpt};
use crate::cells::rows::MAX_EXTENT;
use crate::cells::{CellSource, Metadata, Pattern, Storage};
use crate::engine::Selector;
use crate::format::limits::MAX_WRITTEN;
use crate::format::{Format, life, macrocell, plaintext, rle};
use crate::platform::memory;
use crate::rule::Rule;

pub(super) struct Contents<'a> {
    pub(super) cells: &'a dyn CellSource,
    pub(super) rule: &'a Rule,
    pub(super) generation: &'a Count,
    pub(super) metadata: &'a Metadata,
}

impl Contents<'_> {
    /// Returns the warnings. `memory` is a cap, and the engine that takes some of it.
    pub(super) fn write(
        self,
        mut output: impl Write,
        format: Format,
        memory: Option<(u64, &Selector)>,
    ) -> Result<Vec<Warning>> {
        let output = &mut BufWriter::with_capacity(1 << 16, &mut output);
        // Other cells are streamed where the format allows, so that they are not held twice.
        let tree = (self.cells.storage() == Storage::Tree)
            .then(|| self.cells.pattern(None))
            .transpose()?;
        let room = memory.map(|(cap, engine)| {
            let held = engine.bytes() + tree.as_ref().map_or(0, |tree| tree.tree().stored_bytes());
            // An engine may fill the cap, and its cells must still be saved.
            (u128::from(cap).saturating_sub(held) as u64 / 4 * 3).max(cap / 32)
        });
        let cells = tree.as_ref().map_or(self.cells, |tree| tree as _);
        Contents { cells, ..self }
            .write_buffered(room, output, format)
            .map_err(|error| memory::against_whole(error, room, memory.map(|(cap, _)| cap)))
    }

    /// The cells as a pattern, and what is then left of `room`.
    fn to_pattern(&self, room: Option<u64>) -> Result<(Pattern, Option<u64>)> {
        let pattern = self.cells.pattern(room)?;
        let is_new = self.cells.storage() != Storage::Tree;
        let left = memory::room(room, if is_new { pattern.tree().stored_bytes() } else { 0 });
        Ok((pattern, left))
    }

    /// `room` is the memory that it may take.
    fn write_buffered(
        &self,
        room: Option<u64>,
        output: &mut dyn Write,
        format: Format,
    ) -> Result<Vec<Warning>> {
        let Contents { cells, rule, generation, metadata } = *self;
        // In a cyclic rule state 0 is a colour, so the whole board is the pattern.
        let area = rule.topology().area().filter(|_| rule.is_cyclic());
        // A reader may count the parities from the first cell, so empty rows and columns can matter.
        let aligned = |area| rule.period_in_files().aligned_area(&area, rule.topology());
        let area = area.or_else(|| cells.bounding_box().map(aligned)).unwrap_or_default();
        self.check(format, &area)?;
        let mut lost = self.losses(format, &area);
        match format {
            Format::Rle => {
                let mut writer = rle::Writer::new(&mut *output, &area, rule, generation, metadata)?;
                cells.send_rows(&area, &mut writer)?;
                writer.finish()?;
            }
            Format::Plaintext | Format::Picture => {
                let mut writer = plaintext::Writer::new(output, format, &area, metadata)?;
                cells.send_rows(&area, &mut writer)?;
                writer.finish()?;
            }
            Format::Life106 => {
                cells.send_rows(&area, &mut life::Writer::new(output, area.corner())?)?
            }
            Format::Macrocell => {
                let writer = macrocell::Writer::new(
                    output,
                    cells.bounding_box(),
                    rule,
                    generation,
                    metadata,
                )?;
                match self.to_pattern(room) {
                    Ok((pattern, room)) => writer.write_pattern(&pattern, room)?,
                    Err(Error::OutOfMemory { .. }) => writer.write_rows(cells, room)?,
                    Err(error) => return Err(error),
                }
            }
            Format::Apgcode => {
                let (pattern, left) = self.to_pattern(room)?;
                let object = object::identify(&pattern, rule, generation, left)
                    .map_err(|error| memory::against_whole(error, left, room))?;
                lost.extend((!object.is_as_given).then(|| "the phase and orientation".to_owned()));
                writeln!(output, "{}", object.apgcode)?;
            }
            Format::Life105 | Format::MCell => unreachable!("the check refuses these"),
        }
        output.flush()?;
        let lost =
            (!lost.is_empty()).then(|| format!("{} cannot hold {}", format.title(), list(lost)));
        // An apgcode is of a phase in an even generation.
        let loses_phase = matches!(format, Format::Plaintext | Format::Picture | Format::Life106)
            && rule.has_phases()
            && generation.0.bit(0);
        let phase = "the generation is odd, so under this rule the saved cells will run differently; \
                     RLE keeps it";
        Ok(lost
            .into_iter()
            .chain(loses_phase.then(|| phase.to_owned()))
            .chain(beyond_golly(format, &area))
            .map(|text| Warning::new(None, text))
            .collect())
    }

    fn check(&self, format: Format, area: &Rect) -> Result<()> {
        let cells = self.cells;
        if format.check_writable(self.rule).is_err() {
            let counts = cells.state_counts();
            let highest = counts.iter().rposition(|count| *count != 0).map_or(0, |index| index + 1);
            format.check_states(highest + 1, || {
                format!("the pattern has cells in state {highest}")
            })?;
        }
        let limit = match format {
            Format::Rle | Format::Life106 if *(&area.width).max(&area.height) > MAX_EXTENT => {
                "10^18 cells a side"
            }
            Format::Rle
                if cells.storage() == Storage::Tree
                    && cells.pattern(None)?.runs() > MAX_WRITTEN as f64 =>
            {
                "about 10^10 runs"
            }
            Format::Life106 if Count::total(&cells.state_counts()) > MAX_WRITTEN => {
                "10^10 live cells"
            }
            _ => return Ok(()),
        };
        Err(format.too_large(limit, area))
    }

    /// What a reader of the file would get wrong, apart from the cells.
    fn losses(&self, format: Format, area: &Rect) -> Vec<String> {
        let holds_all = matches!(format, Format::Rle | Format::Macrocell);
        let holds_position = holds_all || format == Format::Life106;
        let holds_text = holds_all || format == Format::Plaintext;
        let Metadata { name, author, comments, .. } = self.metadata;
        let losses = [
            (!holds_all && *self.rule != Rule::life(), format!("the rule ({})", self.rule)),
            (!holds_all && *self.generation != 0, format!("the generation ({})", self.generation)),
            (
                !holds_position && area.corner() != Point::default(),
                format!("the position ({}, {})", area.x, area.y),
            ),
            (!holds_text && name.is_some(), "the name".into()),
            (!holds_text && author.is_some(), "the author".into()),
            (!holds_text && !comments.is_empty(), "the comments".into()),
        ];
        losses.into_iter().filter(|loss| loss.0).map(|loss| excerpt(&loss.1)).collect()
    }
}

/// Golly misreads these files without a word.
fn beyond_golly(format: Format, area: &Rect) -> Option<String> {
    const LONGEST_LINE: u64 = 19_999;
    let reach = Rect::new(i32::MIN.into(), i32::MIN.into(), u32::MAX.into(), u32::MAX.into());
    let cause = match format {
        Format::Rle | Format::Life106
            if reach.union(area) != reach || *(&area.width).max(&area.height) > i32::MAX as u64 =>
        {
            "coordinates beyond 2^31"
        }
        Format::Plaintext | Format::Picture if area.width > LONGEST_LINE => "20,000 cells a row",
        _ => return None,
    };
    Some(format!("Golly cannot read {} with {cause}; it can read macrocell", format.title()))
}

/// `a`, `a or b`, `a, b or c`.
fn list(mut items: Vec<String>) -> String {
    match items.pop() {
        Some(last) if !items.is_empty() => format!("{} or {last}", items.join(", ")),
        last => last.unwrap_or_default(),
    }
}
