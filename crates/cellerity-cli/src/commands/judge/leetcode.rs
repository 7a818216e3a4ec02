//! LeetCode 289, Game of Life: JSON matrices, each stepped once.
//!
//! A general JSON parser could not say on which line a ragged row is, so this reads the little
//! JSON that is needed itself.

use std::io::Write;

use anyhow::Result;

use super::scanner::Scanner;

pub(super) fn solve(scanner: &mut Scanner, output: &mut impl Write) -> Result<()> {
    while scanner.peek()?.is_some() {
        scanner.begin_case();
        let mut matrix = read_matrix(scanner)?;
        cellerity::step_life_in_place(&mut matrix)?;
        serde_json::to_writer(&mut *output, &matrix).map_err(std::io::Error::from)?;
        writeln!(output)?;
    }
    Ok(())
}

fn read_matrix(scanner: &mut Scanner) -> Result<Vec<Vec<u8>>> {
    let (mut rows, mut width) = (0, None);
    read_array(scanner, "a matrix", |scanner| {
        scanner.peek()?;
        let line = scanner.line();
        let row = read_array(scanner, "a row", read_cell)?;
        rows += 1;
        let (length, width) = (row.len(), *width.get_or_insert(row.len()));
        if length != width {
            let cause = format_args!(
                "the matrix is ragged: row {rows} has length {length}, and row 1 has length {width}"
            );
            return Err(scanner.error_on(line, cause));
        }
        Ok(row)
    })
}

fn read_array<T>(
    scanner: &mut Scanner,
    what: &str,
    mut read_item: impl FnMut(&mut Scanner) -> Result<T>,
) -> Result<Vec<T>> {
    if !scanner.take('[')? {
        return Err(scanner.expected(format_args!("'[' to start {what}")));
    }
    let mut items = Vec::new();
    while !scanner.take(']')? {
        if !items.is_empty() && !scanner.take(',')? {
            return Err(scanner.expected("',' or ']'"));
        }
        items.push(read_item(scanner)?);
    }
    Ok(items)
}

fn read_cell(scanner: &mut Scanner) -> Result<u8> {
    let Some(digit @ ('0' | '1')) = scanner.peek()? else { return Err(scanner.expected("0 or 1")) };
    scanner.advance();
    match scanner.peek_any()? {
        Some(next) if next.is_ascii_alphanumeric() || next == '.' => Err(scanner
            .error(format_args!("expected 0 or 1, found a value that starts \"{digit}{next}\""))),
        _ => Ok(u8::from(digit == '1')),
    }
}
