//! The grammar of a matrix, taken a character at a time so that a program can answer typed input.

use std::mem;

use super::{is_a_gap, state_of, state_of_mark, words};
use crate::base::{Error, Result, ensure, excerpt};

/// Parses one matrix of dead and live cells, and hands over its rows as they end.
///
/// A cell is `0` or `1`, a float or a truth value that stands for one, or a picture's mark such as
/// `.` or `*`. Blanks or commas may part the cells. A row is a line, or is in brackets, as JSON,
/// Python and NumPy print it. Labels such as `board =` or `array(`, and a line with the numbers of
/// rows and columns, may come first.
///
/// The matrix ends with its outer bracket, with the last row that its size allows, or else at an
/// empty line. Errors have no place, which only the caller knows.
///
/// ```
/// let (mut parser, mut rows) = (cellerity::MatrixParser::new(), Vec::new());
/// for character in "board = [[0 1 1]\n [1 0 0]]".chars() {
///     parser.push(character)?;
///     rows.extend(parser.take_rows());
/// }
/// assert!(parser.has_ended());
/// assert_eq!(rows, [[0, 1, 1], [1, 0, 0]]);
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct MatrixParser {
    /// The row or the label so far.
    text: String,
    label: String,
    /// The parentheses that are open, as of `array(`.
    calls: usize,
    /// The brackets that are open.
    depth: usize,
    /// Whether a bracket encloses all the rows.
    is_nested: bool,
    /// Whether the last bracket was an opening one.
    is_in_row: bool,
    /// Whether the cells are over. A call may still be open.
    is_closed: bool,
    /// The numbers of rows and columns that the first line gives.
    size: Option<[usize; 2]>,
    rows: usize,
    width: Option<usize>,
    ended_rows: Vec<Vec<u8>>,
    /// Whether the only line so far is `1 1`, which is a size if a row of one cell follows, and else a row.
    has_two_ones: bool,
    /// The line endings since the last visible character.
    line_ends: usize,
    is_after_return: bool,
    /// Until two rows have had no empty line between them, the matrix may be double-spaced.
    has_adjacent_rows: bool,
}

impl MatrixParser {
    /// A parser that has seen nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the next character. Once the matrix [has ended](Self::has_ended), it takes no notice.
    pub fn push(&mut self, character: char) -> Result<()> {
        let is_line_end = character == '\r' || character == '\n' && !self.is_after_return;
        self.is_after_return = character == '\r';
        if !character.is_whitespace() {
            self.has_adjacent_rows |= self.has_rows() && self.line_ends == 1;
            self.line_ends = 0;
        }
        let is_labelling = self.depth == 0 && !self.has_rows() && self.is_in_label();
        match character {
            '(' if self.is_closed && self.calls > 0 => self.calls += 1,
            ')' if self.is_closed => self.calls = self.calls.saturating_sub(1),
            _ if self.is_closed => {}
            '=' | ':' | '(' if is_labelling => {
                self.calls += usize::from(character == '(');
                self.label.extend(self.text.drain(..).chain([character]));
            }
            '[' | '{' if !is_labelling => self.open_bracket()?,
            ']' | '}' if !is_labelling => self.close_bracket()?,
            _ if is_line_end && self.depth == 0 => self.end_line()?,
            _ if is_a_gap(character) && self.text.is_empty() && character != ',' => {}
            ',' if self.depth > 0 && !self.is_in_row => {}
            _ if self.depth > 0 && !self.is_in_row => {
                return Err(expected("'[' to start a row", character));
            }
            _ if character.is_control() && !is_a_gap(character) => {
                return Err(expected("0 or 1", character));
            }
            _ => self.text.push(character),
        }
        Ok(())
    }

    /// Says that the text is over, which may end one more row. It fails if the matrix is cut off.
    pub fn finish(&mut self) -> Result<()> {
        ensure!(self.depth == 0, "the input is cut off: expected ']'");
        if !self.is_closed {
            self.end_line()?;
        }
        if mem::take(&mut self.has_two_ones) {
            self.add_row(vec![1, 1])?;
        }
        if let Some([rows, _]) = self.size.filter(|_| !self.is_closed) {
            let cause = format!("the input is cut off: it has {} of {rows} rows", self.rows);
            return Err(Error::Invalid(cause));
        }
        ensure!(
            self.is_closed || self.rows > 0 || self.label.is_empty(),
            "the input is cut off: expected a matrix after {:?}",
            excerpt(&self.label)
        );
        (self.is_closed, self.calls) = (self.is_closed || self.rows > 0, 0);
        Ok(())
    }

    /// The states of the rows that have ended since the last call.
    pub fn take_rows(&mut self) -> Vec<Vec<u8>> {
        mem::take(&mut self.ended_rows)
    }

    /// Whether a whole matrix has been read.
    pub fn has_ended(&self) -> bool {
        self.is_closed && self.calls == 0
    }

    /// The words before the matrix, such as `Input:board =`.
    pub fn label(&self) -> &str {
        &self.label
    }

