//! UVa 10443, Rock, Scissors, Paper: a count of cases, and an empty line between the answers.

use std::io::Write;

use anyhow::Result;
use cellerity::{Options, Rule};

use super::batch::solve_all;
use super::board::Alphabet;
use super::scanner::Scanner;

/// The letters in the rule's order, where each state is beaten by the next.
const CELLS: Alphabet<3> = Alphabet(*b"RPS");

pub(super) fn solve(
    scanner: &mut Scanner,
    output: &mut impl Write,
    options: &Options,
) -> Result<()> {
    if scanner.peek()?.is_none() {
        return Ok(());
    }
    let cases = scanner.number("the number of cases")?;
    let (mut unread, mut separator) = (0..cases, "");
    let read = |scanner: &mut Scanner| unread.next().map(|_| CELLS.read_case(scanner)).transpose();
    solve_all(scanner, output, Rule::rock_paper_scissors(), options, read, |output, grid, _| {
        output.write_all(std::mem::replace(&mut separator, "\n").as_bytes())?;
        CELLS.write_board(grid, output)
    })?;
    match scanner.peek()? {
        None => {}
        Some('0'..='9') => {
            scanner.begin_case();
            let cause = format_args!("the count of cases is {cases}, so the rest is ignored");
            scanner.warn_on(scanner.line(), cause);
        }
        Some(_) => return Err(scanner.expected("the end of the input")),
    }
    Ok(())
}
