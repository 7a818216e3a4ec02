//! The files of Mirek's Cellebration (`.mcl`). They are only read.

use super::header::Header;
use super::input::Input;
use super::line::{Line, fields, split_tag};
use super::runs::{self, RunDecoder};
use super::{NO_CELLS, check_banner, trailer};
use crate::base::{Count, Edges, Point, Result, Topology};
use crate::cells::{Pattern, RowBuilder};
use crate::rule::Rule;

/// The games whose `#RULE` is in a notation of ours. Others use the same marks for other things.
const GAMES: [&str; 4] = ["Life", "Generations", "Larger than Life", "Cyclic CA"];

/// How the pattern is shown and played, which changes no cell.
const SETTINGS: [&str; 4] = ["#SPEED", "#CCOLORS", "#COLORING", "#PALETTE"];

#[derive(Default)]
struct Reader {
    board: Option<[u64; 2]>,
    wraps: bool,
    /// A `#GAME` line that is not one of [`GAMES`].
    other_game: Option<Line<'static>>,
    /// The rule, which is settled when the first cells are read.
    rule: Option<Rule>,
    runs: RunDecoder,
    prefix: u8,
    has_aged_cells: bool,
    cells: RowBuilder,
}

pub(super) fn read(mut input: Input, header: &mut Header, cap: Option<u64>) -> Result<Pattern> {
    let mut reader = Reader { cells: RowBuilder::within(cap), ..Reader::default() };
    while let Some(line) = input.next_line()? {
        let text = line.text.trim();
        if reader.rule.is_some() && !text.starts_with('#') && trailer::starts(text) {
            trailer::read(&line.to_owned(), &mut input, header)?;
        } else {
            reader.read_line(&line, header)?;
        }
    }
    if reader.rule.is_none() {
        header.warn(input.place.line, NO_CELLS);
    }
    if reader.runs.check_end().is_err() || reader.prefix != 0 {
        return Err(input.error("the pattern ends in the middle of a run"));
    }
    let topology = reader.rule(header)?.topology();
    let pattern = reader.cells.finish(Point::default())?;
    let Some(area) = pattern.bounding_box() else { return Ok(pattern) };
    // As Golly centres it: by the size of the live cells' box, wherever that is in the data.
    let centring = |side: u64, length: &Count| match side {
        0 => 0,
        _ => ((side + 1).saturating_sub(length.at_most(side)) / 2) as i64 - (side / 2) as i64,
    };
    let [width, height] = topology.sides;
    Ok(pattern.translated(centring(width, &area.width), centring(height, &area.height)))
}

impl Reader {
    fn read_line(&mut self, line: &Line, header: &mut Header) -> Result<()> {
        let text = line.text.trim();
        let (tag, value) = split_tag(text);
        let is_unspaced_row = |text: &str| {
            text.starts_with("#L") && !text.contains(' ') && !trailer::starts(&text[2..])
        };
        match tag.to_ascii_uppercase().as_str() {
            "" => {}
            "#MCELL" => check_banner(line, fields(value).find(|field| field.starts_with('#')))?,
            "#L" => self.read_cells(line, value, header)?,
            "#GAME" | "#RULE" | "#GOLLY" | "#BOARD" | "#WRAP" if self.rule.is_some() => {
                return Err(line.error(text, format!("{tag} must come before the cells")));
            }
            "#GAME" => {
                let is_known = GAMES.iter().any(|game| game.eq_ignore_ascii_case(value.trim()));
                self.other_game = (!is_known).then(|| line.to_owned());
            }
            // The first rule counts.
            "#RULE" | "#GOLLY" if header.has_rule() => {}
            "#RULE" if self.other_game.is_some() => {}
            "#RULE" | "#GOLLY" => header.set_rule(line, value)?,
            "#BOARD" => self.board = Some(read_board(line, value)?),
            "#WRAP" if matches!(value.trim(), "0" | "1") => self.wraps = value.trim() == "1",
            "#WRAP" => return Err(line.error(value, "#WRAP must be 0 or 1")),
            "#DIV" => header.warn(line.start.line, "MCell's diversities (#DIV) are left out"),
            setting if SETTINGS.contains(&setting) => {}
            _ if is_unspaced_row(text) => self.read_cells(line, &text[2..], header)?,
            _ if text.starts_with('#') => header.add_note(line)?,
            // A mail program may have wrapped a line.
            _ if self.rule.is_some() => self.read_cells(line, text, header)?,
            _ => return Err(line.error(text, "expected a line that starts with #")),
        }
        Ok(())
    }

    fn rule(&mut self, header: &mut Header) -> Result<&Rule> {
        let rule = match (self.rule.take(), &self.other_game) {
            (Some(rule), _) => rule,
            (None, Some(line)) if !header.has_rule() => {
                let game = split_tag(line.text.trim()).1;
                return Err(line.error(game, "the rules of this MCell game cannot be read"));
            }
            (None, _) => header.rule_with(|rule| {
                let Some([width, height]) = self.board else { return Ok(rule) };
                let edges = if self.wraps { Edges::Wrapped } else { Edges::Closed };
                Ok(rule.with_topology(Topology::bounded(width, height, edges)?))
            })?,
        };
        Ok(self.rule.insert(rule))
    }

    fn read_cells(&mut self, line: &Line, data: &str, header: &mut Header) -> Result<()> {
        let states = self.rule(header)?.states();
        for (offset, character) in data.char_indices().filter(|(_, c)| !c.is_whitespace()) {
            let outcome = match (character, std::mem::take(&mut self.prefix)) {
                ('0'..='9', 0) => self.runs.add_digit(character as u8),
                ('$', 0) => self.runs.end_rows(),
                ('.', 0) => self.runs.draw(0, &mut self.cells),
                ('a'..='j', 0) => {
                    self.prefix = character as u8 - b'a' + 1;
                    Ok(())
                }
                ('A'..='X', prefix) => {
                    // MCell stores a live cell's age as its state.
                    let state = runs::state_of(prefix, character as u8);
                    if state >= states && !std::mem::replace(&mut self.has_aged_cells, true) {
                        let message = "states that the rule lacks are read as 1, as in Golly";
                        header.warn(line.start.line, message);
                    }
                    self.runs.draw(if state < states { state as u8 } else { 1 }, &mut self.cells)
                }
                _ => {
                    let cause = format!("unexpected character {character:?} in MCell data");
                    return Err(line.error(&data[offset..], cause));
                }
            };
            line.locate(&data[offset..], outcome)?;
        }
        Ok(())
    }
}

fn read_board(line: &Line, value: &str) -> Result<[u64; 2]> {
    let sides = value.split_once(['x', 'X', '×']);
    let sides =
        sides.and_then(|(width, height)| width.trim().parse().ok().zip(height.trim().parse().ok()));
    let (width, height) = sides.ok_or_else(|| line.error(value, "expected a size like 300x200"))?;
    line.locate(value, Topology::bounded_plane(width, height))?;
    Ok([width, height])
}
