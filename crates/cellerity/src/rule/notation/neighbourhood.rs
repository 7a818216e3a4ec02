//! What follows the `N` in Larger than Life and cyclic rules.

use std::fmt;
use std::ops::RangeInclusive;

use super::cursor::Cursor;
use crate::base::Result;
use crate::rule::family::neighbourhood::{Neighbourhood, SHAPES};

pub(super) const RANGES: RangeInclusive<u64> = 1..=500;

impl Neighbourhood {
    /// Reads what follows the `N`.
    pub(super) fn parse(cursor: &mut Cursor, range: usize, states: usize) -> Result<Self> {
        let start = *cursor;
        let mut letters = SHAPES.iter().map(|shape| shape.0).chain(['@', 'W']);
        let Some(letter) = letters.find(|letter| cursor.take(letter.to_ascii_lowercase())) else {
            return Err(cursor.expected("a neighbourhood such as M, N or C"));
        };
        let mut neighbourhood = Self::named(letter, range);
        match letter {
            'L' if range > 250 => return Err(start.error("NL goes only up to range 250")),
            'G' if range > 50 => return Err(start.error("NG goes only up to range 50")),
            '@' | 'W' => neighbourhood.parse_custom(cursor, states)?,
            _ => {}
        }
        Ok(neighbourhood)
    }

    fn parse_custom(&mut self, cursor: &mut Cursor, states: usize) -> Result<()> {
        let hexadecimal =
            |digits: &[u8]| digits.iter().map(|digit| format!("{digit:X}")).collect::<String>();
        let (start, digits) = (*cursor, cursor.take_hexadecimal());
        let cells = (2 * self.range + 1).pow(2);
        let signed =
            |value: u8, sign: u8| (value & !sign) as i8 * if value < sign { 1 } else { -1 };
        self.weights = match (self.letter, digits.len()) {
            ('@', length) if length == cells / 4 => {
                let bit = |index: usize| (digits[index / 4] >> (3 - index % 4) & 1) as i8;
                let before = (0..cells / 2).map(bit);
                before.chain([0]).chain((cells / 2..cells - 1).map(bit)).collect()
            }
            ('W', length) if length == cells => digits.iter().map(|&one| signed(one, 8)).collect(),
            ('W', length) if length == 2 * cells => {
                digits.chunks(2).map(|two| signed(two[0] << 4 | two[1], 128)).collect()
            }
            (letter, length) => {
                let needed = match letter {
                    '@' => (cells / 4).to_string(),
                    _ => format!("{cells} or {}", 2 * cells),
                };
                return Err(start.error(format!(
                    "at this range N{letter} needs {needed} hexadecimal digits, not {length}"
                )));
            }
        };
        self.spelling = hexadecimal(&digits);
        if self.letter == 'W' && cursor.take(',') {
            let start = *cursor;
            self.state_weights = cursor.take_hexadecimal();
            if self.state_weights.len() != states {
                return Err(start.error(format!("expected a weight for each of {states} states")));
            } else if self.state_weights[0] != 0 {
                return Err(start.error("state 0 must weigh 0, since it fills the plane"));
            }
            self.spelling += &format!(",{}", hexadecimal(&self.state_weights));
        }
        let grid = ['h', 'l'].into_iter().find(|&grid| cursor.take(grid));
        self.spelling.extend(grid.map(|grid| grid.to_ascii_uppercase()));
        Ok(())
    }
}

impl fmt::Display for Neighbourhood {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "N{}{}", self.letter, self.spelling)
    }
}
