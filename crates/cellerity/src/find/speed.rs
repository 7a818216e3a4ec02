//! The speed of a spaceship, as people write it.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, Result, excerpt, serde_as_text};

/// How far a spaceship moves in one period. It is not reduced, so `2c/4` has a period of 4.
///
/// | Text | Heading |
/// |---|---|
/// | `2c/5`, `2c/5o`, `2c/5 orthogonal` | up |
/// | `c/4d`, `c/4 diagonal` | up and to the left |
/// | `(2,-1)c/6` | so far right, and so far down |
///
/// ```
/// let speed: cellerity::find::Speed = "2c/4".parse()?;
/// assert_eq!((speed.displacement(), speed.period()), ([0, -2], 4));
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Speed {
    displacement: [i32; 2],
    period: u32,
}

impl Speed {
    /// So many cells right and down in each period. It must move.
    pub fn new(displacement: [i32; 2], period: u32) -> Result<Self> {
        match (displacement, period) {
            (_, 0) => Err(Error::Invalid("a spaceship's period cannot be 0".into())),
            ([0, 0], _) => Err(Error::Invalid("what does not move is an oscillator".into())),
            _ => Ok(Speed { displacement, period }),
        }
    }

    /// How far it moves right and down in one period.
    pub fn displacement(self) -> [i64; 2] {
        self.displacement.map(i64::from)
    }

    /// The generations until it is back.
    pub fn period(self) -> u32 {
        self.period
    }
}

impl FromStr for Speed {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (displacement, period) = parse(text).ok_or_else(|| {
            let text = excerpt(text);
            Error::Invalid(format!("{text:?} is not a speed such as 2c/5, c/4d or (2,1)c/6"))
        })?;
        Speed::new(displacement, period)
    }
}

fn parse(text: &str) -> Option<([i32; 2], u32)> {
    let text = text.split_whitespace().collect::<String>().to_ascii_lowercase();
    let (motion, direction) =
        text.split_at(text.rfind(|c: char| c == 'c' || c.is_ascii_digit())? + 1);
    let (distance, period) = motion.split_once('/').unwrap_or((motion, "1"));
    let pair = distance.trim_end_matches('c').strip_prefix('(');
    let displacement = match pair {
        Some(pair) => {
            let (right, down) = pair.strip_suffix(')')?.split_once(',')?;
            let [right, down]: [i32; 2] = [right.parse().ok()?, down.parse().ok()?];
            let name = match () {
                () if right == 0 || down == 0 => "orthogonal",
                () if right.unsigned_abs() == down.unsigned_abs() => "diagonal",
                () => "oblique",
            };
            ["", &name[..1], name].contains(&direction).then_some([right, down])?
        }
        None => {
            let cells = distance.strip_suffix('c')?;
            let cells = i32::from(if cells.is_empty() { 1 } else { cells.parse::<u16>().ok()? });
            match direction {
                "" | "o" | "orthogonal" => [0, -cells],
                "d" | "diagonal" => [-cells, -cells],
                _ => return None,
            }
        }
    };
    Some((displacement, period.parse().ok()?))
}

impl fmt::Display for Speed {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ([right, down], period) = (self.displacement(), self.period);
        let cells = if down == -1 { String::new() } else { (-down).to_string() };
        match right {
            0 if down < 0 => write!(formatter, "{cells}c/{period}"),
            _ if down < 0 && right == down => write!(formatter, "{cells}c/{period} diagonal"),
            _ => write!(formatter, "({right},{down})c/{period}"),
        }
    }
}

serde_as_text!(Speed);
