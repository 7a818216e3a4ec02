//! Finding a file's format from its content: a line that announces one, or else the first line
//! that is not a comment.

use super::header::Header;
use super::limits::MAX_COMMENT_BYTES;
use super::line::{after_prefix, decode, fields, split_tag};
use super::source::{Source, lines};
use super::unpack::GZIP_MAGIC;
use super::{Format, apgcode, paste, plaintext};
use crate::error::Result;

/// What the start of a file shows. A number is the lines that come before what was found.
enum Finding {
    Pattern(Format),
    Fence(usize),
    Quotation,
    /// Prose, and then a pattern.
    Preamble(usize),
    Refusal(usize, &'static str),
    OnlyComments,
}

/// Leaves `source` where the pattern's own text starts.
pub(super) fn detect(source: &mut Source, header: &mut Header) -> Result<Format> {
    // A quotation of prose and a fence is the most that anyone pastes.
    const MOST_WRAPPINGS: usize = 4;
    for _ in 0..MOST_WRAPPINGS {
        match look(source)? {
            Finding::Pattern(format) => return Ok(format),
            Finding::Quotation => paste::unquote(source)?,
            Finding::Fence(lines) => {
                skip_lines(source, lines)?;
                paste::enter_fence(source, header)?;
            }
            Finding::Preamble(lines) => {
                skip_lines(source, lines)?;
                header.warn(source.place.line, "the text before this line is left out");
            }
            Finding::Refusal(lines, cause) => {
                skip_lines(source, lines)?;
                source.skip_blanks()?;
                return Err(source.error(cause));
            }
            Finding::OnlyComments => {
                skip_lines(source, usize::MAX)?;
                return Err(source.error("there is no pattern in the file"));
            }
        }
    }
    Err(source.error("this is not a pattern file"))
}

fn skip_lines(source: &mut Source, count: usize) -> Result<()> {
    for _ in 0..count {
        if source.next_line()?.is_none() {
            break;
        }
    }
    Ok(())
}

fn look(source: &mut Source) -> Result<Finding> {
    let mut wanted = 1 << 16;
    loop {
        let sample = source.ahead(wanted)?;
        let is_whole = sample.len() < wanted;
        match classify(&sample[..sample.len().min(wanted)], is_whole) {
            Finding::OnlyComments if !is_whole && wanted > MAX_COMMENT_BYTES => {
                let cause = "there is no pattern in the file's first 64 MiB, which is the limit";
                return Err(source.error(cause));
            }
            Finding::OnlyComments if !is_whole => wanted *= 2,
            finding => return Ok(finding),
        }
    }
}

fn classify(sample: &[u8], is_whole: bool) -> Finding {
    if let Some(cause) = binary_kind(sample) {
        return Finding::Refusal(0, cause);
    }
    let (mut picture, mut has_hash_rows) = (Format::Picture, false);
    // What follows the deciding line has to be in the sample too.
    let is_decisive = |start: usize| is_whole || start < sample.len() / 2;
    for (index, (start, bytes)) in lines(sample).enumerate().take_while(|at| is_decisive(at.1.0)) {
        let text = decode(bytes);
        let line = text.trim();
        if let Some(format) = announced(line) {
            return Finding::Pattern(format);
        }
        match line.chars().next() {
            None => {}
            Some('!') => picture = Format::Plaintext,
            Some('#') if split_tag(line).0 == "#P" => picture = Format::Life105,
            // A banner or a row of a picture: what follows will tell.
            Some('#') => has_hash_rows |= plaintext::is_row_of_hashes(line),
            Some('>') => return Finding::Quotation,
            Some('<') => return Finding::Refusal(index, "this is a web page, not a pattern file"),
            _ if paste::fence(line).is_some() => return Finding::Fence(index),
            _ if line.starts_with("@RULE") => {
                return Finding::Refusal(index, "this is a rule file, not a pattern file");
            }
            _ => return classify_cells(line, &sample[start..], index, picture),
        }
    }
    if is_whole && (has_hash_rows || picture == Format::Plaintext) {
        return Finding::Pattern(picture);
    }
    let is_only_hash_rows =
        || lines(sample).all(|(_, row)| plaintext::is_row_of_hashes(&decode(row)));
    if has_hash_rows && is_only_hash_rows() {
        Finding::Pattern(picture)
    } else {
        Finding::OnlyComments
    }
}

fn binary_kind(sample: &[u8]) -> Option<&'static str> {
    let start = &sample[..sample.len().min(16)];
    if start.starts_with(b"PK\x03\x04") {
        Some("this is a zip archive, not a pattern file; unpack it first")
    } else if start.starts_with(GZIP_MAGIC) {
        Some("the file is gzipped twice; unpack it once first")
    } else if start.len() == 16 && (0..2).any(|at| start[at..].iter().step_by(2).all(|&b| b == 0)) {
        Some("this is not a pattern file, unless it is UTF-16 that lacks its byte order mark")
    } else {
        None
    }
}

