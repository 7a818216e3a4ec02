//! `B3/S23` and its extensions: Hensel's letters (`B2-a/S12`), the suffixes `H`, `V` and `L`, the letters
//! for hexagons (`B2o/S2m34H`), and Generations (`345/2/4`, `B2/S345/C4`, `g4b2s345`).

use std::fmt;

use super::cursor::Cursor;
use crate::base::Result;
use crate::rule::family::hensel::{letters, shape_among};
use crate::rule::family::local::{Block, CENTRE, HEXAGONAL, Local, MOORE, VON_NEUMANN};
use crate::rule::family::neighbourhood::{TRIANGLES, Triangle};
use crate::rule::family::{Definition, Family, Neighbourhood, Totalistic};

/// The counts 10, 11 and 12 of a triangular rule are letters.
const COUNTS: &str = "0123456789XYZ";

/// What the suffix names.
#[derive(Clone, Copy)]
enum Neighbours {
    Nearby(&'static str, Block),
    Triangles(&'static Triangle),
}

impl Neighbours {
    const MOORE: Self = Self::Nearby("", MOORE);

    fn parse(cursor: &mut Cursor) -> Option<Self> {
        if cursor.take('l') {
            let is_next = |triangle: &&Triangle| {
                triangle.0.chars().all(|letter| cursor.take(letter.to_ascii_lowercase()))
            };
            return TRIANGLES.iter().find(is_next).map(Self::Triangles);
        }
        let hexagonal = cursor.take('h').then_some(Self::Nearby("H", HEXAGONAL));
        hexagonal.or_else(|| cursor.take('v').then_some(Self::Nearby("V", VON_NEUMANN)))
    }

    /// The suffix says how the counts before it are to be read, so it is looked for first.
    fn ahead_of(mut cursor: Cursor) -> Self {
        while let Some(next) = cursor.peek().filter(|_| !cursor.at_topology()) {
            match Self::parse(&mut cursor) {
                Some(neighbours) => return neighbours,
                None => cursor.take(next),
            };
        }
        Self::MOORE
    }

    fn count(self) -> usize {
        match self {
            Self::Nearby(_, cells) => cells.count_ones() as usize,
            Self::Triangles((.., rows)) => rows.iter().map(|row| row.count_ones() as usize).sum(),
        }
    }

    /// How many neighbours in a block are alive, and which of that count's letters they have.
    fn count_and_shape(self, block: Block) -> (usize, usize) {
        let Self::Nearby(_, cells) = self else { unreachable!("triangles lie in no block") };
        let count = (block & cells).count_ones() as usize;
        (count, if self.letters(count).is_empty() { 0 } else { shape_among(cells, block) })
    }

    /// The letters for the shapes of so many live neighbours.
    fn letters(self, count: usize) -> &'static str {
        match self {
            Self::Nearby(_, cells @ (MOORE | HEXAGONAL)) => letters(cells)[count],
            Self::Nearby(..) | Self::Triangles(_) => "",
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Birth,
    Survival,
}

/// One half of a rule string: perhaps a letter, then neighbour counts.
struct Half<'a> {
    start: Cursor<'a>,
    side: Option<Side>,
    neighbours: Neighbours,
    /// For each count, a bit for each of its letters.
    shapes: [u16; COUNTS.len()],
    /// Where a count of 0 is written.
    zero: Option<Cursor<'a>>,
}

/// `None` if the text is not in this notation at all.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Option<Definition>> {
    let mut ahead = *cursor;
    let mut states = None;
    if ahead.at_numbered('g') && ahead.take('g') {
        states = Some(ahead.states(2)?);
    }
    let neighbours = Neighbours::ahead_of(ahead);
    let first = parse_half(&mut ahead, neighbours)?;
    let has_slash = ahead.take('/') || ahead.take('_');
    let second = parse_half(&mut ahead, neighbours)?;
    let is_a_word = first.counts() == 0 && second.counts() == 0 && !ahead.at_topology();
    // With letters for counts, a name such as Byl would be half a rule.
    let is_half = matches!(neighbours, Neighbours::Triangles(_)) && second.side.is_none();
    if !has_slash && (first.side.is_none() || is_a_word || is_half) {
        return Ok(None);
    }
    let has_suffix = Neighbours::parse(&mut ahead).is_some();
    if states.is_none() && ahead.take('/') {
        let _ = ahead.take('c') || ahead.take('g');
        states = Some(ahead.states(2)?);
        if !has_suffix {
            Neighbours::parse(&mut ahead);
        }
    }
    if !ahead.at_topology() {
        return Err(ahead.expected(&format!("a neighbour count from 0 to {}", neighbours.count())));
    }
    let (birth, survival) = match (first.side, second.side) {
        (Some(one), Some(other)) if one == other => {
            return Err(second.start.error("a rule has one B part and one S part"));
        }
        (Some(Side::Birth), _) | (None, Some(Side::Survival)) => (first, second),
        // Bare digits give survival first.
        _ => (second, first),
    };
    *cursor = ahead;
    define(&birth, &survival, states.unwrap_or(2)).map(Some)
}

/// `None` if the rule tells apart blocks that this notation cannot.
pub(super) fn spell(rule: &Local) -> Option<Definition> {
    let cells = rule.neighbours;
    let suffix = [("H", HEXAGONAL), ("V", VON_NEUMANN)].into_iter().find(|it| it.1 == cells);
    let neighbours = Neighbours::Nearby(suffix.map_or("", |it| it.0), cells);
    let [birth, survival] = [0, CENTRE].map(|centre| {
        let mut shapes = [0; COUNTS.len()];
        for block in (0..512).filter(|&block| block & !cells == centre && rule.lives(block)) {
            let (count, shape) = neighbours.count_and_shape(block);
            shapes[count] |= 1 << shape;
        }
        Half { start: Cursor::new(""), side: None, neighbours, shapes, zero: None }
    });
    let definition = define(&birth, &survival, rule.states).ok()?;
    matches!(&definition.family, Ok(Family::Local(spelled)) if spelled == rule)
        .then_some(definition)
}

fn define(birth: &Half, survival: &Half, states: usize) -> Result<Definition> {
    let (family, suffix) = match birth.neighbours {
        Neighbours::Nearby(suffix, cells) => {
            let rule = Local::new(cells, states, |block| {
                let half = if block & CENTRE == 0 { birth } else { survival };
                let (count, shape) = half.neighbours.count_and_shape(block);
                half.shapes[count] >> shape & 1 == 1
            });
            (Family::Local(rule), suffix.into())
        }
        Neighbours::Triangles(triangle) => {
            let neighbourhood =
                Neighbourhood { triangle: Some(triangle), ..Neighbourhood::named('L', 1) };
            let full = birth.neighbours.count() as i64;
            let [birth, survival] = [birth, survival].map(|half| {
                let counts = (0..=full).filter(|count| half.counts() >> count & 1 == 1);
                Totalistic::totals(counts.map(|count| count..=count))
            });
            let rule =
                Totalistic { neighbourhood, states, counts_itself: false, birth, survival, full };
            (Family::Totalistic(rule), format!("L{}", triangle.0))
        }
    };
    let spelling = match birth.zero {
        _ if states == 2 => format!("B{birth}/S{survival}{suffix}"),
        Some(zero) => return Err(zero.error("a Generations rule cannot have B0")),
        None => format!("{survival}/{birth}/{states}{suffix}"),
    };
    Ok(Definition::new(spelling, family))
}

fn parse_half<'a>(cursor: &mut Cursor<'a>, neighbours: Neighbours) -> Result<Half<'a>> {
    let mut half = Half { start: *cursor, side: None, neighbours, shapes: [0; _], zero: None };
    if cursor.take('b') {
        half.side = Some(Side::Birth);
    } else if cursor.take('s') {
        half.side = Some(Side::Survival);
    }
    let counts = &COUNTS[..if let Neighbours::Triangles(_) = neighbours { 13 } else { 10 }];
    while let Some(count) = cursor.peek().and_then(|next| counts.find(next.to_ascii_uppercase())) {
        let (here, most) = (*cursor, neighbours.count());
        if count > most {
            let cause = format!("neighbour count {count}: a cell has only {most} neighbours");
            return Err(here.error(cause + if most == 8 { "" } else { " here" }));
        }
        cursor.take(counts.as_bytes()[count].to_ascii_lowercase().into());
        half.shapes[count] |= parse_shapes(cursor, count, neighbours)?;
        half.zero = half.zero.or((count == 0).then_some(here));
    }
    Ok(half)
}

