//! What comes before the cells of an RLE file: comments, `#CXRLE` and the `x = ` line.

use crate::base::{Error, Point, Result, Topology};
use crate::format::embedded::END_MARK;
use crate::format::header::Header;
use crate::format::input::{Input, lines};
use crate::format::line::{Line, after_prefix, decode, directive};
use crate::format::{self, plaintext};
use crate::rule::Rule;

#[derive(Default)]
pub(super) struct Preface {
    /// The width and height that the file claims. They place the pattern, and never clip it.
    pub(super) size: Option<[u64; 2]>,
    /// Whether there is a `#CXRLE` line. The programs that write one always write the `!` too.
    pub(super) is_extended: bool,
    position: Option<Point>,
    /// The number of a `#P` or `#R` line, or of a header with `h` and `v`, and the position that it gives.
    /// Golly ignores these.
    old_position: Option<(u64, Point)>,
}

impl Preface {
    pub(super) fn read(input: &mut Input, header: &mut Header) -> Result<Self> {
        let (mut preface, mut is_at_top) = (Preface::default(), true);
        loop {
            input.skip_blanks()?;
            let is_size_line = starts_with_x_equals(input.ahead(64)?);
            match input.peek()? {
                _ if is_size_line => read_size_line(input, &mut preface, header)?,
                Some(b'!') if preface.size.is_none() => {
                    let Some(line) = input.next_line()? else { break };
                    plaintext::read_comment(&line, header)?;
                }
                Some(b'#') => {
                    let Some(line) = input.next_line()? else { break };
                    preface.is_extended |= line.text.starts_with("#CXRLE");
                    if is_at_top && line.text.starts_with("#CXRLE") {
                        line.locate(&line.text, preface.read_extension(&line.text, header))?;
                        continue;
                    }
                    preface.read_comment(&line, header)?;
                }
                _ => break,
            }
            is_at_top = false;
        }
        Ok(preface)
    }

    fn read_extension(&mut self, line: &str, header: &mut Header) -> Result<()> {
        let tight = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let tight =
            tight.replace(" =", "=").replace("= ", "=").replace(" ,", ",").replace(", ", ",");
        let tight = tight.to_ascii_lowercase().replace(",gen", " gen").replace(",pos", " pos");
        for (key, value) in tight.split(' ').filter_map(|field| field.split_once('=')) {
            if key == "gen" {
                header.generation = format::parse_generation(value)?;
            } else if key == "pos" {
                let (x, y) = value.split_once(',').ok_or(Error::Invalid("Pos needs x,y".into()))?;
                self.position = Some(Point { x: x.parse()?, y: y.parse()? });
            } else if key == "end" && value.eq_ignore_ascii_case(END_MARK) {
                header.awaits_end_mark = true;
            } else if key == "crc" {
                header.rule_checksum = u32::from_str_radix(value, 16).ok();
            }
        }
        Ok(())
    }

    fn read_comment(&mut self, line: &Line, header: &mut Header) -> Result<()> {
        match directive(line.text.trim_end()) {
            ("#CXRLE", _) => {
                header
                    .warn(line.start.line, "#CXRLE is ignored, as in Golly, unless it comes first");
            }
            ("#P" | "#R", position) if line.coordinates(position).is_ok() => {
                let [x, y] = line.coordinates(position)?;
                self.old_position = Some((line.start.line, Point { x, y }));
            }
            ("#R", rule) if is_a_rule(rule) => header.set_rule(line, rule)?,
            _ => header.add_note(line)?,
        }
        Ok(())
    }

    /// Where the top left of the data goes.
    pub(super) fn corner(&self, rule: &Rule, header: &mut Header) -> Point {
        let old = self.old_position.as_ref().filter(|_| rule.topology() == Topology::UNBOUNDED);
        if let Some(position) = self.position.as_ref().or(old.map(|(_, position)| position)) {
            let [right, down] = header.realignment();
            return position.moved(right, down);
        } else if let Some((line, _)) = self.old_position {
            // On a board, a position would change what becomes of the pattern.
            header.warn(line, "on a bounded board this position is ignored, as in Golly");
        }
        format::centred(self.size.unwrap_or_default(), rule)
    }
}

/// Some programs use `#R` for a remark.
fn is_a_rule(text: &str) -> bool {
    text.contains('/') || !text.contains(char::is_whitespace)
}

/// Whether `text` starts with `x` and `=`, whatever blanks are between the two.
fn starts_with_x_equals(text: &[u8]) -> bool {
    let mut visible = first_bytes(text, 64).iter().filter(|byte| byte.is_ascii_graphic());
    matches!((visible.next(), visible.next()), (Some(b'x' | b'X'), Some(b'=')))
}

fn first_bytes(bytes: &[u8], most: usize) -> &[u8] {
    &bytes[..bytes.len().min(most)]
}

