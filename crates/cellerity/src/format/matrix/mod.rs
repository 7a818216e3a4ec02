//! Matrices of 0 and 1, as people type them and programs print them. As files, they count as text pictures.

mod parser;
mod read;

pub use parser::MatrixParser;
pub(super) use read::read;

use super::input::lines;
use super::line::{decode, fields};
use super::plaintext::{self, Mark, mark};

/// What lies between the cells of a row.
fn is_a_gap(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '\'' | '"' | '\u{feff}' | '\u{1a}')
}

fn words(row: &str) -> impl Iterator<Item = &str> + Clone {
    row.split(is_a_gap).filter(|word| !word.is_empty())
}

fn state_of_mark(character: char) -> Option<u8> {
    match (character, mark(character)) {
        ('0', _) | (_, Mark::Dead(1)) => Some(0),
        ('1', _) | (_, Mark::Live) => Some(1),
        _ => None,
    }
}

/// A cell as a mark, a truth value, or one of NumPy's floats such as `1.`.
fn state_of(word: &str) -> Option<u8> {
    let mut marks = word.chars();
    match (marks.next()?, marks.next()) {
        (only, None) => state_of_mark(only),
        ('0' | '1', Some('.' | 'e' | 'E')) => {
            let value: f64 = word.parse().ok()?;
            (value == 0.0 || value == 1.0).then_some(value as u8)
        }
        _ => (0..).zip(["false", "true"]).find(|it| it.1.eq_ignore_ascii_case(word)).map(|it| it.0),
    }
}

/// Whether `text` starts with a matrix that can be no picture: it has brackets, a size or digits.
pub(super) fn starts(text: &[u8]) -> bool {
    // A label or two, the size, and the first row.
    const MOST_LINES: usize = 8;
    let mut parser = MatrixParser::new();
    for (start, line) in lines(text).take(MOST_LINES) {
        let line = decode(line);
        for (offset, character) in line.char_indices().chain([(line.len(), '\n')]) {
            if parser.is_in_brackets() && !is_a_gap(character) && !"[{".contains(character) {
                let word = line[offset..].split(|c| is_a_gap(c) || "]}".contains(c)).next();
                return word.and_then(state_of).is_some();
            }
            let outcome = parser.push(character);
            if outcome.is_err() || parser.has_rows() {
                return parser.has_size() && could_be_a_row(&line)
                    || is_digits(&line, &text[start..]);
            }
        }
    }
    false
}

/// Whether two lines are a matrix's first, though there is prose round them.
pub(super) fn are_clearly_rows([first, second]: [&str; 2]) -> bool {
    starts(first.as_bytes()) && (first.contains('[') || starts(second.as_bytes()))
}

fn could_be_a_row(line: &str) -> bool {
    words(line)
        .all(|word| state_of(word).is_some() || word.chars().all(|c| state_of_mark(c).is_some()))
}

/// Whether `row`, which is the first of `text`, is digits that stand for states.
fn is_digits(row: &str, text: &[u8]) -> bool {
    let is_a_digit = |word: &str| word.len() == 1 && word.as_bytes()[0].is_ascii_digit();
    let is_a_value = |word: &str| word.chars().count() > 1 && state_of(word).is_some();
    let is_a_number = |word| is_a_value(word) || word == "0" || word == "1";
    if words(row).count() > 1 && words(row).any(is_a_value) && words(row).all(is_a_number) {
        return true;
    }
    let is_binary =
        |row: &str| words(row).all(|word| word.bytes().all(|byte| b"01".contains(&byte)));
    // Above a good row, one with a bad entry is an error. Taken for prose, it would be left out.
    let (entries, bits) = (words(row).count(), words(row).filter(|word| is_binary(word)).count());
    let is_good = |next: &str| words(next).count() == entries && words(next).all(is_a_digit);
    if entries > 2
        && (words(row).all(is_a_digit) || bits + 1 == entries)
        && lines(text).nth(1).is_some_and(|at| is_good(&decode(at.1)))
    {
        return true;
    }
    // Among dots, 0 or 1 is a picture's live mark or starts a count.
    let is_drawn = |line: &str| line.contains('.') && plaintext::could_be_a_row(line.trim());
    is_binary(row) && !lines(text).any(|at| is_drawn(&decode(at.1)))
}

/// What a file is whose first line has two numbers, as Life 1.06 has.
pub(super) enum Pairs {
    Coordinates,
    Matrix,
    LikelierMatrix,
    Either,
}

pub(super) fn classify_pairs(text: &[u8]) -> Pairs {
    let texts = lines(text).map(|at| decode(at.1).replace([';', '"'], " "));
    let is_a_comment = |line: &str| line.starts_with('#') && !plaintext::is_row_despite_hash(line);
    let rows: Vec<_> = (texts.map(|line| line.trim().to_owned()))
        .filter(|line| !line.is_empty() && !is_a_comment(line))
        .take_while(|line| {
            !super::trailer::starts(line) || could_be_a_row(line) || line.starts_with('[')
        })
        .collect();
    let pair = |row: &String| -> Option<[u64; 2]> {
        let numbers: Option<Vec<_>> = fields(row).map(|field| field.parse().ok()).collect();
        numbers?.try_into().ok()
    };
    let bits = |row| pair(row).filter(|pair| pair.iter().all(|&value| value < 2));
    let is_one_cell = |row: &str| state_of(row.trim_matches(['[', ']'])).is_some();
    let Some((first, rest)) = rows.split_first() else { return Pairs::Coordinates };
    let (cells, has_size) = match (bits(first), pair(first)) {
        (Some([1, 1]), _) if matches!(rest, [only] if is_one_cell(only)) => {
            return Pairs::Matrix;
        }
        (Some(_), _) => (&rows[..], false),
        (_, Some(size)) if rest.first().is_some_and(|row| pair(row).is_none()) => {
            let is_matrix = size.iter().all(|&side| side > 0) && starts(text);
            return if is_matrix { Pairs::Matrix } else { Pairs::Coordinates };
        }
        (_, Some([height, 2] | [2, height])) if height == rest.len() as u64 => (rest, true),
        _ => return Pairs::Coordinates,
    };
    let Some(mut cells) = cells.iter().map(bits).collect::<Option<Vec<_>>>() else {
        return Pairs::Coordinates;
    };
    // A list of coordinates has no need to repeat one, and only the block is a pattern worth listing so.
    cells.sort_unstable();
    match cells.len() {
        _ if cells.windows(2).any(|two| two[0] == two[1]) => Pairs::Matrix,
        4 if !has_size => Pairs::Either,
        _ => Pairs::LikelierMatrix,
    }
}