/// The letters after a count.
fn parse_shapes(cursor: &mut Cursor, count: usize, neighbours: Neighbours) -> Result<u16> {
    let letters = neighbours.letters(count);
    let (is_negated, mut listed) = (cursor.take('-'), 0);
    let is_a_letter = |&letter: &char| match neighbours {
        Neighbours::Nearby(..) => {
            [MOORE, HEXAGONAL].iter().any(|&of| self::letters(of)[4].contains(letter))
        }
        Neighbours::Triangles(_) => false,
    };
    while let Some(letter) = cursor.peek().filter(is_a_letter) {
        let Some(shape) = letters.find(letter) else {
            return Err(cursor.error(match (neighbours.count(), "omp".contains(letter)) {
                (8, false) | (6, true) => {
                    format!("neighbour count {count} has no letter {letter:?}")
                }
                (_, false) => "these letters go only with the eight-cell neighbourhood".into(),
                (_, true) => "the letters o, m and p go only with the suffix H".into(),
            }));
        };
        listed |= 1 << shape;
        cursor.take(letter);
    }
    match (is_negated, listed) {
        (true, 0) => Err(cursor.expected("a letter after the minus")),
        (false, 1..) => Ok(listed),
        _ => Ok(((1 << letters.len().max(1)) - 1) & !listed),
    }
}

impl Half<'_> {
    fn counts(&self) -> u16 {
        self.shapes.iter().rfold(0, |counts, &shapes| counts << 1 | u16::from(shapes != 0))
    }
}

impl fmt::Display for Half<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_half(formatter, &self.shapes, |count| self.neighbours.letters(count))
    }
}

/// `shapes` has a bit for each of the `letters` of each count. They are written in order, and negated only where
/// that is shorter.
pub(in crate::rule) fn write_half(
    formatter: &mut fmt::Formatter<'_>,
    shapes: &[u16],
    letters: impl Fn(usize) -> &'static str,
) -> fmt::Result {
    for (count, &shapes) in shapes.iter().enumerate().filter(|(_, shapes)| **shapes != 0) {
        let those = |bit: u16| {
            let all = letters(count).char_indices();
            all.filter(move |(shape, _)| shapes >> shape & 1 == bit).map(|(_, name)| name)
        };
        formatter.write_str(&COUNTS[count..=count])?;
        match (those(1).count(), those(0).count()) {
            (_, 0) => {}
            (present, absent) if absent + 1 < present => {
                write!(formatter, "-{}", String::from_iter(those(0)))?;
            }
            _ => formatter.write_str(&String::from_iter(those(1)))?,
        }
    }
    Ok(())
}
