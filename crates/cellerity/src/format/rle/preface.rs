//! What comes before the cells of an RLE file: comments, `#CXRLE` and the `x = ` line.

use crate::error::{Error, Result};
use crate::format::header::Header;
use crate::format::line::{Line, split_tag};
use crate::format::source::{Source, lines};
use crate::format::{self, plaintext};
use crate::geometry::{Point, Topology};

#[derive(Default)]
pub(super) struct Preface {
    /// The width and height that the file claims. They place the pattern, and never clip it.
    pub(super) size: Option<[u64; 2]>,
    position: Option<Point>,
    /// From a `#P` or `#R` line, whose number is given. Golly ignores these.
    old_position: Option<(u64, Point)>,
}

impl Preface {
    pub(super) fn read(source: &mut Source, header: &mut Header) -> Result<Self> {
        let (mut preface, mut is_at_top) = (Preface::default(), true);
        loop {
            source.skip_blanks()?;
            let is_size_line = preface.size.is_none() && starts_with_x_equals(source.ahead(64)?);
            match source.peek()? {
                _ if is_size_line => preface.size = Some(read_size_line(source, header)?),
                Some(b'!') if preface.size.is_none() => {
                    let Some(line) = source.next_line()? else { break };
                    plaintext::read_comment(&line, header)?;
                }
                Some(b'#') => {
                    let Some(line) = source.next_line()? else { break };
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
        for (key, value) in tight.split(' ').filter_map(|field| field.split_once('=')) {
            if key.eq_ignore_ascii_case("gen") {
                header.generation = format::parse_generation(value)?;
            } else if key.eq_ignore_ascii_case("pos") {
                let (x, y) = value.split_once(',').ok_or(Error::Invalid("Pos needs x,y".into()))?;
                self.position = Some(Point { x: x.parse()?, y: y.parse()? });
            }
        }
        Ok(())
    }

    fn read_comment(&mut self, line: &Line, header: &mut Header) -> Result<()> {
        match split_tag(&line.text) {
            ("#CXRLE", _) => {
                header
                    .warn(line.start.line, "#CXRLE is ignored, as in Golly, unless it comes first");
            }
            ("#P" | "#R", position) if line.coordinates(position).is_ok() => {
                let [x, y] = line.coordinates(position)?;
                self.old_position = Some((line.start.line, Point { x, y }));
            }
            ("#r", rule) => header.set_rule(line, rule)?,
            ("#R", rule) if rule.contains('/') && !rule.trim().contains(char::is_whitespace) => {
                header.set_rule(line, rule)?;
            }
            _ => header.add_note(line)?,
        }
        Ok(())
    }

    /// Where the top left of the data goes.
    pub(super) fn corner(&self, topology: Topology, header: &mut Header) -> Point {
        match (&self.position, &self.old_position) {
            (Some(position), _) => return position.clone(),
            (None, Some((_, position))) if topology == Topology::UNBOUNDED => {
                return position.clone();
            }
            // Here a position would change what becomes of the pattern.
            (None, Some((line, _))) => {
                header.warn(*line, "on a bounded board this position is ignored, as in Golly");
            }
            (None, None) => {}
        }
        format::centred(self.size.unwrap_or_default(), topology)
    }
}

/// Whatever blanks are between the two.
fn starts_with_x_equals(text: &[u8]) -> bool {
    let mut visible = first_bytes(text, 64).iter().filter(|byte| byte.is_ascii_graphic());
    matches!((visible.next(), visible.next()), (Some(b'x' | b'X'), Some(b'=')))
}

fn first_bytes(bytes: &[u8], most: usize) -> &[u8] {
    &bytes[..bytes.len().min(most)]
}

/// `x = 3, y = 3, rule = B3/S23`. The rule comes last, and may hold commas.
fn read_size_line(source: &mut Source, header: &mut Header) -> Result<[u64; 2]> {
    const LONGEST: usize = 1 << 12;
    let text = lines(first_bytes(source.ahead(LONGEST)?, LONGEST)).next().unwrap_or_default().1;
    let length = length_before_cells(text);
    if length == LONGEST {
        return Err(source.error("the header line is too long"));
    }
    let line = source.take(length);
    let malformed =
        |rest: &str| line.error(rest, "expected a header like \"x = 3, y = 3, rule = B3/S23\"");
    let is_separator = |c: char| matches!(c, ',' | ';') || c.is_whitespace();
    let (mut rest, mut size) = (&*line.text, [0; 2]);
    for (key, side) in ["x", "y"].into_iter().zip(&mut size) {
        let value = value_of(key, rest).ok_or_else(|| malformed(rest))?;
        let after = value.trim_start_matches(|c: char| c.is_ascii_digit());
        if after.len() == value.len() {
            return Err(malformed(value));
        }
        *side = value[..value.len() - after.len()].parse().unwrap_or(u64::MAX);
        rest = after.trim_start_matches(is_separator);
    }
    if !rest.is_empty() {
        let rule = value_of("rule", rest).ok_or_else(|| malformed(rest))?;
        header.set_rule(&line, rule.trim_end_matches(is_separator))?;
    }
    Ok(size)
}

/// A web page or a chat may have joined the cells to the header, with a blank between them.
fn length_before_cells(line: &[u8]) -> usize {
    let Some(mark) = line.iter().position(|byte| matches!(byte, b'$' | b'!')) else {
        return line.len();
    };
    let last_key = line[..mark].iter().rposition(|&byte| byte == b'=').unwrap_or(0);
    let is_joint = |byte: Option<&u8>| byte.is_some_and(|byte| b"=/,:".contains(byte));
    let ends_the_value = |&blank: &usize| {
        let (before, after) = line.split_at(blank);
        line[blank].is_ascii_whitespace()
            && !is_joint(before.trim_ascii_end().last())
            && !is_joint(after.trim_ascii_start().first())
    };
    (last_key..mark).find(ends_the_value).unwrap_or(line.len())
}

/// What follows `key =` at the start of `text`.
fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let (found, value) = text.split_once('=')?;
    found.trim().eq_ignore_ascii_case(key).then(|| value.trim_start())
}