/// `x = 3, y = 3, rule = B3/S23`. The rule comes last, and may hold commas. Before it, xlife has a
/// position in `h` and `v`, and other programs say how to play the pattern.
fn read_size_line(input: &mut Input, preface: &mut Preface, header: &mut Header) -> Result<()> {
    let length = length_before_cells(first_line(input)?);
    if length == LONGEST_HEADER {
        return Err(input.error("the header line is too long"));
    }
    let line = input.take(length);
    let malformed =
        |rest: &str| line.error(rest, "expected a header like \"x = 3, y = 3, rule = B3/S23\"");
    let is_separator = |c: char| matches!(c, ',' | ';') || c.is_whitespace();
    let number_at = |value| split_number(value).ok_or_else(|| malformed(value));
    let (mut rest, mut size) = (&*line.text, [0; 2]);
    for (key, side) in ["x", "y"].into_iter().zip(&mut size) {
        let (number, after) = number_at(value_of(key, rest).ok_or_else(|| malformed(rest))?)?;
        // A negative size says nothing, as 0 does.
        *side = if number.starts_with('-') { 0 } else { number.parse().unwrap_or(u64::MAX) };
        rest = after.trim_start_matches(is_separator);
    }
    preface.size = Some(size);
    let setting = |rest| {
        ["h", "v", "skip", "fps"].into_iter().find_map(|key| Some((key, value_of(key, rest)?)))
    };
    while let Some((key, value)) = setting(rest) {
        let (number, after) = number_at(value)?;
        if let "h" | "v" = key {
            let (_, at) = preface.old_position.get_or_insert((line.start.line, Point::default()));
            *if key == "h" { &mut at.x } else { &mut at.y } =
                line.locate(number, number.parse())?;
        }
        rest = after.trim_start_matches(is_separator);
    }
    if !rest.is_empty() {
        let mut rule = value_of("rule", rest).ok_or_else(|| malformed(rest))?;
        if let Some((before, _)) = rule.split_once('=').and_then(|(key, _)| key.rsplit_once(',')) {
            header.warn(line.start.line, "what follows the rule in the header is left out");
            rule = before;
        }
        header.set_rule(&line, rule.trim_end_matches(is_separator))?;
    }
    let awaits_value = line.text.trim_end().ends_with('=');
    read_wrapped_rule(input, header, awaits_value)
}

/// The whole number at the start of `text`, and what follows it.
fn split_number(text: &str) -> Option<(&str, &str)> {
    let digits = text.strip_prefix('-').unwrap_or(text);
    let after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    (after.len() < digits.len()).then(|| text.split_at(text.len() - after.len()))
}

/// A line break may have come before `rule`, or after its `=`.
fn read_wrapped_rule(input: &mut Input, header: &mut Header, awaits_value: bool) -> Result<()> {
    input.skip_blanks()?;
    let text = decode(first_line(input)?);
    let has_key =
        after_prefix(&text, "rule").is_some_and(|rest| rest.trim_start().starts_with('='));
    if (has_key || awaits_value && text.contains('/') && text.parse::<Rule>().is_ok())
        && let Some(line) = input.next_line()?
    {
        header.set_rule(&line, value_of("rule", &line.text).unwrap_or(&line.text))?;
    }
    Ok(())
}

const LONGEST_HEADER: usize = 1 << 12;

fn first_line<'a>(input: &'a mut Input) -> Result<&'a [u8]> {
    let text = first_bytes(input.ahead(LONGEST_HEADER)?, LONGEST_HEADER);
    Ok(lines(text).next().unwrap_or_default().1)
}

/// A web page or a chat may have joined the cells or a comment to the header, after a blank. A rule
/// can have blanks too, but none of the marks that show cells.
fn length_before_cells(line: &[u8]) -> usize {
    let is_blank = |byte: &u8| !byte.is_ascii_graphic();
    let is_joint = |byte: Option<&u8>| byte.is_some_and(|byte| b"=/,:".contains(byte));
    let starts_cells = |&blank: &usize| {
        let (before, after) = line.split_at(blank);
        let mut visible = after.iter().filter(|byte| !is_blank(byte));
        let cells = visible.clone().take_while(|&&byte| byte != b'!');
        let is_rle = |byte: &u8| matches!(byte, b'0'..=b'9' | b'A'..=b'X' | b'o'..=b'y' | b'b' | b'.' | b'$');
        !is_joint(before.iter().rfind(|byte| !is_blank(byte)))
            && (visible.clone().next() == Some(&b'#')
                || cells.clone().all(is_rle) && visible.any(|byte| b"o.$!".contains(byte)))
    };
    // The last two are a non-breaking space, in UTF-8 and as a stray byte.
    let is_a_space =
        |at: usize| matches!(line[at..], [b' ' | b'\t', ..] | [0xc2, 0xa0, ..] | [0xa0, ..]);
    let mut blanks = (1..line.len()).filter(|&at| is_a_space(at) && !is_blank(&line[at - 1]));
    blanks.find(starts_cells).unwrap_or(line.len())
}

/// What follows `key =` at the start of `text`.
fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let (found, value) = text.split_once('=')?;
    found.trim().eq_ignore_ascii_case(key).then(|| value.trim_start())
}
