//! The notations of Mirek's Cellebration. Where Golly has a notation for the same rule, that is its spelling.
//!
//! | Game | Example | Becomes |
//! |---|---|---|
//! | Vote for Life | `46789` | Life-like |
//! | Weighted Life | `NW1,NN2,NE1,WW2,ME0,EE2,SW1,SS2,SE1,HI4,RS3,RS5,RB4` | HROT, or else MAP |
//! | Weighted Generations | `WeightedGen,C4,SW0;2;0;1,PW1;2;1;2;2;1;2;1,RS6;7,RB4` | HROT |
//! | General binary | `C0,NN,S16b,B4ab3ab7a` | MAP |
//! | Rules table | `1,0,0,0,0,0,1,0,0,0,0,0,0,0,0,1,1` | a table of sums |
//! | Neumann binary | `2` and 32 digits, `3` and 243, or `4` and 1024 | MAP, or a table of sums |

use std::iter;

use super::cursor::Cursor;
use super::lookup::define_map;
use super::{birth_survival, larger_than_life, margolus, mcell_line};
use crate::base::{Error, Result, bits};
use crate::rule::Rule;
use crate::rule::family::hensel::RING;
use crate::rule::family::local::{Block, CENTRE, MOORE, VON_NEUMANN, offset_of};
use crate::rule::family::{Definition, Family, Local, Lookup, Neighbour, WeightedSum};
use crate::rule::family::{Domain, NeighbourhoodKind};

/// The games that Golly lacks.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Game {
    Vote,
    WeightedLife,
    WeightedGenerations,
    GeneralBinary,
    RulesTable,
    NeumannBinary,
    Margolus,
    LineBinary,
    LineTotalistic,
}

impl Game {
    /// `name` is as in a `#GAME` line.
    pub(crate) fn named(name: &str) -> Result<Self> {
        Ok(match name.to_ascii_lowercase().as_str() {
            "vote for life" | "vote" => Game::Vote,
            "weighted life" => Game::WeightedLife,
            "weighted generations" => Game::WeightedGenerations,
            "general binary" => Game::GeneralBinary,
            "rules table" => Game::RulesTable,
            "neumann binary" => Game::NeumannBinary,
            "margolus" => Game::Margolus,
            "1-d binary" => Game::LineBinary,
            "1-d totalistic" => Game::LineTotalistic,
            _ => return Err(Error::Invalid("the rules of this MCell game cannot be read".into())),
        })
    }

    /// A rule of this game. `highest_state` is the pattern's, which says whether a Margolus rule has walls.
    pub(crate) fn rule(self, text: &str, highest_state: usize) -> Result<Rule> {
        let walls = format!("{text}/{}", (highest_state + 1).max(2));
        let mut cursor = Cursor::new(if self == Game::Margolus { &walls } else { text });
        let definition = match self {
            Game::Vote => vote(&mut cursor),
            Game::WeightedLife => weighted_life(&mut cursor),
            Game::WeightedGenerations => weighted_generations(&mut cursor),
            Game::GeneralBinary => general_binary(&mut cursor),
            Game::RulesTable => rules_table(&mut cursor),
            Game::NeumannBinary => neumann_binary(&mut cursor),
            Game::LineBinary => mcell_line::binary(&mut cursor),
            Game::LineTotalistic => mcell_line::totalistic(&mut cursor, true),
            Game::Margolus => margolus::parse(&mut cursor)?.ok_or_else(|| cursor.expected("MS,D")),
        }?;
        if !cursor.at_topology() {
            return Err(cursor.expected("the end of the rule"));
        }
        Rule::finish(definition, cursor)
    }
}

/// `None` if the text is not in these notations at all.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Option<Definition>> {
    let text = { *cursor }.take_to_topology();
    let starts = |word: &str| { *cursor }.take_word(word);
    let is_numbers = text.bytes().all(|byte| b"0123456789, ".contains(&byte));
    let parse = match text.matches(',').count() {
        // Five numbers are Larger than Life.
        5.. if is_numbers => rules_table,
        0 if is_numbers && text.len() > 32 => neumann_binary,
        0 => return Ok(None),
        _ if starts("weightedgen") => weighted_generations,
        _ if WEIGHTS.iter().chain(&["hi", "rs", "rb"]).any(|key| starts(key)) => weighted_life,
        _ if cursor.at_numbered('c') => general_binary,
        _ => return Ok(None),
    };
    parse(cursor).map(Some)
}

