//! Life 1.05, which is blocks of rows, each at its own position, and Life 1.06, which is a list of
//! coordinates. Life 1.05b has both.

use std::io::Write;

use super::header::Header;
use super::input::Input;
use super::limits::MAX_BLOCK_RUN;
use super::line::{Line, directive, fields};
use super::{Format, NO_CELLS, check_banner, detect, plaintext, trailer};
use crate::base::{Coordinate, Point, Result, bits};
use crate::cells::rows::{MAX_EXTENT, RowSink};
use crate::cells::{Pattern, Scatter};

pub(super) fn read(mut input: Input, header: &mut Header, cap: Option<u64>) -> Result<Pattern> {
    let has_blocks = header.format == Some(Format::Life105);
    let (mut cells, mut has_cells) = (Scatter::within(cap), false);
    let (mut row_start, mut block_indent) = ([0; 2], None);
    while let Some(line) = input.next_line()? {
        let text = line.text.trim();
        if let Some((x, y)) = small_coordinates(text) {
            cells.set(x, y, 1);
        } else if text.starts_with('#') || text.is_empty() {
            match directive(text) {
                ("", _) => {}
                _ if detect::announced(text).is_some() => {
                    let rest = text.split_once("1.0").map_or(text, |(_, rest)| rest);
                    let is_data = |field: &&str| {
                        field.starts_with(['#', '*']) || field.parse::<i64>().is_ok()
                    };
                    check_banner(&line, fields(rest).skip(1).find(is_data))?;
                }
                // "Normal" rules.
                ("#N", "") => header.reset_rule(),
                ("#R", rule) => header.set_rule(&line, rule)?,
                ("#P", position) if has_blocks => {
                    (row_start, block_indent) = (read_position(&line, position)?, None);
                }
                _ => header.add_note(&line)?,
            }
            continue;
        } else if has_cells && trailer::starts(text) {
            trailer::read(&line.to_owned(), &mut input, header)?;
        } else if has_blocks && !is_numbers(text) {
            let indent = line.text[..line.offset_of(text)].chars().count();
            if *block_indent.get_or_insert(indent) != indent {
                let message = "the rows are unevenly indented; blanks are not cells";
                header.warn(line.start.line, message);
            }
            read_row(&line, text, row_start, &mut cells)?;
            row_start[1] += 1;
        } else {
            let [x, y] = line.coordinates(text)?;
            cells.set_anywhere(x, y, 1);
        }
        has_cells = true;
        cells.check_memory()?;
    }
    if !has_cells {
        header.warn(input.place.line, NO_CELLS);
    }
    cells.finish()
}

/// The usual line of Life 1.06, without the cost of big numbers.
fn small_coordinates(text: &str) -> Option<(i64, i64)> {
    let (x, y) = text.split_once(' ')?;
    x.parse().ok().zip(y.parse().ok())
}

fn is_numbers(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_digit() || c.is_whitespace() || "+-\u{2212},".contains(c))
}

fn read_position(line: &Line, text: &str) -> Result<[i64; 2]> {
    if text.is_empty() {
        return Ok([0; 2]);
    }
    let near = |at: Coordinate| at.to_i64().filter(|at| at.unsigned_abs() <= MAX_EXTENT);
    match line.coordinates(text)?.map(near) {
        [Some(x), Some(y)] => Ok([x, y]),
        _ => Err(line.error(text, "the block is too far from (0, 0): the limit is 10^18")),
    }
}

fn read_row(line: &Line, row: &str, [mut x, y]: [i64; 2], cells: &mut Scatter) -> Result<()> {
    for run in plaintext::runs(line, row) {
        let (count, character, rest) = run?;
        match character {
            '.' => {}
            '…' => x += 2,
            '*' | 'O' | 'o' if count <= MAX_BLOCK_RUN => {
                (x..x + count as i64).for_each(|x| cells.set(x, y, 1));
                cells.check_memory()?;
            }
            '*' | 'O' | 'o' => {
                let cause = "the count is too large: in Life 1.05 the limit is 10,000 live cells";
                return Err(line.error(rest, cause));
            }
            _ => {
                let cause = format!("unexpected character {character:?}: Life 1.05 has . and *");
                return Err(line.error(rest, cause));
            }
        }
        x += count as i64;
    }
    Ok(())
}

/// Writes Life 1.06.
pub(crate) struct Writer<'a> {
    output: &'a mut dyn Write,
    corner: Point,
    /// The corner's x, if adding to it needs no big numbers.
    near_x: Option<i64>,
    /// The current row, and the end of each of its lines.
    row: Option<(u64, String)>,
}

impl<'a> Writer<'a> {
    /// The cells that follow are counted from `corner`.
    pub(crate) fn new(output: &'a mut dyn Write, corner: Point) -> Result<Self> {
        output.write_all(b"#Life 1.06\n")?;
        let near_x = corner.x.to_i64().filter(|x| x.unsigned_abs() < 1 << 62);
        Ok(Writer { output, corner, near_x, row: None })
    }
}

impl RowSink for Writer<'_> {
    fn word(&mut self, x: u64, y: u64, planes: &[u64]) -> Result<()> {
        self.row.take_if(|(row, _)| *row != y);
        let (_, ending) =
            self.row.get_or_insert_with(|| (y, format!(" {}\n", &self.corner.y.0 + y)));
        for x in bits::ones(planes[0]).map(|bit| x + bit as u64) {
            match self.near_x {
                Some(left) => {
                    self.output
                        .write_all(itoa::Buffer::new().format(left + x as i64).as_bytes())?;
                }
                None => write!(self.output, "{}", &self.corner.x.0 + x)?,
            }
            self.output.write_all(ending.as_bytes())?;
        }
        Ok(())
    }
}
