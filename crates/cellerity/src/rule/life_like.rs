//! Birth and survival by the number of live cells among eight neighbours: `B3/S23`.

use std::fmt;

use super::cursor::Cursor;
use crate::error::Result;

/// Bit `n` of each set stands for `n` live neighbours. Bit 0 of `birth` is never set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct LifeLike {
    birth: u16,
    survival: u16,
}

impl LifeLike {
    pub(crate) const CONWAY: LifeLike = LifeLike { birth: 1 << 3, survival: 1 << 2 | 1 << 3 };

    /// Whether a cell is alive in the next generation.
    pub(crate) fn lives(self, alive: bool, neighbours: usize) -> bool {
        (if alive { self.survival } else { self.birth }) >> neighbours & 1 == 1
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
    counts: u16,
    zero: Option<Cursor<'a>>,
}

/// `None` if the text is not in this notation at all.
pub(super) fn parse(cursor: &mut Cursor) -> Result<Option<LifeLike>> {
    let mut ahead = *cursor;
    let first = parse_half(&mut ahead)?;
    let has_slash = ahead.take('/');
    let second = parse_half(&mut ahead)?;
    let is_a_word = first.counts == 0 && second.counts == 0 && !ahead.at_topology();
    if !has_slash && (first.side.is_none() || is_a_word) {
        return Ok(None);
    }
    if !ahead.at_topology() {
        return Err(match ahead.peek() {
            Some('/') => ahead.error("Generations rules are not supported"),
            Some('h' | 'v') => ahead.error("only the eight-cell neighbourhood is supported"),
            Some('-' | 'a' | 'c' | 'e' | 'i'..='k' | 'n' | 'q' | 'r' | 't' | 'w' | 'y' | 'z') => {
                ahead.error("non-totalistic rules are not supported")
            }
            _ => ahead.expected("a neighbour count from 0 to 8"),
        });
    }
    let (birth, survival) = match (first.side, second.side) {
        (Some(one), Some(other)) if one == other => {
            return Err(second.start.error("a rule has one B part and one S part"));
        }
        (Some(Side::Birth), _) | (None, Some(Side::Survival)) => (first, second),
        // Bare digits give survival first.
        _ => (second, first),
    };
    if let Some(zero) = birth.zero {
        return Err(zero.error("rules with B0 are not supported"));
    }
    *cursor = ahead;
    Ok(Some(LifeLike { birth: birth.counts, survival: survival.counts }))
}

fn parse_half<'a>(cursor: &mut Cursor<'a>) -> Result<Half<'a>> {
    let mut half = Half { start: *cursor, side: None, counts: 0, zero: None };
    if cursor.take('b') {
        half.side = Some(Side::Birth);
    } else if cursor.take('s') {
        half.side = Some(Side::Survival);
    }
    loop {
        let here = *cursor;
        let Some(count) = cursor.take_digit() else { return Ok(half) };
        match count {
            0 => half.zero = Some(here),
            9 => return Err(here.error("neighbour count 9: a cell has only 8 neighbours")),
            _ => {}
        }
        half.counts |= 1 << count;
    }
}

impl fmt::Display for LifeLike {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (label, alive) in [("B", false), ("/S", true)] {
            formatter.write_str(label)?;
            for count in (0..=8).filter(|&count| self.lives(alive, count)) {
                write!(formatter, "{count}")?;
            }
        }
        Ok(())
    }
}
