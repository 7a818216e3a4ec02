//! Pictures with a character for each cell: plaintext (`.cells`), which has `!` comments, and bare
//! text pictures.

mod counts;
mod layout;
mod picture;
mod read;
mod write;

pub(super) use counts::runs;
pub(super) use read::{read, read_comment, read_hash_comment};
pub(crate) use write::Writer;

/// What a character of a row stands for.
pub(super) enum Mark {
    Live,
    Dead(u64),
    /// Golly takes these for live cells too, and so makes a pattern of any prose.
    Other,
}

#[inline]
pub(super) fn mark(character: char) -> Mark {
    match character {
        'O' | 'o' | '*' | '#' | '@' | 'X' | 'x' | '█' | '■' | '●' => Mark::Live,
        '.' | ',' | '·' | '□' => Mark::Dead(1),
        // What a word processor makes of three dots.
        '…' => Mark::Dead(3),
        '$' => Mark::Dead(10),
        // The other kinds of white space end a line in some programs, so they are not guessed at.
        '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}' => Mark::Other,
        blank if blank.is_whitespace() => Mark::Dead(1),
        _ => Mark::Other,
    }
}

/// Either the usual marks, with or without counts, or dots and one other.
pub(super) fn could_be_a_row(line: &str) -> bool {
    let mut others = line.chars().filter(|&c| matches!(mark(c), Mark::Other));
    others.next().is_none_or(|first| !first.is_control() && others.all(|other| other == first))
        || is_dblife(line)
}

fn is_dblife(line: &str) -> bool {
    counts::is_counted_row(line) || counts::is_cursor_line(line)
}

/// Whether lines that could be one row of RLE are the rows of a picture with counts.
pub(super) fn are_counted_rows(text: &str) -> bool {
    let is_plain = |row: &str| row.chars().all(|c| ".Oo*".contains(c));
    let mut rows = text.split(['\r', '\n']).map(str::trim).filter(|row| !row.starts_with('#'));
    text.contains(['.', 'O', '*']) && rows.all(|row| is_plain(row) || counts::is_counted_row(row))
}

fn has_usual_marks(line: &str) -> bool {
    !line.chars().any(|c| matches!(mark(c), Mark::Other))
}

/// Whether two lines are cells, though there is prose round them.
pub(super) fn are_clearly_rows(rows: [&str; 2]) -> bool {
    let both = rows.concat();
    rows.iter().all(|row| !row.is_empty() && (has_usual_marks(row) || is_dblife(row)))
        && both.contains('.')
        && both.contains(|c| matches!(mark(c), Mark::Live))
}

/// Whether a line that starts with `#` could be cells and no comment.
pub(super) fn is_row_despite_hash(line: &str) -> bool {
    line.chars().all(|c| matches!(c, '#' | '.') || c.is_whitespace())
        || has_usual_marks(line) && line.contains(['.', '*']) && !line.contains(char::is_whitespace)
}
