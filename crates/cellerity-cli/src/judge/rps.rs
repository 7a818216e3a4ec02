//! UVa 10443, Rock, Scissors, Paper: a count of cases, and an empty line between the answers.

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
    if scanner.peek()?.is_none() {
        return Ok(());
    }
    let cases = scanner.number("the number of cases")?;
    for index in 0..cases {
        // In the rule's order, where each state is beaten by the next.
        let mut case = Case::read(scanner, Alphabet(*b"RPS"))?;
        case.solve(scanner, &Rule::rock_paper_scissors(), options)?;
        if index > 0 {
            writeln!(output)?;
        }
        case.write_board(output)?;
        case.check_no_more_cells(scanner)?;
    }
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
