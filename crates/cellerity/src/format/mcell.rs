//! The files of Mirek's Cellebration (`.mcl`). They are only read.

use super::header::Header;
use super::input::Input;
use super::line::{Line, fields, split_tag};
use super::runs::{self, RunDecoder};
use super::{NO_CELLS, check_banner, trailer};
use crate::base::{Count, Edges, MAX_SIDE, Point, Result, Topology};
use crate::cells::{Pattern, RowBuilder};
use crate::rule::{Background, Game, Period, Rule};

/// The games that Golly reads too. It takes only their first `#RULE`.
const GOLLY_GAMES: [&str; 4] = ["Life", "Generations", "Larger than Life", "Cyclic CA"];

/// How the pattern is shown and played, which changes no cell.
const SETTINGS: [&str; 4] = ["#SPEED", "#CCOLORS", "#COLORING", "#PALETTE"];

#[derive(Clone, Copy, Default, PartialEq)]
enum Content {
    #[default]
    Comment,
    Rule,
    Cells,
}

#[derive(Default)]
struct Reader {
    board: Option<[u64; 2]>,
    wraps: bool,
    /// A `#GAME` line that is not one of [`GOLLY_GAMES`].
    other_game: Option<Line<'static>>,
    /// Whether a `#GOLLY` line shows that the file is meant for Golly, whatever its game.
    is_for_golly: bool,
    /// The first `#RULE` line, and what the later ones add to it. MCell breaks a long rule anywhere.
    rule_lines: Option<(Line<'static>, String)>,
    /// What the last line was, which one without a `#` goes on with.
    last: Content,
    /// How many states the cells can have. It is settled when the first are read.
    states: Option<usize>,
    highest_state: usize,
    runs: RunDecoder,
    prefix: u8,
    has_aged_cells: bool,
    cells: RowBuilder,
}

pub(super) fn read(mut input: Input, header: &mut Header, cap: Option<u64>) -> Result<Pattern> {
    let mut reader = Reader { cells: RowBuilder::within(cap), ..Reader::default() };
    while let Some(line) = input.next_line()? {
        let text = line.text.trim();
        if reader.states.is_some() && !text.starts_with('#') && trailer::starts(text) {
            trailer::read(&line.to_owned(), &mut input, header)?;
        } else {
            reader.read_line(&line, header)?;
        }
    }
    if reader.states.is_none() {
        header.warn(input.place.line, NO_CELLS);
    }
    if reader.runs.check_end().is_err() || reader.prefix != 0 {
        return Err(input.error("the pattern ends in the middle of a run"));
    }
    let rule = reader.rule(header)?;
    // Centred afresh on the user's board, the cells could change their parities.
    let has_parities = rule.period_in_files() != Period::Cell;
    let mut topology = if has_parities { header.own_topology } else { rule.topology() };
    let pattern = std::mem::take(&mut reader.cells).finish(Point::default())?;
    let Some(area) = pattern.bounding_box() else { return Ok(pattern) };
    // MCell's own collection has rows that are wider than their boards.
    let width = area.width.at_most(MAX_SIDE);
    if reader.other_game.is_some() && rule.is_one_dimensional() && header.widen_own_board(width) {
        topology = header.own_topology;
    }
    // By the size of the live cells' box. Golly rounds up, and adds where that box is in the data; MCell does neither.
    let is_as_golly = reader.other_game.is_none() || reader.is_for_golly;
    let centring = |side: u64, length: &Count| match side {
        0 => 0,
        _ => {
            let room = (side + u64::from(is_as_golly)).saturating_sub(length.at_most(side));
            (room / 2) as i64 - (side / 2) as i64
        }
    };
    let [width, height] = topology.sides;
    let pattern = if is_as_golly { pattern } else { pattern.translated(-&area.x, -&area.y) };
    Ok(pattern.translated(centring(width, &area.width), centring(height, &area.height)))
}

impl Reader {
    fn read_line(&mut self, line: &Line, header: &mut Header) -> Result<()> {
        let text = line.text.trim();
        let (tag, value) = split_tag(text);
        let is_unspaced_row = |text: &str| {
            text.starts_with("#L") && !text.contains(' ') && !trailer::starts(&text[2..])
        };
        let last = self.last;
        if text.starts_with('#') {
            self.last = if self.states.is_some() && tag != "#D" {
                Content::Cells
            } else {
                Content::Comment
            };
        }
        match tag.to_ascii_uppercase().as_str() {
            "" => {}
            "#MCELL" => check_banner(line, fields(value).find(|field| field.starts_with('#')))?,
            "#L" => self.read_cells(line, value, header)?,
            "#GAME" | "#RULE" | "#GOLLY" | "#BOARD" | "#WRAP" if self.states.is_some() => {
                return Err(line.error(text, format!("{tag} must come before the cells")));
            }
            "#GAME" => {
                let is_known =
                    GOLLY_GAMES.iter().any(|game| game.eq_ignore_ascii_case(value.trim()));
                self.other_game = (!is_known).then(|| line.to_owned());
            }
            "#RULE" => self.add_to_rule(line, value),
            "#GOLLY" => {
                self.is_for_golly = true;
                // The first rule that Golly reads counts.
                if !header.has_rule() && (self.rule_lines.is_none() || self.other_game.is_some()) {
                    header.set_rule(line, value)?;
                }
            }
            "#BOARD" => self.board = Some(read_board(line, value)?),
            "#WRAP" if matches!(value.trim(), "0" | "1") => self.wraps = value.trim() == "1",
            "#WRAP" => return Err(line.error(value, "#WRAP must be 0 or 1")),
            "#DIV" => header.warn(line.start.line, "MCell's diversities (#DIV) are left out"),
            setting if SETTINGS.contains(&setting) => {}
            _ if is_unspaced_row(text) => self.read_cells(line, &text[2..], header)?,
            _ if text.starts_with('#') => header.add_note(line)?,
            // A mail program may have wrapped a line.
            _ if last == Content::Cells => self.read_cells(line, text, header)?,
            _ if last == Content::Rule && self.other_game.is_some() => self.add_to_rule(line, text),
            _ if last == Content::Comment => header.add_comment(line, text)?,
            _ => return Err(line.error(text, "expected a line that starts with #")),
        }
        Ok(())
    }

