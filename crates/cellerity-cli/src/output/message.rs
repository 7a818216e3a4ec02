//! Errors and warnings, on standard error.

use std::fmt::Display;
use std::io::{self, Write};

/// Prints one line.
pub(crate) fn print(label: &str, message: impl Display) {
    let line = format!("{label}: {}\n", escaped(&message.to_string()));
    // If standard error is closed, there is nowhere left to report that.
    let _ = io::stderr().write_all(line.as_bytes());
}

/// File names and comments can hold characters that would command a terminal, or turn the rest of
/// the line round.
pub(crate) fn escaped(text: &str) -> String {
    let mut safe = String::new();
    for character in text.chars() {
        let sets_direction = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() && character != '\t' || sets_direction {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}