/// Alive next at each count of all nine cells that is listed.
fn vote(cursor: &mut Cursor) -> Result<Definition> {
    let counts: Vec<_> = iter::from_fn(|| cursor.take_digit()).collect();
    let list = |own: u32| {
        let neighbours = counts.iter().filter_map(|count| count.checked_sub(own));
        neighbours.filter(|&count| count <= 8).map(|count| count.to_string()).collect::<String>()
    };
    let rule = birth_survival::parse(&mut Cursor::new(&format!("B{}/S{}", list(0), list(1))))?;
    Ok(rule.expect("it has a slash"))
}

/// The places of a block, in reading order.
const WEIGHTS: [&str; 9] = ["nw", "nn", "ne", "ww", "me", "ee", "sw", "ss", "se"];

/// MCell's own limit.
const MOST_WEIGHT: u64 = 256;

/// The heaviest that HROT can spell.
const MOST_HROT_WEIGHT: u64 = 127;

struct Weighted {
    states: usize,
    weights: [i64; 9],
    /// If this is empty, state 1 alone counts.
    state_weights: Vec<u64>,
    survival: Vec<i64>,
    birth: Vec<i64>,
}

impl Weighted {
    fn new() -> Self {
        let (weights, state_weights, survival, birth) = Default::default();
        Weighted { states: 2, weights, state_weights, survival, birth }
    }

    /// `start` is where the rule is written.
    fn as_hrot(&self, start: Cursor) -> Result<Definition> {
        let heaviest = self.state_weights.iter().max().map_or(1, |&weight| weight as i64);
        let most = heaviest * self.weights.iter().filter(|&&weight| weight > 0).sum::<i64>();
        let [survival, birth] = [&self.survival, &self.birth].map(|sums| {
            let possible = sums.iter().filter(|&&sum| sum <= most);
            possible.map(i64::to_string).collect::<Vec<_>>().join(",")
        });
        let width = if self.weights.iter().all(|weight| weight.abs() < 8) { 1 } else { 2 };
        let digits = self.weights.map(|weight| {
            format!("{:0width$X}", weight.abs() | i64::from(weight < 0) << (4 * width - 1))
        });
        let mut text = format!("R1,C{},S{survival},B{birth},NW{}", self.states, digits.concat());
        if !self.state_weights.is_empty() {
            text.push(',');
            text.extend(self.state_weights.iter().map(|weight| format!("{weight:X}")));
        }
        match larger_than_life::parse(&mut Cursor::new(&text)) {
            Err(Error::Rule { cause, .. }) => Err(start.error(cause)),
            outcome => Ok(outcome?.expect("it is HROT")),
        }
    }
}

fn weighted_life(cursor: &mut Cursor) -> Result<Definition> {
    let (start, mut rule) = (*cursor, Weighted::new());
    while !cursor.at_topology() {
        if let Some(place) = WEIGHTS.iter().position(|key| cursor.take_word(key)) {
            rule.weights[place] = cursor.signed("a weight", MOST_WEIGHT)?;
        } else if cursor.take_word("hi") {
            rule.states = cursor.states(0)?;
        } else if cursor.take_word("rs") {
            rule.survival.push(sum(cursor)?);
        } else if cursor.take_word("rb") {
            // MCell ignores RB0.
            rule.birth.extend(Some(sum(cursor)?).filter(|&sum| sum != 0));
        } else {
            return Err(cursor.expected("a weight such as NW1, or HI, RS or RB and a number"));
        }
        if !cursor.at_topology() {
            cursor.require(",")?;
        }
    }
    // A negative sum counts as 0, which HROT cannot say.
    let needs_negative_sums = rule.survival.contains(&0) && rule.weights.iter().any(|&w| w < 0);
    if !needs_negative_sums && rule.weights.iter().all(|w| w.unsigned_abs() <= MOST_HROT_WEIGHT) {
        return rule.as_hrot(start);
    }
    Ok(define_map(Local::new(MOORE, rule.states, |block| {
        let sum: i64 = bits::ones(block.into()).map(|place| rule.weights[place]).sum();
        (if block & CENTRE == 0 { &rule.birth } else { &rule.survival }).contains(&sum.max(0))
    })))
}

