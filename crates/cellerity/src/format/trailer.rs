//! Text that follows the cells in a format with no end mark.

use super::header::Header;
use super::input::Input;
use super::line::Line;
use crate::base::Result;

/// Whether a line after some cells is words, a viewer's script or a signature.
pub(super) fn starts(line: &str) -> bool {
    let is_a_word = |word: &str| word.len() > 1 && word.contains(|c: char| !"ox".contains(c));
    let starts_as_cells = line.starts_with(|c: char| c.is_ascii_digit() || ".*$-+".contains(c));
    line.starts_with("[[")
        || line.starts_with("--")
        || !starts_as_cells && line.split(|c: char| !c.is_lowercase()).any(is_a_word)
}

/// Keeps `first`, and the rest of the file, as comments. But if cells follow, they would be lost.
pub(super) fn read(first: &Line, input: &mut Input, header: &mut Header) -> Result<()> {
    header.add_comment(first, first.text.trim())?;
    while let Some(line) = input.next_line()? {
        let text = line.text.trim();
        let is_data = |c: char| c.is_ascii_digit() || ".*$Oo- ".contains(c);
        if text.starts_with("#L")
            || text.chars().all(is_data) && text.contains(|c| !"- ".contains(c))
        {
            return Err(first.error(first.text.trim(), "there is text in the middle of the cells"));
        } else if !text.is_empty() {
            header.add_comment(&line, text)?;
        }
    }
    Ok(())
}