    fn add_to_rule(&mut self, line: &Line, text: &str) {
        self.last = Content::Rule;
        match &mut self.rule_lines {
            Some((_, more)) => *more += text.trim(),
            None if text.trim().is_empty() => {}
            None => self.rule_lines = Some((line.to_owned(), String::new())),
        }
    }

    fn game(&self) -> Option<Result<Game>> {
        let line = self.other_game.as_ref()?;
        let name = split_tag(line.text.trim()).1;
        Some(line.locate(name, Game::named(name.trim())))
    }

    /// Gives the header the rule of the `#RULE` lines, in a notation that needs no game.
    fn set_rule(&mut self, header: &mut Header) -> Result<()> {
        let game = self.game().transpose()?;
        let Some((mut line, more)) = self.rule_lines.take() else {
            let line = self.other_game.as_ref();
            return line
                .map_or(Ok(()), |line| Err(line.error(&line.text, "this game needs a #RULE")));
        };
        let first = split_tag(line.text.trim()).1;
        let Some(game) = game else { return header.set_rule(&line, first) };
        let rule =
            line.locate(first, game.rule(&(first.trim().to_owned() + &more), self.highest_state))?;
        // Golly's way to store such a rule has the background beyond a closed edge, and from the start.
        let background = rule.family()?.background();
        if background == Background::Alive || background == Background::Flashing && !self.wraps {
            let cause = "empty space comes alive under this rule, which can be read only if it then \
                         dies again, and with #WRAP 1";
            return Err(line.error(first, cause));
        }
        line.text = rule.to_string().into();
        header.set_rule(&line, &line.text)
    }

    fn rule(&mut self, header: &mut Header) -> Result<Rule> {
        if !header.has_rule() {
            self.set_rule(header)?;
        }
        header.rule_with(|rule| {
            let Some([width, height]) = self.board else { return Ok(rule) };
            let edges = if self.wraps { Edges::Wrapped } else { Edges::Closed };
            let board = Topology::bounded(width, height, edges)?;
            // At the bottom, MCell starts again from the top. Here the diagram goes on.
            let is_a_row = rule.is_one_dimensional() && self.other_game.is_some();
            Ok(rule.with_topology(if is_a_row {
                Topology { sides: [width, 0], ..board }
            } else {
                board
            }))
        })
    }

    fn states(&mut self, header: &mut Header) -> Result<usize> {
        let states = match (self.states, self.game()) {
            (Some(states), _) => states,
            // Only the cells show whether it has walls.
            (None, Some(Ok(Game::Margolus))) if !header.has_rule() => 256,
            (None, _) => self.rule(header)?.colours(),
        };
        Ok(*self.states.insert(states))
    }

    fn read_cells(&mut self, line: &Line, data: &str, header: &mut Header) -> Result<()> {
        let states = self.states(header)?;
        self.last = Content::Cells;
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
                    self.highest_state = self.highest_state.max(state.min(states - 1));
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
