//! Errors and warnings, on standard error.

use std::fmt::Display;
use std::io::{self, Write};

/// Prints one line. File names can hold control characters, which must not reach a terminal.
pub(crate) fn print(label: &str, message: impl Display) {
    let mut line = format!("{label}: ");
    for character in message.to_string().chars() {
        if character.is_control() {
            line.extend(character.escape_default());
        } else {
            line.push(character);
        }
    }
    line.push('\n');
    // If standard error is closed, there is nowhere left to report that.
    let _ = io::stderr().write_all(line.as_bytes());
}
