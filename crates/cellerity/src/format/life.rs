//! Life 1.05, which is blocks of rows, each at its own position, and Life 1.06, which is a list of
//! coordinates.

use std::io::Write;

use super::Format;
use super::header::Header;
use super::line::{Line, split_tag};
use super::source::Source;
use crate::bits;
use crate::error::Result;
use crate::geometry::Point;
use crate::number::Coordinate;
use crate::pattern::{Pattern, Scatter};
use crate::rows::{MAX_EXTENT, RowSink};

pub(super) fn read(mut source: Source, header: &mut Header, format: Format) -> Result<Pattern> {
    let (mut cells, mut row_start) = (Scatter::default(), [0; 2]);
    while let Some(line) = source.next_line()? {
        let text = line.text.trim();
        if text.starts_with('#') {
            match split_tag(text) {
                (tag, _) if tag.eq_ignore_ascii_case("#Life") => {}
                // "Normal" rules.
                ("#N", "") => {}
                ("#R" | "#r", rule) => header.set_rule(&line, rule)?,
                ("#P", "") => row_start = [0; 2],
                ("#P", position) if format == Format::Life105 => {
                    row_start = read_position(&line, position)?;
                }
                _ => header.add_note(&line)?,
            }
        } else if text.is_empty() {
            continue;
        } else if format == Format::Life105 {
            read_row(&line, text, row_start, &mut cells)?;
            row_start[1] += 1;
        } else if let Some((x, y)) = small_coordinates(text) {
            cells.set(x, y, 1);
        } else {
            let [x, y] = line.coordinates(text)?;
            cells.set_anywhere(x, y, 1);
        }
        cells.check_memory()?;
    }
    cells.finish()
}

/// The usual line of Life 1.06, without the cost of big numbers.
fn small_coordinates(text: &str) -> Option<(i64, i64)> {
    let (x, y) = text.split_once(' ')?;
    x.parse().ok().zip(y.parse().ok())
}

fn read_position(line: &Line, text: &str) -> Result<[i64; 2]> {
    let near = |at: Coordinate| at.to_i64().filter(|at| at.unsigned_abs() <= MAX_EXTENT);
    match line.coordinates(text)?.map(near) {
        [Some(x), Some(y)] => Ok([x, y]),
        _ => Err(line.error(text, "the block is too far from (0, 0): the limit is 10^18")),
    }
}

fn read_row(line: &Line, row: &str, [mut x, y]: [i64; 2], cells: &mut Scatter) -> Result<()> {
    for (offset, character) in row.char_indices() {
        match character {
            '.' => {}
            '…' => x += 2,
            '*' | 'O' | 'o' => cells.set(x, y, 1),
            _ => {
                let cause = format!("unexpected character {character:?}: Life 1.05 has . and *");
                return Err(line.error(&row[offset..], cause));
            }
        }
        x += 1;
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
