//! Catagolue's names for still lifes, oscillators and spaceships, such as `xq4_153`.
//!
//! After the prefix come strips five rows high, with `z` between them. Each of `0-9a-v` is a column
//! with bit 0 on top; `w` is two empty columns, `x` three, and `y` with one of `0-9a-z` 4 to 39.
//! With more than two states there is one such *layer* for each bit of a state's number, with `_` between them.

use super::header::Header;
use super::input::Input;
use super::line::Line;
use crate::base::{Error, Point, Result, bits};
use crate::cells::list::{self, Cell};
use crate::cells::{Pattern, Scatter};
use crate::rule::{Family, Rule};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
const STRIP_ROWS: i64 = 5;

/// Enough for 256 states of a Generations rule.
const MOST_LAYERS: usize = 10;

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
    let mut decoder = Decoder { cells: Scatter::within(cap), cap, ..Decoder::default() };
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
    let is_in_gap = decoder.is_in_gap;
    let pattern = decoder.finish(first.as_ref(), header)?;
    if let Some(line) = &first
        && let Some((kind, number, cells)) = split(line.text.trim())
    {
        let population = pattern.population();
        if is_in_gap || pattern.is_empty() && kind != 's' {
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
    /// The layers before the one in `cells`.
    layers: Vec<Pattern>,
    cells: Scatter,
    cap: Option<u64>,
    x: i64,
    y: i64,
    /// Whether the last character was a `y`.
    is_in_gap: bool,
}

impl Decoder {
    fn read(&mut self, line: &Line, code: &str) -> Result<()> {
        for (offset, character) in code.char_indices() {
            if character == '_' && !self.is_in_gap && self.layers.len() < MOST_LAYERS - 1 {
                let cells = std::mem::replace(&mut self.cells, Scatter::within(self.cap));
                self.layers.push(cells.finish()?);
                (self.x, self.y) = (0, 0);
                continue;
            }
            let Some(value) = character.to_digit(36).filter(|_| !character.is_uppercase()) else {
                let cause = format!("unexpected character {character:?} in an apgcode");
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

    /// `line` has the code.
    fn finish(mut self, line: Option<&Line>, header: &mut Header) -> Result<Pattern> {
        let last = self.cells.finish()?;
        let Some(line) = line.filter(|_| !self.layers.is_empty()) else { return Ok(last) };
        if !header.has_rule() {
            return Err(Error::RuleNeeded("it has layers, and so more than two states".into()));
        }
        self.layers.push(last);
        let rule = header.rule()?;
        // The cells that have each number, as far as the layers have gone.
        let all = self.layers.iter().fold(Pattern::default(), |all, layer| all.union(layer));
        let mut by_number = vec![(0, all)];
        for (bit, layer) in self.layers.iter().enumerate() {
            let halves = by_number.iter().flat_map(|(number, cells)| {
                [(*number, cells.difference(layer)), (number | 1 << bit, cells.intersection(layer))]
            });
            by_number = halves.filter(|(_, cells)| !cells.is_empty()).collect();
        }
        by_number.iter().try_fold(Pattern::default(), |all, (number, cells)| {
            let states = (1..rule.states()).map(|state| state as u8);
            let state = { states }.find(|&state| number_of(state, &rule) == *number);
            let cause = "the apgcode's layers give a state that the rule lacks";
            let state = state.ok_or_else(|| line.error(line.text.trim(), cause))?;
            Ok(all.union(&cells.with_states(&[0, state])))
        })
    }
}

/// The bits that a state has in the layers. A Generations rule counts its dying states down, above the bit for live
/// cells and a bit that they all have.
fn number_of(state: u8, rule: &Rule) -> u32 {
    match state > 1 && rule.family().is_ok_and(Family::has_dying_states) {
        true => 4 * (rule.states() as u32 - u32::from(state)) - 2,
        false => state.into(),
    }
}

/// Moves the corner of the cells' box to (0, 0), or the aligned cell before it if the rule has a period.
pub(crate) fn move_to_origin(cells: &mut [Cell], rule: &Rule) {
    let [x, y] = list::corners(&*cells)[0];
    let corner = Point::default().moved(x, y);
    let (left, top) =
        rule.period_in_files().aligned(&corner, rule.topology()).offset_from(&Point::default());
    cells.iter_mut().for_each(|cell| *cell = cell.moved([-left, -top]));
}

/// What follows the prefix for these cells, as they lie.
pub(crate) fn encode(cells: &[Cell], rule: &Rule) -> String {
    let used = cells.iter().fold(1, |used, cell| used | number_of(cell.state(), rule));
    let layer = |bit: u32| {
        let cells = cells.iter().filter(|cell| number_of(cell.state(), rule) >> bit & 1 == 1);
        encode_layer(cells.map(|cell| cell.place()))
    };
    (0..=used.ilog2()).map(layer).collect::<Vec<_>>().join("_")
}

fn encode_layer(cells: impl Iterator<Item = [i64; 2]>) -> String {
    let place = |[x, y]: [i64; 2]| (y / STRIP_ROWS, x, y % STRIP_ROWS);
    let mut places: Vec<_> = cells.map(place).collect();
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
