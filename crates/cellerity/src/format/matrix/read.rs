//! A matrix as a pattern file, with a picture's comments round it.

use super::parser::size_in;
use super::{MatrixParser, could_be_a_row, starts};
use crate::base::{Error, Result, bits};
use crate::cells::rows::RowSink;
use crate::cells::{Pattern, RowBuilder};
use crate::format::header::Header;
use crate::format::input::Input;
use crate::format::line::Line;
use crate::format::{centred, plaintext, trailer};

#[derive(Default)]
struct Reader {
    parser: MatrixParser,
    cells: RowBuilder,
    /// The width and the height so far.
    size: [u64; 2],
    has_second_matrix: bool,
}

pub(in crate::format) fn read(
    mut input: Input,
    header: &mut Header,
    cap: Option<u64>,
) -> Result<Pattern> {
    let mut reader = Reader { cells: RowBuilder::within(cap), ..Reader::default() };
    while let Some(line) = input.next_line()? {
        let text = line.text.trim();
        let is_between_rows = reader.parser.has_rows() && !reader.parser.is_in_brackets();
        let is_a_banner = !reader.parser.has_rows() && !reader.parser.has_size();
        let is_hash_comment = text.starts_with('#')
            && (is_a_banner || !plaintext::is_row_despite_hash(text))
            && !starts_with_an_error(text);
        if text.starts_with('!') {
            plaintext::read_comment(&line, header)?;
        } else if is_hash_comment {
            plaintext::read_hash_comment(&line, header)?;
        } else if reader.parser.has_ended() {
            reader.read_afterword(&line, text, header)?;
        } else if is_between_rows && is_words(text) && !starts_with_an_error(text) {
            let line = line.to_owned();
            line.locate(&line.text, reader.parser.finish())?;
            trailer::read(&line, &mut input, header)?;
        } else {
            reader.read_line(&line, header)?;
        }
    }
    reader.parser.finish().map_err(|error| match error {
        Error::Invalid(cause) => input.error(cause),
        other => other,
    })?;
    reader.add_rows()?;
    reader.cells.finish(centred(reader.size, &header.rule()?))
}

/// Whether `line` is a spreadsheet's row whose first entry is an error, such as `#N/A`.
fn starts_with_an_error(line: &str) -> bool {
    line.split_once([',', ';', '\t']).is_some_and(|(first, rest)| {
        let is_an_error = first.ends_with(['!', '?']) && !first.contains(' ') || first == "#N/A";
        is_an_error && !rest.is_empty()
    })
}

/// The last line of NumPy's `array(…)` may have nothing but its `dtype`.
fn is_words(line: &str) -> bool {
    trailer::starts(line)
        && !line.starts_with("dtype")
        && !could_be_a_row(&line.replace(['[', ']'], " "))
}

impl Reader {
    fn read_line(&mut self, line: &Line, header: &mut Header) -> Result<()> {
        let text = &*line.text;
        for (offset, character) in text.char_indices().chain([(text.len(), '\n')]) {
            if self.parser.has_ended() {
                let rest = text[offset..].trim_start_matches([';', ',']).trim();
                return self.read_afterword(line, rest, header);
            }
            // A row that is a line is looked at when the line ends.
            let place = if offset == text.len() { text.trim_start() } else { &text[offset..] };
            line.locate(place, self.parser.push(character))?;
            self.add_rows()?;
        }
        Ok(())
    }

    fn add_rows(&mut self) -> Result<()> {
        self.parser.take_rows().iter().try_for_each(|row| self.add_row(row))
    }

    fn add_row(&mut self, row: &[u8]) -> Result<()> {
        for (x, cells) in (0..).step_by(64).zip(row.chunks(64)) {
            let mut states = [0; 64];
            states[..cells.len()].copy_from_slice(cells);
            match bits::pack(&states, 0) {
                0 => {}
                word => self.cells.word(x, self.size[1], &[word])?,
            }
        }
        self.size = [row.len() as u64, self.size[1] + 1];
        Ok(())
    }

    fn read_afterword(&mut self, line: &Line, text: &str, header: &mut Header) -> Result<()> {
        if text.is_empty() {
            return Ok(());
        } else if self.parser.has_size() && !self.has_second_matrix && could_be_a_row(text) {
            let cause = format!("the matrix has more than the {} rows of its size", self.size[1]);
            return Err(line.error(text, cause));
        }
        if !self.has_second_matrix && (starts(text.as_bytes()) || size_in(text).is_some()) {
            self.has_second_matrix = true;
            header.warn(line.start.line, "a second matrix is kept only as a comment");
        }
        header.add_comment(line, text)
    }
}
