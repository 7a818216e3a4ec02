//! How a [`Pattern`] prints.

use std::fmt::{self, Write as _};
use std::io;

use super::limits::MAX_WRITTEN;
use super::{macrocell, rle};
use crate::base::{Count, Point, Rect, Result};
use crate::cells::rows::MAX_EXTENT;
use crate::cells::{Metadata, Pattern};
use crate::rule::Rule;

/// Prints the cells as RLE with no rule, or as macrocell if they are too many for RLE. A two-state
/// pattern parses back from that.
///
/// `{:#}` prints a two-state pattern of up to 4096 cells a side as a picture instead.
///
/// ```
/// let glider: cellerity::Pattern = ".O.\n..O\nOOO".parse()?;
/// assert_eq!(glider.to_string(), "x = 3, y = 3\nbo$2bo$3o!");
/// assert_eq!(format!("{glider:#}"), ".O.\n..O\nOOO");
/// # Ok::<(), cellerity::Error>(())
/// ```
impl fmt::Display for Pattern {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let area = self.bounding_box().unwrap_or_default();
        let (side, two_states) = ((&area.width).max(&area.height), self.state_counts().len() < 2);
        if !(formatter.alternate() && two_states && *side <= 4096) {
            return write_text(self, &area, two_states, &mut Output(formatter)).or(Err(fmt::Error));
        }
        let grid = self.to_grid(&area).or(Err(fmt::Error))?;
        (0..grid.height()).try_for_each(|y| {
            let row = (0..grid.width()).map(|x| ['.', 'O'][usize::from(grid.get(x, y))]);
            (y > 0).then_some('\n').into_iter().chain(row).try_for_each(|c| formatter.write_char(c))
        })
    }
}

fn write_text(pattern: &Pattern, area: &Rect, two_states: bool, output: &mut Output) -> Result<()> {
    let Rect { x, y, width, height } = area;
    if *width.max(height) > MAX_EXTENT || pattern.runs() > MAX_WRITTEN as f64 {
        let rule = if two_states { Rule::life() } else { Rule::with_all_states() };
        let (area, generation, metadata) =
            (Some(area.clone()), Count::default(), Metadata::default());
        return macrocell::Writer::new(output, area, &rule, &generation, &metadata)?
            .write_pattern(pattern, None);
    }
    let position = (area.corner() != Point::default()).then(|| format!("#CXRLE Pos={x},{y}\n"));
    let header = format!("{}x = {width}, y = {height}\n", position.unwrap_or_default());
    let mut writer = rle::Writer::between(output, &header, String::new(), two_states)?;
    pattern.send_rows(&area.corner(), &mut writer)?;
    writer.finish().map(drop)
}

/// Lets the writers, whose output here is all ASCII, write to a formatter.
struct Output<'a, 'b>(&'a mut fmt::Formatter<'b>);

impl io::Write for Output<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write_str(&String::from_utf8_lossy(bytes)).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
