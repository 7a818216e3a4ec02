//! What `life` and `rps` share: three numbers, then a board of one character a cell.

use std::fmt;
use std::io::{self, Write};

use anyhow::Result;
use cellerity::{Count, Grid};

use super::scanner::Scanner;

/// The character for each state.
#[derive(Clone, Copy)]
pub(super) struct Alphabet<const STATES: usize>(pub(super) [u8; STATES]);

// Both directions go without a table or a branch, so that the compiler vectorises them.
impl<const STATES: usize> Alphabet<STATES> {
    fn has(self, byte: u8) -> bool {
        self.0.iter().fold(false, |found, &symbol| found | (symbol == byte))
    }

    fn state_of(self, byte: u8) -> u8 {
        (1..STATES).fold(0, |state, index| if self.0[index] == byte { index as u8 } else { state })
    }

    fn symbol_of(self, state: u8) -> u8 {
        (1..STATES).fold(
            self.0[0],
            |symbol, index| if index as u8 == state { self.0[index] } else { symbol },
        )
    }

    fn has_char(self, character: char) -> bool {
        u8::try_from(character).is_ok_and(|byte| self.has(byte))
    }

    /// How many cells `bytes` starts with.
    fn prefix_length(self, bytes: &[u8]) -> usize {
        let all_cells = |block: &&[u8]| block.iter().fold(true, |all, &byte| all & self.has(byte));
        let length: usize = bytes.chunks(256).take_while(all_cells).map(<[u8]>::len).sum();
        length + bytes[length..].iter().take_while(|&&byte| self.has(byte)).count()
    }
}

impl<const STATES: usize> fmt::Display for Alphabet<STATES> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.map(|symbol| format!("{:?}", char::from(symbol))).join(" or "))
    }
}

pub(super) struct Case {
    pub(super) grid: Grid,
    pub(super) steps: Count,
    /// Where its header is.
    pub(super) place: String,
}

impl<const STATES: usize> Alphabet<STATES> {
    /// Memory is taken as cells arrive, never on the word of the header.
    pub(super) fn read_case(self, scanner: &mut Scanner) -> Result<Case> {
        scanner.begin_case();
        let rows = scanner.number("the number of rows")?;
        let place = scanner.place(scanner.line());
        let columns = scanner.number("the number of columns")?;
        let steps = scanner.digits("the number of steps")?.parse()?;
        if let Some(next @ ('e' | 'E' | '^' | ',' | '_')) = scanner.peek_any()? {
            return Err(scanner.error(format_args!(
                "the number of steps must be plain digits, with no {next:?}"
            )));
        }

        let mut lines = Lines::new(columns);
        let grid = match columns {
            0 => Grid::new(0, rows)?,
            _ => read_board(scanner, self, (rows, columns), &mut lines)?,
        };
        if scanner
            .peek_on_line()?
            .is_some_and(|next| !next.is_ascii_digit() && next != '+' && !self.has_char(next))
        {
            return Err(scanner.expected("the end of the board"));
        }
        // Looking past the end of a typed line would wait for the next one.
        let next = if scanner.is_typed() { scanner.peek_on_line()? } else { scanner.peek()? };
        if next.is_some_and(|next| self.has_char(next)) {
            let cause = format_args!("the board has more cells than its {rows} rows of {columns}");
            return Err(scanner.error(format_args!("{cause}{}", lines.hint())));
        }
        if let Some((line, cells)) = lines.first_odd_one() {
            let cause = format_args!(
                "rows of unequal length: this line has length {cells}, not {columns}; \
                 the total is right, so the cells are taken in order"
            );
            scanner.warn_on(line, cause);
        }
        Ok(Case { grid, steps, place })
    }

    pub(super) fn write_board(self, grid: &Grid, output: &mut impl Write) -> io::Result<()> {
        let mut text = Vec::new();
        for y in 0..grid.height() {
            text.resize(grid.width(), 0);
            grid.read_row(y, &mut text);
            text.iter_mut().for_each(|cell| *cell = self.symbol_of(*cell));
            text.push(b'\n');
            output.write_all(&text)?;
        }
        Ok(())
    }
}

fn read_board<const STATES: usize>(
    scanner: &mut Scanner,
    alphabet: Alphabet<STATES>,
    (rows, columns): (usize, usize),
    lines: &mut Lines,
) -> Result<Grid> {
    let (mut grid, mut row) = (Grid::new(columns, 0)?, Vec::new());
    while grid.height() < rows {
        let first = match scanner.peek()? {
            Some(next) if alphabet.has_char(next) => next as u8,
            // After some cells, a digit at the start of a line is likely to be the next header.
            Some(next) if !next.is_ascii_digit() || !lines.is_past(scanner.line()) => {
                return Err(scanner.expected(alphabet));
            }
            next => {
                let found =
                    next.map_or("the input ends".into(), |digit| format!("{digit:?} stands"));
                let (y, x) = (grid.height() + 1, row.len() + 1);
                return Err(scanner.error(format_args!(
                    "the board is cut off: {found} at row {y}, column {x} of {rows} x {columns}, \
                     where {alphabet} should be{}",
                    lines.hint()
                )));
            }
        };
        scanner.advance();
        let before = row.len();
        row.push(alphabet.state_of(first));
        scanner.take_bytes(|bytes| {
            let cells = alphabet.prefix_length(&bytes[..bytes.len().min(columns - row.len())]);
            row.extend(bytes[..cells].iter().map(|&byte| alphabet.state_of(byte)));
            cells
        })?;
        lines.add(scanner.line(), row.len() - before);
        if row.len() == columns {
            grid.push_row(&row)?;
            row.clear();
        }
    }
    Ok(grid)
}

/// Watches for lines of text that are not rows of the board.
struct Lines {
    columns: usize,
    /// A line number and the cells on it.
    current: Option<(u64, usize)>,
    odd: Option<(u64, usize)>,
    count: usize,
}

impl Lines {
    fn new(columns: usize) -> Self {
        Lines { columns, current: None, odd: None, count: 0 }
    }

    fn add(&mut self, line: u64, cells: usize) {
        match &mut self.current {
            Some((current, so_far)) if *current == line => *so_far += cells,
            _ => {
                self.odd = self.odd_so_far();
                (self.current, self.count) = (Some((line, cells)), self.count + 1);
            }
        }
    }

    /// Whether there have been cells, and all of them before `line`.
    fn is_past(&self, line: u64) -> bool {
        self.current.is_some_and(|(current, _)| current < line)
    }

    fn odd_so_far(&self) -> Option<(u64, usize)> {
        self.odd.or(self.current.filter(|&(_, cells)| cells != self.columns))
    }

    /// The likely cause of a board's having too few cells or too many, to add to that error.
    fn hint(&self) -> String {
        let hint =
            |(line, cells)| format!(" (line {line} has length {cells}, not {})", self.columns);
        self.odd_so_far().map(hint).unwrap_or_default()
    }

    /// A whole board on one line has no rows to be unequal.
    fn first_odd_one(&self) -> Option<(u64, usize)> {
        self.odd_so_far().filter(|_| self.count > 1)
    }
}