/// The format that a line names, or of which it is the unmistakable header.
fn announced(line: &str) -> Option<Format> {
    let (tag, rest) = split_tag(line);
    let size = after_prefix(line, "x").map(str::trim_start);
    if tag.eq_ignore_ascii_case("#Life") && rest.trim_start().starts_with("1.0") {
        Some(if rest.trim_start().starts_with("1.06") { Format::Life106 } else { Format::Life105 })
    } else if after_prefix(line, "#MCell").is_some() {
        Some(Format::MCell)
    } else if after_prefix(line, "[M2]").is_some() {
        Some(Format::Macrocell)
    } else {
        size.is_some_and(|size| size.starts_with('=')).then_some(Format::Rle)
    }
}

/// `line` is the first of `rest`, and has `index` lines before it.
fn classify_cells(line: &str, rest: &[u8], index: usize, picture: Format) -> Finding {
    let is_number = |field: &str| field.trim_start_matches(['-', '+']).parse::<u128>().is_ok();
    if apgcode::looks_like_one(line) {
        return Finding::Pattern(Format::Apgcode);
    } else if fields(line).count() == 2 && fields(line).all(is_number) {
        return Finding::Pattern(Format::Life106);
    } else if is_headerless_rle(line, rest) {
        return Finding::Pattern(Format::Rle);
    } else if plaintext::could_be_a_row(line) {
        return Finding::Pattern(picture);
    }
    // Comments just before a header belong to it.
    let mut comments = 0;
    for (further, (_, bytes)) in lines(rest).enumerate() {
        let text = decode(bytes);
        let line = text.trim();
        if paste::fence(line).is_some() {
            return Finding::Fence(index + further);
        } else if announced(line).is_some() || line.starts_with("!Name:") {
            return Finding::Preamble(index + further - comments);
        }
        comments = if line.starts_with('#') || line.is_empty() { comments + 1 } else { 0 };
    }
    match picture {
        Format::Picture if !line.contains(['.', '*', '$']) || line.contains(' ') => {
            Finding::Refusal(index, "this is not a pattern file in any known format")
        }
        // The reader will point at what is wrong.
        Format::Picture if line.contains('$') => Finding::Pattern(Format::Rle),
        _ => Finding::Pattern(picture),
    }
}

/// A picture can have `o`, `O`, `.` and `$` too, so these alone prove nothing.
fn is_headerless_rle(line: &str, rest: &[u8]) -> bool {
    let text = String::from_utf8_lossy(rest);
    let (cells, has_end) = text.split_once('!').map_or((&*text, false), |(cells, _)| (cells, true));
    let line = line.split('!').next().unwrap_or_default();
    let is_made_of = |text: &str, is_letter: fn(char) -> bool| {
        text.contains(is_letter)
            && text
                .chars()
                .all(|c| c.is_ascii_digit() || c.is_whitespace() || c == '$' || is_letter(c))
    };
    let two_states = |c| matches!(c, 'b' | 'o');
    let many_states = |c| matches!(c, '.' | 'A'..='X' | 'p'..='y');
    let has_sign = |text: &str| text.contains(|c: char| matches!(c, '1'..='9' | 'b' | '$'));
    // A `!` that starts a line may be the comment of a picture.
    let ends_a_line = has_end && !cells.trim_end_matches([' ', '\t']).ends_with(['\r', '\n']);
    is_made_of(line, two_states) && has_sign(line)
        || is_made_of(cells, two_states) && (has_sign(cells) || ends_a_line)
        || is_made_of(cells, many_states) && has_sign(cells) && has_end
}
