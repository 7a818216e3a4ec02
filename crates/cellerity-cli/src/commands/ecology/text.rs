//! Numbers and records, as they are printed.

use std::path::Path;

/// As few digits as read back to `value`, with an exponent if it is small.
pub(super) fn exact(value: f64) -> String {
    if value == 0.0 || value >= 0.01 { value.to_string() } else { format!("{value:e}") }
}

/// So that three steps of 0.1 make 0.3.
pub(super) fn to_digits(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// One number if all species have it, and otherwise as the flags take them.
pub(super) fn rates(list: &[f64]) -> String {
    shortest(list).iter().copied().map(exact).collect::<Vec<_>>().join(":")
}

/// The first alone, if they are all alike.
pub(super) fn shortest(list: &[f64]) -> &[f64] {
    if list.iter().all(|&rate| rate == list[0]) { &list[..1] } else { list }
}

/// A description for a cell of a table.
pub(super) fn on_one_line(description: &str) -> String {
    description.replace("\n  ", " ").replace('\n', "; ")
}

/// Lines of `label: text`, with the texts set under each other.
pub(super) fn aligned(lines: &str) -> String {
    let line = |line: &str| {
        let (label, text) = line.split_once(": ").unwrap_or(("", line.trim_start()));
        format!("{label:<12} {text}\n")
    };
    lines.lines().map(line).collect()
}

/// In lower case, and before any `.gz`.
pub(super) fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension).into()
}