fn sum(cursor: &mut Cursor) -> Result<i64> {
    Ok(cursor.number_in("a sum", 0..=i32::MAX as u64)? as i64)
}

fn weighted_generations(cursor: &mut Cursor) -> Result<Definition> {
    let (start, mut rule) = (*cursor, Weighted::new());
    cursor.require("weightedgen,c")?;
    rule.states = cursor.states(0)?;
    rule.state_weights =
        list(cursor, ",sw", |cursor| cursor.number_in("a state's weight", 0..=15))?;
    rule.state_weights.resize(rule.states, 0);
    let at_weights = *cursor;
    let mut weights = list(cursor, ",pw", |cursor| cursor.signed("a weight", MOST_HROT_WEIGHT))?;
    if weights.len() != 8 {
        return Err(at_weights.error(format!("PW needs 8 weights, not {}", weights.len())));
    }
    weights.insert(4, 0);
    rule.weights.copy_from_slice(&weights);
    (rule.survival, rule.birth) = (list(cursor, ",rs", sum)?, list(cursor, ",rb", sum)?);
    rule.as_hrot(start)
}

/// What follows `key`: nothing, or items with semicolons between them.
fn list<T>(cursor: &mut Cursor, key: &str, item: fn(&mut Cursor) -> Result<T>) -> Result<Vec<T>> {
    cursor.require(key)?;
    let mut items = Vec::new();
    while !(cursor.at_topology() || cursor.peek() == Some(',')) {
        items.push(item(cursor)?);
        cursor.take(';');
    }
    Ok(items)
}

fn general_binary(cursor: &mut Cursor) -> Result<Definition> {
    cursor.require("c")?;
    let states = cursor.states(0)?;
    cursor.require(",n")?;
    let (neighbours, step) = match (cursor.take('m'), cursor.take('n')) {
        (true, false) => (MOORE, 1),
        (false, true) => (VON_NEUMANN, 2),
        _ => return Err(cursor.expected("the neighbourhood M or N")),
    };
    let length = 1 << neighbours.count_ones();
    let (survival, at_birth) = (runs(cursor, ",s", length)?, *cursor);
    let birth = runs(cursor, ",b", length)?;
    if states > 2 && birth[0] {
        return Err(at_birth.error("a rule of more than two states cannot have B0"));
    }
    Ok(define_map(Local::new(neighbours, states, |block| {
        let clockwise = RING.iter().step_by(step);
        let index = clockwise.rfold(0, |index, place| index << 1 | usize::from(block >> place & 1));
        if block & CENTRE == 0 { birth[index] } else { survival[index] }
    })))
}

/// What follows `key`: runs of `a` for no and `b` for yes. The rest of `length` is no.
fn runs(cursor: &mut Cursor, key: &str, length: usize) -> Result<Vec<bool>> {
    cursor.require(key)?;
    let mut answers = Vec::new();
    while !(cursor.at_topology() || cursor.peek() == Some(',')) {
        let (start, count) = (*cursor, cursor.number("a count").unwrap_or(1));
        let is_yes = cursor.take('b');
        if !is_yes && !cursor.take('a') {
            return Err(cursor.expected("a or b"));
        } else if count > (length - answers.len()) as u64 {
            return Err(start.error(format!("this neighbourhood has only {length} arrangements")));
        }
        answers.extend(iter::repeat_n(is_yes, count as usize));
    }
    answers.resize(length, false);
    Ok(answers)
}

/// The entries of one state in a Rules table.
const ROW: usize = 10;

