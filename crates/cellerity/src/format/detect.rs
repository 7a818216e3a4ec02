//! Finding a file's format from its content: a line that announces one, or else the first line
//! that is not a comment.

use super::input::{Input, lines, whole_lines};
use super::limits::MAX_COMMENT_BYTES;
use super::line::{after_prefix, decode, directive, fields};
use super::matrix::{self, Pairs};
use super::paste::{self, Wrapping};
use super::{Format, apgcode, bundle, gzip, plaintext};
use crate::base::Result;

/// What the start of a file shows.
pub(super) enum Finding {
    Pattern(Format),
    /// A text picture that is for the `matrix` reader, with any doubt about that.
    Matrix(Option<&'static str>),
    Wrapped(Wrapping),
    /// The cause comes after this many lines.
    Refusal(usize, &'static str),
    OnlyComments,
}

/// Looks ahead as far as it has to, and moves past nothing.
pub(super) fn look(input: &mut Input) -> Result<Finding> {
    let mut wanted = 1 << 16;
    loop {
        let sample = input.ahead(wanted)?;
        let is_whole = sample.len() < wanted;
        match classify(&sample[..sample.len().min(wanted)], is_whole) {
            Finding::OnlyComments if !is_whole && wanted > MAX_COMMENT_BYTES => {
                let cause = "there is no pattern in the file's first 64 MiB, which is the limit";
                return Err(input.error(cause));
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
    // One character alone would pass for a picture.
    let is_cut_in =
        |start: &str| sample.len() < start.len() && start.as_bytes().starts_with(sample);
    if !sample.is_empty() && ["#CXRLE", "[M2]"].into_iter().any(is_cut_in) {
        return Finding::Refusal(0, "the file is cut off in its first line");
    }
    // What rows of cells would be, going by the comments before them.
    let (mut rows, mut has_hash_rows) = (Format::Picture, false);
    // What follows the deciding line has to be in the sample too.
    let is_decisive = |start: usize| is_whole || start < sample.len() / 2;
    for (index, (start, bytes)) in lines(sample).enumerate().take_while(|at| is_decisive(at.1.0)) {
        let text = decode(bytes);
        let line = text.trim();
        if let Some(format) = announced(line) {
            return Finding::Pattern(format);
        } else if line.starts_with("#CXRLE") {
            rows = Format::Rle;
        } else if line.starts_with('!') {
            rows = Format::Plaintext;
        } else if line.starts_with('#') {
            if matches!(directive(line).0, "#P" | "#R" | "#D") && rows == Format::Picture {
                rows = Format::Life105;
            }
            // A banner or a row of a picture: what follows will tell.
            has_hash_rows |= plaintext::is_row_despite_hash(line);
        } else if !line.is_empty() {
            let rest = whole_lines(&sample[start..], is_whole);
            return match headerless(line, &sample[start..]) {
                Some(Format::Life106) if rows != Format::Life105 => classify_pairs(rest, index),
                Some(format) => Finding::Pattern(format),
                None => classify_other(line, sample, index, rows, matrix::starts(rest)),
            };
        }
    }
    let is_row = |(_, row)| plaintext::is_row_despite_hash(&decode(row));
    match has_hash_rows && (is_whole || lines(sample).all(is_row)) {
        true => Finding::Pattern(rows),
        false if is_whole && rows == Format::Plaintext => Finding::Pattern(rows),
        false => Finding::OnlyComments,
    }
}

/// `text`, which has `index` lines before it in the sample, starts with a line of two numbers.
fn classify_pairs(text: &[u8], index: usize) -> Finding {
    match matrix::classify_pairs(text) {
        Pairs::Coordinates => Finding::Pattern(Format::Life106),
        Pairs::Matrix => Finding::Matrix(None),
        Pairs::LikelierMatrix => Finding::Matrix(Some(
            "this is read as a matrix with two columns; if it is coordinates, put the line \"#Life 1.06\" first",
        )),
        Pairs::Either => Finding::Refusal(
            index,
            "these lines could be coordinates, or a matrix with two columns; put the line \
             \"#Life 1.06\" before coordinates, or write a matrix's rows with no gap, as 01",
        ),
    }
}

/// `line`, which has `index` lines before it in the sample, is a row of cells or no pattern at all.
fn classify_other(
    line: &str,
    sample: &[u8],
    index: usize,
    rows: Format,
    is_a_matrix: bool,
) -> Finding {
    let is_markup = ["<!", "<?", "<html"].iter().any(|start| after_prefix(line, start).is_some());
    if is_markup || line.starts_with('<') && memchr::memmem::find(sample, b"</").is_some() {
        return Finding::Refusal(index, "this is a web page, not a pattern file");
    } else if line.starts_with("@RULE") {
        return Finding::Refusal(index, "this is a rule file, not a pattern file");
    }
    let is_a_row = is_a_matrix || plaintext::could_be_a_row(line);
    if let Some(wrapping) = paste::find(sample, index, is_a_row) {
        Finding::Wrapped(wrapping)
    } else if is_a_matrix && rows != Format::Rle {
        Finding::Matrix(None)
    } else if is_a_row || rows != Format::Picture {
        Finding::Pattern(rows)
    } else if line.contains(' ') || !line.contains(['.', '*', '$']) {
        Finding::Refusal(index, "this is not a pattern file in any known format")
    } else {
        // The reader will point at what is wrong.
        Finding::Pattern(if line.contains('$') { Format::Rle } else { rows })
    }
}

fn binary_kind(sample: &[u8]) -> Option<&'static str> {
    let start = &sample[..sample.len().min(16)];
    // Anything may follow the end of RLE, or be in a comment.
    let before_any_text = sample.iter().take(64).take_while(|byte| !b"!#".contains(byte));
    let controls = before_any_text.filter(|byte| matches!(byte, 0..=8 | 14..=26 | 28..=31));
    if bundle::starts(start) {
        Some("this is a zip archive that has been packed again; unpack it once first")
    } else if start.starts_with(gzip::MAGIC) {
        Some("the file is gzipped twice; unpack it once first")
    } else if start.len() == 16 && (0..2).any(|at| start[at..].iter().step_by(2).all(|&b| b == 0)) {
        Some("this is not a pattern file, unless it is UTF-16 that lacks its byte order mark")
    } else if controls.count() >= 4 {
        Some("this is not a pattern file: it holds binary data, and not text")
    } else {
        None
    }
}

/// The format that a line names, or of which it is the unmistakable header.
pub(super) fn announced(line: &str) -> Option<Format> {
    let after = |prefix| after_prefix(line, prefix).map(str::trim_start);
    if let Some(version) = after("#Life").filter(|version| version.starts_with("1.0")) {
        Some(if version.starts_with("1.06") { Format::Life106 } else { Format::Life105 })
    } else if after("#MCell").is_some() {
        Some(Format::MCell)
    } else if after("[M2]").is_some() {
        Some(Format::Macrocell)
    } else {
        let size = after("x")?.strip_prefix('=')?;
        (!size.contains("[[") || !matrix::starts(size.as_bytes())).then_some(Format::Rle)
    }
}

/// The format of cells that need no header. `line` is the first of `rest`.
pub(super) fn headerless(line: &str, rest: &[u8]) -> Option<Format> {
    let is_number = |field: &str| {
        let digits = field.trim_start_matches(['-', '+']);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    };
    if apgcode::looks_like_one(line) {
        Some(Format::Apgcode)
    } else if fields(line).take(3).count() == 2
        && fields(line).all(is_number)
        && !line.starts_with(',')
    {
        Some(Format::Life106)
    } else {
        is_headerless_rle(line, rest).then_some(Format::Rle)
    }
}

/// A picture can have `o`, `O`, `.` and `$` too, so these alone prove nothing.
fn is_headerless_rle(line: &str, rest: &[u8]) -> bool {
    let text = String::from_utf8_lossy(rest);
    let (cells, has_end) = text.split_once('!').map_or((&*text, false), |(cells, _)| (cells, true));
    let line = line.split('!').next().unwrap_or_default();
    let is_made_of = |text: &str, is_letter: fn(char) -> bool| {
        let is_allowed =
            |c: char| c.is_ascii_digit() || c.is_whitespace() || c == '$' || is_letter(c);
        text.contains(is_letter) && text.chars().all(is_allowed)
    };
    let two_states = |c| matches!(c, 'b' | 'o');
    let many_states = |c| matches!(c, '.' | 'A'..='X' | 'p'..='y');
    let has_sign = |text: &str| text.contains(|c: char| matches!(c, '1'..='9' | 'b' | '$'));
    // A `!` that starts a line may be the comment of a picture.
    let ends_a_line = has_end && !cells.trim_end_matches([' ', '\t']).ends_with(['\r', '\n']);
    if !ends_a_line && plaintext::are_counted_rows(cells) {
        return false;
    }
    is_made_of(line, two_states) && has_sign(line)
        || is_made_of(cells, two_states) && (has_sign(cells) || ends_a_line)
        || is_made_of(cells, many_states) && has_sign(cells) && has_end
        || is_made_of(cells, |c| matches!(c, '.' | 'A'..='F')) && cells.contains('.') && ends_a_line
}
