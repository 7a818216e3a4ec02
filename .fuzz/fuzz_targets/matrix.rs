//! Matrices as files, and as the judge takes them.
#![no_main]

use cellerity::MatrixParser;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for start in ["0 1 0\n", "3 2\n", "board = array([[0,", ". * .\n"] {
        cellerity_fuzz::check_file(start, bytes);
    }

    let (mut parser, mut rows) = (MatrixParser::new(), Vec::new());
    let text = String::from_utf8_lossy(bytes);
    for next in text.chars().map(Some).chain([None]) {
        match next {
            Some(character) if parser.push(character).is_ok() => {}
            None if parser.finish().is_ok() => {}
            _ => break,
        }
        rows.extend(parser.take_rows());
    }
    assert!(rows.iter().all(|row| row.len() == rows[0].len() && row.iter().all(|&cell| cell < 2)));
});
