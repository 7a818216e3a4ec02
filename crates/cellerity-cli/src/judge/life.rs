//! Life on a board with dead edges: cases until the end of the input.

use std::io::Write;

use anyhow::Result;
use cellerity::{Options, Rule};

use super::board::{Alphabet, Case};
use super::scanner::Scanner;

pub(super) fn solve(
    scanner: &mut Scanner,
    output: &mut impl Write,
    options: &Options,
) -> Result<()> {
    while scanner.peek()?.is_some() {
        let mut case = Case::read(scanner, Alphabet(*b".#"))?;
        case.solve(scanner, &Rule::life(), options)?;
        writeln!(output, "{} {} {}", case.grid.height(), case.grid.width(), case.steps)?;
        case.write_board(output)?;
        case.check_no_more_cells(scanner)?;
    }
    Ok(())
}