    pub(super) fn is_in_brackets(&self) -> bool {
        self.depth > 0
    }

    pub(super) fn has_rows(&self) -> bool {
        self.rows > 0 || self.has_two_ones
    }

    pub(super) fn has_size(&self) -> bool {
        self.size.is_some()
    }

    fn is_in_label(&self) -> bool {
        self.text.starts_with(|c: char| c.is_alphabetic() || c == '_')
    }

    fn open_bracket(&mut self) -> Result<()> {
        let may_nest = self.depth == 1 && (self.is_nested || self.rows == 0);
        if words(&self.text).next().is_some() || self.depth > 0 && !may_nest {
            return Err(expected("0, 1 or ']'", '['));
        }
        self.text.clear();
        (self.depth, self.is_in_row) = (self.depth + 1, true);
        self.is_nested = self.depth == 2;
        Ok(())
    }

    fn close_bracket(&mut self) -> Result<()> {
        self.depth = self.depth.checked_sub(1).ok_or_else(|| expected("0 or 1", ']'))?;
        let is_outer =
            self.depth == 0 && (self.is_nested || self.rows == 0 && self.text.is_empty());
        if mem::take(&mut self.is_in_row) && !is_outer {
            let text = mem::take(&mut self.text);
            self.add_row(cells_of(&text, false)?)?;
        }
        if let Some([rows, _]) = self.size.filter(|_| is_outer) {
            ensure!(rows == self.rows, "the matrix has {} rows, not {rows}", self.rows);
        }
        self.is_closed |= is_outer;
        Ok(())
    }

    fn end_line(&mut self) -> Result<()> {
        let text = mem::take(&mut self.text);
        self.line_ends += 1;
        let is_first = !self.has_rows() && !self.has_size();
        if words(&text).next().is_none() {
            self.is_closed = self.line_ends > 1 && self.has_adjacent_rows && !self.has_size();
        } else if let Some(size) = size_in(&text).filter(|_| is_first) {
            (self.size, self.is_closed) = (Some(size), size.contains(&0));
        } else if is_first && words(&text).eq(["1", "1"]) {
            self.has_two_ones = true;
        } else {
            self.add_row(cells_of(&text, true)?)?;
        }
        Ok(())
    }

    fn add_row(&mut self, row: Vec<u8>) -> Result<()> {
        let length = row.len();
        match (mem::take(&mut self.has_two_ones), length) {
            (true, 1) => self.size = Some([1, 1]),
            (true, _) => self.add_row(vec![1, 1])?,
            (false, _) => {}
        }
        self.rows += 1;
        if let Some(size @ [rows, columns]) = self.size.filter(|_| self.rows == 1) {
            ensure!(
                size.contains(&length),
                "the size is given as {rows} rows of {columns}, and row 1 has length {length}"
            );
            // Some give the width first.
            self.size = Some(if length == columns { size } else { [columns, rows] });
        }
        let width = *self.width.get_or_insert(length);
        ensure!(
            length == width,
            "the matrix is ragged: row {} has length {length}, and row 1 has length {width}",
            self.rows
        );
        self.is_closed = !self.is_nested && self.size.is_some_and(|[rows, _]| rows == self.rows);
        self.ended_rows.push(row);
        Ok(())
    }
}

fn expected(what: &str, found: char) -> Error {
    Error::Invalid(format!("expected {what}, found {found:?}"))
}

/// Two whole numbers that are not both cells.
pub(super) fn size_in(line: &str) -> Option<[usize; 2]> {
    let sides: Option<Vec<usize>> = words(line).take(3).map(|word| word.parse().ok()).collect();
    sides?.try_into().ok().filter(|sides: &[usize; 2]| sides.iter().any(|&side| side > 1))
}

/// A row that is a whole line needs nothing between its cells.
fn cells_of(row: &str, is_a_line: bool) -> Result<Vec<u8>> {
    let mut entries = row.trim_end_matches(is_a_gap).split([',', ';']);
    ensure!(
        !row.contains([',', ';']) || entries.all(|entry| words(entry).next().is_some()),
        "expected 0 or 1, found nothing before a comma or a semicolon"
    );
    let marks = row.trim_matches(is_a_gap);
    let is_one_word = is_a_line && !marks.contains(is_a_gap);
    if is_one_word && state_of(marks).is_none() && marks.starts_with(|c| state_of_mark(c).is_some())
    {
        return marks
            .chars()
            .map(|c| state_of_mark(c).ok_or_else(|| expected("0 or 1", c)))
            .collect();
    }
    words(row).map(cell).collect()
}

fn cell(word: &str) -> Result<u8> {
    state_of(word).ok_or_else(|| {
        Error::Invalid(match word {
            "..." => "NumPy has left out cells at \"...\"; numpy.savetxt writes them all".into(),
            _ => format!("expected 0 or 1, found '{}'", excerpt(word).escape_debug()),
        })
    })
}
