//! Telling a picture's rows from its comments.

use super::counts::is_cursor_line;
use super::is_row_despite_hash;
use super::layout::Layout;
use super::picture::Picture;
use crate::base::Result;
use crate::cells::Pattern;
use crate::format::header::Header;
use crate::format::input::Input;
use crate::format::line::{Line, after_prefix, directive};
use crate::format::trailer;
use crate::rule::Rule;

/// A line that starts with `!`.
pub(in crate::format) fn read_comment(line: &Line, header: &mut Header) -> Result<()> {
    let comment = &line.text.trim_start()[1..];
    let rule = after_prefix(comment, "Rule:").filter(|rule| rule.parse::<Rule>().is_ok());
    if let Some(name) = after_prefix(comment, "Name:") {
        header.add_label(line, name, |metadata| &mut metadata.name)
    } else if let Some(author) = after_prefix(comment, "Author:") {
        header.add_label(line, author, |metadata| &mut metadata.author)
    } else if let Some(rule) = rule {
        header.set_rule(line, rule)
    } else {
        header.add_comment(line, comment.strip_prefix(char::is_whitespace).unwrap_or(comment))
    }
}

/// A line that starts with `#` and is no row.
pub(in crate::format) fn read_hash_comment(line: &Line, header: &mut Header) -> Result<()> {
    match directive(line.text.trim()) {
        ("#R", rule) => header.set_rule(line, rule)?,
        ("#P" | "#CXRLE", _) => header.warn(line.start.line, "a picture takes no position"),
        _ => header.add_note(line)?,
    }
    Ok(())
}

#[derive(Default)]
struct Reader {
    picture: Picture,
    /// The indentation of the first `!`. It is 0 in a bare picture, where blanks are cells, as in Golly.
    /// Until it is known, an empty line is not a row.
    indent: Option<usize>,
    /// Lines of only `#` before any row: rows themselves, or a banner round comments.
    undecided: Vec<Line<'static>>,
    has_hash_comments: bool,
}

pub(in crate::format) fn read(
    mut input: Input,
    header: &mut Header,
    cap: Option<u64>,
) -> Result<Pattern> {
    let layout = Layout::of(input.whole_lines_ahead()?);
    let mut reader = Reader { picture: Picture::new(layout, cap), ..Reader::default() };
    while let Some(line) = input.next_line()? {
        let text = line.text.trim();
        if reader.picture.has_rows() && !text.starts_with(['!', '#']) && trailer::starts(text) {
            trailer::read(&line.to_owned(), &mut input, header)?;
        } else {
            reader.read_line(&line, text, header)?;
        }
    }
    reader.decide(true)?;
    // A lone `!` only marks the format.
    if header.metadata.comments.iter().all(String::is_empty) {
        header.metadata.comments.clear();
    }
    reader.picture.finish(header, input.place.line)
}

impl Reader {
    fn read_line(&mut self, line: &Line, text: &str, header: &mut Header) -> Result<()> {
        const MOST_BANNER_LINES: usize = 4;
        if text.starts_with('!') {
            let blanks = line.text[..line.offset_of(text)].chars().count();
            self.indent.get_or_insert(blanks + line.start.column as usize - 1);
            read_comment(line, header)?;
        } else if text.starts_with('#') && !is_row_despite_hash(text) {
            (self.has_hash_comments, self.undecided) = (true, Vec::new());
            read_hash_comment(line, header)?;
        } else if is_cursor_line(text) {
            // Before the rows it only places the pattern, as a position does.
            if self.picture.has_rows() {
                return Err(line.error(text, "dblife's cursor may move only before the first row"));
            }
        } else if text.is_empty() {
            self.decide(!self.has_hash_comments)?;
            if self.indent.is_some() {
                self.picture.add_empty_row();
            }
        } else if text.starts_with('#')
            && !text.contains(['.', '*'])
            && !self.picture.has_rows()
            && self.undecided.len() < MOST_BANNER_LINES
        {
            self.undecided.push(line.to_owned());
        } else {
            self.decide(!self.has_hash_comments || text.contains('#'))?;
            self.add_row(line)?;
        }
        Ok(())
    }

    fn decide(&mut self, are_rows: bool) -> Result<()> {
        let lines = std::mem::take(&mut self.undecided);
        lines.iter().filter(|_| are_rows).try_for_each(|line| self.add_row(line))
    }

    fn add_row(&mut self, line: &Line) -> Result<()> {
        let row = line.text.trim_end();
        let margin =
            row.chars().take(*self.indent.get_or_insert(0)).take_while(|c| c.is_whitespace());
        self.picture.add_row(line, &row[margin.map(char::len_utf8).sum()..])
    }
}
