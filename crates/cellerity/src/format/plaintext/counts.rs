//! Run counts in a picture's rows, as dblife and xlife write them: `23.O15.3O`.

use crate::base::Result;
use crate::cells::rows::MAX_EXTENT;
use crate::format::line::Line;

/// Each mark of a row with how often it stands, and the row from its count on. A count repeats only
/// the next mark.
pub(in crate::format) fn runs<'a>(
    line: &'a Line,
    mut rest: &'a str,
) -> impl Iterator<Item = Result<(u64, char, &'a str)>> {
    let mut width = 0;
    std::iter::from_fn(move || {
        let run = rest;
        let (digits, after) = split_count(run);
        let mut marks = after.chars();
        let character = marks.next();
        rest = marks.as_str();
        let count = if digits.is_empty() { 1 } else { digits.parse().unwrap_or(u64::MAX) };
        width = count.saturating_add(width);
        Some(match character {
            None if digits.is_empty() => return None,
            _ if width > MAX_EXTENT => {
                Err(line.error(run, "the row is too long: the limit is 10^18 cells"))
            }
            Some(character) if digits.is_empty() || takes_a_count(character) => {
                Ok((count, character, run))
            }
            _ => Err(line.error(
                run,
                "a count must be followed by the cell that it repeats, such as . or O",
            )),
        })
    })
}

/// No count starts with 0.
fn split_count(text: &str) -> (&str, &str) {
    let after = if text.starts_with('0') {
        text
    } else {
        text.trim_start_matches(|c: char| c.is_ascii_digit())
    };
    text.split_at(text.len() - after.len())
}

fn takes_a_count(character: char) -> bool {
    matches!(character, '.' | 'O' | 'o' | '*')
}

/// Whether a line has counts, and else only the marks that take them.
pub(super) fn is_counted_row(line: &str) -> bool {
    let mut runs = line.split_inclusive(takes_a_count).map(split_count);
    line.contains(|c: char| c.is_ascii_digit())
        && runs.all(|(_, after)| after.len() == 1 && after.starts_with(takes_a_count))
}

/// A line such as `57k86h@!`, with which dblife moves its cursor to the pattern's corner.
pub(super) fn is_cursor_line(line: &str) -> bool {
    let moves = line.strip_suffix("@!").unwrap_or("?");
    let is_a_direction = |c| matches!(c, 'h' | 'j' | 'k' | 'l');
    (moves.split_inclusive(is_a_direction).map(split_count))
        .all(|(_, after)| after.len() == 1 && after.starts_with(is_a_direction))
}
