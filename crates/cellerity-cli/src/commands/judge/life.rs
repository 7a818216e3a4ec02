//! Life on a board with dead edges: cases until the end of the input.

use std::io::Write;

use anyhow::Result;
use cellerity::{Options, Rule};

use super::batch::solve_all;
use super::board::Alphabet;
use super::scanner::Scanner;

const CELLS: Alphabet<2> = Alphabet(*b".#");

pub(super) fn solve(
    scanner: &mut Scanner,
    output: &mut impl Write,
    options: &Options,
) -> Result<()> {
    let read =
        |scanner: &mut Scanner| scanner.peek()?.map(|_| CELLS.read_case(scanner)).transpose();
    solve_all(scanner, output, Rule::life(), options, read, |output, grid, steps| {
        writeln!(output, "{} {} {steps}", grid.height(), grid.width())?;
        CELLS.write_board(grid, output)
    })
}
