//! Catagolue's names for still lifes, oscillators and spaceships, such as `xq4_153`.
//!
//! After the prefix come strips five rows high, with `z` between them. Each of `0-9a-v` is a column
//! with bit 0 on top; `w` is two empty columns, `x` three, and `y` with one of `0-9a-z` 4 to 39.

use super::header::Header;
use super::input::Input;
use super::line::Line;
use crate::base::{Point, Result, bits};
use crate::cells::{Pattern, Scatter};
use crate::rule::Rule;

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_ROWS: i64 = 5;

/// Catagolue's names for linear growth, chaos and oversized objects, which spell out no cells.
const WITHOUT_CELLS: [&str; 4] = ["yl", "zz_", "ov_", "PATHOLOGICAL"];

/// What the prefix of a code says that its cells do.
#[derive(Clone, Copy)]
pub(crate) struct Prefix {
    /// The least.
    pub(crate) period: u64,
    pub(crate) moves: bool,
}

/// The letter after the `x`, the number after that, and the rest.
fn split(code: &str) -> Option<(char, &str, &str)> {
    let (prefix, cells) = code.split_once('_')?;
    let number = prefix.strip_prefix('x')?.strip_prefix(['s', 'p', 'q'])?;
    let is_number = !number.is_empty() && number.bytes().all(|byte| byte.is_ascii_digit());
    is_number.then(|| (prefix.as_bytes()[1].into(), number, cells))
}

/// Whether `text` starts as an apgcode does.
pub(crate) fn looks_like_one(text: &str) -> bool {
    let is_one_word = !text.contains(|c: char| c == '.' || c.is_whitespace());
    let lacks_cells = WITHOUT_CELLS.iter().any(|prefix| text.starts_with(prefix))
        && (text.contains('_') || !text.starts_with("yl"));
    split(text).is_some() || is_one_word && lacks_cells && !text.contains(char::is_control)
}

pub(super) fn read(mut input: Input, header: &mut Header, cap: Option<u64>) -> Result<Pattern> {
    // No mail program wraps a line that is shorter than this.
    const WRAPPED_LENGTH: usize = 60;
    let mut decoder = Decoder { cells: Scatter::within(cap), ..Decoder::default() };
    let (mut first, mut may_go_on) = (None::<Line>, false);
    while let Some(line) = input.next_line()? {
        let text = line.text.trim();
        let goes_on = std::mem::take(&mut may_go_on) && !text.contains([' ', '_']);
        if text.starts_with('#') {
            header.add_note(&line)?;
        } else if text.starts_with('!') {
            super::plaintext::read_comment(&line, header)?;
        } else if text.is_empty() {
            continue;
        } else if first.is_none() {
            let no_cells =
                || line.error(text, "this apgcode holds no cells; xs, xp and xq ones do");
            decoder.read(&line, split(text).ok_or_else(no_cells)?.2)?;
            (first, may_go_on) = (Some(line.to_owned()), text.len() >= WRAPPED_LENGTH);
        } else if goes_on {
            decoder.read(&line, text)?;
            may_go_on = text.len() >= WRAPPED_LENGTH;
        } else {
            header.warn(line.start.line, "the text after the apgcode is kept only as a comment");
            header.add_comment(&line, text)?;
        }
    }
    let pattern = decoder.cells.finish()?;
    if let Some(line) = &first
        && let Some((kind, number, cells)) = split(line.text.trim())
    {
        let population = pattern.population();
        if decoder.is_in_gap || pattern.is_empty() && kind != 's' {
            return Err(line.error(&cells[cells.len()..], "the apgcode is cut off"));
        } else if kind == 's'
            && number.parse().ok().is_none_or(|claimed: u64| population != claimed)
        {
            let cause = format!("the apgcode has {population} cells, and not as many as it says");
            return Err(line.error(number, cause));
        }
        let period = if kind == 's' { 1 } else { number.parse().unwrap_or(u64::MAX) };
        header.claim = (!header.has_rule()).then_some(Prefix { period, moves: kind == 'q' });
    }
    let Some(area) = pattern.bounding_box() else { return Ok(pattern) };
    let (width, height) = area.size();
    let corner = super::centred([width as u64, height as u64], &header.rule()?);
    Ok(pattern.translated(corner.x, corner.y))
}

#[derive(Default)]
struct Decoder {
    cells: Scatter,
    x: i64,
    y: i64,
    /// Whether the last character was a `y`.
    is_in_gap: bool,
}

impl Decoder {
    fn read(&mut self, line: &Line, code: &str) -> Result<()> {
        for (offset, character) in code.char_indices() {
            let Some(value) = character.to_digit(36).filter(|_| !character.is_uppercase()) else {
                let cause = format!("unexpected character {character:?} in a two-state apgcode");
                return Err(line.error(&code[offset..], cause));
            };
            match character {
                _ if std::mem::take(&mut self.is_in_gap) => self.x += 4 + i64::from(value),
                'w' => self.x += 2,
                'x' => self.x += 3,
                'y' => self.is_in_gap = true,
                'z' => (self.x, self.y) = (0, self.y + STRIP_ROWS),
                _ => {
                    for row in bits::ones(value.into()) {
                        self.cells.set(self.x, self.y + row as i64, 1);
                    }
                    self.x += 1;
                    self.cells.check_memory()?;
                }
            }
        }
        Ok(())
    }
}

/// Moves the corner of the cells' box to (0, 0), or the aligned cell before it if the rule has a period.
pub(crate) fn move_to_origin(cells: &mut [[i64; 2]], rule: &Rule) {
    let least = |axis: usize| cells.iter().map(|cell| cell[axis]).min().unwrap_or(0);
    let corner = Point { x: least(0).into(), y: least(1).into() };
    let (left, top) =
        rule.period_in_files().aligned(&corner, rule.topology()).offset_from(&Point::default());
    cells.iter_mut().for_each(|[x, y]| (*x, *y) = (*x - left, *y - top));
}

/// What follows the prefix for these cells, given as (x, y), as they lie.
pub(crate) fn encode(cells: &[[i64; 2]]) -> String {
    let place = |&[x, y]: &[i64; 2]| (y / STRIP_ROWS, x, y % STRIP_ROWS);
    let mut places: Vec<_> = cells.iter().map(place).collect();
    places.sort_unstable();

    let (mut code, mut at) = (String::new(), (0, 0));
    for column in places.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1)) {
        let (strip, x, _) = column[0];
        code.extend((at.0..strip).map(|_| 'z'));
        let mut gap = if strip == at.0 { x - at.1 } else { x } as usize;
        while gap >= 4 {
            let taken = gap.min(39);
            code.extend(['y', DIGITS[taken - 4].into()]);
            gap -= taken;
        }
        code += ["", "0", "w", "x"][gap];
        code.push(DIGITS[column.iter().map(|place| 1 << place.2).sum::<usize>()].into());
        at = (strip, x + 1);
    }
    if code.is_empty() { "0".into() } else { code }
}
