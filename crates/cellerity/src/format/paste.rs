//! Removing the code fences, quotation marks and prose round a pattern that was copied from a forum, a
//! chat or a mail. This is one pass before the readers, which see only the text inside.

use std::borrow::Cow;

use super::detect::{self, Finding, announced, headerless};
use super::header::Header;
use super::input::{Input, lines};
use super::limits::MAX_PASTE_BYTES;
use super::line::decode;
use super::{Format, matrix, plaintext};
use crate::base::Result;

/// Something before the pattern. Its numbers count lines from the reading position.
pub(super) enum Wrapping {
    /// A block of code opens on this line.
    Fence(usize),
    Quotation(usize),
    /// The pattern starts on this line, and its comments may start earlier.
    Prose(usize),
}

/// Leaves `input` where the pattern's own text starts, and returns its format, or `None` for a matrix.
pub(super) fn unwrap(input: &mut Input, header: &mut Header) -> Result<Option<Format>> {
    // A quotation of a quotation of prose and a fence is the most that anyone pastes.
    const MOST_WRAPPINGS: usize = 5;
    for _ in 0..MOST_WRAPPINGS {
        let (lines, cause) = match detect::look(input)? {
            Finding::Pattern(format) => return Ok(Some(format)),
            Finding::Matrix(doubt) => {
                doubt.inspect(|doubt| header.warn(input.place.line, doubt));
                return Ok(None);
            }
            Finding::Wrapped(wrapping) => {
                wrapping.remove(input, header)?;
                continue;
            }
            Finding::Refusal(lines, cause) => (lines, cause),
            Finding::OnlyComments => (usize::MAX, "there is no pattern in the file"),
        };
        input.skip_lines(lines)?;
        input.skip_blanks()?;
        return Err(input.error(cause));
    }
    Err(input.error("this is not a pattern file"))
}

/// Looks for a pattern from line `first` on, which is itself not clearly one. If that line could be
/// a row of a picture, only a pattern with a header or a fence outweighs it.
pub(super) fn find(sample: &[u8], first: usize, could_be_a_row: bool) -> Option<Wrapping> {
    const MOST_LINES: usize = 2000;
    let texts: Vec<_> = lines(sample).skip(first).take(MOST_LINES).map(|at| decode(at.1)).collect();
    let (mut quoted_from, mut is_in_other_block) = (None, false);
    for (index, line) in texts.iter().map(|text| text.trim()).enumerate() {
        let later = &texts[index + 1..];
        quoted_from = line.starts_with('>').then(|| quoted_from.unwrap_or(index));
        let bare = unquoted(line);
        let wrapping = if let Some(fence) = Fence::on(bare) {
            let next = later.iter().map(|text| unquoted(text)).find(|text| !text.is_empty());
            let start = Some(&bare[fence.end..]).filter(|rest| !rest.trim().is_empty()).or(next);
            let start =
                start.map(|start| start.split(fence.closing).next().unwrap_or(start).trim());
            let holds_a_pattern = !is_in_other_block && start.is_some_and(could_start_a_pattern);
            is_in_other_block ^= !bare[fence.end..].contains(fence.closing);
            holds_a_pattern.then_some(Wrapping::Fence(first + index))
        } else {
            let is_first_quoted =
                index == 0 && quoted_from.is_some() && could_start_a_pattern(bare);
            let has_header = announced(bare).is_some() || bare.starts_with("!Name:");
            let is_a_start =
                has_header || is_first_quoted || !could_be_a_row && is_cells(bare, later);
            (is_a_start && !is_in_other_block).then_some(Wrapping::Prose(first + index))
        };
        if wrapping.is_some() {
            return quoted_from.map(|start| Wrapping::Quotation(first + start)).or(wrapping);
        }
    }
    None
}

fn unquoted(line: &str) -> &str {
    line.trim_start_matches(|c: char| c == '>' || c.is_whitespace()).trim_end()
}

fn could_start_a_pattern(line: &str) -> bool {
    line.starts_with(['#', '!'])
        || announced(line).or_else(|| headerless(line, line.as_bytes())).is_some()
        || line.contains('$') && !line.contains(' ')
        || !line.is_empty() && plaintext::could_be_a_row(line)
        || line.ends_with(['[', '=']) && matrix::starts(format!("{line}[0").as_bytes())
        || matrix::starts(line.as_bytes())
}

/// Among prose it takes more: an apgcode, RLE with a row end, or two rows of a picture or a matrix.
fn is_cells(line: &str, later: &[Cow<str>]) -> bool {
    let next = later.first().map_or("", |text| unquoted(text));
    let both = format!("{line}\n{next}");
    match headerless(line, line.as_bytes()) {
        Some(Format::Rle) => line.contains('$'),
        Some(Format::Life106) => {
            headerless(next, next.as_bytes()).is_none() && matrix::starts(both.as_bytes())
        }
        Some(_) => true,
        None => plaintext::are_clearly_rows([line, next]) || matrix::are_clearly_rows([line, next]),
    }
}

/// The mark that opens a block of code.
struct Fence<'a> {
    /// Where the block starts in the line.
    end: usize,
    closing: &'a str,
}

