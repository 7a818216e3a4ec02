//! Floating-point numbers as text.

/// A number in as few digits as read back to it, with an exponent if it is far from 1.
pub(crate) fn exact(value: f64) -> String {
    match value == 0.0 || (0.01..1e12).contains(&value.abs()) {
        true => value.to_string(),
        false => format!("{value:e}"),
    }
}

/// A number rounded to six digits, for a message or a label.
pub(crate) fn short(value: f64) -> String {
    exact(format!("{value:.5e}").parse().unwrap_or(value))
}
