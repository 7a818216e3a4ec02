//! What a picture's blanks and digits mean, which no one row can tell.

use super::counts::is_cursor_line;
use super::{Mark, is_row_despite_hash, mark};
use crate::format::input::lines;
use crate::format::line::decode;
use crate::format::trailer;

#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    /// Whether the blanks or commas only part the cells, as in `. * * .`.
    pub(super) is_spaced: bool,
    /// Whether it would be spaced if dead cells had a mark of their own.
    pub(super) may_be_spaced: bool,
    /// Whether digits are counts. In a picture with no usual live mark, a digit can be that mark.
    pub(super) has_counts: bool,
}

impl Layout {
    /// `sample` is the start of the picture, up to the end of a line.
    pub(super) fn of(sample: &[u8]) -> Self {
        let texts: Vec<_> = lines(sample).map(|at| decode(at.1)).collect();
        let is_a_row = |line: &&str| match line.trim() {
            text if text.starts_with('#') => {
                is_row_despite_hash(text) && text.contains(|c| c != '#')
            }
            text => !text.is_empty() && !text.starts_with('!') && !is_cursor_line(text),
        };
        let rows = texts.iter().map(|text| text.trim_end()).filter(is_a_row);
        let rows: Vec<_> = rows.take_while(|row| !trailer::starts(row.trim_start())).collect();
        let is_live = |character| matches!(mark(character), Mark::Live);
        let is_a_dot = |character| !is_a_gap(character) && matches!(mark(character), Mark::Dead(1));
        let has_dots =
            rows.iter().any(|row| row.contains(is_a_dot) && row.trim().contains(is_a_gap));
        let gap = even_gap(&rows);
        let is_spaced = gap.is_some() && has_dots;
        let may_be_spaced = gap == Some(" ") && !has_dots && rows.len() > 1;
        Layout {
            is_spaced,
            may_be_spaced,
            has_counts: !is_spaced && rows.iter().any(|row| row.contains(is_live)),
        }
    }
}

pub(super) fn is_a_gap(character: char) -> bool {
    matches!(character, ' ' | '\t' | '\u{a0}' | ',' | ';')
}

/// Whether no two cells of the row are side by side.
pub(super) fn is_spaced(row: &str) -> bool {
    row.split(is_a_gap).all(|cells| cells.chars().nth(1).is_none())
}

/// The one gap that is between all the cells, if there is one and the rows are aligned.
fn even_gap<'a>(rows: &[&'a str]) -> Option<&'a str> {
    let margin = |row: &str| row.len() - row.trim_start_matches(is_a_gap).len();
    let mut gaps = (rows.iter().flat_map(|row| row.trim_matches(is_a_gap).split(|c| !is_a_gap(c))))
        .filter(|gap| !gap.is_empty());
    // A comma with no cell before it is a dead cell.
    let is_even = |row: &&str| {
        is_spaced(row)
            && margin(row) == margin(rows[0])
            && !row.starts_with(',')
            && !row.contains(",,")
    };
    let first = rows.iter().all(is_even).then(|| gaps.next())??;
    gaps.all(|gap| gap == first).then_some(first)
}
