//! The cells from which a run in one dimension starts.

use std::str::FromStr;

use super::{Grid, Soup};
use crate::base::{Error, Result, ensure, excerpt};

/// The first row of a [`Line`](crate::Line). Its middle cell is at 0, or else the one right of its middle.
///
/// It parses from digits, with `a` to `z` for the states 10 to 35 and `.` for 0, or from numbers with commas or
/// spaces between them.
///
/// ```
/// use cellerity::Row;
///
/// assert_eq!("0110".parse::<Row>()?, Row::new(&[0, 1, 1, 0])?);
/// let glider_in_the_ether = Row::new(&[1, 1, 1, 0])?.with_background(&"11111000100110".parse()?);
/// # Ok::<(), cellerity::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    cells: Cells,
    pub(crate) previous: Option<Box<Row>>,
    pub(crate) background: Option<Box<Row>>,
}

#[derive(Clone, Debug, PartialEq)]
enum Cells {
    Given(Grid),
    Random(Soup),
}

impl Row {
    /// These states, of which there must be at least one.
    pub fn new(states: &[u8]) -> Result<Self> {
        ensure!(!states.is_empty(), "a row must have at least one cell");
        Ok(Self::of(Cells::Given(Grid::from_states(states.len(), 1, states)?)))
    }

    /// The top row of a soup, in the states of whichever rule runs it.
    pub fn random(soup: &Soup) -> Self {
        Self::of(Cells::Random(soup.clone()))
    }

    /// The states that a row's text spells.
    pub fn states_in(text: &str) -> Result<Vec<u8>> {
        let text = text.trim().trim_start_matches('[').trim_end_matches(']');
        ensure!(
            !text.eq_ignore_ascii_case("random"),
            "these cells cannot be random; give their states"
        );
        let fields: Vec<_> = text
            .split(|c: char| c == ',' || c.is_whitespace())
            .filter(|it| !it.is_empty())
            .collect();
        let refusal = |found: &str| {
            Error::Invalid(format!(
                "{:?} is no state; a row is digits such as 0110, or numbers such as 0,12,1",
                excerpt(found)
            ))
        };
        let digit = |digit: char| match digit {
            '.' => Ok(0),
            _ => digit
                .to_digit(36)
                .map(|state| state as u8)
                .ok_or_else(|| refusal(&digit.to_string())),
        };
        let number = |field: &&str| {
            field
                .parse()
                .ok()
                .filter(|_| field.len() == 1 || !field.starts_with('0'))
                .ok_or_else(|| refusal(field))
        };
        match fields[..] {
            [digits] if !text.contains(',') => digits.chars().map(digit).collect(),
            _ => fields.iter().map(number).collect(),
        }
    }

    fn of(cells: Cells) -> Self {
        Row { cells, previous: None, background: None }
    }

    /// What fills the rest of the line: these cells again and again, in step with the row's first cell. The default
    /// is state 0.
    #[must_use]
    pub fn with_background(self, cells: &Row) -> Self {
        Row { background: Some(Box::new(Self::of(cells.cells.clone()))), ..self }
    }

    /// The row before this one, of the same width, for a second-order rule. The default is all state 0.
    #[must_use]
    pub fn with_previous(self, cells: &Row) -> Self {
        Row { previous: Some(Box::new(Self::of(cells.cells.clone()))), ..self }
    }

    /// The number of cells.
    pub fn width(&self) -> usize {
        match &self.cells {
            Cells::Given(grid) => grid.width(),
            Cells::Random(soup) => soup.width,
        }
    }

    /// The number of cells after which the background repeats.
    pub fn background_width(&self) -> usize {
        self.background.as_ref().map_or(1, |cells| cells.width())
    }

    /// The cells, which must be in these states. `what` names them in the error.
    pub(crate) fn to_grid(&self, states: usize, what: &str) -> Result<Grid> {
        match &self.cells {
            Cells::Given(grid) => match grid.first_beyond(states) {
                None => Ok(grid.clone()),
                Some([x, _]) => Err(Error::Invalid(format!(
                    "cell {x} of the {what} is in state {}, but the rule has only the states 0 to {}",
                    grid.get(x, 0),
                    states - 1
                ))),
            },
            Cells::Random(soup) => {
                let mut grid = Grid::with_planes(soup.width, 1, 1)?;
                soup.fill(states, 0, &mut grid);
                Ok(grid)
            }
        }
    }
}

impl FromStr for Row {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::new(&Self::states_in(text)?)
    }
}