fn rules_table(cursor: &mut Cursor) -> Result<Definition> {
    let is_moore = cursor.number_in("a Rules table's neighbourhood", 1..=2)? == 1;
    let mut flag = |what| cursor.require(",").and_then(|()| cursor.number_in(what, 0..=1));
    let (counts_itself, counts_odd) =
        (flag("the flag for the centre")?, flag("the flag for odd states")?);
    let mut entries = Vec::new();
    while cursor.take(',') && !cursor.at_topology() {
        if entries.len() == 256 * ROW {
            return Err(cursor.error("a Rules table has at most 256 rows of ten"));
        }
        entries.push(cursor.number_in("a state", 0..=255)? as u8);
    }
    let highest = entries.iter().max().map_or(0, |&state| usize::from(state));
    let states = entries.len().div_ceil(ROW).max(highest + 1).max(2);
    entries.resize(states * ROW, 0);
    // Whatever the table says, MCell keeps empty space empty.
    entries[0] = 0;

    // Enough is kept to tell the states, and to tell it from Larger than Life.
    let used = entries.iter().rposition(|&state| state != 0).map_or(0, |last| last + 1);
    let shown = if highest + 1 < states { used.max((states - 1) * ROW + 1) } else { used }.max(ROW);
    let table: Vec<_> = entries[..shown].iter().map(u8::to_string).collect();
    let spelling =
        format!("{},{counts_itself},{counts_odd},{}", 2 - u8::from(is_moore), table.join(","));

    let cells = (if is_moore { MOORE } else { VON_NEUMANN }) | (CENTRE * counts_itself as Block);
    let is_counted = |state: usize| state == 1 || counts_odd == 1 && state % 2 == 1;
    let cell = |[right, down]: [i32; 2]| Neighbour { right, down, weight: 1 };
    let count = WeightedSum {
        cells: bits::ones(cells.into()).map(offset_of).map(cell).collect(),
        values: (0..states).map(|state| is_counted(state).into()).collect(),
    };
    let sums = vec![WeightedSum::of_cell([0; 2], states), count];
    let rule = Lookup::new(sums, |totals| entries[ROW * totals[0] + totals[1]]);
    Ok(Definition::new(spelling, Family::Lookup(rule)))
}

fn neumann_binary(cursor: &mut Cursor) -> Result<Definition> {
    let start = *cursor;
    let digits: Vec<_> = iter::from_fn(|| cursor.take_digit()).map(|digit| digit as u8).collect();
    let (states, entries) = match digits[..] {
        [states @ 2..=4, ref entries @ ..] if entries.len() == usize::from(states).pow(5) => {
            (states, entries)
        }
        _ => {
            return Err(
                start.error("a Neumann binary rule is 2 and 32 digits, 3 and 243, or 4 and 1024")
            );
        }
    };
    if let Some(entry) = entries.iter().find(|&&entry| entry >= states) {
        return Err(start.error(format!("a rule of {states} states has no state {entry}")));
    }
    // The digits of an entry's number are the cell, and its neighbours to the north, east, south and west.
    let weights = [0, states.pow(3), 0, 1, 0, states.pow(2), 0, states, 0];
    let rows: Vec<_> = entries.chunks(usize::from(states).pow(4)).map(<[u8]>::to_vec).collect();
    if states == 2 {
        return Ok(define_map(Local::new(VON_NEUMANN, 2, |block| {
            let sum: u8 = bits::ones(block.into()).map(|place| weights[place]).sum();
            rows[usize::from(block & CENTRE != 0)][usize::from(sum)] == 1
        })));
    } else if entries[0] != 0 {
        return Err(start.error("state 0 must stay 0 among its like: it fills the plane"));
    }
    let rule = Domain::new(states.into(), NeighbourhoodKind::VonNeumann, 1)?.by_cells(|cells| {
        let sum: u8 = cells.iter().zip(weights).map(|(state, weight)| state * weight).sum();
        Ok(rows[usize::from(cells[4])][usize::from(sum)])
    })?;
    Ok(Definition::new(digits.iter().map(u8::to_string).collect(), Family::Lookup(rule)))
}
