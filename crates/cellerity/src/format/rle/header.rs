//! What comes before the cells of an RLE file: comments, `#CXRLE` and the `x = ` line.

use crate::error::{Error, Result, excerpt};
use crate::format::source::{Place, Source};
use crate::geometry::{Point, Topology};
use crate::number::Count;
use crate::rule::Rule;

const ONLY_RLE: &str = "and only RLE files can be read";

#[derive(Default)]
pub(crate) struct Header {
    pub(crate) generation: Count,
    /// The width and height that the file claims. They place the pattern, and never clip it.
    pub(super) size: Option<(u64, u64)>,
    position: Option<Point>,
    /// Parsed only on demand, since the user may give another rule.
    rule: Option<(String, Place)>,
}

impl Header {
    pub(super) fn read(source: &mut Source) -> Result<Self> {
        let mut header = Header::default();
        let mut at_top = true;
        loop {
            source.skip_blanks()?;
            let place = source.place;
            match source.peek()? {
                Some(b'#') => {
                    let line = source.rest_of_line()?;
                    // Golly heeds `#CXRLE` only before all other comments.
                    at_top &= line.starts_with("#CXRLE");
                    if at_top {
                        header.read_extension(&line).map_err(|error| place.error(error))?;
                    } else {
                        header.read_comment(&line, place)?;
                    }
                }
                _ if header.size.is_some() => return Ok(header),
                Some(b'x' | b'X') => {
                    header.read_size_line(&source.rest_of_line()?, place)?;
                    at_top = false;
                }
                Some(b'!') => {
                    return Err(
                        place.error(format!("this is a plaintext (.cells) file, {ONLY_RLE}"))
                    );
                }
                Some(b'[') => {
                    return Err(
                        place.error(format!("this looks like a macrocell file, {ONLY_RLE}"))
                    );
                }
                Some(0x1f) => return Err(place.error("this is a gzip file; unpack it first")),
                Some(b'<') => return Err(place.error("this is a web page, not a pattern file")),
                Some(_) => return Ok(header),
                None => return Err(place.error("there is no pattern in the file")),
            }
        }
    }

    fn read_extension(&mut self, line: &str) -> Result<()> {
        let tight = line.split_whitespace().collect::<Vec<_>>().join(" ");
        let tight =
            tight.replace(" =", "=").replace("= ", "=").replace(" ,", ",").replace(", ", ",");
        for (key, value) in tight.split(' ').filter_map(|field| field.split_once('=')) {
            if key.eq_ignore_ascii_case("gen") {
                self.generation = value.parse()?;
            } else if key.eq_ignore_ascii_case("pos") {
                let (x, y) = value.split_once(',').ok_or(Error::Invalid("Pos needs x,y".into()))?;
                self.position = Some(Point { x: x.parse()?, y: y.parse()? });
            }
        }
        Ok(())
    }

    fn read_comment(&mut self, line: &str, place: Place) -> Result<()> {
        if let Some(rule) = line.strip_prefix("#r ") {
            self.rule =
                Some((rule.trim().to_owned(), place.further(line.len() - rule.trim_start().len())));
        } else if line.starts_with("#Life 1.0") || line.starts_with("#MCell") {
            return Err(
                place.error(format!("this is a {:?} file, {ONLY_RLE}", excerpt(&line[1..])))
            );
        }
        Ok(())
    }

    /// `x = 3, y = 3, rule = B3/S23`. The rule comes last, and may hold commas.
    fn read_size_line(&mut self, line: &str, place: Place) -> Result<()> {
        let place_of = |rest: &str| place.further(line[..line.len() - rest.len()].chars().count());
        let malformed = |rest: &str| {
            let line = excerpt(line);
            place_of(rest).error(format!(
                "expected a header like \"x = 3, y = 3, rule = B3/S23\", found {line:?}"
            ))
        };
        let (mut rest, mut size) = (line, [0; 2]);
        for (key, side) in ["x", "y"].into_iter().zip(&mut size) {
            let value = value_of(key, rest).ok_or_else(|| malformed(rest))?;
            let after = value.trim_start_matches(|c: char| c.is_ascii_digit());
            if after.len() == value.len() {
                return Err(malformed(value));
            }
            *side = value[..value.len() - after.len()].parse().unwrap_or(u64::MAX);
            rest = after.trim_start_matches(|c: char| c == ',' || c.is_whitespace());
        }
        self.size = Some(size.into());
        if !rest.is_empty() {
            let rule = value_of("rule", rest).ok_or_else(|| malformed(rest))?;
            self.rule = Some((rule.trim_end().to_owned(), place_of(rule)));
        }
        Ok(())
    }

    pub(crate) fn rule(&self) -> Result<Rule> {
        let Some((text, place)) = &self.rule else { return Ok(Rule::life()) };
        text.parse().map_err(|error| match error {
            Error::Rule { text, position, cause } => {
                place.further(position - 1).error(format!("rule {text:?}: {cause}"))
            }
            other => other,
        })
    }

    /// (0, 0) if there is no header line.
    pub(crate) fn claimed_size(&self) -> (usize, usize) {
        let (width, height) = self.size.unwrap_or_default();
        [width, height].map(|side| side.try_into().unwrap_or(usize::MAX)).into()
    }

    /// Where the top left of the data goes.
    pub(crate) fn corner(&self, topology: Topology) -> Point {
        let fits = |side: u64, limit: usize| (1..=limit as u64).contains(&side);
        match (&self.position, topology.bounds(), self.size) {
            (Some(position), ..) => position.clone(),
            (None, None, _) => Point::default(),
            (None, Some(board), Some((width, height)))
                if fits(width, board.width) && fits(height, board.height) =>
            {
                Point::centring(width, height)
            }
            (None, Some(board), _) => board.corner(),
        }
    }
}

/// What follows `key =` at the start of `text`.
fn value_of<'a>(key: &str, text: &'a str) -> Option<&'a str> {
    let (found, value) = text.split_once('=')?;
    found.trim().eq_ignore_ascii_case(key).then(|| value.trim_start())
}
