//! What `life` and `rps` share: three numbers, then a board of one character a cell.

use std::fmt;
use std::io::Write;
use std::slice;

use anyhow::Result;
use cellerity::{Count, Grid, Options, Rule};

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
        let (blocks, _) = bytes.as_chunks::<32>();
        let all_cells =
            |block: &&[u8; 32]| block.iter().fold(true, |all, &byte| all & self.has(byte));
        let length = 32 * blocks.iter().take_while(all_cells).count();
        length + bytes[length..].iter().take_while(|&&byte| self.has(byte)).count()
    }
}

impl<const STATES: usize> fmt::Display for Alphabet<STATES> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0.map(|symbol| format!("{:?}", char::from(symbol))).join(" or "))
    }
}

pub(super) struct Case<const STATES: usize> {
    pub(super) grid: Grid,
    pub(super) steps: Count,
    alphabet: Alphabet<STATES>,
    line: u64,
}

impl<const STATES: usize> Case<STATES> {
    /// Memory is taken as cells arrive, never on the word of the header.
    pub(super) fn read(scanner: &mut Scanner, alphabet: Alphabet<STATES>) -> Result<Self> {
        scanner.begin_case();
        let rows = scanner.number("the number of rows")?;
        let line = scanner.line();
        let columns = scanner.number("the number of columns")?;
        let steps = scanner.digits("the number of steps")?.parse()?;
        let grid = if columns == 0 {
            Grid::new(0, rows)
        } else {
            read_board(scanner, alphabet, rows, columns)?
        };
        if scanner.peek_on_line()?.is_some_and(|next| alphabet.has_char(next)) {
            return Err(too_many_cells(scanner, &grid));
        }
        Ok(Case { grid, steps, alphabet, line })
    }

    pub(super) fn solve(
        &mut self,
        scanner: &Scanner,
        rule: &Rule,
        options: &Options,
    ) -> Result<()> {
        cellerity::evolve(slice::from_mut(&mut self.grid), rule, &self.steps, options)
            .map_err(|error| scanner.error_on(self.line, error))
    }

    pub(super) fn write_board(&self, output: &mut impl Write) -> Result<()> {
        let mut text = Vec::new();
        for y in 0..self.grid.height() {
            text.resize(self.grid.width(), 0);
            self.grid.read_row(y, &mut text);
            text.iter_mut().for_each(|cell| *cell = self.alphabet.symbol_of(*cell));
            text.push(b'\n');
            output.write_all(&text)?;
        }
        Ok(())
    }

    /// Surplus rows are this case's fault, not the next one's. Looking for them waits for more
    /// input, so it is left until the answer is out.
    pub(super) fn check_no_more_cells(&self, scanner: &mut Scanner) -> Result<()> {
        match scanner.peek()? {
            Some(next) if self.alphabet.has_char(next) => Err(too_many_cells(scanner, &self.grid)),
            _ => Ok(()),
        }
    }
}

fn too_many_cells(scanner: &Scanner, grid: &Grid) -> anyhow::Error {
    let (rows, columns) = (grid.height(), grid.width());
    scanner.error(format_args!("the board has more cells than its {rows} rows of {columns}"))
}

fn read_board<const STATES: usize>(
    scanner: &mut Scanner,
    alphabet: Alphabet<STATES>,
    rows: usize,
    columns: usize,
) -> Result<Grid> {
    let (mut grid, mut row, mut lines) = (Grid::new(columns, 0), Vec::new(), Lines::new(columns));
    while grid.height() < rows {
        let first = match scanner.peek()? {
            Some(next) if alphabet.has_char(next) => next as u8,
            Some(next) if !next.is_ascii_digit() => return Err(scanner.expected(alphabet)),
            next => {
                let found =
                    next.map_or("the input ends".into(), |digit| format!("{digit:?} stands"));
                let (y, x) = (grid.height() + 1, row.len() + 1);
                return Err(scanner.error(format_args!(
                    "the board is cut off: {found} at row {y}, column {x} of {rows} x {columns}, \
                     where {alphabet} should be"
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
    if let Some((line, cells)) = lines.first_odd_one()
        && !scanner.peek_on_line()?.is_some_and(|next| alphabet.has_char(next))
    {
        let cause = format_args!(
            "rows of unequal length: this line has {cells} cells, not {columns}; \
             the total is right, so they are taken in order"
        );
        scanner.warn_on(line, cause);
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

    fn odd_so_far(&self) -> Option<(u64, usize)> {
        self.odd.or(self.current.filter(|&(_, cells)| cells != self.columns))
    }

    /// A whole board on one line has no rows to be unequal.
    fn first_odd_one(&self) -> Option<(u64, usize)> {
        self.odd_so_far().filter(|_| self.count > 1)
    }
}
