//! What surrounds a pattern that was copied from a forum, a chat or a mail.

use super::header::Header;
use super::limits::MAX_PASTE_BYTES;
use super::line::after_prefix;
use super::source::{Source, lines};
use crate::error::Result;

/// If `line` opens a block of code, the length of its mark, and the mark that closes it.
pub(super) fn fence(line: &str) -> Option<(usize, &str)> {
    let run = |mark: char| &line[..line.len() - line.trim_start_matches(mark).len()];
    match (run('`'), run('~')) {
        ("", tildes) if tildes.len() >= 3 => Some((tildes.len(), tildes)),
        ("", _) => after_prefix(line, "[code]").map(|_| ("[code]".len(), "[/code]")),
        (backticks, _) => Some((backticks.len(), backticks)),
    }
}

/// Moves into the block that the next line opens, and makes the file end where the block does.
pub(super) fn enter_fence(source: &mut Source, header: &mut Header) -> Result<()> {
    source.skip_blanks()?;
    let line_number = source.place.line;
    let text = whole(source)?;
    let first = lines(text).next().map_or(&[][..], |(_, line)| line);
    let first = first.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let Some((mut opening, closing)) = fence(first) else { return Ok(()) };
    // The name of a language may follow, or on one line with the mark, the pattern itself.
    let word = first[opening..].trim();
    if word.chars().all(|c| c.is_alphanumeric() || c == '-')
        && word.contains(|c: char| c.is_alphabetic() && !"boO".contains(c))
    {
        opening = first.len();
    }

    let inside = text[opening..].to_ascii_lowercase();
    let finder = memchr::memmem::Finder::new(closing);
    let mut marks = lines(&inside).filter_map(|(start, line)| {
        let column = finder.find(line)?;
        let is_first = line[..column].iter().all(|byte| !byte.is_ascii_graphic());
        let is_last = line.trim_ascii_end().len() == column + closing.len();
        let is_within_comment = line.trim_ascii_start().starts_with(b"#") && !is_last;
        let may_be_text = closing.starts_with('~') || closing.starts_with('`') && is_within_comment;
        (is_first || !may_be_text).then_some(start + column)
    });
    let (length, has_more) = (marks.next().unwrap_or(inside.len()), marks.next().is_some());
    if has_more {
        header.warn(line_number, "only this first block of code is read");
    }
    source.skip(opening);
    source.end_after(length);
    Ok(())
}

/// Turns the `>` marks that start each line of a quotation into indentation.
pub(super) fn unquote(source: &mut Source) -> Result<()> {
    let mut is_in_margin = true;
    for byte in whole(source)? {
        match byte {
            b'\r' | b'\n' => is_in_margin = true,
            b'>' if is_in_margin => *byte = b' ',
            _ => is_in_margin &= !byte.is_ascii_graphic(),
        }
    }
    Ok(())
}

fn whole<'a>(source: &'a mut Source) -> Result<&'a mut [u8]> {
    if source.ahead(MAX_PASTE_BYTES + 1)?.len() > MAX_PASTE_BYTES {
        return Err(source.error("a pasted pattern is too large: the limit is 256 MiB"));
    }
    Ok(source.ahead(0)?)
}