impl<'a> Fence<'a> {
    fn on(line: &'a str) -> Option<Self> {
        let run = |start: usize, mark: char| {
            let end = line.len() - line[start..].trim_start_matches(mark).len();
            (end, &line[start..end])
        };
        let (end, closing) = if line.starts_with("~~~") {
            run(0, '~')
        } else if let Some(start) = line.find("```").or(line.starts_with('`').then_some(0)) {
            run(start, '`')
        } else {
            (line.to_ascii_lowercase().find("[code]")? + "[code]".len(), "[/code]")
        };
        // The name of a language may follow, or on one line with the mark, the pattern itself.
        let rest = line[end..].trim();
        let is_a_name = rest.chars().all(|c| c.is_alphanumeric() || c == '-')
            && rest.contains(|c: char| c.is_alphabetic() && !"boOxX".contains(c));
        Some(Fence {
            end: if is_a_name || rest.starts_with('{') { line.len() } else { end },
            closing,
        })
    }
}

impl Wrapping {
    /// Leaves `input` at the text inside, with every line's number unchanged.
    fn remove(self, input: &mut Input, header: &mut Header) -> Result<()> {
        match self {
            Self::Fence(line) => input.skip_lines(line).and_then(|()| enter_fence(input, header)),
            Self::Quotation(line) => input.skip_lines(line).and_then(|()| unquote(input)),
            Self::Prose(line) => pass_prose(input, header, line),
        }
    }
}

/// Moves into the block that opens on this line, and makes the file end where the block does.
fn enter_fence(input: &mut Input, header: &mut Header) -> Result<()> {
    input.skip_blanks()?;
    let line_number = input.place.line;
    let text = whole(input)?;
    // One for one, so that offsets into this are offsets into the file.
    let as_ascii = |byte: &u8| if byte.is_ascii() { char::from(*byte) } else { ' ' };
    let first: String = lines(text).next().unwrap_or_default().1.iter().map(as_ascii).collect();
    let Some(Fence { end: start, closing }) = Fence::on(&first) else { return Ok(()) };

    let inside = text[start..].to_ascii_lowercase();
    let finder = memchr::memmem::Finder::new(closing);
    let mut marks = lines(&inside).filter_map(|(line_start, line)| {
        let column = finder.find(line)?;
        let is_first = line[..column].iter().all(|byte| !byte.is_ascii_graphic());
        let is_last = line.trim_ascii_end().len() == column + closing.len();
        let is_within_comment = line.trim_ascii_start().starts_with(b"#") && !is_last;
        let may_be_text = closing.starts_with('~') || closing.starts_with('`') && is_within_comment;
        (is_first || !may_be_text).then_some(line_start + column)
    });
    let (length, has_more) = (marks.next().unwrap_or(inside.len()), marks.next().is_some());
    if has_more {
        header.warn(line_number, "only this block of code is read");
    }
    input.skip(start);
    input.end_after(length);
    Ok(())
}

/// Turns the `>` marks into indentation, and makes the file end where the quotation does.
fn unquote(input: &mut Input) -> Result<()> {
    let text = whole(input)?;
    let is_unquoted =
        |line: &[u8]| line.iter().find(|b| b.is_ascii_graphic()).is_some_and(|&b| b != b'>');
    let length = lines(text).find(|(_, line)| is_unquoted(line)).map_or(text.len(), |at| at.0);
    let mut is_in_margin = true;
    for byte in &mut text[..length] {
        match byte {
            b'\r' | b'\n' => is_in_margin = true,
            b'>' if is_in_margin => *byte = b' ',
            _ => is_in_margin &= !byte.is_ascii_graphic(),
        }
    }
    input.end_after(length);
    Ok(())
}

/// Prose before the first comment is left out. After it, it is a comment that a mail program has
/// wrapped, and gets its mark back.
fn pass_prose(input: &mut Input, header: &mut Header, count: usize) -> Result<()> {
    let is_comment = |line: &[u8]| decode(line).trim_start().starts_with(['#', '!']);
    let is_prose = |line: &[u8]| !is_comment(line) && !decode(line).trim().is_empty();
    let before = lines(input.ahead(0)?).take(count).map(|at| at.1);
    let leading: Vec<_> = before.take_while(|line| !is_comment(line)).map(is_prose).collect();
    input.skip_lines(leading.len())?;
    if leading.contains(&true) {
        header.warn(input.place.line, "the text before this line is left out");
    }
    let first_line = input.place.line;
    let rest = (first_line..).zip(lines(input.ahead(0)?)).take(count - leading.len());
    let mut starts = Vec::new();
    for (number, (start, _)) in rest.filter(|(_, (_, line))| is_prose(line)) {
        header.warn(number, "this line is taken for a comment");
        starts.push(start);
    }
    input.insert(&starts, b"#C ");
    Ok(())
}

fn whole<'a>(input: &'a mut Input) -> Result<&'a mut [u8]> {
    if input.ahead(MAX_PASTE_BYTES + 1)?.len() > MAX_PASTE_BYTES {
        return Err(input.error("a pasted pattern is too large: the limit is 256 MiB"));
    }
    Ok(input.ahead(0)?)
}
