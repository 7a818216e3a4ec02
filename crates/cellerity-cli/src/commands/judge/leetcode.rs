//! LeetCode 289, Game of Life: matrices of 0 and 1, each stepped once.

use std::io::Write;

use anyhow::Result;
use cellerity::MatrixParser;

use super::scanner::Scanner;

pub(super) fn solve(scanner: &mut Scanner, output: &mut impl Write) -> Result<()> {
    while scanner.peek()?.is_some() {
        scanner.begin_case();
        let Some(mut matrix) = read_matrix(scanner)? else { continue };
        cellerity::step_life_in_place(&mut matrix)?;
        serde_json::to_writer(&mut *output, &matrix).map_err(std::io::Error::from)?;
        writeln!(output)?;
    }
    Ok(())
}

/// `None` if only punctuation is left, or for the answer that one of LeetCode's examples comes with.
fn read_matrix(scanner: &mut Scanner) -> Result<Option<Vec<Vec<u8>>>> {
    let (mut parser, mut rows) = (MatrixParser::new(), Vec::new());
    while !parser.has_ended() {
        let next = scanner.peek_any()?;
        let outcome = match next {
            Some(character) => parser.push(character),
            None => parser.finish(),
        };
        outcome.map_err(|cause| scanner.error(cause))?;
        rows.extend(parser.take_rows());
        if next.is_none() {
            break;
        }
        scanner.advance();
    }
    Ok((parser.has_ended() && !parser.label().starts_with("Output")).then_some(rows))
}
