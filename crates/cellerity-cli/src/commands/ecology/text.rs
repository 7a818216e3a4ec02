//! A record as it is printed, and a file's name as it is read.

use std::path::Path;

/// Lines of `label: text`, with the texts set under each other.
pub(super) fn aligned(lines: &str) -> String {
    let line = |line: &str| {
        let (label, text) = line.split_once(": ").unwrap_or(("", line.trim_start()));
        format!("{label:<12} {text}\n")
    };
    lines.lines().map(line).collect()
}

/// A file's extension, in lower case and before any `.gz`.
pub(super) fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").rsplit_once('.').map_or("", |(_, extension)| extension).into()
}
